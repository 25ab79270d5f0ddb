"""Tries a lesson's claim on many inputs, in a worker. docs/claims.md describes a claim."""

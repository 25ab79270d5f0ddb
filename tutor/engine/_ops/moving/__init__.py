"""Copies that put the same values in other places."""

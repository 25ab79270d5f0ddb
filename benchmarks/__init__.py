"""The speed targets, one module each. docs/performance.md has the results."""

"""The commands of `cli.py`, and what they do. Each gives its exit status."""

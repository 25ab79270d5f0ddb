"""What the commands of `cli.py` do. Each gives its exit status."""

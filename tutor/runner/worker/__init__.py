"""The half of the runner that lives inside a worker. Standard library only."""

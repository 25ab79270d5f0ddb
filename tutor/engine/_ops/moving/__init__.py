"""Joining, splitting and rearranging: the same values, in other places."""

"""Asking the room: the presenter's routes, the phones and their votes. See docs/classroom.md."""

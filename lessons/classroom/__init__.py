"""Presenting a lesson or a program, asking the room, and exporting. See docs/classroom.md."""

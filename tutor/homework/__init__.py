"""Assignments, the reading of submissions, grades and gradebooks. See docs/homework.md."""

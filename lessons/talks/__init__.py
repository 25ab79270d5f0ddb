"""A lesson, a program or a lecturer's file as a deck of slides. See docs/classroom.md."""

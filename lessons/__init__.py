"""The course and the pages that teach it."""

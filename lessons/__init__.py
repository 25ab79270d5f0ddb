"""What is taught, and how: the course, activities, labs and talks."""

"""Programs and statements that are taught outside the course's lessons."""

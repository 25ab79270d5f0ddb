"""Steps in, scenes out: pure functions that decide what a picture shows and how it moves."""

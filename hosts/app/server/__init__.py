"""The web server around the pages: start-up, guards and routes."""

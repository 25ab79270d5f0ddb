"""The tutor as a static site. `build` writes it; `browser` and `web` are what it runs."""

"""One module for each kind of picture. Each draws on a `Board` and times its motion."""

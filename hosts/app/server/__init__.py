"""What the pages and the rooms are served with: guards, files and the route for activities."""

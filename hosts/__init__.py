"""Where the tutor runs. A host holds no teaching rule."""

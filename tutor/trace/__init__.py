"""What a run records. Workers import parts of this package, so it imports nothing here."""

"""Times our own fixed programs, in workers, on this computer."""

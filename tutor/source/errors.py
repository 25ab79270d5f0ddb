"""The error for input that is no program."""


class SourceError(ValueError):
    """Text or a file that cannot be read as code. Its message is for the person who gave it."""

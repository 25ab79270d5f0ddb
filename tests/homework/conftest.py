from tests.support.homework import command

__all__ = ["command"]

"""The error for a teacher's file or request that cannot be used."""

from pathlib import Path


class HomeworkError(ValueError):
    """Its message names the cause, for the teacher."""


def fault_at(path: Path | str, line: int, cause: str) -> HomeworkError:
    return HomeworkError(f"{path}:{line}: {cause}")

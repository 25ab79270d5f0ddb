"""Learners' progress, drafts and homework, in SQL."""

from typing import TYPE_CHECKING

from tensor_tutor.tutor.store.archive import Archive, ArchiveError, read_archive
from tensor_tutor.tutor.store.records import (
    ExerciseRecord,
    PredictionRecord,
    Progress,
    ProgressStore,
    StoreError,
)

if TYPE_CHECKING:
    from tensor_tutor.tutor.store.progress import Store

__all__ = [
    "Archive",
    "ArchiveError",
    "ExerciseRecord",
    "PredictionRecord",
    "Progress",
    "ProgressStore",
    "Store",
    "StoreError",
    "read_archive",
]


def __getattr__(name: str) -> object:
    # A host that keeps progress elsewhere has no SQLAlchemy.
    if name == "Store":
        from tensor_tutor.tutor.store.progress import Store

        return Store
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Learners' progress, drafts and homework, in SQL."""

from tutor.store.archive import Archive, ArchiveError, read_archive
from tutor.store.database import StoreError
from tutor.store.progress import ExerciseRecord, PredictionRecord, Progress, Store

__all__ = [
    "Archive",
    "ArchiveError",
    "ExerciseRecord",
    "PredictionRecord",
    "Progress",
    "Store",
    "StoreError",
    "read_archive",
]

"""Learners' progress, drafts and homework, in SQL."""

from tensor_tutor.tutor.store.archive import Archive, ArchiveError, read_archive
from tensor_tutor.tutor.store.database import StoreError
from tensor_tutor.tutor.store.progress import ExerciseRecord, PredictionRecord, Progress, Store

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

"""Learners' progress and drafts, in SQL."""

from tutor.store.database import StoreError
from tutor.store.progress import ExerciseRecord, PredictionRecord, Progress, Store

__all__ = ["ExerciseRecord", "PredictionRecord", "Progress", "Store", "StoreError"]

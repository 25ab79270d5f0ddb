"""Finds and reads lessons and their exercises. docs/authoring.md describes the files."""

from tensor_tutor.lessons.catalog.course import Course, load_course, load_lesson
from tensor_tutor.lessons.catalog.model import (
    Aside,
    Block,
    Code,
    Example,
    ExerciseSlot,
    Lesson,
    LessonError,
    LessonText,
    Prediction,
    Prose,
)
from tensor_tutor.lessons.catalog.verify import verify_lesson

__all__ = [
    "Aside",
    "Block",
    "Code",
    "Course",
    "Example",
    "ExerciseSlot",
    "Lesson",
    "LessonError",
    "LessonText",
    "Prediction",
    "Prose",
    "load_course",
    "load_lesson",
    "verify_lesson",
]

"""The course and the limits as the build read them, so that no visitor waits for YAML.

This is a pickle. Only the site that it was built with reads it, and it holds no path of the
computer that built it.
"""

import io
import pickle
from dataclasses import replace
from pathlib import Path, PurePath

from tensor_tutor.lessons.catalog import Course
from tensor_tutor.tutor.runner import Limits

PATH = "/course/course.pickle"


def folders_of(course: Course) -> dict[Path, str]:
    """Where each lesson's folder is in the browser's file system."""
    return {lesson.original.path.parent: f"/course/{lesson.id}" for lesson in course.lessons}


def write(course: Course, limits: Limits) -> bytes:
    folders = folders_of(course)

    class Writer(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            if not isinstance(value, PurePath):
                return None
            for folder, there in folders.items():
                if value.is_relative_to(folder):
                    return f"{there}/{value.relative_to(folder).as_posix()}"
            return f"/course/{value.name}"

    data = io.BytesIO()
    Writer(data, protocol=5).dump((replace(course, faults=(), advice=()), limits))
    return data.getvalue()


def read(data: bytes) -> tuple[Course, Limits]:
    class Reader(pickle.Unpickler):
        def persistent_load(self, path: str) -> Path:
            return Path(path)

    course, limits = Reader(io.BytesIO(data)).load()
    return course, limits

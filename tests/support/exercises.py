"""The course's exercises, and a small one to vary, for tests of the checker."""

from functools import cache
from pathlib import Path

from tensor_tutor.tutor.exercises import load_exercise

COURSE = Path(__file__).parents[2] / "lessons" / "course"
PATHS = sorted([*COURSE.glob("*/*.yaml"), *COURSE.glob("*/*.py")])

SMALL = """\
version: 1
function: double
difficulty: easy
title: Twice
prompt:
  en: Return `x` times two.
  zh: 返回 `x` 的两倍。
starter: |
  def double(x):
      ...
sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols]}
examples:
  - {rows: 2, cols: 3}
hints:
  - Multiply.
solution: |
  def double(x):
      return x * 2
explanation: Each element is multiplied.
mistakes:
  - misconception: squares
    code: |
      def double(x):
          return x * x
    feedback: That is the square.
"""


@cache
def course_exercise(name):
    (path,) = (path for path in PATHS if path.stem == name)
    return load_exercise(path)


def answer(exercise, body):
    """The exercise's function with this body. A single expression needs no `return`."""
    lines = body.splitlines() if "return" in body or "\n" in body else [f"return {body}"]
    header = f"def {exercise.function}({', '.join(exercise.inputs)}):"
    return "\n    ".join([header, *lines]) + "\n"


def write_small(folder, *changes, extra=""):
    """Save SMALL with each (old, new) replacement made."""
    text = SMALL
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path = folder / "twice.yaml"
    path.write_text(text + extra, encoding="utf-8")
    return path

"""A made-up class with three questions, and `tensor-tutor grade` timed on it."""

import csv
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import COMMAND, ENVIRONMENT, require, watching_memory

ASSIGNMENT = """\
version: 1
title: Benchmark
secret: a benchmark, and so no secret
exercises:
  - {id: column-view, points: 1}
  - {id: row-normalize, points: 1}
  - {id: flatten-batch, points: 1}
"""


class Question(NamedTuple):
    signature: str
    right: str
    wrong: str


QUESTIONS = (
    Question("column(x, j)", "x[:, j]", "x[j]"),
    Question("row_normalize(x)", "x / x.sum(dim=1, keepdim=True)", "x / x.sum(dim=1)"),
    Question("flatten_batch(images)", "images.flatten(1)", "images.flatten()"),
)


class Graded(NamedTuple):
    seconds: float
    peak_memory: int


def answers_of(student: int) -> list[str]:
    """One answer in four is wrong. No two are the same text, so no verdict can be reused."""
    return [
        f"def {signature}:\n"
        f"    result_{student} = {wrong if student % 4 == number else right}\n"
        f"    return result_{student}\n"
        for number, (signature, right, wrong) in enumerate(QUESTIONS)
    ]


def points_of(student: int) -> int:
    return sum(student % 4 != number for number in range(len(QUESTIONS)))


def grade_class(size: int) -> Graded:
    """The whole command, from its start to the last page of feedback."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "assignment.yaml").write_text(ASSIGNMENT, encoding="utf-8")
        (folder / "class").mkdir()
        for student in range(size):
            text = "\n".join(["import torch\n", *answers_of(student)])
            (folder / "class" / f"s{student}.py").write_text(text, encoding="utf-8")
        command = [*COMMAND, "grade", "assignment.yaml", "class"]
        start = time.perf_counter()
        with (
            subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE) as child,
            watching_memory(child.pid) as memory,
        ):
            child.communicate()
            seconds = time.perf_counter() - start
        require(child.returncode == 0, "`tensor-tutor grade` failed")
        _verify(folder / "graded", size)
    return Graded(seconds, max(memory))


def _verify(graded: Path, size: int) -> None:
    with (graded / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        given = {row[0]: row[2] for row in list(csv.reader(file))[1:]}
    earned = {f"s{student}": str(points_of(student)) for student in range(size)}
    require(given == earned, "some marks are wrong")
    require(len(list(graded.glob("feedback/*.html"))) == size, "some feedback is missing")

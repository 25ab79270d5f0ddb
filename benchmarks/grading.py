"""`tensor-tutor grade` beside nbgrader, on the same answers, each writing its feedback.

nbgrader grades on one core, so each core gets a course of its own. It runs real PyTorch, with
one small test a question. It is taken from .venv-peers, or the environment in BENCH_PEERS.
"""

import csv
import json
import os
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import ENVIRONMENT, ROOT, Result, require, seconds_of
from benchmarks.submissions import QUESTIONS, answers_of, grade_class, points_of

TARGET = 30
OURS, THEIRS_A_CORE = 300, 10
PEERS = Path(os.environ.get("BENCH_PEERS", ROOT / ".venv-peers")).absolute()

TESTS = (
    "x = torch.arange(6.0).view(2, 3)\nassert column(x, 1).tolist() == [1, 4]",
    "x = torch.ones(2, 4)\nassert row_normalize(x).tolist() == [[0.25] * 4] * 2",
    "assert flatten_batch(torch.ones(2, 3, 4, 4)).shape == (2, 48)",
)


def measure() -> Iterator[Result]:
    require((PEERS / "bin" / "nbgrader").exists(), "nbgrader is missing: use `make bench`")
    _lend_pytorch()
    cores = os.cpu_count() or 1
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cores) as pool:
        courses = [Path(folder, str(core)) for core in range(cores)]
        list(pool.map(_set_up, courses))
        theirs = cores * THEIRS_A_CORE / seconds_of(lambda: list(pool.map(_grade, courses)))
        list(pool.map(_verify, courses))
    ours = OURS / grade_class(OURS).seconds
    found = f"{ours / theirs:.0f}× ({ours:.1f} against {theirs:.2f})"
    yield Result("submissions a second", f"{TARGET}× nbgrader's", found, ours >= TARGET * theirs)


def _lend_pytorch() -> None:
    """A .pth file puts our packages after the peer's own, which spares it a second PyTorch."""
    for packages in PEERS.glob("lib/python*/site-packages"):
        (packages / "pytorch.pth").write_text(sysconfig.get_path("platlib"), encoding="utf-8")


def _nbgrader(course: Path, *arguments: str) -> None:
    path = f"{PEERS / 'bin'}{os.pathsep}{os.defpath}"
    environment = ENVIRONMENT | {"HOME": str(course), "PATH": path, "OMP_NUM_THREADS": "1"}
    command = [str(PEERS / "bin" / "nbgrader"), *arguments]
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, check=False)
    require(done.returncode == 0, f"nbgrader failed: {done.stderr.decode()[-500:]}")


def _set_up(course: Path) -> None:
    stubs = [
        f"def {question.signature}:\n    ### BEGIN SOLUTION\n    pass\n    ### END SOLUTION"
        for question in QUESTIONS
    ]
    _write_notebook(course / "source" / "work", stubs)
    _nbgrader(course, "generate_assignment", "work")
    for student in range(THEIRS_A_CORE):
        _write_notebook(course / "submitted" / f"s{student}" / "work", answers_of(student))


def _grade(course: Path) -> None:
    _nbgrader(course, "autograde", "work")
    _nbgrader(course, "generate_feedback", "work")


def _verify(course: Path) -> None:
    _nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8", newline="") as file:
        given = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    earned = {f"s{student}": points_of(student) for student in range(THEIRS_A_CORE)}
    require(given == earned, f"nbgrader's marks are {given}")
    pages = list(course.glob("feedback/*/work/*.html"))
    require(len(pages) == THEIRS_A_CORE, "some of nbgrader's feedback is missing")


def _write_notebook(folder: Path, answers: list[str]) -> None:
    fixed = partial(_cell, locked=True, solution=False)
    cells = [fixed("imports", "import torch", grade=False)]
    for number, (answer, test) in enumerate(zip(answers, TESTS, strict=True)):
        cells.append(_cell(f"answer{number}", answer, locked=False, solution=True, grade=False))
        cells.append(fixed(f"test{number}", test, grade=True, points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    folder.mkdir(parents=True)
    (folder / "work.ipynb").write_text(json.dumps({**notebook, "cells": cells}), encoding="utf-8")


def _cell(name: str, source: str, **marks: object) -> dict[str, Any]:
    return {
        "id": name,
        "cell_type": "code",
        "source": source,
        "outputs": [],
        "execution_count": None,
        "metadata": {"nbgrader": {"grade_id": name, "schema_version": 3, **marks}},
    }

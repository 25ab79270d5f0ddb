"""A small assignment, answers whose marks are known, and ways to pack them."""

import csv
import io
import json
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tensor_tutor import cli
from tensor_tutor.lessons.assignments import open_assignment

EXAMPLE = Path(__file__).parents[2] / "examples" / "homework"

ASSIGNMENT = """\
title: Views and broadcasting
secret: only the teacher knows
exercises:
  - {id: column-view, points: 2}
  - {id: row-normalize, points: 3}
"""

COLUMN = "def column(x, j):\n    return x[:, j]\n"
COLUMN_COPIED = "def column(x, j):\n    return x[:, [j]].squeeze(1)\n"
ROWS = "def row_normalize(x):\n    return x / x.sum(dim=1, keepdim=True)\n"
ROWS_NO_KEEPDIM = "def row_normalize(x):\n    return x / x.sum(dim=1)\n"
RIGHT = f"import torch\n\n{COLUMN}\n{ROWS}"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def assignment_with(folder, extra=""):
    return open_assignment(write(folder / "homework.yaml", ASSIGNMENT + extra))


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": cells, "nbformat": 4})


def rows_of(data):
    """The rows of a grades.csv, by student."""
    return {row["student"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TENSOR_TUTOR_DATA", str(tmp_path / "data"))

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["tensor-tutor", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        out, err = capsys.readouterr()
        assert "Traceback" not in err
        assert "itself failed" not in err
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return call

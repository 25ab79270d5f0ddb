"""The autograder's zip, set up and run in Gradescope's folder layout under a temporary root."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from tensor_tutor.tutor.homework import autograder
from tensor_tutor.tutor.homework.gradescope import REQUIREMENTS, autograder_zip
from tensor_tutor.tutor.homework.roster import Student
from tests.support.homework import (
    COLUMN,
    EXAMPLE,
    RIGHT,
    ROWS_NO_KEEPDIM,
    assignment_with,
    write,
    write_all,
)
from tests.support.server import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's machines run Linux")

RULES = "due: 2027-03-01 12:00Z\nlate: {per_day: 20%}\nattempts: 2\n"

# Stands in for the installer, so that the test needs no network.
FAKE_UV = """#!/bin/sh
[ "$1" = venv ] || exit 0
for target; do :; done
"{python}" -m venv --without-pip "$target"
echo "{libraries}" > "$(echo "$target"/lib/python*/site-packages)/libraries.pth"
"""


def link_only(requirements, folder):
    """Make these installed packages, and what they need, the only ones in `folder`."""
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found = metadata.distribution(requirement.name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (folder / top).exists():
                    (folder / top).symlink_to(found.locate_file(top))
            link_only(found.requires or (), folder)


def python_for_anyone():
    """This version of Python, from a place where an unprivileged user may run it."""
    name = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for path in (Path(sys.executable).resolve(), Path("/usr/bin", name)):
        is_open = all(folder.stat().st_mode & 0o001 for folder in path.parents)
        if path.exists() and (is_open or os.geteuid() != 0):
            return path
    pytest.skip(f"only root can run {name} here")


@pytest.fixture(scope="module")
def root():
    with tempfile.TemporaryDirectory(prefix="gradescope-") as folder:
        root = Path(folder)
        root.chmod(0o755)
        assignment = assignment_with(root / "teacher", RULES)
        roster = [Student("bo", aliases=("bo@b.c",), due=datetime(2027, 3, 3, 12, tzinfo=UTC))]
        packed = autograder_zip(assignment, root / "teacher" / "homework.yaml", roster)
        path = write(root / "a.zip", packed)
        shutil.rmtree(root / "teacher")
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                file = archive.extract(member, root / "autograder" / "source")
                os.chmod(file, member.external_attr >> 16)
        path.unlink()
        (root / "libraries").mkdir()
        link_only(REQUIREMENTS, root / "libraries")
        script = FAKE_UV.format(python=python_for_anyone(), libraries=root / "libraries")
        write(root / "bin" / "uv", script).chmod(0o755)
        run(root, "setup.sh")
        yield root


def run(root, script, **settings):
    environment = {"PATH": f"{root}/bin:/usr/bin:/bin", "AUTOGRADER_ROOT": str(root), **settings}
    subprocess.run([root / "autograder" / "source" / script], env=environment, check=True)


def results(root, files, about=None, **settings):
    folder = root / "autograder"
    shutil.rmtree(folder / "submission", ignore_errors=True)
    write_all(folder / "submission", files)
    write(folder / "submission_metadata.json", json.dumps(about or {}))
    run(root, "run_autograder", **settings)
    return json.loads((folder / "results" / "results.json").read_text(encoding="utf-8"))


def test_a_late_submission_is_scored_without_pytorch(root):
    assert not (root / "libraries" / "torch").exists()
    about = {"created_at": "2027-03-01T05:00:00.5-08:00", "users": [{"email": "a@b.c", "id": 1}]}
    got = results(root, {"hw.py": COLUMN + ROWS_NO_KEEPDIM}, about)
    assert (got["score"], got["output_format"], got["test_output_format"]) == (1.6, "text", "text")
    assert [(t["number"], t["status"], t["visibility"], t.get("score")) for t in got["tests"]] == [
        ("1.1", "passed", "visible", None),
        ("1.2", "passed", "after_published", 1.6),
        ("2.1", "failed", "visible", None),
        ("2.2", "failed", "after_published", 0),
    ]
    assert "hidden ones count too" in got["tests"][0]["output"]
    assert "keepdim" in got["tests"][2]["output"]

    about["previous_submissions"] = [{"results": None}, {"results": got}, {"results": got}]
    refused = results(root, {"hw.py": RIGHT}, about)
    assert (refused["score"], "all 2 attempts" in refused["output"]) == (1.6, True)


def dated(day):
    return {"assignment": {"due_date": f"2027-03-0{day}T04:00:00.000000-08:00"}}


def test_an_extension_in_gradescope_costs_no_points(root):
    about = {"created_at": "2027-03-04T03:59:00-08:00", **dated(1), "users": [dated(4)]}
    assert results(root, {"hw.py": COLUMN}, about)["score"] == 2


@pytest.mark.parametrize(
    ("about", "day"),
    [
        ({"users": [{}, dated(4)], **dated(1)}, 4),
        ({"users": [{}], **dated(2)}, 2),
        ({"users": [{"email": "bo@b.c", **dated(1)}]}, 3),
        ({"users": [{"email": "bo@b.c", **dated(5)}]}, 5),
        ({"users": [{"email": "bo@b.c", "assignment": {"due_date": "soon"}}]}, 3),
        ({"users": [{"assignment": None}], "assignment": {"due_date": None}}, 1),
    ],
)
def test_the_latest_deadline_is_the_students(root, tmp_path, about, day):
    metadata = autograder._Metadata.model_validate_json(json.dumps(about))
    roster = root / "autograder" / "source" / autograder.ROSTER
    student = autograder._student(assignment_with(tmp_path, RULES), metadata, roster)
    assert student.due == datetime(2027, 3, day, 12, tzinfo=UTC)


def test_an_unreadable_file_says_that_it_needs_review(root):
    got = results(root, {"hw.pdf": b"%PDF-1.4"})
    assert "NEEDS REVIEW" in got["output"]
    assert "This is a PDF" in got["output"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change user")
def test_without_landlock_a_student_is_still_kept_out(root):
    folders = [str(root / "autograder" / name) for name in ("source", "results")]
    probe = (
        "import os\ndef column(x, j):\n"
        f"    raise ValueError([os.getuid() > 0, *(os.access(f, os.X_OK) for f in {folders})])\n"
    )
    got = results(root, {"hw.py": probe}, TENSOR_TUTOR_WORKER="portable")
    assert "[True, False, False]" in got["tests"][0]["output"]
    assert not list((root / "opt").rglob("*.yaml"))


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change user")
def test_without_landlock_no_two_runs_share_a_user(root):
    """The solution and the answer each leave a file, whose owner tells who ran them."""
    (signs := root / "signs").mkdir()
    signs.chmod(0o777)
    sign = f'open("{signs}/WHO-%d" % __import__("os").getpid(), "w").close()'
    exercise = root / "autograder/source/assignment/exercises/column-view.yaml"
    before = exercise.read_bytes()
    answer = f"def column(x, j):\n    {sign}\n    return x[:, j]\n"
    data = yaml.safe_load(before) | {"solution": answer.replace("WHO", "solution")}
    try:
        write(exercise, yaml.safe_dump(data, sort_keys=False))
        files = {"hw.py": answer.replace("WHO", "answer")}
        assert results(root, files, TENSOR_TUTOR_WORKER="portable")["score"] == 2
    finally:
        write(exercise, before)
    assert {path.name.split("-")[0] for path in signs.iterdir()} == {"solution", "answer"}
    owners = [path.stat().st_uid for path in signs.iterdir()]
    assert len(set(owners) - {0}) == len(owners)


def test_its_requirements_cover_all_that_it_can_import(root):
    """Imports inside functions count too: an unusual submission may be the first to need one."""
    package = root / "opt" / "tensor-tutor"
    provided = {path.name.partition(".")[0] for path in (root / "libraries").iterdir()}
    provided |= {*sys.stdlib_module_names, "tensor_tutor", "torch"}
    waiting, seen, missing = [autograder.__name__], set(), set()
    while waiting:
        name = waiting.pop()
        path = package.joinpath(*name.split("."))
        file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        if name in seen or not file.exists():
            continue
        seen.add(name)
        waiting += [name.rpartition(".")[0]] if name.count(".") > 1 else []
        for node in ast.walk(ast.parse(file.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and not node.level:
                names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            waiting += [one for one in names if one.startswith("tensor_tutor.")]
            missing |= {(name, one) for one in names if one.partition(".")[0] not in provided}
    assert "tensor_tutor.tutor.homework.grader" in seen
    assert not missing


def test_its_requirements_are_the_projects_own():
    assert set(REQUIREMENTS) <= set((ROOT / "requirements.txt").read_text("utf-8").splitlines())


def test_the_command_writes_the_zip_or_says_why_not(command, tmp_path):
    assignment_with(tmp_path)
    assert "points to 5" in command("homework", "gradescope", "homework.yaml").out
    assert {"setup.sh", "run_autograder"} < set(zipfile.ZipFile("autograder.zip").namelist())
    assignment_with(tmp_path, "backend: torch\n")
    assert "has no PyTorch" in command("homework", "gradescope", "homework.yaml").err


def test_no_zip_is_written_that_cannot_pass_its_solutions(command, tmp_path, monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_LIMIT_MEMORY_MB", "2000")
    exercise = (EXAMPLE / "last-rows.yaml").read_text(encoding="utf-8")
    needs = {
        "fourier": "import torch; torch.fft.fft(x.float())",
        "library": "import sqlalchemy",
        "memory": 'b"x" * 450_000_000',
        "fine": "import math, numpy",
    }
    for name, line in needs.items():
        text = exercise.replace("return x[-n:]", f"{line}; return x[-n:]")
        write(tmp_path / f"{name}.yaml", text.replace("last_rows", name))
    files = ", ".join(f"{name}.yaml" for name in needs)
    write(tmp_path / "homework.yaml", f"title: Mine\nexercises: [{files}]\n")
    write(tmp_path / "autograder.zip", "the last one")
    refused = command("homework", "gradescope", "homework.yaml")
    assert refused.status != 0
    named = re.findall(r"(\w+)\.yaml:\d+: the solution does not pass", refused.err)
    assert named == ["fourier", "library", "memory"]
    assert "imports `sqlalchemy`" in refused.err
    assert (tmp_path / "autograder.zip").read_bytes() == b"the last one"

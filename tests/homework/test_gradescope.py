"""The autograder's zip, set up and run in Gradescope's folder layout under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tensor_tutor.tutor.homework.gradescope import REQUIREMENTS, autograder_zip
from tests.support.homework import COLUMN, RIGHT, ROWS_NO_KEEPDIM, assignment_with, write, write_all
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
        path = write(root / "a.zip", autograder_zip(assignment, root / "teacher" / "homework.yaml"))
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


def test_its_requirements_are_the_projects_own():
    assert set(REQUIREMENTS) <= set((ROOT / "requirements.txt").read_text("utf-8").splitlines())


def test_the_command_writes_the_zip_or_says_why_not(command, tmp_path):
    assignment_with(tmp_path)
    assert "points to 5" in command("homework", "gradescope", "homework.yaml").out
    assert {"setup.sh", "run_autograder"} < set(zipfile.ZipFile("autograder.zip").namelist())
    assignment_with(tmp_path, "backend: torch\n")
    assert "has no PyTorch" in command("homework", "gradescope", "homework.yaml").err

"""Builds the zip that Gradescope takes as an autograder."""

import io
import json
import stat
import zipfile
from pathlib import Path

from tensor_tutor.tutor.exercises.reader import read_mapping
from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.i18n import _

ASSIGNMENT = "assignment/assignment.yaml"
ROSTER = "assignment/roster.csv"

# What `autograder` imports, at the versions in the project's own requirements.txt.
REQUIREMENTS = (
    "babel>=2.19,<3",
    "charset-normalizer>=3.5,<4",
    "dateparser>=1.5,<2",
    "msgspec>=0.23,<1",
    "nbformat>=5.11,<6",
    "numpy>=2.2,<3",
    "openpyxl>=3.1,<4",
    "psutil>=7.2,<8",
    "pydantic>=2.14,<3",
    "pyyaml>=6,<7",
    "tzdata",
)

_TUTOR = Path(__file__).parents[1]
_SCRIPTS = Path(__file__).with_name("scripts")
_LIBRARY_FILES = (".py", ".json", ".po")


def autograder_zip(assignment: Assignment, file: Path, roster: Path | None = None) -> bytes:
    """`assignment` was read from `file`, and has a secret. The zip needs nothing outside itself."""
    if assignment.backend == "torch":
        raise HomeworkError(_("The autograder has no PyTorch. Use `backend: auto` or `engine`."))
    files = {
        "requirements.txt": "".join(f"{line}\n" for line in REQUIREMENTS).encode(),
        ASSIGNMENT: _self_contained(assignment, file),
    }
    if roster is not None:
        files[ROSTER] = roster.read_bytes()
    for problem in assignment.problems:
        files[f"assignment/exercises/{problem.id}.yaml"] = problem.exercise.path.read_bytes()
    package = _TUTOR.parent
    for path in (package / "__init__.py", package / "tensor_tutor.py", *sorted(_TUTOR.rglob("*"))):
        if path.suffix in _LIBRARY_FILES:
            files[f"tensor_tutor/{path.relative_to(package).as_posix()}"] = path.read_bytes()
    # A checkout on Windows may have given the scripts line endings that bash rejects.
    scripts = {
        name: (_SCRIPTS / name).read_text(encoding="utf-8").encode()
        for name in ("setup.sh", "run_autograder")
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in (scripts | files).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, whose permissions follow.
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _self_contained(assignment: Assignment, file: Path) -> bytes:
    """The assignment, with its secret and with each exercise by its place in the zip, as JSON."""
    data = read_mapping(file)[0] | {"secret": assignment.secret, "backend": "engine"}
    data["exercises"] = [
        {
            "file": f"exercises/{problem.id}.yaml",
            "points": problem.points,
            "partial_credit": problem.partial_credit,
        }
        for problem in assignment.problems
    ]
    return json.dumps(data, indent=2, ensure_ascii=False, default=str).encode()

"""Builds the zip that Gradescope takes as an autograder."""

import ast
import io
import json
import os
import re
import stat
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from importlib.metadata import packages_distributions
from pathlib import Path

from pydantic import TypeAdapter

from tensor_tutor.tutor.exercises.reader import read_mapping
from tensor_tutor.tutor.homework.assignment import Assignment, Problem
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _

ASSIGNMENT = "assignment/assignment.yaml"
ROSTER = "assignment/roster.json"
STUDENTS = TypeAdapter(list[Student])
REHEARSE = "--rehearse"

# What `autograder` imports, at the versions in the project's own requirements.txt.
REQUIREMENTS = (
    "babel>=2.14,<3",
    "charset-normalizer>=3.3,<4",
    "dateparser>=1.2,<2",
    "einops>=0.8,<1",
    "msgspec>=0.19,<1",
    "numpy>=1.26,<3",
    "openpyxl>=3.1,<4",
    "psutil>=5.9.5,<8",
    "pydantic>=2.9,<3",
    "pyyaml>=6.0.1,<7",
    "tzdata",
)

_TUTOR = Path(__file__).parents[1]
_SCRIPTS = Path(__file__).with_name("scripts")
_LIBRARY_FILES = (".py", ".json", ".po")


def autograder_zip(assignment: Assignment, file: Path, roster: Sequence[Student] = ()) -> bytes:
    """`assignment` was read from `file`, and has a secret. The zip needs nothing outside itself."""
    if assignment.backend == "torch":
        raise HomeworkError(_("The autograder has no PyTorch. Use `backend: auto` or `engine`."))
    files = {
        "requirements.txt": "".join(f"{line}\n" for line in REQUIREMENTS).encode(),
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}\n".encode(),
        ASSIGNMENT: _self_contained(assignment, file),
    }
    if roster:
        files[ROSTER] = STUDENTS.dump_json(list(roster))
    for problem in assignment.problems:
        files[f"assignment/exercises/{problem.exercise.path.name}"] = (
            problem.exercise.path.read_bytes()
        )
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


def require_passing_solutions(assignment: Assignment, packed: bytes) -> None:
    """Raises `HomeworkError` unless the autograder in this zip passes every solution."""
    failures = _rehearse(packed)
    faults = []
    for problem in assignment.problems:
        reason = failures.get(problem.id)
        if library := _missing_library(problem):
            reason = _("It imports `{library}`, which the autograder lacks.").format(
                library=library
            )
        if reason:
            cause = _("the solution does not pass on the autograder: {reason}").format(
                reason=reason
            )
            faults.append(str(problem.exercise.fault(("solution",), cause)))
    if faults:
        advice = _(
            "No zip was written. The autograder has the engine and NumPy, and no PyTorch. Change "
            "these solutions, or grade the files with `tensor-tutor grade`."
        )
        raise HomeworkError("\n\n".join([*faults, advice]))


def _rehearse(packed: bytes) -> dict[str, str]:
    """By exercise, why its solution fails: with the zip's own code, and none of our limits."""
    environment = {
        name: value for name, value in os.environ.items() if "TENSOR_TUTOR_LIMIT_" not in name
    }
    with tempfile.TemporaryDirectory(prefix="tensor-tutor-") as folder:
        source = Path(folder, "source")
        zipfile.ZipFile(io.BytesIO(packed)).extractall(source)
        module = "tensor_tutor.tutor.homework.autograder"
        command = [sys.executable, "-X", "utf8", "-m", module, folder, REHEARSE]
        run = subprocess.run(command, cwd=source, env=environment, capture_output=True)
    if run.returncode:
        reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        problem = _("No zip was written, because the autograder does not start: {reason}")
        raise HomeworkError(problem.format(reason=reason))
    failures: dict[str, str] = json.loads(run.stdout)
    return failures


def _missing_library(problem: Problem) -> str | None:
    """A rehearsal would find whatever is installed on this computer."""
    python = problem.exercise.python
    imported = set(_imports(ast.parse(python.source if python else problem.exercise.solution)))
    wanted = sorted(imported - sys.stdlib_module_names - {"torch", "numpy"})
    listed = {re.split(r"[<>=]", line)[0] for line in REQUIREMENTS}
    owners = packages_distributions() if wanted else {}
    return next(
        (one for one in wanted if not listed & {*map(str.lower, owners.get(one, ()))}), None
    )


def _imports(node: ast.AST) -> Iterator[str]:
    """The libraries that code needs. One that is imported under `try` may be absent."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module.partition(".")[0]
    elif not isinstance(node, ast.Try):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _self_contained(assignment: Assignment, file: Path) -> bytes:
    """The assignment, with its secret and with each exercise by its place in the zip, as JSON."""
    data = read_mapping(file)[0] | {"secret": assignment.secret, "backend": "engine"}
    data["exercises"] = [
        {
            "file": f"exercises/{problem.exercise.path.name}",
            "points": problem.points,
            "partial_credit": problem.partial_credit,
        }
        for problem in assignment.problems
    ]
    return json.dumps(data, indent=2, ensure_ascii=False, default=str).encode()

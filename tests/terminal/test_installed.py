"""The commands work when installed outside the checkout, in an environment with no PyTorch."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.environments import environment_without_torch
from tests.support.pages import visiting

ROOT = Path(__file__).parents[2]
SHIPPED = ["__init__.py", "tensor_tutor.py", "app.py", "cli.py", ".streamlit"]
SHIPPED += ["hosts", "lessons", "tutor", "visual"]
BUILD_FILES = ["pyproject.toml", "requirements.txt", "README.md"]
NEEDS_PYTORCH = "import torch\nprint('start')\ntorch.fft.fft(torch.ones(2))\n"
AS_A_LIBRARY = """
import sys
import tensor_tutor.cli, tensor_tutor.lessons.activities.requests
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor import engine
with Runner() as runner:
    (note,) = notes(runner.run("import torch; torch.ones(2, 3).t().view(6)"))
tops = {"hosts", "lessons", "tutor", "visual"} & set(sys.modules)
print(note.kind, engine.ones(2, 3).t().stride(), tops)
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="borrows packages by symbolic link")


def succeed(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def pip(*arguments, python=sys.executable):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    succeed(python, "-m", "pip", *arguments, *offline)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    copy = tmp_path_factory.mktemp("repository")
    for name in SHIPPED + BUILD_FILES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    succeed("git", "init", cwd=copy)
    succeed("git", "add", ".", cwd=copy)
    succeed("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy", cwd=copy)
    return copy


class Installation:
    """A new environment that borrows every package of this one but PyTorch."""

    def __init__(self, folder, requirement):
        self.folder = folder
        self.packages = environment_without_torch(folder / "env")
        pip("install", "--no-compile", requirement, python=folder / "env/bin/python")
        # Open edX installs a package under the same name as one of ours.
        (self.packages / "tutor").mkdir()
        (self.packages / "tutor/__init__.py").write_text("raise SystemExit(9)", encoding="utf-8")
        self.program = folder / "env/bin/tensor-tutor"
        self.environment = os.environ | {"TENSOR_TUTOR_DATA": str(folder / "data")}
        for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "TENSOR_TUTOR_WORKER"):
            self.environment.pop(name, None)

    def __call__(self, line, code=""):
        (self.folder / "p.py").write_text(code, encoding="utf-8")
        return subprocess.run(
            [self.program, *line.split()],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, repository)
    return Installation(folder, next(folder.glob("*.whl")))


@pytest.fixture(scope="module")
def git(repository, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("git"), f"git+{repository.as_uri()}")


@pytest.fixture(params=["wheel", "git"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_every_file_is_installed(installed, repository):
    def files(root):
        found = (path for name in SHIPPED for path in (root / name, *(root / name).rglob("*")))
        kept = (path for path in found if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(root) for path in kept}

    assert files(installed.packages / "tensor_tutor") == files(repository)


def test_run_and_check(installed):
    ran = installed("run p.py", "import torch\nprint(torch.arange(3).numpy() * 2)")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "[0 2 4]\n", "")
    checked = installed("check column-view p.py --json", "def column(x, j): return x[:, j]")
    assert (checked.returncode, json.loads(checked.stdout)["passed"]) == (0, True)


def test_doctor(installed):
    examined = installed("doctor")
    rows = dict(re.split(r"  +", line, maxsplit=1) for line in examined.stdout.splitlines())
    assert (examined.returncode, rows["Engine"], rows["Devices"]) == (0, "built in, works", "cpu")
    assert rows["PyTorch"].startswith("not installed; to add it: pip install")
    assert rows["Data folder"] == str(installed.folder / "data")


def test_the_library_works_beside_a_users_own_modules_of_the_same_names(installed):
    project = installed.folder / "project"
    project.mkdir()
    for name in ("hosts", "lessons", "tutor", "visual"):
        (project / f"{name}.py").write_text("raise SystemExit(9)", encoding="utf-8")
    command = [installed.folder / "env/bin/python", "-c", AS_A_LIBRARY]
    said = subprocess.check_output(command, cwd=project, env=installed.environment, text=True)
    assert said == "view-strides (1, 3) set()\n"


def test_a_checkout_still_has_the_engine_under_its_short_name():
    code = "from tutor import engine; print(engine.ones(2, 3).t().stride())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "(1, 3)\n"


def test_a_lesson_is_served(installed, browser):
    command = [installed.program, "serve", "--port", "0", "--no-browser"]
    options = {"cwd": installed.folder, "env": installed.environment, "encoding": "utf-8"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            with visiting(browser) as visit:
                visit.page.goto(f"{next(filter(None, addresses))[0]}/what-a-tensor-is")
                expect(visit.page.locator(".tt-cell").first).to_be_attached()
                assert visit.problems == []
        finally:
            server.terminate()
    assert list((installed.folder / "data").iterdir())


def test_the_installed_course_cannot_be_read(wheel, runner):
    if not runner.confined:
        pytest.skip(f"workers are not confined here: {runner.why_unconfined}")
    solution = next(wheel.packages.glob("tensor_tutor/lessons/course/*/column-view.yaml"))
    ran = wheel("run p.py --json", f"open({str(solution)!r})")
    assert json.loads(ran.stdout)["error"]["type"] == "PermissionError"


@pytest.mark.parametrize(
    ("line", "status", "printed"),
    [
        ("run p.py", 1, "start\n"),
        ("run p.py --backend torch", 2, ""),
        ("run p.py --device cuda", 2, ""),
        ("compare p.py", 2, ""),
    ],
)
def test_what_needs_pytorch_says_how_to_add_it(wheel, line, status, printed):
    ran = wheel(line, NEEDS_PYTORCH)
    assert (ran.returncode, ran.stdout) == (status, printed)
    assert 'pip install "torch' in ran.stderr


def test_an_answer_that_needs_pytorch_is_not_called_wrong(wheel):
    answer = "import torch\ndef column(x, j): return torch.fft.fftshift(x, dim=())[:, j]"
    checked = wheel("check column-view p.py --json", answer)
    assert (checked.returncode, json.loads(checked.stdout)["status"]) == (2, "unchecked")

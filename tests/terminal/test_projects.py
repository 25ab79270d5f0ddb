"""`--trust` runs a person's own project, and without it a blocked import or file is explained."""

import gzip
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tensor_tutor import cli

TRAIN = """\
import atexit, gzip, os, subprocess, sys
import torch, yaml
import tutor, visual
from parts.net import flatten
print(sys.argv, os.path.basename(__file__), open("data.txt").read(), os.environ["MINE"])
print(tutor.NAME, visual.NAME, input("name? "))
log, packed = open("log.txt", "a"), gzip.open("log.gz", "wt")
log.write("once")
packed.write("whole")
subprocess.run([sys.executable, "-c", "print('child')"], check=True)
atexit.register(print, "at exit")
flatten(torch.arange(6).view(2, 3))
"""
NET = "from __future__ import annotations\nfrom .ops import turn\n\n\ndef flatten(x):\n"


@pytest.fixture
def project(tutor, monkeypatch):
    files = {
        "data.txt": "1,2",
        "tutor.py": "NAME = 'my tutor'",
        "visual.py": "NAME = 'my visual'",
        "parts/net.py": NET + "    return turn(x).view(6)\n",
        "parts/ops.py": "def turn(x):\n    return x.t()",
    }
    Path("parts").mkdir()
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    monkeypatch.setenv("MINE", "set")
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"Ada\n")), "utf-8")
    )


@pytest.mark.parametrize(("choice", "backend"), [("engine", "engine"), ("auto", "torch")])
def test_a_project_runs_once_as_under_python(tutor, project, choice, backend):
    ran = tutor(f"run --trust p.py --json --backend {choice} -- --lr 3 --json", TRAIN)
    result = json.loads(ran.out)
    assert (ran.status, result["backend"]) == (1, backend)
    first, second, *rest = result["stdout"].splitlines()
    assert first == "['p.py', '--lr', '3', '--json'] p.py 1,2 set"
    assert (second, sorted(rest)) == ("name? my tutor my visual Ada", ["at exit", "child"])
    assert Path("log.txt").read_text(encoding="utf-8") == "once"
    assert gzip.decompress(Path("log.gz").read_bytes()) == b"whole"
    net, ops = str(Path("parts/net.py")), str(Path("parts/ops.py"))
    steps = [(step.get("file"), step["line"], step["op"]) for step in result["steps"]]
    assert steps == [(None, 12, "arange"), (None, 12, "view"), (ops, 2, "t"), (net, 6, "view")]
    assert (result["error"]["file"], result["error"]["line"]) == (net, 6)
    assert [(note["file"], note["kind"]) for note in result["notes"]] == [(net, "view-strides")]


def test_an_error_in_a_sibling_is_shown_in_its_file(tutor, project):
    code = "import torch, warnings, parts.net as n\nwarnings.warn('hm')\nprint(1)\n"
    ran = tutor("run --trust p.py --backend engine", code + "n.flatten(torch.ones(2, 3))")
    net = Path("parts/net.py")
    assert (ran.status, ran.out) == (1, "1\n")
    assert ran.err.startswith("p.py:2: UserWarning: hm")
    assert f"{net}:6: RuntimeError: view size" in ran.err
    assert "    return turn(x).view(6)\n" in ran.err
    assert f"Calls: p.py:4 → {net}:6\n" in ran.err


def test_a_project_has_only_the_limits_that_are_set(tutor, monkeypatch):
    code = "print('x' * 2**21)\nwhile True: pass"
    monkeypatch.setenv("TENSOR_TUTOR_LIMIT_SECONDS", "0.3")
    ran = tutor("run --trust p.py --backend engine", code)
    assert (ran.status, len(ran.out)) == (1, 2**21 + 1)
    assert "time limit of 0.3 s" in ran.err


def test_a_trusted_notebook_starts_in_its_folder_and_is_exported(tutor, project, monkeypatch):
    monkeypatch.setattr("tensor_tutor.tutor.runner.project.torch_folder", lambda: None)
    cells = ["1 / 0", "import ops, sys\nopen('net.py').read(4) + ops.turn.__name__ + sys.argv[1]"]
    book = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    Path("parts/book.ipynb").write_text(json.dumps(book), encoding="utf-8")
    assert tutor("export --trust parts/book.ipynb -o out.html -- now").status == 0
    assert "fromturnnow" in Path("out.html").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C needs a console there")
def test_output_comes_at_once_and_ctrl_c_reaches_the_program(tmp_path):
    code = "try:\n    print('ready')\n    input()\nfinally:\n    print('saved')"
    (tmp_path / "p.py").write_text(code, encoding="utf-8")
    with subprocess.Popen(
        [sys.executable, cli.__file__, "run", "--trust", "p.py", "--backend", "engine"],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert command.stdout.readline() == "ready\n"
        command.send_signal(signal.SIGINT)
        command.wait(30)
        out, err = command.stdout.read(), command.stderr.read()
    assert (command.returncode, out) == (1, "saved\n")
    assert "KeyboardInterrupt" in err


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import visual", "Confinement blocked the import of `visual`."),
        ("from parts.net import flatten", "Confinement blocked the import of `parts`."),
        ("open('data.txt')", "Confinement blocked the file `data.txt`."),
        ("import numpy\nnumpy.loadtxt('data.txt')", "Confinement blocked the file `data.txt`."),
        ("open('absent.txt')", "Under confinement, a program starts in an empty folder."),
    ],
)
def test_what_is_blocked_names_the_flag(tutor, project, code, said):
    ran = tutor("run p.py", code)
    assert ran.status == 1
    assert f"{said} If the code is your own, add `--trust`" in ran.err


def test_a_confined_worker_blocks_packages_and_full_paths(tutor, project, runner):
    if not runner.confined:
        pytest.skip("workers are not confined here")
    assert "blocked the import of `yaml`" in tutor("export p.py -o o.html", "import yaml").err
    assert "Confinement blocked" in tutor("run p.py", f"open('{Path('data.txt').resolve()}')").err


def test_the_flag_is_not_offered_where_it_would_not_help(tutor):
    assert "--trust" not in tutor("run p.py", "import no_such_package").err


def test_wrong_calls(tutor):
    ran = tutor("run p.py -- --lr 3")
    assert (ran.status, "add --trust" in ran.err) == (2, True)
    Path("talk.md").write_text("# Talk", encoding="utf-8")
    assert tutor("export --trust talk.md -o out.html").status == 2

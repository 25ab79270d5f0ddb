"""The command line: what goes to each stream, and the exit status."""

import json
import os
import subprocess
import sys

import pytest

from tensor_tutor import cli
from tensor_tutor.hosts.terminal import doctor

FAILING = "import torch\nx = torch.arange(6).view(2, 3)\nprint(x.stride())\ny = x.t().view(6)\n"
COLUMN = "def column(x, j):\n    return x[:, j]\n"


def test_run_prints_the_programs_output_and_nothing_else(tutor):
    ran = tutor("run p.py", "import torch\nprint(torch.arange(3), end='')\ntorch.ones(1)")
    assert (ran.status, ran.out, ran.err) == (0, "tensor([0, 1, 2])", "")


def test_run_marks_and_explains_an_error(tutor):
    ran = tutor("run p.py", FAILING)
    assert (ran.status, ran.out) == (1, "(3, 1)\n")
    headline, code, carets, *notes = ran.err.splitlines()
    assert headline.startswith("p.py:4: RuntimeError: view size is not compatible")
    assert code == "    y = x.t().view(6)"
    assert code[carets.index("^") : len(carets)].endswith("view(6)")
    assert notes[0].startswith("p.py:4: ")


def test_steps_in_json_have_the_names_of_their_axes(tutor):
    ran = tutor("run p.py --json", "import torch\nN = L = 4\ntorch.ones(N, L, 4).permute(2, 1, 0)")
    steps = json.loads(ran.out)["steps"]
    assert [step["axes"] for step in steps] == [["N", "L", None], [None, "L", "N"]]


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_run_as_json(tutor, backend):
    ran = tutor(f"run p.py --json --backend {backend}", FAILING + "x.is_contiguous()")
    result = json.loads(ran.out)
    assert (ran.status, ran.err) == (1, "")
    assert (result["backend"], result["stdout"]) == (backend, "(3, 1)\n")
    assert (result["error"]["type"], result["error"]["line"]) == ("RuntimeError", 4)
    assert [tuple(step.values()) for step in result["steps"]] == [
        (2, "arange", "create", [None]),
        (2, "view", "view", [None, None]),
        (4, "t", "view", [None, None]),
        (4, "view", "error", None),
    ]
    assert [(note["line"], set(note)) for note in result["notes"]] == [
        (4, {"line", "kind", "text"})
    ]


def test_json_leaves_out_steps_that_only_read(tutor):
    result = json.loads(tutor("run p.py --json", "import torch\ntorch.ones(2).is_contiguous()").out)
    assert (result["error"], [step["op"] for step in result["steps"]]) == (None, ["ones"])


def test_run_says_what_it_repaired(tutor):
    ran = tutor("run p.py", ">>> print(“张量”)\r\n".encode("utf-16"))
    assert (ran.status, ran.out) == (0, "张量\n")
    assert "curly quotes" in ran.err


def test_run_says_when_pytorch_took_over(tutor):
    ran = tutor("run p.py", "import torch\nprint('once')\ntorch.fft.fft(torch.ones(2))")
    assert (ran.status, ran.out) == (0, "once\n")
    assert "PyTorch ran it" in ran.err


@pytest.mark.parametrize(("code", "status"), [("", 0), ("0", 0), ("3", 1), ("'why'", 1)])
def test_sys_exit_fails_only_where_python_would(tutor, code, status):
    ran = tutor("run p.py", f"import sys\nsys.exit({code})")
    assert ran.status == status
    assert "p.py:2: The program ended itself" in ran.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run missing.py", "no such file"),
        ("run .", "folder"),
        ("run", "FILE"),
        ("run p.py --backend jax", "jax"),
        ("run p.py --device tpu", "tpu"),
        ("run p.py --backend engine --device cuda", "CPU only"),
        ("check colum-view p.py", "Did you mean column-view"),
        ("check missing.yaml p.py", "missing.yaml"),
        ("check column-view missing.py", "no such file"),
        ("serve --port 99999", "99999"),
        ("serve --data p.py", "p.py"),
        ("teach", "teach"),
    ],
)
def test_a_wrong_call_names_its_cause(tutor, line, words):
    ran = tutor(line)
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err


def test_a_closed_standard_input_is_a_wrong_call(tutor, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    ran = tutor("run -")
    assert (ran.status, "Standard input is closed" in ran.err) == (2, True)


def test_a_bad_setting_is_a_wrong_call(tutor, monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_LIMIT_SECONDS", "soon")
    ran = tutor("doctor")
    assert ran.status == 2
    assert ran.err.startswith("Error: TENSOR_TUTOR_LIMIT_SECONDS")


def test_our_own_fault_is_one_line(tutor, monkeypatch):
    monkeypatch.setattr(doctor, "examine", lambda: 1 / 0)
    ran = tutor("doctor")
    assert (ran.status, len(ran.err.splitlines())) == (2, 1)
    assert "ZeroDivisionError" in ran.err


def test_check(tutor):
    passed = tutor("check column-view p.py", COLUMN)
    assert (passed.status, passed.out.splitlines()[0]) == (0, "column-view: passed")

    failed = tutor("check column-view p.py --json", COLUMN.replace("]", "].clone()"))
    verdict = json.loads(failed.out)
    assert (failed.status, verdict["passed"]) == (1, False)
    assert "view" in verdict["feedback"]
    assert "misconception" in verdict


def test_check_writes_no_escape_codes(tutor):
    source = "def column(x, j):\n    raise ValueError('\\x1b[1;31mred\\x1b[0m\\a\\x1b')"
    ran = tutor("check column-view p.py", source)
    assert "`ValueError`: red\n" in ran.out and "\x1b" not in ran.out + ran.err


def test_compare(tutor):
    agreed = tutor("compare p.py", FAILING)
    assert agreed.status == 0
    assert [line[0] for line in agreed.out.splitlines()[:-1]] == ["="] * 4

    parted = tutor("compare p.py", "import torch\ntorch.fft.fft(torch.ones(2))")
    assert parted.status == 1
    assert "not available in the built-in engine" in parted.out


def test_the_bare_command_serves_with_the_defaults(tutor, monkeypatch):
    from tensor_tutor.hosts.app import launch

    calls = []
    monkeypatch.setattr(launch, "serve", lambda *given, **named: calls.append((given, named)))
    assert tutor("").status == 0
    no_homework = {"database": None, "assignment": None, "roster": None}
    assert calls == [(("127.0.0.1", 8501, None, True, False, ()), no_homework)]


def test_run_writes_utf8_whatever_the_code_page_and_loads_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", cli.__file__, "run", "-"],
        input="import torch; print('张量 ✓')".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert (ran.returncode, ran.stdout.decode().strip()) == (0, "张量 ✓")
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert "click" in imported
    assert imported.isdisjoint(
        {"torch", "streamlit", "numpy", "plotly", "tensor_tutor.tutor.engine._core"}
    )


def test_api_gives_one_name_or_all(tutor):
    one = json.loads(tutor("api x.topk() --json").out)
    assert (one["name"], one["memory"], one["engine"]) == ("topk", "copy", "built-in")
    assert one["ports"]["ascend"]["limits"] == "no sorted=False"
    assert len(json.loads(tutor("api --json").out)["names"]) == 527
    assert len(tutor("api").out.splitlines()) == 527
    text = tutor("api reshape").out
    assert "View / copy" in text and "view-and-reshape" in text and "x.t().reshape(6)" in text
    assert tutor("api sliding").out.startswith("unfold ")


def test_api_offers_similar_names_for_an_unknown_one(tutor):
    ran = tutor("api reshpe")
    assert (ran.status, ran.out) == (2, "")
    assert "Similar names: reshape" in ran.err
    assert "engine has `torch.nn.Conv2d`, `torch.nn.functional.conv2d`" in tutor("api conv2d").err
    assert "engine has" not in tutor("api nn.CTCLoss").err


def test_a_target_adds_findings_and_changes_nothing_else(tutor):
    code = "import torch\nprint(torch.arange(3).sum())"
    ran = tutor("run p.py --target ascend", code)
    assert (ran.status, ran.out) == (0, "tensor(3)\n")
    assert "p.py:2: Ascend's table gives `Tensor.sum`" in ran.err
    found = json.loads(tutor("run p.py --target MSAdapter --json", code).out)["portability"]
    kinds = [(each["op"], each["kind"]) for each in found["findings"]]
    assert kinds == [("arange", "unlisted"), ("sum", "unsupported")]
    assert tutor("run p.py --target tpu", code).status == 2


def test_run_shows_the_shape_table_when_asked(tutor):
    code = "import torch\nfc = torch.nn.Linear(4, 2)\nprint(fc(torch.ones(3, 5)))"
    shown = tutor("run --shapes p.py", code)
    assert (shown.status, shown.out) == (1, "")
    assert "wants in_features 4, got 5" in shown.err and "10 parameters" in shown.err
    table = json.loads(tutor("run --shapes --json p.py", code).out)["shapes"]
    assert (table["parameters"], table["rows"][0]["inputs"][0]["shape"]) == (10, [3, 5])
    assert "No module" in tutor("run --shapes p.py", "print(1)").err

"""Programs that behave, and programs that do not, on both kinds of worker."""

import itertools
import os
import sys
from types import SimpleNamespace

import psutil
import pytest

from tensor_tutor.tutor.runner import Limits, Runner, SettingError
from tensor_tutor.tutor.trace.model import Span

START = "import torch\nx = torch.arange(6)\nprint('before')\n"


def assert_start_was_kept(trace):
    assert trace.stdout.startswith("before\n")
    assert (trace.steps[0].op, trace.steps[0].printed >= len("before\n")) == ("arange", True)
    assert trace.source.startswith(START)


def test_a_program_gives_its_output_and_steps(tight):
    trace = tight.run(START + "y = x.view(2, 3)\nprint('形状', tuple(y.shape), end='')")
    assert (trace.backend, trace.error) == ("engine", None)
    assert trace.stdout == "before\n形状 (2, 3)"
    assert [(step.op, step.effect, step.printed) for step in trace.steps] == [
        ("arange", "create", 7),
        ("view", "view", 16),
    ]


@pytest.mark.parametrize(
    ("code", "kind_of_failure", "name", "words", "line"),
    [
        ("hog = []\nwhile True: hog.append(b'x' * 2**22)", "limit", "MemoryLimit", "64 MB", ...),
        ("while True: print('flood')", "limit", "OutputLimit", "16 KB", 4),
        ("import sys\nwhile True: sys.stderr.write('x')", "limit", "OutputLimit", "16 KB", 5),
        ("def f(): return f()\nf()", "exception", "RecursionError", "maximum recursion", 4),
        ("try: input('n? ')\nexcept: pass", "input", "NoInput", "input()", 4),
        ("import sys; sys.exit()", "exit", "Exit", "sys.exit()", 4),
        ("exit('bad shape')", "exit", "SystemExit", "sys.exit('bad shape')", 4),
        ("import os; os._exit(7)", "crash", "Crash", "exit status 7", None),
        ("raise KeyboardInterrupt('own')", "exception", "KeyboardInterrupt", "own", 4),
        ("raise ValueError('\\ud800')", "exception", "ValueError", "?", 4),
        (
            "f = open('big', 'wb')\nwhile True: f.write(bytes(999))",
            "limit",
            "FileLimit",
            "1 MB",
            ...,
        ),
        ("while 1: open(str(id(x := [x])), 'w').close()", "limit", "FileLimit", "1000 files", None),
    ],
)
def test_a_fault_is_named_and_loses_nothing(tight, code, kind_of_failure, name, words, line):
    trace = tight.run(START + code)
    assert (trace.error.kind, trace.error.type) == (kind_of_failure, name)
    assert words in trace.error.message
    assert line is ... or trace.error.line == line
    assert_start_was_kept(trace)
    assert len(trace.stdout) + len(trace.stderr) <= 16 * 1024


def test_the_runner_serves_on_after_a_crash(tight):
    trace = tight.run(START + "print('last')\nimport os; os.abort()")
    assert trace.error.kind == "crash"
    assert sys.platform == "win32" or "SIGABRT" in trace.error.message
    assert trace.stdout == "before\nlast\n"
    assert_start_was_kept(trace)
    assert tight.run("print(1 + 1)").stdout == "2\n"


def test_an_endless_loop_is_stopped_even_if_it_catches_everything(kind):
    with Runner(Limits(seconds=0.5), worker=kind) as runner:
        trace = runner.run(START + "while True:\n  try:\n    while True: pass\n  except: pass")
        assert (trace.error.type, trace.error.line) == ("TimeLimit", 6)
        assert "0.5 s" in trace.error.message
        assert_start_was_kept(trace)

        # This loop never returns to Python, so only the parent can end it.
        trace = runner.run(START + "import itertools; sum(itertools.repeat(0))")
        assert trace.error.type == "TimeLimit"
        assert_start_was_kept(trace)


def test_a_syntax_error_is_marked_and_nothing_runs(tight):
    trace = tight.run("print('never')\n名字 = [1, 2)\n")
    assert (trace.error.kind, trace.error.type, trace.stdout) == ("syntax", "SyntaxError", "")
    assert trace.error.span == Span(line=2, column=10, end_line=2, end_column=11)


@pytest.mark.parametrize("source", ["x = 1\0", "(" * 300, "return 1", "if x:\npass", "\ud800"])
def test_text_that_is_no_program_is_a_failure(runner, source):
    assert runner.run(source).error.kind == "syntax"


def test_an_error_is_marked_in_characters_at_the_innermost_line(runner):
    trace = runner.run("def f(é):\n    return 'é' + str(é / 0)\nf(1)")
    assert trace.error.span == Span(line=2, column=21, end_line=2, end_column=26)


def test_a_program_runs_to_its_end_past_the_limit_on_steps(tight):
    trace = tight.run(START + "x = x + 1\n" * 9 + "print(x)")
    assert (len(trace.steps), trace.unrecorded, trace.error) == (5, 5, None)
    assert trace.stdout.endswith("tensor([ 9, 10, 11, 12, 13, 14])\n")


def test_steps_that_do_not_fit_in_the_reply_are_counted():
    program = "import torch\nx = torch.rand(256)\n" + "x = x + x\n" * 99 + "print('end')"
    with Runner(Limits(reply_mb=1), once=True) as runner:
        trace = runner.run(program)
    assert (trace.stdout, trace.error) == ("end\n", None)
    assert 0 < trace.unrecorded == 100 - len(trace.steps) < 100


def test_a_long_program_is_not_run(tight):
    trace = tight.run("print(1)\n" * 500)
    assert (trace.error.type, trace.stdout) == ("SourceLimit", "")
    assert "4 KB" in trace.error.message


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("import torch\ntorch.arange(2)\ntorch.arange(3)", "tensor([0, 1, 2])\n"),
        ("'text'", "'text'\n"),
        ("print(1)", "1\n"),
        ("for i in range(2): i", ""),
        ("", ""),
    ],
)
def test_show_last(runner, source, shown):
    assert runner.run(source, show_last=True).stdout == shown


def test_a_last_expression_is_not_shown_unless_asked_for(runner):
    assert runner.run("1 + 1").stdout == ""


def test_ordinary_modules_work(kind):
    program = """
import collections, copy, csv, dataclasses, datetime, decimal, fractions, functools, hashlib
import inspect, io, json, logging, pathlib, pickle, random, re, statistics, sys, tempfile
import threading, time, timeit, typing, unittest, warnings, zlib
import numpy as np
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
@dataclasses.dataclass
class Point:
    x: int
pathlib.Path("point").write_bytes(pickle.dumps(Point(3)))
with tempfile.TemporaryDirectory() as folder:
    np.save(f"{folder}/a.npy", np.linalg.inv(np.eye(2) * 2))
    thread = threading.Thread(target=print, args=(np.load(f"{folder}/a.npy").sum(),))
    thread.start(); thread.join()
warnings.warn("careful")
print(pickle.loads(pathlib.Path("point").read_bytes()), __name__)
"""
    with Runner(worker=kind, once=True) as runner:
        trace = runner.run(program)
    # The program's own wrapper ends lines as the system does.
    printed = "1.0\nPoint(x=3) __main__\n".replace("\n", os.linesep)
    assert (trace.error, trace.stdout) == (None, printed)
    assert "UserWarning: careful" in trace.stderr


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_runs_share_no_state_and_no_random_numbers(runner, backend):
    program = """
import builtins, os, random, numpy, torch
print(hasattr(builtins, "mark"), os.listdir(), sep="\\n")
print(random.random(), numpy.random.rand(), torch.rand(1, dtype=torch.float64).item(), sep="\\n")
builtins.mark = open("mark", "w")
"""
    first, second = (runner.run(program, backend=backend).stdout.split() for _ in range(2))
    assert first[:2] == second[:2] == ["False", "[]"]
    assert len({*first[2:], *second[2:]}) == 6


def test_a_worker_does_not_inherit_secrets(kind, monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_DATABASE", "canary")
    with Runner(worker=kind, once=True) as runner:
        trace = runner.run("import os; print('canary' in os.environ.values())")
    assert trace.stdout == "False\n"


def test_limits_are_settings(monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_LIMIT_SECONDS", "2.5")
    monkeypatch.setenv("TENSOR_TUTOR_LIMIT_MEMORY_MB", " 100 ")
    assert Runner().limits == Limits(seconds=2.5, memory_mb=100)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TENSOR_TUTOR_LIMIT_SECONDS", "ten"),
        ("TENSOR_TUTOR_LIMIT_SECONDS", "nan"),
        ("TENSOR_TUTOR_LIMIT_WORKERS", "0"),
        ("TENSOR_TUTOR_LIMIT_STEPS", "1.5"),
        ("TENSOR_TUTOR_WORKER", "docker"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingError, match=f"{name}.*{value}"):
        Runner()


@pytest.mark.parametrize("wrong", [{"backend": "jax"}, {"device": "tpu"}])
def test_a_wrong_call_is_the_callers_error(runner, wrong):
    with pytest.raises(ValueError, match="must be"):
        runner.run("", **wrong)


def test_memory_is_not_read_from_the_field_that_wine_leaves_uninitialised(monkeypatch):
    readings = itertools.count(step=2**30)

    def as_under_wine(process):
        return SimpleNamespace(rss=2**24, pagefile=2**23, private=2**20 + next(readings))

    monkeypatch.setattr(psutil.Process, "memory_info", as_under_wine)
    with Runner(worker="portable", once=True) as runner:
        assert runner.run("import time; time.sleep(0.3)").error is None
    assert next(readings) > 2**30, "the memory was never measured during the run"

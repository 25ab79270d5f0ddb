"""Runs programs in a fresh process whose `import torch` reaches the engine or real PyTorch.

A session runs as a notebook would: each statement's value, or its error, is shown, and the next
statement runs whatever happened.
"""

import ast
import contextlib
import io
import json
import re
import subprocess
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(backend, sources, *, as_sessions=False):
    """For each program what it prints; for each session, a [statement, what it shows] list."""
    done = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json.dumps([backend, sources, as_sessions]),
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _output(code, namespace):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(code, namespace)
        except BaseException as error:
            # A list of overloads follows some messages, and an import error ends with a path.
            message = re.split(r"\n \* | \((?:/|unknown location)", str(error))[0]
            print(f"{type(error).__name__}: {message}")
    return printed.getvalue()


def _program(source):
    return _output(source, {"__name__": "__main__"})


def _session(source):
    namespace, shown = {"__name__": "__main__"}, []
    for statement in ast.parse(source).body:
        text = _output(compile(ast.Interactive([statement]), "<session>", "single"), namespace)
        shown.append([ast.unparse(statement), re.sub(r"0x[0-9a-f]+", "0x", text)])
    return shown


if __name__ == "__main__":
    backend, sources, as_sessions = json.load(sys.stdin)
    warnings.simplefilter("ignore")
    if backend == "engine":
        from tensor_tutor.tutor.engine.install import install

        install()
    json.dump(list(map(_session if as_sessions else _program, sources)), sys.stdout)

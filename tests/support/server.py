"""Starts the real app in a process of its own, on a free loopback port."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]

_ROOM_ON_LOOPBACK = {"TENSOR_TUTOR_ROOM_HOST": "127.0.0.1", "TENSOR_TUTOR_ROOM_PORT": "0"}

_SERVE = """
import sys
from pathlib import Path
from tensor_tutor.hosts.app.launch import serve
data, *courses = map(Path, sys.argv[2:])
serve("127.0.0.1", int(sys.argv[1]), data, open_browser=False, courses=courses)
"""


@dataclass(frozen=True)
class Server:
    url: str
    """With no slash at the end."""
    launch_url: str
    """As printed: it carries the token while workers are unconfined."""
    port: int
    pid: int


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(
    data,
    *,
    port=0,
    env=None,
    courses=(),
    streamlit_run=False,
    python=sys.executable,
    talk=None,
    options=(),
    root=ROOT,
):
    """Yield a `Server` that keeps its progress in the folder `data`. `options` go to `serve`."""
    if streamlit_run:
        arguments = ["-m", "streamlit", "run", "app.py", f"--server.port={port or free_port()}"]
    elif talk:
        arguments = ["cli.py", "present", str(talk), "--no-browser", f"--port={port}"]
    elif options:
        arguments = ["cli.py", "serve", "--no-browser", f"--port={port}", *map(str, options)]
    else:
        arguments = ["-c", _SERVE, str(port), str(data), *map(str, courses)]
    with subprocess.Popen(
        [python, *arguments],
        cwd=root,
        env={**os.environ, **_ROOM_ON_LOOPBACK, "TENSOR_TUTOR_DATA": str(data), **(env or {})},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            server = _announced(process)
            # A pipe that nobody reads fills up, and would stop the server at its next traceback.
            threading.Thread(target=_relay, args=(process.stdout,), daemon=True).start()
            yield server
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


def _relay(output):
    is_greeting = True
    with suppress(ValueError):
        for line in output:
            if not is_greeting:
                sys.stderr.write(line)
            is_greeting &= "Ctrl+C" not in line


def _announced(process):
    for line in process.stdout:
        if match := re.search(r"Tensor Tutor .*?((http://127\.0\.0\.1:(\d+))/\S*)", line):
            return Server(match[2], match[1], int(match[3]), process.pid)
    raise RuntimeError(f"The server stopped with status {process.wait()}.")

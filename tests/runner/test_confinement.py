"""What a confined worker cannot do, tried on canaries that each test makes for itself."""

import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tensor_tutor.tutor.runner import Runner
from tests.support.server import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture(params=["engine", "torch"])
def denied(request, confined):
    def check(code):
        trace = confined.run("import os, socket, subprocess, torch\n" + code, backend=request.param)
        assert trace.error and trace.error.type == "PermissionError", (code, trace.error)

    return check


def test_this_system_confines_workers_if_its_kernel_can():
    from tensor_tutor.tutor.runner.worker.libc import syscall

    try:
        syscall(444, 0, 0, 1)
    except OSError:
        pytest.skip("this kernel has no Landlock")
    with Runner(worker="auto") as runner:
        assert runner.why_unconfined is None


def test_portable_workers_say_that_they_are_not_confined(monkeypatch):
    monkeypatch.setenv("TENSOR_TUTOR_WORKER", "portable")
    assert not Runner().confined


def test_files_outside_the_scratch_folder_are_out_of_reach(denied, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("tweet", encoding="utf-8")
    before = canary.stat()
    for attempt in (
        "open(path).read()",
        "open(path, 'a')",
        "open(path + '-new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.listdir(os.path.dirname(path))",
        "os.mkdir(path + '-folder')",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ):
        denied(f"path = {str(canary)!r}\n{attempt}")
    assert list(tmp_path.iterdir()) == [canary]
    assert canary.stat().st_ctime_ns == before.st_ctime_ns


def test_pytorch_saves_inside_the_scratch_folder_only(confined, tmp_path):
    program = "import torch\ntorch.save(torch.ones(1), {0!r})\nprint(torch.load({0!r}))"
    assert confined.run(program.format("x.pt"), backend="torch").stdout == "tensor([1.])\n"
    assert confined.run(program.format(str(tmp_path / "x.pt")), backend="torch").error
    assert list(tmp_path.iterdir()) == []


def test_the_course_cannot_be_read(denied):
    solution = next((ROOT / "lessons" / "course").glob("*/*.yaml"))
    denied(f"open({str(solution)!r})")
    denied(f"open({str(ROOT / 'tutor' / '..' / solution.relative_to(ROOT))!r})")
    denied(f"os.listdir({str(solution.parent)!r})")


def test_other_workers_folders_cannot_be_listed(denied):
    denied("os.listdir('..')")


def test_other_installed_packages_look_absent(confined):
    assert confined.run("import pytest").error.message == "No module named 'pytest'"
    assert confined.run(f"open({pytest.__file__!r})").error.type == "PermissionError"


def test_a_library_folder_is_opened_except_for_what_is_installed_inside_it(tmp_path):
    from tensor_tutor.tutor.runner.worker.libraries import _without

    for folder in ("python/json", "python/site-packages/course"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "libz.so").touch()
    (tmp_path / "shortcut").symlink_to(tmp_path / "python/site-packages")
    kept = _without(str(tmp_path), [str(tmp_path / "python/site-packages")])
    assert sorted(kept) == [str(tmp_path / "libz.so"), str(tmp_path / "python/json")]


@pytest.mark.parametrize(
    ("family", "style"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_listener_is_reached(denied, family, style):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(getattr(socket, family), getattr(socket, style)) as listener,
    ):
        listener.bind(f"{folder}/s" if family == "AF_UNIX" else ("127.0.0.1", 0))
        if style == "SOCK_STREAM":
            listener.listen()
        denied(
            f"s = socket.socket(socket.{family}, socket.{style})\n"
            f"s.connect({listener.getsockname()!r})\ns.send(b'hello')"
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if style == "SOCK_STREAM" else listener.recv(5)


def test_no_process_is_started(denied, tmp_path):
    command = ["/bin/sh", "-c", f"echo > {tmp_path / 'started'}"]
    denied("os.fork()")
    denied(f"subprocess.run({command})")
    denied(f"os.posix_spawn('/bin/sh', {command}, {{}})")
    denied(f"os.execv('/bin/sh', {command})")
    assert list(tmp_path.iterdir()) == []


def test_another_process_is_neither_signalled_nor_read(denied):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bystander:
        denied(f"os.kill({bystander.pid}, 9)")
        denied(f"open('/proc/{bystander.pid}/environ')")
        denied(f"import fcntl; fcntl.fcntl(open('f', 'w'), fcntl.F_SETOWN, {bystander.pid})")
        assert bystander.communicate(b"alive")[0] == b"alive"


def test_limits_cannot_be_lifted(confined):
    trace = confined.run("import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))")
    assert "not allowed" in trace.error.message


def test_threads_are_bounded(confined):
    program = """
import threading, time
threading.stack_size(2**16)
for _ in range(100): threading.Thread(target=time.sleep, args=(60,)).start()
time.sleep(60)
"""
    assert confined.run(program).error.type == "ThreadLimit"


@pytest.mark.parametrize(
    ("layer", "holes"),
    [
        ("landlock", ["read a file", "read the course", "write a file", "create a file"]),
        ("seccomp", ["change permissions", "open a socket", "signal a process", "start a process"]),
    ],
)
def test_the_self_test_notices_a_layer_that_does_nothing(confined, tmp_path, layer, holes):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "canary").touch()
    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tensor_tutor.tutor.runner.worker import confine
confine.{layer}.restrict = lambda *rulesets: None
libraries = confine.Libraries("engine", sys.path[1:], [])
confinement = confine.Confinement(libraries, ".")
print(*confine.find_holes("scratch", "canary", confinement), sep="\\n")
"""
    said = subprocess.check_output([sys.executable, "-IS", "-c", script], cwd=tmp_path, text=True)
    assert said.splitlines() == [f"a worker could {hole}" for hole in holes]


def test_a_failed_self_test_means_portable_workers(monkeypatch):
    from tensor_tutor.tutor.runner import forked

    def fail(self):
        raise forked.Unconfinable("a worker could read a file")

    monkeypatch.setattr(forked.ForkedPool, "prove_confinement", fail)
    with Runner(worker="auto", once=True) as runner:
        assert runner.run("print(1)").stdout == "1\n"
        assert (runner.confined, runner.why_unconfined) == (False, "a worker could read a file")


def verdict(program, convention, number, *arguments):
    """What the kernel would do with a call: a small interpreter of the filter."""
    call = struct.pack("=IIQ6Q", number, convention, 0, *arguments, *[0] * (6 - len(arguments)))
    code = list(struct.iter_unpack("=HBBI", program))
    place = value = 0
    while True:
        operation, if_true, if_false, constant = code[place]
        place += 1
        if operation == 0x20:
            (value,) = struct.unpack_from("=I", call, constant)
        elif operation == 0x54:
            value &= constant
        elif operation == 0x15:
            place += if_true if value == constant else if_false
        else:
            return {0x7FFF: "allow", 0x0005: "error", 0x8000: "kill"}[constant >> 16]


def test_the_filter_for_arm64():
    from tensor_tutor.tutor.runner.worker.seccomp import build_filter

    program, arm64, arm32 = build_filter("aarch64", pid=1234), 0xC00000B7, 0x40000028
    read, openat, kill, socket_, clone, execve = 63, 56, 129, 198, 220, 221
    assert verdict(program, arm64, read) == "allow"
    assert verdict(program, arm32, read) == "kill"
    assert verdict(program, arm64, socket_) == verdict(program, arm64, execve) == "error"
    assert verdict(program, arm64, kill, 1234) == "allow"
    assert verdict(program, arm64, kill, 1235) == "error"
    assert verdict(program, arm64, clone, 0x3D0F00) == "allow"
    assert verdict(program, arm64, clone, 0x1200011) == "error"
    assert verdict(program, arm64, openat, 0, 0, os.O_WRONLY | os.O_TRUNC) == "allow"
    assert verdict(program, arm64, openat, 0, 0, os.O_RDONLY | os.O_TRUNC) == "error"


@pytest.mark.parametrize(
    ("column", "header"), [(0, "x86_64-linux-gnu/asm/unistd_64.h"), (1, "asm-generic/unistd.h")]
)
def test_call_numbers_are_those_in_the_kernels_headers(column, header):
    from tensor_tutor.tutor.runner.worker.seccomp import ALLOWED

    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip(f"{path} is not installed")
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    numbers = {
        row[1].replace("NR3264_fstatat", "NR_newfstatat").replace("NR3264", "NR"): int(row[2])
        for row in rows
        if len(row) == 3 and row[0] == "#define" and row[2].isdigit()
    }
    ours = {name: pair[column] for name, pair in ALLOWED.items()}
    assert ours == {name: numbers.get(f"__NR_{name}") for name in ALLOWED}

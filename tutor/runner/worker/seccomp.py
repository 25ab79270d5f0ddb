"""Limits which system calls this process can make, with a seccomp allow-list."""

import ctypes
import errno
import os
import struct
from functools import cache
from typing import NamedTuple

from tensor_tutor.tutor.runner.worker.libc import PR_SET_SECCOMP, prctl

ALLOWED: dict[str, tuple[int, int | None]] = {
    # Files. Landlock decides which.
    "read": (0, 63),
    "write": (1, 64),
    "readv": (19, 65),
    "writev": (20, 66),
    "pread64": (17, 67),
    "pwrite64": (18, 68),
    "lseek": (8, 62),
    "close": (3, 57),
    "dup": (32, 23),
    "dup2": (33, None),
    "dup3": (292, 24),
    "open": (2, None),
    "openat": (257, 56),
    "fcntl": (72, 25),
    "ioctl": (16, 29),
    "ftruncate": (77, 46),
    "fsync": (74, 82),
    "fdatasync": (75, 83),
    "stat": (4, None),
    "lstat": (6, None),
    "fstat": (5, 80),
    "newfstatat": (262, 79),
    "statx": (332, 291),
    "access": (21, None),
    "faccessat": (269, 48),
    "faccessat2": (439, 439),
    "readlink": (89, None),
    "readlinkat": (267, 78),
    "getdents64": (217, 61),
    "getcwd": (79, 17),
    "chdir": (80, 49),
    "mkdir": (83, None),
    "mkdirat": (258, 34),
    "rmdir": (84, None),
    "unlink": (87, None),
    "unlinkat": (263, 35),
    "rename": (82, None),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    # Memory
    "brk": (12, 214),
    "mmap": (9, 222),
    "munmap": (11, 215),
    "mremap": (25, 216),
    "mprotect": (10, 226),
    "madvise": (28, 233),
    "msync": (26, 227),
    # Its own signals
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "sigaltstack": (131, 132),
    "restart_syscall": (219, 128),
    "kill": (62, 129),
    "tgkill": (234, 131),
    # Time
    "setitimer": (38, 103),
    "getitimer": (36, 102),
    "clock_gettime": (228, 113),
    "clock_getres": (229, 114),
    "clock_nanosleep": (230, 115),
    "nanosleep": (35, 101),
    "gettimeofday": (96, 169),
    "time": (201, None),
    "times": (100, 153),
    "getrusage": (98, 165),
    "poll": (7, None),
    "ppoll": (271, 73),
    "select": (23, None),
    "pselect6": (270, 72),
    # Threads
    "clone": (56, 220),
    "futex": (202, 98),
    "set_robust_list": (273, 99),
    "rseq": (334, 293),
    "sched_yield": (24, 124),
    "sched_getaffinity": (204, 123),
    "getcpu": (309, 168),
    # Itself
    "getpid": (39, 172),
    "getppid": (110, 173),
    "gettid": (186, 178),
    "getuid": (102, 174),
    "geteuid": (107, 175),
    "getgid": (104, 176),
    "getegid": (108, 177),
    "getrandom": (318, 278),
    "uname": (63, 160),
    "sysinfo": (99, 179),
    "exit": (60, 93),
    "exit_group": (231, 94),
}
"""Each call's number on x86-64 and on arm64, where some of the older calls do not exist."""

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""For each machine, its column in ALLOWED and the kernel's name for its calling convention."""

_ONLY_ITSELF = ("kill", "tgkill")
"""Their first argument must be the process's own id."""

_CLONE3 = 435
_CLONE_THREAD = 0x10000
_FILTER_MODE = 2

# Classic BPF: four instructions, three verdicts, and where a call's parts are found.
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_KILL, _ERRNO, _ALLOW = 0x80000000, 0x00050000, 0x7FFF0000
_NUMBER_AT, _CONVENTION_AT, _ARGUMENTS_AT = 0, 4, 16


class _Only(NamedTuple):
    """A call is allowed only if this argument, under the mask, is one of these values."""

    argument: int
    values: tuple[int, ...]
    mask: int = 0xFFFFFFFF


def _conditions() -> dict[str, _Only]:
    # Before version 3, Landlock lets a file that is opened for reading be truncated.
    writes = (os.O_WRONLY, os.O_RDWR)
    modes = (os.O_RDONLY, *writes, *(mode | os.O_TRUNC for mode in writes))
    return {
        "open": _Only(1, modes, os.O_ACCMODE | os.O_TRUNC),
        "openat": _Only(2, modes, os.O_ACCMODE | os.O_TRUNC),
        # Duplicating and flags. Not F_SETOWN, which aims signals, nor locks and leases.
        "fcntl": _Only(1, (0, 1, 2, 3, 4, 1030)),
        # TCGETS, FIONCLEX and FIOCLEX, which Python uses on opening a file.
        "ioctl": _Only(1, (0x5401, 0x5450, 0x5451)),
        "clone": _Only(0, (_CLONE_THREAD,), _CLONE_THREAD),
    }


def _instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    """The last two say how many instructions a jump skips."""
    return struct.pack("=HBBI", code, if_true, if_false, value)


def _verdict(condition: _Only | None) -> list[bytes]:
    allow = _instruction(_RETURN, _ALLOW)
    if condition is None:
        return [allow]
    argument, values, mask = condition
    code = [_instruction(_LOAD, _ARGUMENTS_AT + 8 * argument), _instruction(_AND, mask)]
    for value in values:
        code += [_instruction(_JUMP_IF_EQUAL, value, if_false=1), allow]
    return [*code, _instruction(_RETURN, _ERRNO | errno.EPERM)]


def _rule(number: int | None, condition: _Only | None) -> bytes:
    if number is None:
        return b""
    verdict = _verdict(condition)
    return b"".join([_instruction(_JUMP_IF_EQUAL, number, if_false=len(verdict)), *verdict])


@cache
def _shared_rules(machine: str) -> bytes:
    """Those that are the same for every process."""
    column, convention = MACHINES[machine]
    code = [
        _instruction(_LOAD, _CONVENTION_AT),
        _instruction(_JUMP_IF_EQUAL, convention, if_true=1),
        _instruction(_RETURN, _KILL),
        _instruction(_LOAD, _NUMBER_AT),
        # A filter cannot see clone3's flags. Told that it is missing, libc uses clone.
        _instruction(_JUMP_IF_EQUAL, _CLONE3, if_false=1),
        _instruction(_RETURN, _ERRNO | errno.ENOSYS),
    ]
    conditions = _conditions()
    shared = (name for name in ALLOWED if name not in _ONLY_ITSELF)
    return b"".join(
        [*code, *(_rule(ALLOWED[name][column], conditions.get(name)) for name in shared)]
    )


def build_filter(machine: str, pid: int) -> bytes:
    column, _convention = MACHINES[machine]
    own = (_rule(ALLOWED[name][column], _Only(0, (pid,))) for name in _ONLY_ITSELF)
    return b"".join([_shared_rules(machine), *own, _instruction(_RETURN, _ERRNO | errno.EPERM)])


def prepare() -> None:
    """Before any fork, so that no worker spends time on the rules that they share."""
    if (machine := os.uname().machine) in MACHINES:
        _shared_rules(machine)


def restrict() -> None:
    """From now on, any other call fails with "Operation not permitted"."""
    machine = os.uname().machine
    if machine not in MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"there is no list of system calls for this Python on {machine}")
    code = build_filter(machine, os.getpid())
    buffer = ctypes.create_string_buffer(code)
    prctl(PR_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))

"""The ways into the Linux kernel that Python does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38


def syscall(number: int, *arguments: int | bytes) -> int:
    return _checked(_libc.syscall(*_words(number, *arguments)))


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    _checked(_libc.prctl(*_words(option, first, second, 0, 0)))


def madvise(start: int, length: int, advice: int) -> None:
    _checked(_libc.madvise(*_words(start, length, advice)))


def _words(*arguments: int | bytes) -> list[ctypes.c_long | bytes]:
    return [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result

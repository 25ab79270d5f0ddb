"""Limits which files this process can open, with Linux's Landlock."""

import os
import stat
import struct
from collections.abc import Iterable

from tensor_tutor.tutor.runner.worker.libc import syscall

# These numbers are the same on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1

_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_REMOVE_DIR = 1 << 4
_REMOVE_FILE = 1 << 5
_MAKE_DIR = 1 << 7
_MAKE_FILE = 1 << 8
_REFER = 1 << 13
_TRUNCATE = 1 << 14

_READ = _READ_FILE | _READ_DIR
_CHANGE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_FOR_FILES = _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14}
_MOST_RIGHTS = 15


def ruleset(*, read: Iterable[str], browse: Iterable[str], write: Iterable[str]) -> int:
    """A descriptor that allows these paths and what is beneath them. `browse` shows names only."""
    version = syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    known = (1 << _RIGHTS_BY_VERSION.get(version, _MOST_RIGHTS)) - 1
    rules = syscall(_CREATE_RULESET, struct.pack("=Q", known), 8, 0)
    for paths, rights in ((read, _READ), (browse, _READ_DIR), (write, _READ | _CHANGE)):
        for path in paths:
            _allow(rules, path, rights & known)
    return rules


def restrict(*rulesets: int) -> None:
    """From now on, allow only what every one of these allows. Their descriptors are closed."""
    for rules in rulesets:
        syscall(_RESTRICT_SELF, rules, 0)
        os.close(rules)


def _allow(rules: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FOR_FILES
        if rights:
            syscall(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)

"""Writing files so that an interruption leaves none half-written, under names that are safe."""

import hashlib
import os
import re
import secrets
from pathlib import Path

_NOT_IN_A_NAME = re.compile(r"[^\w .@+-]|^[ .-]|[ .]$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_NAME = 60


def save(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{secrets.token_hex(8)}.unfinished")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


class FileNames:
    """Turns people's names into file names that differ, even where case does not count."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, wanted: str) -> str:
        name = _NOT_IN_A_NAME.sub("_", wanted[:_LONGEST_NAME]) or "_"
        if _WINDOWS_DEVICE.fullmatch(name):
            name = f"_{name}"
        while name.casefold() in self._taken:
            name += "-" + hashlib.sha256(wanted.encode()).hexdigest()[:6]
        self._taken.add(name.casefold())
        return name


def kept_secret(path: Path) -> str:
    """The secret in this file, which is made on first use."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
        with open(descriptor, "w", encoding="ascii") as file:
            file.write(new_secret())
    secret = path.read_text(encoding="utf-8", errors="replace").strip()
    if not secret:
        secret = new_secret()
        path.write_text(secret, encoding="ascii")
    return secret


def new_secret() -> str:
    """It starts with a letter, so that YAML reads it as text."""
    return f"s{secrets.token_hex(16)}"

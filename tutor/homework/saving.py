"""Writing files so that none is half-written and none is lost, under names that are safe."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from filecmp import cmp
from itertools import count
from pathlib import Path
from typing import Self

from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.i18n import _

EARLIER = "earlier"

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


class FileSet:
    """Files that go into a folder together or not at all. What they replace is kept."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._staging = folder / f".{secrets.token_hex(8)}.unfinished"
        self._names: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def add(self, name: str, data: bytes) -> None:
        path = self._staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        self._names.append(name)

    def commit(self, archive: Path, label: str, old_set: Collection[str] = ()) -> Path | None:
        """Returns the new folder in `archive` that holds what was replaced, if anything was.

        The files of `old_set` are kept whole, and those that are not replaced are taken away.
        """
        folder, staging = self._folder, self._staging
        present = {name for name in self._names if (folder / name).exists()}
        stale = sorted(set(old_set) - set(self._names))
        # `Ann.html` and `ann.html` may be one file, so the stale go first and it is put anew.
        going = {name.casefold() for name in stale}
        changed = [
            name
            for name in self._names
            if name not in present
            or name.casefold() in going
            or not cmp(staging / name, folder / name, shallow=False)
        ]
        lost = present.intersection(changed).union(stale)
        require_writable(folder / name for name in lost)
        kept = _keep(folder, lost.union(old_set), archive, label) if lost else None
        done: list[str] = []
        try:
            for name in (*stale, *changed):
                self._put(name, is_stale=name in stale)
                done.append(name)
        except BaseException as error:
            self._undo(done, kept)
            if isinstance(error, PermissionError):
                raise _in_use(folder / name) from None
            raise
        for killed in folder.glob(".*.unfinished"):
            shutil.rmtree(killed, ignore_errors=True)
        return kept

    def _put(self, name: str, *, is_stale: bool) -> None:
        path = self._folder / name
        if is_stale:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            (self._staging / name).replace(path)

    def _undo(self, done: list[str], kept: Path | None) -> None:
        for name in reversed(done):
            if kept and (kept / name).exists():
                shutil.copy2(kept / name, self._folder / name)
            else:
                (self._folder / name).unlink()
        if kept:
            _discard(kept)


def save_keeping(folder: Path, files: Mapping[str, bytes], archive: Path, label: str) -> str | None:
    """Returns a sentence that says where the files that these replaced are, if there were any."""
    with FileSet(folder) as together:
        for name, data in files.items():
            together.add(name, data)
        kept = together.commit(archive, label)
    return where_kept(kept) if kept else None


def where_kept(folder: Path) -> str:
    return _("What was there before is kept in {folder}.").format(folder=folder)


def require_writable(paths: Iterable[Path]) -> None:
    """On Windows, Excel locks a file for as long as it is open."""
    for path in paths:
        try:
            path.open("r+b").close()
        except FileNotFoundError:
            continue
        except PermissionError:
            raise _in_use(path) from None


def _in_use(path: Path) -> HomeworkError:
    problem = _(
        "{path} is open in another program, or is read-only. Close it and try again. "
        "Nothing was changed."
    )
    return HomeworkError(problem.format(path=path))


def _keep(folder: Path, names: Collection[str], archive: Path, label: str) -> Path:
    """Copies them to a folder that is named for when they were written."""
    written = datetime.fromtimestamp(max((folder / name).stat().st_mtime for name in names))
    stem = FileNames().take(f"{written:%Y-%m-%d %H.%M} {label}".strip())
    places = (archive / (stem if turn == 1 else f"{stem} ({turn})") for turn in count(1))
    kept = next(place for place in places if not place.exists())
    try:
        for name in names:
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, kept / name)
    except BaseException:
        _discard(kept)
        raise
    return kept


def _discard(kept: Path) -> None:
    shutil.rmtree(kept, ignore_errors=True)
    with suppress(OSError):
        kept.parent.rmdir()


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

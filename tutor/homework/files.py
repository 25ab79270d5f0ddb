"""The files in a folder or a zip. Nothing is ever unpacked to disk, so nothing can land outside."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.source import MAX_FILE_BYTES, decode_name

MOST_FILES = 20_000
MOST_UNPACKED = 2 * 1024**3

_CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "venv"}
_CLUTTER |= {"thumbs.db", "desktop.ini"}
_UTF8_NAME = 0x800
_ENCRYPTED = 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Unreadable(Exception):
    """A file or an archive cannot be read. The text is a sentence that says why."""


@dataclass(frozen=True, slots=True)
class Entry:
    parts: tuple[str, ...]
    read: Callable[[], bytes] | None
    """None for a folder. It raises `Unreadable`."""

    @property
    def is_zip(self) -> bool:
        return self.read is not None and self.parts[-1].lower().endswith(".zip")


def folder_entries(folder: Path, skip: Collection[Path]) -> Iterator[Entry]:
    """Links are not followed: one could point at a solution, or at a classmate's file."""
    waiting: list[tuple[Path, tuple[str, ...]]] = [(folder.resolve(), ())]
    while waiting:
        parent, above = waiting.pop()
        try:
            paths = sorted(parent.iterdir())
        except OSError as error:
            if not above:
                raise _cannot_read(error) from None
            yield Entry((*above, "*"), partial(_refuse, _cannot_read(error)))
            continue
        for path in paths:
            parts = (*above, unicodedata.normalize("NFC", decode_name(os.fsencode(path.name))))
            if _is_clutter(parts) or path in skip:
                continue
            if os.path.isdir(path) and not os.path.islink(path):
                yield Entry(parts, None)
                waiting.append((path, parts))
            else:
                yield Entry(parts, partial(_read_file, path))


def zip_entries(file: IO[bytes]) -> list[Entry]:
    """They can be read for as long as `file` is open."""
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        raise Unreadable(_("This is not a zip archive, or it is damaged.")) from None
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise Unreadable(_("The archive holds more than the limit of 20,000 files."))
    if sum(member.file_size for member in members) > MOST_UNPACKED:
        raise Unreadable(_("The archive unpacks to more than the limit of 2 GB."))
    entries = []
    for member in members:
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:
            with suppress(UnicodeError):
                name = decode_name(name.encode("cp437"))
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if parts and not _is_clutter(parts):
            read = None if name.endswith("/") else partial(_read_member, archive, member)
            entries.append(Entry(parts, read))
    return sorted(entries, key=lambda entry: entry.parts)


def entries_inside(entry: Entry) -> list[Entry]:
    assert entry.read is not None
    return zip_entries(io.BytesIO(entry.read()))


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in parts)


def _read_file(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            raise Unreadable(_("This is a link, not a file."))
        with path.open("rb") as file:
            return _within_limit(file)
    except OSError as error:
        raise _cannot_read(error) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(_("The file is protected by a password."))
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable(_("This is a link, not a file."))
    # Python unpacks the other methods in pieces whose size it cannot bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(_("The file is compressed in an unusual way. Make an ordinary zip."))
    try:
        with archive.open(member) as file:
            return _within_limit(file)
    except _DAMAGE:
        raise Unreadable(_("The file is damaged.")) from None


def _within_limit(file: IO[bytes]) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        message = _("The file is larger than the limit of {limit} MB.")
        raise Unreadable(message.format(limit=MAX_FILE_BYTES >> 20))
    return data


def _cannot_read(error: OSError) -> Unreadable:
    return Unreadable(_("The file cannot be read: {reason}.").format(reason=error.strerror))


def _refuse(reason: Unreadable) -> bytes:
    raise reason

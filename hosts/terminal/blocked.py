"""Says so when an import or a file failed only because of where the program was run."""

import re
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from os.path import exists, isabs
from pathlib import Path

from tensor_tutor.tutor.explain import Note
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Failure, Trace

_NO_MODULE = re.compile(r"No module named '(\w+)'")
_PATH = re.compile(r"""(?:: |^File )(['"]?)([^'"]+)\1(?: does not exist)?$|^()(.+) not found\.$""")
_DENIED = re.compile(r"\[Errno (?:1|13|-2|-3)\]")


def blocked_notes(trace: Trace, file: str, *, trusted: bool, confined: bool) -> Iterator[Note]:
    folder = Path(file).resolve().parent if file != "-" else Path.cwd()
    said = set()
    for failure in trace.failures:
        text = _elsewhere(failure, folder) if trusted else _blocked(failure, folder, confined)
        if text and failure.span and text not in said:
            said.add(text)
            yield Note("surroundings" if trusted else "confinement", "error", text, failure.span)


def _blocked(failure: Failure, folder: Path, confined: bool) -> str | None:
    remedy = _(
        "If the code is your own, add `--trust` to run it with your own folder and packages."
    )
    if module := _NO_MODULE.match(failure.message):
        if not PathFinder.find_spec(module[1], [str(folder), *sys.path]):
            return None
        cause = _("Confinement blocked the import of `{name}`.").format(name=module[1])
    elif confined and _DENIED.search(failure.message):
        cause = _("Confinement blocked this: it keeps a program from your files and the network.")
    elif failure.type == "FileNotFoundError" or "Parent directory" in failure.message:
        path = _path_in(failure)
        if path and isabs(path) and not confined:
            return None
        if path and (exists(path) or exists(folder / path)):
            cause = _("Confinement blocked the file `{name}`.").format(name=path)
        else:
            cause = _("Under confinement, a program starts in an empty folder.")
    else:
        return None
    return f"{cause} {remedy}"


def _elsewhere(failure: Failure, folder: Path) -> str | None:
    if module := _NO_MODULE.match(failure.message):
        text = _("`{name}` is not installed for the Python that runs Tensor Tutor, {python}.")
        return text.format(name=module[1], python=sys.executable)
    path = _path_in(failure) if failure.type == "FileNotFoundError" else None
    if path and exists(folder / path) and not exists(path):
        text = _("`{name}` is beside the program. Run the command in that folder, {folder}.")
        return text.format(name=path, folder=folder)
    return None


def _path_in(failure: Failure) -> str | None:
    found = _PATH.search(failure.message)
    return (found[2] or found[4]).replace("\\\\", "\\") if found else None

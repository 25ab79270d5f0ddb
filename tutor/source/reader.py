"""Reads a program as people paste or save it, and says what had to be repaired."""

import ast
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from ..i18n import N_, _, ngettext
from ..trace.syntax import parse
from . import characters, newer_python, notebooks, wrapping
from .decoding import decode
from .errors import SourceError

MAX_SOURCE_BYTES = 200 * 1024
MAX_FILE_BYTES = 20 * 1024 * 1024
"""A notebook may be this large, for the images in its outputs; its code may not."""

_MOST_LINES_NAMED = 6


@dataclass(frozen=True)
class Source:
    """A program, ready to run."""

    text: str
    """It has the lines of what was given, in the same places, unless that was a notebook."""
    repairs: tuple[str, ...] = ()
    """A sentence for each kind of change."""
    cells: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The same text, cell by cell, if it came from a notebook."""
    run_numbers: tuple[int | None, ...] = field(default=(), compare=False, repr=False)
    """For each cell, the number in its `In [7]`."""
    prose: str = field(default="", compare=False, repr=False)
    """The text of a notebook's other cells."""

    @property
    def cell_lines(self) -> tuple[int, ...]:
        """The line of `text` on which each cell begins."""
        lengths = (cell.count("\n") + 1 for cell in self.cells)
        return tuple(accumulate(lengths, initial=1))[:-1]


@dataclass(frozen=True)
class _Repair:
    apply: Callable[[str], str]
    message: str
    always: bool = False
    """Whether it also applies to text that Python accepts."""


_SKIPPED = N_("Skipped notebook commands that are not part of the program ({lines}).")
_REPAIRS = (
    _Repair(
        notebooks.restore_timed_cells,
        N_("Restored code that Colab had commented out ({lines})."),
        always=True,
    ),
    _Repair(wrapping.remove_fences, N_("Kept only the code between the code fences ({lines}).")),
    _Repair(characters.plain_spaces, N_("Replaced unusual or invisible spaces ({lines}).")),
    _Repair(wrapping.remove_line_numbers, N_("Removed line numbers ({lines}).")),
    _Repair(wrapping.remove_prompts, N_("Removed prompts and their output ({lines}).")),
    _Repair(wrapping.expand_tabs, N_("Turned tabs into spaces ({lines}).")),
    _Repair(notebooks.skip_magics, _SKIPPED),
    _Repair(newer_python.rewrite, N_("Rewrote syntax from a newer Python ({lines}).")),
    _Repair(characters.straighten_quotes, N_("Straightened curly quotes ({lines}).")),
    _Repair(
        characters.narrow_punctuation,
        N_("Replaced full-width or typeset punctuation with ASCII ({lines})."),
    ),
    _Repair(wrapping.remove_indent, N_("Removed extra indentation ({lines}).")),
    _Repair(notebooks.skip_notebook_calls, _SKIPPED, always=True),
)


def read_source(path: str | os.PathLike[str], *, limit: int = MAX_SOURCE_BYTES) -> Source:
    """Read a script or a notebook, whatever its name ends in."""
    path = Path(path)
    try:
        if path.is_dir():
            raise SourceError(_("This is a folder. Name the file that holds the code."))
        with path.open("rb") as file:
            return read_bytes(file.read(MAX_FILE_BYTES + 1), limit=limit)
    except FileNotFoundError:
        cause = _("There is no such file.")
    except OSError as error:
        cause = _("The file cannot be read: {reason}.").format(reason=error.strerror)
    except SourceError as error:
        cause = str(error)
    raise SourceError(f"{path}: {cause}")


def read_bytes(data: bytes, *, limit: int = MAX_SOURCE_BYTES) -> Source:
    """Read the contents of a file, such as an upload."""
    if len(data) > MAX_FILE_BYTES:
        raise _file_too_large()
    text, guess = decode(data)
    source = repair(text, limit=limit)
    if not text.strip():
        return Source(text, (_("The file is empty."),))
    if guess is None:
        return source
    note = _("The file is not UTF-8; it was read as {encoding}, which is a guess.")
    return replace(source, repairs=(note.format(encoding=guess), *source.repairs))


def repair(text: str, *, limit: int = MAX_SOURCE_BYTES) -> Source:
    """Make pasted text runnable. A program with a mistake of its own keeps that mistake."""
    if len(text) > MAX_FILE_BYTES:
        raise _file_too_large()
    text = text.lstrip("\ufeff")
    notebook = notebooks.is_notebook(text)
    found, prose = notebooks.read(text) if notebook else ([notebooks.Cell(text, None)], "")
    cells = [re.sub(r"\r\r\n|\r\n?", "\n", notebooks.without_checks(cell.code)) for cell in found]
    _check("\n".join(cells), limit)

    changed: dict[str, set[int]] = {}
    repaired: list[str] = []
    first_line = 1
    for cell in cells:
        repaired.append(_repair_cell(cell, notebook, first_line, changed))
        first_line += cell.count("\n") + 1
    repairs = [_(message).format(lines=_lines(lines)) for message, lines in changed.items()]
    if not notebook:
        return Source(repaired[0], tuple(repairs))
    joined = ngettext(
        "Took the notebook's {count} code cell.",
        "Joined the notebook's {count} code cells, from top to bottom.",
        len(cells),
    )
    repairs.insert(0, joined.format(count=len(cells)))
    numbers = tuple(cell.run_number for cell in found)
    return Source("\n".join(repaired) + "\n", tuple(repairs), tuple(repaired), numbers, prose)


def _repair_cell(text: str, notebook: bool, first_line: int, changed: dict[str, set[int]]) -> str:
    foreign = [_Repair(notebooks.skip_foreign_cell, _SKIPPED)] if notebook else []
    valid = _is_program(text)
    for step in (*foreign, *_REPAIRS):
        if valid and not step.always:
            continue
        new = step.apply(text)
        if new != text:
            pairs = enumerate(zip(text.split("\n"), new.split("\n"), strict=True), first_line)
            changed.setdefault(step.message, set()).update(n for n, (a, b) in pairs if a != b)
            text, valid = new, _is_program(new)
    return text


def _is_program(text: str) -> bool:
    tree = parse(text)
    return tree is not None and not any(map(_is_ipython_prompt, tree.body))


def _is_ipython_prompt(statement: ast.stmt) -> bool:
    """`In [1]: x = 1` is valid Python: an annotated assignment to `In[1]`."""
    match statement:
        case ast.AnnAssign(target=ast.Subscript(value=ast.Name(id="In"))):
            return True
    return False


def _check(text: str, limit: int) -> None:
    size = len(text.encode("utf-8", "replace"))
    if size > limit:
        raise SourceError(
            _("The code is {size} KB long, and the limit is {limit} KB.").format(
                size=-(-size // 1024), limit=limit // 1024
            )
        )
    if broken := re.search("[\0\ud800-\udfff]", text):
        raise SourceError(
            _("Line {line} holds a character that is not text (U+{code:04X}). Remove it.").format(
                line=text.count("\n", 0, broken.start()) + 1, code=ord(broken[0])
            )
        )


def _file_too_large() -> SourceError:
    return SourceError(
        _("The file is larger than the limit of {limit} MB.").format(limit=MAX_FILE_BYTES >> 20)
    )


def _lines(numbers: set[int]) -> str:
    """Such as "lines 1-3, 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    parts = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    if len(parts) > _MOST_LINES_NAMED:
        parts[_MOST_LINES_NAMED:] = ["…"]
    return ngettext("line {numbers}", "lines {numbers}", len(numbers)).format(
        numbers=", ".join(parts)
    )

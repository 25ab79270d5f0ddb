"""Code from Jupyter and Colab: the cells of a notebook, and the lines that only IPython can run."""

import json
import re
from typing import Any, NamedTuple

from ..i18n import _
from .errors import SourceError
from .scanner import line_starts

SEAL = "tensor-tutor-checks:"
"""Begins the data with which a handout checks itself."""

_SEALED = re.compile(rf"{SEAL}\d+:[A-Za-z0-9+/=]+")
_NOTEBOOK = re.compile(
    r'\s*(?:```\w*\s+)?\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:'
)
_FENCE = re.compile(r"\A\s*```\w*|```\Z")
_TEXT_CELLS = ("markdown", "raw", "heading")
_PYTHON_CELL_MAGIC = re.compile(
    r"\s*%%(?:(?:time|timeit|capture|prun|python3?)\b|(?:writefile|file) .*\.py\b)"
)
_TIMED = re.compile(r"(\s*)%time(?:it)?\s+(?:-[nr]\s*\d+\s+|-[oq]\s+)*(?=\S)")
_MAGIC = re.compile(r"\s*(?:%%?[A-Za-z]|![^=]|\?{1,2}[\w.]+\s*$|[\w.]+\?{1,2}\s*$|pip3? install )")
_NOTEBOOK_ONLY = re.compile(
    r"\s*(?:from google\.colab import [\w, ]+|import google\.colab|get_ipython\(\)\.\w+\(.*\))\s*$"
)
_MOUNT = re.compile(r"\s*drive\.mount\(.*\)\s*$")
_COLAB_NOTICE = "# Commented out IPython magic"


class Cell(NamedTuple):
    code: str
    run_number: int | None
    """The number in `In [7]`; None if the cell was not run."""


def is_notebook(text: str) -> bool:
    return _NOTEBOOK.match(text) is not None


def read(text: str) -> tuple[list[Cell], str]:
    """The code cells, from top to bottom, and the text of the others."""
    # Only the code matters, and nbformat takes seconds to import where JupyterLab is installed.
    try:
        notebook = json.loads(_FENCE.sub("", text.rstrip()), strict=False)
        # Before format 4, cells sat in worksheets and called their code "input".
        sheets = notebook.get("worksheets") or [notebook]
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        code = [
            Cell(_text(cell), _run_number(cell))
            for cell in cells
            if cell["cell_type"] not in _TEXT_CELLS
        ]
        return code, "\n".join(_text(cell) for cell in cells if cell["cell_type"] in _TEXT_CELLS)
    except json.JSONDecodeError as error:
        cause = _("This notebook is damaged at line {line} of the file. Download or save it again.")
        raise SourceError(cause.format(line=error.lineno)) from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise _not_a_notebook() from None


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source") or cell.get("input") or "")


def _run_number(cell: dict[str, Any]) -> int | None:
    number = cell.get("execution_count")
    return number if isinstance(number, int) else None


def _not_a_notebook() -> SourceError:
    return SourceError(_("This is JSON, but not a notebook: it has no list of cells with code."))


def without_checks(text: str) -> str:
    """A handout's checks are no part of the work, and must not count towards its size."""
    return _SEALED.sub(SEAL, text)


def skip_foreign_cell(cell: str) -> str:
    """Comment out a cell that is not Python, such as one under `%%bash`."""
    if cell.lstrip().startswith("%%") and not _PYTHON_CELL_MAGIC.match(cell):
        return "\n".join(f"# {line}".rstrip() for line in cell.split("\n"))
    return cell


def skip_magics(text: str) -> str:
    """Comment out `%magics` and `!commands`, keeping the statement that `%time` measures."""
    lines = text.split("\n")
    # Their words are not Python, so a quote or a bracket among them opens nothing.
    bare = "\n".join(
        "" if _MAGIC.match(line) and not _closes_bracket(line) else line for line in lines
    )
    for place, start in enumerate(line_starts(bare)):
        if start.continued:
            continue
        if timed := _TIMED.match(lines[place]):
            lines[place] = timed[1] + lines[place][timed.end() :]
        elif _MAGIC.match(lines[place]):
            lines[place] = _skipped(lines[place])
    return "\n".join(lines)


def _closes_bracket(line: str) -> bool:
    """True of `%n)`, which ends a remainder that began on the line before."""
    return sum(map(line.count, ")]}")) > sum(map(line.count, "([{"))


def skip_notebook_calls(text: str) -> str:
    """Comment out the valid Python that works only inside Colab or IPython."""
    if "google.colab" not in text and "get_ipython" not in text:
        return text
    lines = text.split("\n")
    for place, start in enumerate(line_starts(text)):
        line = lines[place]
        mounts = "google.colab" in text and _MOUNT.match(line)
        # An indented import is usually guarded by `try`, to find out whether this is Colab.
        if not start.continued and line == line.lstrip() and (_NOTEBOOK_ONLY.match(line) or mounts):
            lines[place] = _skipped(line)
    return "\n".join(lines)


def _skipped(line: str) -> str:
    code = line.lstrip()
    indent = line.removesuffix(code)
    # A block may not be empty.
    return f"{indent}pass  # {code}" if indent else f"# {code}"


def restore_timed_cells(text: str) -> str:
    """Colab's .py export comments out the whole of a `%%time` or `%%writefile` cell."""
    if _COLAB_NOTICE not in text:
        return text
    lines = text.split("\n")
    for place, line in enumerate(lines[:-1]):
        if line.startswith(_COLAB_NOTICE) and _PYTHON_CELL_MAGIC.match(lines[place + 1][1:]):
            body = place + 2
            while body < len(lines) and lines[body].startswith("#"):
                lines[body] = lines[body][2:]
                body += 1
            # Without its notice, the cell is not restored a second time.
            lines[place] = ""
    return "\n".join(lines)

"""Short text for values, shapes and names, and how much room it takes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import east_asian_width

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Value
from tensor_tutor.tutor.trace.window import ABSENT

from .model import CELL, TextRun

TITLE = 0.4
BODY = 0.31
SMALL = 0.27
"""Font sizes."""

_CELL_FONT = 0.37
_LARGEST_CELL_FONT = 0.52
_CELL_CHARACTERS = 5
_CHARACTER_WIDTH = 0.61
_PROSE_WIDTH = 0.52
_DIM_INKS = 6
_NAME_CHARACTERS = 24


@lru_cache(maxsize=2048)
def width_of(text: str, font: float, prose: bool = False) -> float:
    """Exact for the monospaced face, and a little generous for prose."""
    narrow = _PROSE_WIDTH if prose else _CHARACTER_WIDTH
    return font * sum(1.0 if east_asian_width(c) in "WF" else narrow for c in text)


def cell_font(texts: Iterable[str]) -> float:
    """The one font size at which all of `texts` fit their cells."""
    widest = max(map(len, "\n".join(texts).split("\n")))
    padding = 0.26 if widest < 4 else 0.12
    return round(min(_CELL_FONT, (CELL - padding) / (_CHARACTER_WIDTH * max(widest, 1))), 3)


def largest_cell_font(texts: Iterable[str]) -> float:
    """As `cell_font`, but with next to no margin: for a projector."""
    rows = [text.split("\n") for text in texts]
    widest = max((len(line) for lines in rows for line in lines), default=1)
    tallest = max(map(len, rows), default=1)
    across = (CELL - 0.13) / (_CHARACTER_WIDTH * max(widest, 1))
    return round(min(_LARGEST_CELL_FONT / tallest, across), 3)


def whole_value(value: Value) -> str:
    """A value for a sentence or a formula."""
    if value is None:
        return "?"
    if value == ABSENT:
        return _("not computed")
    if isinstance(value, float):
        text = f"{value:.6g}"
        return text + "." if text.lstrip("-").isdigit() else text
    return str(value)


def value_texts(values: Iterable[Value]) -> list[tuple[str, str]]:
    """For each value, its `cell_value` and its `whole_value`."""
    # To a cache, 0.0 and -0.0 are one, and so are two languages.
    return [_remembered_texts(v) if v and v != ABSENT else _texts(v) for v in values]


def _texts(value: Value) -> tuple[str, str]:
    return cell_value(value), whole_value(value)


_remembered_texts = lru_cache(maxsize=4096, typed=True)(_texts)


def cell_value(value: Value) -> str:
    """A value for a cell. A complex number takes two lines."""
    if isinstance(value, bool) or value is None:
        return whole_value(value)
    if value == ABSENT:
        return "·"
    if isinstance(value, str):
        return _complex_value(value) if value.endswith("j") else value[: _CELL_CHARACTERS + 1]
    text = whole_value(value)
    return text if len(text) <= _CELL_CHARACTERS + isinstance(value, int) else _rounded(value)


def _rounded(number: float) -> str:
    if 0.005 <= abs(number) < 99_999.5:
        for decimals in (2, 1, 0):
            text = f"{number:.{decimals}f}"
            if len(text) <= _CELL_CHARACTERS:
                return text
    for decimals in (1, 0):
        mantissa, exponent = f"{number:.{decimals}e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
        if len(text) <= _CELL_CHARACTERS:
            break
    return text


def _complex_value(text: str) -> str:
    try:
        number = complex(text)
    except ValueError:
        return text[:_CELL_CHARACTERS]
    real, imaginary = (cell_value(part).rstrip(".") for part in (number.real, number.imag))
    return f"{real}\n{'' if imaginary.startswith('-') else '+'}{imaginary}j"


def dim_ink(dim: int) -> str:
    return f"dim{dim % _DIM_INKS}"


def by_dim(numbers: Sequence[int], brackets: str = "()") -> list[TextRun]:
    """A shape, strides or an index, with each number in its dim's ink."""
    runs = [TextRun(brackets[0])]
    for dim, number in enumerate(numbers):
        if dim:
            runs.append(TextRun(", "))
        runs.append(TextRun(str(number), dim_ink(dim)))
    lone = len(numbers) == 1 and brackets == "()"
    return [*runs, TextRun("," * lone + brackets[1])]


def short_name(label: str, limit: int = _NAME_CHARACTERS) -> str:
    """One line. A long expression keeps its end, which names the latest call."""
    line = " ".join(label.split())
    if len(line) > limit:
        line = line.removeprefix("torch.")
    return line if len(line) <= limit else "…" + line[1 - limit :]


def storage_name(storage: int) -> str:
    """A to Z, then A2 to Z2, and so on."""
    lap, letter = divmod(storage, 26)
    return chr(ord("A") + letter) + (str(lap + 1) if lap else "")

"""A shape table in words: each cell, and the whole as text for a terminal."""

import unicodedata
from collections.abc import Sequence

from ..axes import Axes, described
from ..explain.words import byte_size
from ..i18n import _, ngettext
from .model import Row, Table

FAILED_MARK = "✗"
MOST_TENSORS = 3
"""On either side of a row."""


def headings() -> tuple[str, str, str, str, str]:
    return _("Layer"), _("Input shape"), _("Output shape"), _("Parameters"), _("Memory")


def short_name(table: Table, row: Row) -> str:
    """`attn` for `blocks.0.attn`, under the row `blocks.0`."""
    if row.parent is None or row.type is None:
        return row.name
    return row.name.removeprefix(table.rows[row.parent].name + ".")


def repeats(row: Row) -> str:
    return _("repeated") if row.calls is None else f"×{row.calls}" if row.calls > 1 else ""


def parameters(row: Row) -> str:
    """In brackets if a row above has counted them."""
    if not row.parameters:
        return ""
    return f"({row.parameters:,})" if row.reused == row.parameters else f"{row.parameters:,}"


def memory(row: Row) -> str:
    words = {"view": _("view"), "same": _("same tensor"), "write": _("in place")}
    return words.get(row.sharing) or (byte_size(row.nbytes) if row.outputs else "")


def remark(row: Row) -> str:
    unregistered = not row.registered and row.parameters > 0
    return row.problem or row.arithmetic or (_("not in the model") if unregistered else "")


def detail(table: Table, row: Row) -> str:
    """What a narrow table has no columns for."""
    parts = [short_name(table, row), _counted(row.parameters) if row.parameters else ""]
    if row.reused:
        parts.append(_("{count:,} counted above").format(count=row.reused))
    return " · ".join(filter(None, [*parts, memory(row)]))


def spoken(row: Row) -> str:
    shapes = (", ".join(map(described, side[:MOST_TENSORS])) for side in (row.inputs, row.outputs))
    values = (" ".join(filter(None, (row.name, row.type, repeats(row)))), *shapes)
    cells = zip(headings(), (*values, parameters(row), memory(row)), strict=True)
    return "; ".join(
        filter(None, [*(cell and f"{name}: {cell}" for name, cell in cells), remark(row)])
    )


def _counted(count: int) -> str:
    return ngettext("{count:,} parameter", "{count:,} parameters", count).format(count=count)


def totals(table: Table) -> str:
    parts = [_("In all: {parameters}").format(parameters=_counted(table.parameters))]
    if table.nbytes and not any(row.failed for row in table.rows):
        parts.append(_("{size} of activations").format(size=byte_size(table.nbytes)))
    return " · ".join(parts)


def table_text(table: Table) -> str:
    """A row with several inputs or outputs takes a line for each."""
    if not table.rows:
        return ""
    lines = [["", *headings(), ""]]
    for place in table.outline():
        row = table.rows[place]
        name = "  ".join(filter(None, (short_name(table, row), row.type, repeats(row))))
        inputs, outputs = _shapes(row.inputs), _shapes(row.outputs)
        mark = FAILED_MARK if row.problem else ""
        note = remark(row) or (_("parts as above") if row.echo else "")
        first = [mark, "  " * row.depth + name, inputs[0], outputs[0]]
        lines.append([*first, parameters(row), memory(row), note])
        for count in range(1, max(len(inputs), len(outputs))):
            more = ["".join(side[count : count + 1]) for side in (inputs, outputs)]
            lines.append(["", "", *more, "", "", ""])
    widths = [max(1, *map(width_of, column)) for column in zip(*lines, strict=True)]
    rule = "  " + "─" * (sum(widths[1:-1]) + 2 * (len(widths) - 3))
    heading, *body = (_set(cells, widths) for cells in lines)
    return "\n".join([heading, rule, *body, rule, "  " + totals(table)])


def _shapes(tensors: Sequence[Axes]) -> list[str]:
    texts = [described(axes) for axes in tensors[:MOST_TENSORS]]
    return [*texts, "…"] if len(tensors) > MOST_TENSORS else texts or [""]


def _set(cells: Sequence[str], widths: Sequence[int]) -> str:
    gaps = [" " * (width - width_of(cell)) for cell, width in zip(cells, widths, strict=True)]
    mark, *rest = (
        gap + cell if column in (4, 5) else cell + gap
        for column, (cell, gap) in enumerate(zip(cells, gaps, strict=True))
    )
    return f"{mark} {'  '.join(rest)}".rstrip()


def width_of(text: str) -> int:
    """In terminal cells, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)

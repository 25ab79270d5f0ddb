"""The shape table as data for the stage, and as HTML that needs no script or style sheet."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

from tensor_tutor.tutor.axes import Axes, axes_of, described
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.shapes import FAILED_MARK, Row, Table, table_of, text
from tensor_tutor.tutor.trace.model import Trace

from .scenes.axes.palette import Palette

# A notebook may be light or dark, so these read on both.
_RULE = "1px solid rgb(128 128 128 / 25%)"
_BAD = "#e0443e"
_CELL = "padding:3px 10px;vertical-align:top;white-space:pre;border:0;"


def table_json(trace: Trace) -> dict[str, Any] | None:
    """`stage/types.js` describes it. None if there are no rows."""
    table = table_of(trace)
    if not table.rows:
        return None
    palette = Palette(axes_of(trace).steps)
    return {
        "rows": [_row_json(table, row, palette) for row in table.rows],
        "rowOfStep": table.row_of_step,
        "headings": text.headings(),
        "totals": text.totals(table),
    }


def _row_json(table: Table, row: Row, palette: Palette) -> dict[str, Any]:
    def shapes(tensors: Sequence[Axes], wrong: Sequence[tuple[int, int]] = ()) -> list[Any]:
        return [
            [
                (axis.name or "", str(axis.size), palette.of(axis), (place, dim) in wrong)
                for dim, axis in enumerate(axes)
            ]
            for place, axes in enumerate(tensors[: text.MOST_TENSORS])
        ]

    return {
        "name": text.short_name(table, row),
        "type": row.type or "",
        "parent": row.parent,
        "depth": row.depth,
        "start": row.start,
        "inputs": shapes(row.inputs, row.wrong),
        "outputs": shapes(row.outputs),
        "parameters": text.parameters(row),
        "memory": text.memory(row),
        "repeats": text.repeats(row),
        "remark": text.remark(row),
        "detail": text.detail(table, row),
        "spoken": text.spoken(row),
        "echo": row.echo,
        "failed": row.failed,
        "culprit": bool(row.problem),
    }


def table_html(table: Table, most: float = math.inf) -> str:
    """To keep within `most` rows, the deepest are left out, though none that failed."""
    if not table.rows:
        return ""
    rows = [table.rows[place] for place in table.outline()]
    for depth in range(max(row.depth for row in rows), 1, -1):
        if len(rows) > most:
            rows = [row for row in rows if row.depth < depth or row.failed]
    heading = _line("th", [*map(escape, text.headings()), ""], "font-weight:600;")
    body = "".join(_row_html(table, row) for row in rows)
    foot = f'<td colspan="6" style="{_CELL}text-align:left">{escape(text.totals(table))}</td>'
    style = "border-collapse:collapse;font:13px/1.5 ui-monospace,Menlo,Consolas,monospace"
    return (
        f'<div style="overflow-x:auto"><table style="{style}"><thead>{heading}</thead>'
        f"<tbody>{body}</tbody><tfoot><tr>{foot}</tr></tfoot></table></div>"
    )


def _row_html(table: Table, row: Row) -> str:
    name = escape(text.short_name(table, row))
    kind = escape(" ".join(filter(None, (row.type, text.repeats(row)))))
    title = f"<b>{name}</b>" if row.type else name
    remark = text.remark(row) or (_("parts as above") if row.echo else "")
    cells = [
        f'{"  " * row.depth}{title} <span style="opacity:.7">{kind}</span>',
        *(
            escape("\n".join(map(described, side[: text.MOST_TENSORS])))
            for side in (row.inputs, row.outputs)
        ),
        text.parameters(row),
        escape(text.memory(row)),
        escape(f"{FAILED_MARK} {remark}" if row.problem else remark),
    ]
    return _line("td", cells, f"color:{_BAD};" if row.problem else "")


def _line(tag: str, cells: Sequence[str], style: str) -> str:
    sides = ("left", "left", "left", "right", "right", "left")
    inside = "".join(
        f'<{tag} style="{_CELL}{style}text-align:{side}">{cell}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    )
    return f'<tr style="background:none;border-bottom:{_RULE}">{inside}</tr>'

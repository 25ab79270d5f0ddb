"""One step as rows of axes: its inputs, then its result, then that result's memory."""

from collections.abc import Sequence
from math import isclose, log2, prod

from tensor_tutor.tutor.axes import Link, StepAxes, axes_of
from tensor_tutor.tutor.explain.words import listed
from tensor_tutor.tutor.i18n import _, close_gaps
from tensor_tutor.tutor.trace.model import Step, Trace
from tensor_tutor.tutor.trace.window import CELL_BUDGET

from ..model import Scene, TextRun, Window
from . import clash, flow, memory
from .columns import Column, columns_of, spread
from .palette import Palette
from .rows import Box, Row, asked_row, by_place, input_rows, output_rows
from .sheet import Stack

_BETWEEN_ROWS = 0.34
_FLOW = 1.45
_OPERATION_CHARACTERS = 19


def has_axes(step: Step) -> bool:
    return not step.graph and any(tensor.shape for tensor in (*step.inputs, *step.outputs))


def prefers_axes(step: Step) -> bool:
    """Whether its cells would show only a few corners, or nothing at all."""
    tensors = (*step.inputs, *step.outputs)
    return has_axes(step) and any(t.numel > CELL_BUDGET or not t.computed for t in tensors)


class AxesView:
    """Draws the steps of one trace, in colours that hold through all of them."""

    def __init__(self, trace: Trace) -> None:
        self._steps = trace.steps
        self._axes = axes_of(trace).steps
        self._palette = Palette(self._axes)
        self._code = trace.source.split("\n")

    def scene(self, number: int) -> Scene:
        """For a step that `has_axes`."""
        step, axes, stack = self._steps[number], self._axes[number], Stack(self._palette)
        rows, hidden = input_rows(step, axes)
        results, more = output_rows(step, axes)
        links = axes.links[0] if axes.links else axes.asked
        if axes.asked:
            results = [asked_row(links)]
        elif not step.inputs or (len(step.outputs) > 1 and _is_own(step)):
            rows, hidden, links = [], 0, ()
        for side, count in ((rows, hidden), (results, more)):
            if count:
                text = _("and {count} more").format(count=count)
                side[-1].facts[1:] = [[TextRun(text, "strong")]]
        groups = [*axes.contracted, *axes.matched, *(link.sources for link in links)]
        columns = columns_of(rows, [group for group in groups if len(dict(group)) > 1])
        if step.family == "elementwise" and not step.layer:
            _stretch(rows, links, columns)
        spread(columns, rows, links, results)
        if axes.clash:
            clash.draw(stack, axes, rows, columns, self._code)
        elif rows and results:
            _draw_change(stack, step, axes, rows, results, links, columns)
        else:
            _draw_still(stack, step, rows, results)
        return stack.finish()


def _is_own(step: Step) -> bool:
    """Whether its results are its inputs, as an optimizer's are."""
    return {tensor.id for tensor in step.outputs} <= {tensor.id for tensor in step.inputs}


def _stretch(rows: Sequence[Row], links: Sequence[Link], columns: Sequence[Column]) -> None:
    """Dash each dim that a broadcast reads again, including those that an input lacks."""
    boxes = by_place(rows)
    for link in links:
        lined_up = [boxes[place] for place in link.sources if place in boxes]
        if link.axis.size == 1 or not lined_up:
            continue
        column = next(column for column in columns if lined_up[0] in column)
        full = next((box for box in lined_up if box.axis is link.axis), lined_up[0])
        stretched = []
        for row in (row for row in rows if row.places):
            box = next((box for box in row.boxes if box in column), None)
            if box is None:
                box = Box(link.axis, full.name, f"→ {link.axis.size}")
                box.about = _("`{tensor}` lacks this dim").format(tensor=row.title)
                row.boxes.append(box)
            elif box.size == "1":
                box.axis, box.name, box.size = link.axis, full.name, f"1 → {link.axis.size}"
            else:
                stretched.append(box)
                continue
            box.look, box.grows, box.enter = "ghost", True, Window(0.0, flow.FALL.start)
            stretched.append(box)
        column[:] = stretched


def _draw_rows(stack: Stack, rows: Sequence[Row], enter: Window | None = None) -> list[int]:
    pieces: list[int] = []
    for row in rows:
        if pieces:
            stack.space(_BETWEEN_ROWS, spare=0.3)
        pieces.append(stack.row(row, enter=enter))
    return pieces


def _draw_still(stack: Stack, step: Step, rows: Sequence[Row], results: Sequence[Row]) -> None:
    for row in results if not step.inputs else ():
        for box in row.boxes:
            start = 0.4 * box.dim / len(row.boxes)
            box.grows, box.enter = True, Window(start, start + 0.4)
    first, *others = [*rows, *results]
    _draw_rows(stack, [first, *others])
    if first.tensor and not others:
        memory.draw_under(stack, step, first, first.tensor)


def _draw_change(
    stack: Stack,
    step: Step,
    axes: StepAxes,
    rows: Sequence[Row],
    results: Sequence[Row],
    links: Sequence[Link],
    columns: Sequence[Column],
) -> None:
    result = results[0]
    joins = flow.joins_of(columns, rows, result, links)
    blocked = memory.unmergeable(step.inputs[0], links) if axes.asked else None
    for box in (box for row in results for box in row.boxes):
        box.enter = flow.ARRIVAL
        if box.holds or (blocked and box.dim == blocked[0]):
            box.look = "clash"
    # With no rule for an operation, nothing is known of what became of its axes.
    is_known = bool(joins) or (not step.error and not step.outputs[0].shape)
    is_copy = step.effect == "copy" and step.family in ("view", "copy") and len(rows) == 1
    bend = _draw_rows(stack, rows)[-1]
    gap = stack.space(_FLOW if is_known else 0.9, spare=0.25)
    name = step.layer.type if step.layer else step.op
    name = name if len(name) <= _OPERATION_CHARACTERS else name[: _OPERATION_CHARACTERS - 1] + "…"
    stack.name_space([TextRun("↓ ", "muted"), TextRun(name, "accent")])
    piece = _draw_rows(stack, results, flow.ARRIVAL)[0]
    flow.draw_columns(stack, columns)
    flow.draw_joins(stack, joins, flow.FALL, bend)
    gone = flow.close_up(stack, columns, joins, bend, piece, result) if is_known else []
    flow.write_verbs(stack, gap, list(flow.verbs_of(step, axes, rows, joins, gone)))
    if axes.asked and joins:
        memory.draw_failed_view(stack, step, rows[0], links)
    elif axes.asked:
        _tell_counts(stack, step, links)
    elif is_copy and joins and not axes.mixed:
        memory.draw_copy(stack, step, rows[0], result, joins)
    elif result.tensor and len(results) == 1:
        memory.draw_under(stack, step, result, result.tensor)
    _tell_mixing(stack, result)


def _tell_counts(stack: Stack, step: Step, links: Sequence[Link]) -> None:
    """A reshape asked for another number of elements."""

    def product(sizes: Sequence[int]) -> str:
        text = " × ".join(map(str, sizes[:8])) + " × …" * (len(sizes) > 8)
        return f"{text} = {prod(sizes):,}" if len(sizes) > 1 else f"{prod(sizes):,}"

    asked = [link.axis.size for link in links]
    known = [size for size in asked if size != -1]
    if len(asked) - len(known) > 1 or min(known, default=0) <= 0:
        return
    stack.space(0.3)
    text = _("There are {product} elements.").format(product=product(step.inputs[0].shape))
    stack.remark(text, "text", flow.ARRIVAL)
    text = _("They do not divide by {product}.") if -1 in asked else _("This needs {product}.")
    stack.remark(text.format(product=product(known)), "bad", flow.ARRIVAL)


def _tell_mixing(stack: Stack, result: Row) -> None:
    mixed = [box for box in result.boxes if box.holds]
    if not mixed:
        return
    stack.space(0.15)
    for box in mixed[:2]:
        sources = listed(
            str(axis) if isclose(bits, log2(axis.size)) else _("part of {axis}").format(axis=axis)
            for axis, bits in box.holds
        )
        text = _("“{name}” is really {sources}.").format(name=box.name.text, sources=sources)
        stack.remark(close_gaps(text), "bad", flow.ARRIVAL)

"""Draw a tensor: its heading, and its values in cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import StorageState, TensorState, Value

from .arrange import Group
from .body import INDEX_ROW, Body, Padding, draw_body
from .memory import Index, kept_slots, slot_widths, values_of
from .model import Cell, GridFacts, Label, Line, Look, Point, TextRun
from .sheet import Sheet, stencil
from .sketch import Sketch
from .text import (
    SMALL,
    TITLE,
    by_dim,
    cell_font,
    short_name,
    storage_name,
    value_texts,
    width_of,
)

_HEADING = 1.9
_SIGN = 0.5
_SPOKEN_VALUES = 24


@dataclass
class Grid:
    """A tensor as drawn."""

    tensor: TensorState
    group: Group
    values: dict[Index, Value]
    cells: dict[Index, int] = field(default_factory=dict)
    """In reading order."""
    padding: dict[Index, int] = field(default_factory=dict)
    """Empty cells around it, by indices that are outside its shape."""
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)


def draw_tensor(
    sketch: Sketch,
    tensor: TensorState,
    storages: Sequence[StorageState],
    *,
    lead: str = "",
    remark: str = "",
    stretched: bool = False,
    padding: Padding = (),
) -> Grid:
    """Add `tensor` to the top band. `lead` stands before it; `remark` replaces its dtype."""
    grid = Grid(tensor, Group(), values_of(tensor))
    first_label, first_line = len(sketch.labels), len(sketch.lines)
    grid.group.lead = _sign(sketch, TextRun(lead, "muted"), len(tensor.shape)) if lead else None
    name, layout = short_name(tensor.label), tensor.layout
    about = remark or _("{dtype} in {storage}").format(
        dtype=tensor.dtype, storage=storage_name(tensor.storage)
    )
    # The contiguity of a tensor as a broadcast reads it would be taken for the tensor's own.
    contiguous = None if stretched else tensor.contiguous
    if sketch.is_brief:
        grid.group.head = brief_heading(sketch, TextRun(name, "strong"), tensor.shape)
    else:
        grid.group.head = _heading(sketch, name, about, layout, contiguous, tensor.computed)
    body = draw_body(sketch, tensor.shape, padding)
    grid.group.body, grid.group.gap = list(body.pieces), body.gap
    texts = dict(zip(grid.values, value_texts(grid.values.values()), strict=True))
    _fill(sketch, grid, body, texts, storages)
    sketch.grids.append(GridFacts(name, tensor.strides, tensor.offset))
    grid.labels, grid.lines = sketch.labels[first_label:], sketch.lines[first_line:]
    sketch.tensors.append(grid.group)
    sketch.sentences.append(_in_words(tensor, [whole for _short, whole in texts.values()]))
    return grid


def _fill(
    sketch: Sketch,
    grid: Grid,
    body: Body,
    texts: dict[Index, tuple[str, str]],
    storages: Sequence[StorageState],
) -> None:
    """Put a cell on each of the body's spots."""
    storage, slots = grid.tensor.storage, kept_slots(grid.tensor.layout)
    own, drawn = slot_widths(grid.tensor, storages)
    font = cell_font([short for short, _whole in texts.values()])
    number, seen = len(sketch.grids), set()
    for index, at in body.spots:
        if index not in slots:
            tone = sketch.tones.of((storage, grid.tensor.offset * own // drawn))
            grid.padding[index] = sketch.cell(Cell(at, "", font, tone, "ghost"))
            continue
        slot = slots[index]
        place = (storage, slot * own // drawn)
        short, whole = texts.get(index, ("", ""))
        look: Look = "ghost" if slot in seen else "solid"
        seen.add(slot)
        grid.cells[index] = len(sketch.cells)
        tone = sketch.tones.of(place)
        sketch.cells.append(Cell(at, short, font, tone, look, whole, place, number, index))


def draw_scalar(sketch: Sketch, text: str, lead: str, rank: int) -> Group:
    """A number that is no tensor, so it has no heading and no storage."""
    group = Group(sketch.piece(0.0, _HEADING), [_sign(sketch, TextRun(text, "strong"), rank)])
    group.lead = _sign(sketch, TextRun(lead, "muted"), rank) if lead else None
    return group


@stencil
def _sign(sheet: Sheet, run: TextRun, rank: int) -> int:
    piece = sheet.piece()
    first_row = 0.5 + INDEX_ROW * (0, 1, 1, 2)[min(rank, 3)]
    sheet.label(Point(piece, 0.0, first_row), [run], _SIGN)
    return piece


@stencil
def _heading(
    sheet: Sheet, name: str, about: str, layout: Layout, contiguous: bool | None, computed: bool
) -> int:
    head = sheet.piece()
    at = sheet.write(head, [TextRun(name, "strong")], TITLE).at
    beside = Point(head, at.x + width_of(name, TITLE) + 0.2, at.y + 0.04)
    sheet.label(beside, [TextRun(about, "muted")], SMALL, prose=True)
    sheet.write(head, [TextRun("shape  ", "muted"), *by_dim(layout.shape)])
    sheet.write(head, [TextRun("stride ", "muted"), *by_dim(layout.strides)])
    order = (
        TextRun(_("contiguous"), "muted") if contiguous else TextRun(_("not contiguous"), "warn")
    )
    offset = _("offset {offset}").format(offset=layout.offset)
    runs = [TextRun(offset, "text" if layout.offset else "muted"), TextRun(" · ", "muted"), order]
    sheet.write(head, runs[:1] if contiguous is None else runs, SMALL, prose=True)
    if not computed:
        sheet.write(head, [TextRun(_("values not computed"), "accent")], SMALL, prose=True)
    sheet.reach(head, 0.0, _HEADING)
    return head


@stencil
def brief_heading(sheet: Sheet, name: TextRun, shape: Index) -> int:
    head = sheet.piece()
    sheet.write(head, [name], TITLE)
    sheet.write(head, by_dim(shape))
    return head


def _in_words(tensor: TensorState, values: list[str]) -> str:
    values = values[: _SPOKEN_VALUES if tensor.computed else 1]
    return _(
        "{name}: shape {shape}, strides {strides}, offset {offset}, in storage {storage}, "
        "holds [{values}]."
    ).format(
        name=tensor.label,
        shape=tensor.shape,
        strides=tensor.strides,
        offset=tensor.offset,
        storage=storage_name(tensor.storage),
        values=", ".join(values + ["…"] * (tensor.numel > len(values))),
    )

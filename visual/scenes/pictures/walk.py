"""The walk: read a tensor in order, and draw each jump through its storage.

It answers `is_contiguous`, where every jump must be +1, and explains a `view` that failed.
"""

from collections.abc import Callable, Sequence
from math import prod

from tensor_tutor.tutor.engine.geometry.shapes import unravel
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import TensorState

from ..arrange import Group
from ..board import Board, in_turn
from ..memory import values_of
from ..model import Cell, Label, Line, Point, TextRun, Window
from ..text import BODY, SMALL, by_dim, cell_font, cell_value, short_name, whole_value, width_of
from ..viewable import requested_shape, viewable_shapes

_LONGEST = 12
_FEWEST_ARCS = 5
_PITCH = 1.35
_ROW = 1.35
_ARC_ROOM = 0.55

_Jump = Callable[[int], int]
"""The change of slot on arriving at an element, counted in reading order."""


def draw_contiguity(board: Board) -> None:
    _walk(board, lambda _count: 1, "warn")


def draw_failed_view(board: Board) -> None:
    tensor = board.step.inputs[0]
    shape = requested_shape(board.step) or (tensor.numel,)
    end = _walk(board, _possible_jumps(tensor, shape), "bad")
    piece = board.tensors[-1].foot = board.piece(0.0, 0.25)
    heading = _("shapes that {name} can be viewed as").format(name=short_name(tensor.label))
    labels = [board.write(piece, [TextRun(heading, "muted")], SMALL, prose=True)]
    shapes = [by_dim(shape) for shape in viewable_shapes(tensor)]
    for first in range(0, len(shapes), 3):
        runs = [run for shape in shapes[first : first + 3] for run in (*shape, TextRun("  "))]
        labels.append(board.write(piece, runs[:-1], BODY))
    for label in labels:
        label.enter = Window(end, end + 0.4)


def _jumps(tensor: TensorState) -> _Jump:
    layout = tensor.layout
    return lambda count: layout.slot(count) - layout.slot(count - 1)


def _possible_jumps(tensor: TensorState, shape: Sequence[int]) -> _Jump:
    """The jumps that strides for `shape` could make: each dim repeats its own first jump."""
    periods = [prod(shape[dim + 1 :]) for dim in range(len(shape)) if shape[dim] > 1]
    actual = _jumps(tensor)
    return lambda count: actual(next(period for period in periods if count % period == 0))


def _stretch(tensor: TensorState, expected: _Jump) -> range:
    """The elements to show: the first few, or those around the first wrong jump if it is later."""
    actual = _jumps(tensor)
    row_ends = {prod(tensor.shape[dim:]) * n for dim in range(len(tensor.shape)) for n in (1, 2, 3)}
    counts = sorted(count for count in {*range(256), *row_ends} if 0 < count < tensor.numel)
    wrong = next((count for count in counts if actual(count) != expected(count)), 0)
    first = 0 if wrong < _LONGEST else wrong - _LONGEST // 3
    return range(first, min(first + _LONGEST, tensor.numel))


def _walk(board: Board, expected: _Jump, wrong_ink: str) -> float:
    """Returns when the walk ends."""
    tensor = board.step.inputs[0]
    grid = board.inputs[0] = board.tensor(tensor)
    board.draw_storages(room=_ARC_ROOM)
    counts, actual, values = _stretch(tensor, expected), _jumps(tensor), values_of(tensor)
    if not counts:
        return 0.0
    group = _reading_order(board, counts)
    font = cell_font(cell_value(value) for value in values.values())
    turns = in_turn(len(counts), 0.4, 0.6, 4.8)
    # Every arc at once would be a tangle: those up to the first wrong jump stay, and a few more.
    wrong = next((count for count in counts[1:] if actual(count) != expected(count)), counts[-1])
    last_kept = max(wrong, counts.start + _FEWEST_ARCS)
    strip, previous = board.storages.get(tensor.storage), None
    for count, turn in zip(counts, turns, strict=True):
        index, piece = unravel(count, tensor.shape), board.piece(_PITCH, _ROW + 0.9)
        place = (tensor.storage, tensor.slot(index))
        text = cell_value(values[index]) if index in values else "⋯"
        cell = Cell(Point(piece, 0.5, _ROW), text, font, board.tones.of(place), place=place)
        cell.value = whole_value(values[index]) if index in values else ""
        cell.enter, cell.origin = Window(turn.start, turn.start + 0.55), grid.cells.get(index)
        board.cell(cell)
        group.body.append(piece)
        _name_slot(board, piece, place[1], cell.enter)
        slot = strip.cells.get(place[1]) if strip else None
        for lit in (cell.origin, slot):
            if lit is not None:
                board.cells[lit].glows.append(turn)
        if count > counts.start:
            ink = "text" if actual(count) == expected(count) else wrong_ink
            _row_arc(board, group.body[-2], actual(count), ink, cell.enter)
            if previous is not None and slot is not None and previous != slot:
                arc = _strip_arc(board, previous, slot, actual(count), ink, cell.enter)
                if count > last_kept:
                    arc.leave = turn.end + 0.3
        previous = slot
    return turns[-1].end + 0.2


def _reading_order(board: Board, counts: range) -> Group:
    tensor = board.step.inputs[0]
    wording = _("{name}, read in order")
    if len(counts) < tensor.numel:
        wording = _("{name}, read in order: elements {first} to {last}")
    title = wording.format(name=short_name(tensor.label), first=counts[0], last=counts[-1])
    head = board.piece()
    group = Group(head=head, overhang=0.5)
    board.write(head, [TextRun(title, "muted")], SMALL, prose=True)
    board.tensors.append(group)
    return group


def _name_slot(board: Board, piece: int, slot: int, enter: Window) -> None:
    text = _("slot {slot}").format(slot=slot)
    font = min(SMALL, SMALL / width_of(text, SMALL))
    at = Point(piece, 0.5, _ROW + 0.68)
    board.label(at, [TextRun(text, "muted")], font, centred=True, prose=True).enter = enter


def _row_arc(board: Board, piece: int, jump: int, ink: str, enter: Window) -> None:
    """The arc belongs to the cell that it leaves, so that a row can wrap after it."""
    ends = Point(piece, 0.7, _ROW - 0.52), Point(piece, _PITCH + 0.25, _ROW - 0.52)
    board.lines.append(Line(*ends, "arc", ink, True, 0.28, enter))
    text = f"{jump:+}".replace("-", "−")
    font = min(BODY, BODY * 1.2 / width_of(text, BODY))
    runs = [TextRun(text, "strong" if ink == "text" else ink)]
    board.labels.append(Label(Point(piece, 0.5 + _PITCH / 2, 0.3), runs, font, True, enter=enter))


def _strip_arc(board: Board, left: int, reached: int, jump: int, ink: str, enter: Window) -> Line:
    """Forward jumps arch over the strip, and backward ones swing under it."""
    side = -1 if jump > 0 else 1
    start, end = (board.cells[cell].at for cell in (left, reached))
    edge = 0.47 if jump > 0 else 0.85
    ends = start._replace(y=start.y + side * edge), end._replace(y=end.y + side * edge)
    rise = -side * min(0.16 + 0.09 * abs(jump), _ARC_ROOM)
    board.lines.append(Line(*ends, "arc", "muted" if ink == "text" else ink, True, rise, enter))
    return board.lines[-1]

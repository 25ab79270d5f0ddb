"""A write: the slots change first, then every tensor that reads them, all at once."""

from tensor_tutor.tutor.i18n import _

from ..board import MOST_TENSORS, Board, end_of, stagger
from ..formulas import add_formulas
from ..memory import place_of
from ..model import Earlier, StorageSlot, Window
from ..text import cell_font, cell_value
from .pick import is_pointer, point

_MOST_ALIASES = 3


def draw(board: Board) -> None:
    step = board.step
    target = step.outputs[0]
    for number, tensor in enumerate(step.inputs[:MOST_TENSORS]):
        if tensor.id != target.id:
            board.inputs[number] = board.tensor(tensor)
    read = len(board.inputs)
    board.draw_outputs()
    for number, tensor in enumerate(step.inputs):
        if tensor.id == target.id and tensor.shape == target.shape:
            board.inputs[number] = board.outputs[0]
    for alias in step.aliases[:_MOST_ALIASES]:
        if all(grid.tensor.id != alias.id for grid in board.drawn):
            board.tensor(alias, remark=_("shares it"))
    board.draw_storages()
    board.link()
    add_formulas(board)
    before = {(write.storage, write.slot): cell_value(write.before) for write in step.writes}
    landed = _write_slots(board, before)
    # An input is drawn as it was read, before the write.
    for grid in board.drawn[read:]:
        for index, number in grid.cells.items():
            place = place_of(grid.tensor, index, step.storages)
            if place in before:
                old = before[place] if grid.tensor.dtype == target.dtype else "⋯"
                _change(board, number, old, landed + 0.45)
            else:
                board.cells[number].sources.clear()


def _write_slots(board: Board, before: dict[StorageSlot, str]) -> float:
    """Send each new value to its slot. Returns when the last has landed."""
    written = {
        board.slot_of(number): number
        for grid in board.outputs
        for number in grid.cells.values()
        if board.cells[number].place in before
    }
    slots = {
        cell: before[key, slot]
        for key, strip in board.storages.items()
        for slot, cell in strip.cells.items()
        if (key, slot) in before
    }
    windows = stagger(len(slots), 0.3, 0.8)
    for slot, window in zip(slots, windows, strict=True):
        element = written.get(slot)
        for source in board.cells[element].sources if element is not None else ():
            if element is not None and is_pointer(board, source):
                point(board, source, element, window, len(slots))
            elif source != element:
                board.fly(source, slot, window)
        _change(board, slot, slots[slot], window.end)
    return end_of(windows, 0.0)


def _change(board: Board, number: int, old: str, time: float) -> None:
    cell = board.cells[number]
    cell.earlier = Earlier(time, old, cell.tone, cell.look)
    cell.font = min(cell.font, cell_font([old]))
    cell.look = "marked"
    cell.glows.append(Window(time - 0.1, time + 0.4))

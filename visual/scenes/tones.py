"""Which colour each slot has, so that an element keeps its colour wherever it goes."""

from collections.abc import Sequence
from functools import lru_cache

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.engine.geometry.shapes import unravel
from tensor_tutor.tutor.trace.model import Step, TensorState

from .memory import kept_slots
from .model import StorageSlot

TONES = 8

_MOVERS = ("view", "copy", "split", "gather", "scatter", "join")


class Tones:
    """A storage is coloured by the rows of the first table laid over it, or else in one tone.

    An element made from a single other one takes that one's tone, and the result of a reduction
    takes its group's.
    """

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        self._of_slot: dict[StorageSlot, int] = {}
        self._of_storage: dict[int, int] = {}
        self._tables: dict[int, TensorState] = {}
        self._next = 0
        tables = _first_tables(steps)
        for step in steps:
            for tensor in step.inputs:
                self.adopt(tensor, tables.get(tensor.storage))
            for number, tensor in enumerate(step.outputs):
                if tensor.storage not in self._of_storage and not self._inherit(step, number):
                    self.adopt(tensor, tables.get(tensor.storage))

    def of(self, place: StorageSlot) -> int:
        if place in self._of_slot:
            return self._of_slot[place]
        first, table = self._of_storage.get(place[0], 0), self._tables.get(place[0])
        row = _row_at(table.layout, place[1]) if table else None
        if row is None:
            return first
        self._of_slot[place] = (first + row) % TONES
        return self._of_slot[place]

    def adopt(self, tensor: TensorState, table: TensorState | None = None) -> None:
        """Give a storage that is new its tones: one for each row of `table`, or a single one."""
        if tensor.storage in self._of_storage:
            return
        self._of_storage[tensor.storage] = self._next % TONES
        if table and _is_table(table):
            self._tables[tensor.storage] = table
            self._next += min(table.shape[_row_dim(table.shape)], TONES - 1)
        else:
            self._next += 1

    def paint(self, place: StorageSlot, tone: int) -> None:
        self._of_slot[place] = tone

    def spare(self, number: int) -> int:
        """One of the tones that come after those in use."""
        return (self._next + number) % TONES

    def _inherit(self, step: Step, number: int) -> bool:
        output = step.outputs[number]
        sources = step.sources[number] if number < len(step.sources) else None
        slots = kept_slots(output.layout).values()
        if step.family == "reduce":
            tones = [count % TONES for count in range(len(slots))]
        elif sources and (step.family in _MOVERS or all(len(each) == 1 for each in sources)):
            tones = []
            for each in sources:
                tensor = step.inputs[each[0][0]] if each else None
                slot = tensor.slot(unravel(each[0][1], tensor.shape)) if tensor else 0
                tones.append(self.of((tensor.storage, slot)) if tensor else self._next % TONES)
            if len(set(tones)) == 1 and step.effect != "copy":
                return False
        else:
            return False
        self._of_storage[output.storage] = tones[0] if tones else 0
        for slot, tone in zip(slots, tones, strict=False):
            self._of_slot[output.storage, slot] = tone
        return True


def _is_table(tensor: TensorState) -> bool:
    """Whether it has several rows of several elements, and is no broadcast."""
    strides = [step for size, step in zip(tensor.shape, tensor.strides, strict=True) if size > 1]
    return len(strides) > 1 and all(strides)


def _row_dim(shape: Sequence[int]) -> int:
    return next(dim for dim, size in enumerate(shape) if size > 1)


@lru_cache(maxsize=8192)
def _row_at(table: Layout, slot: int) -> int | None:
    count = table.element_at(slot)
    return None if count is None else unravel(count, table.shape)[_row_dim(table.shape)]


def _first_tables(steps: Sequence[Step]) -> dict[int, TensorState]:
    """For each storage whose elements get made or moved, the first table over it."""
    tables: dict[int, TensorState] = {}
    for step in steps:
        if step.family == "create" or step.family in _MOVERS:
            for tensor in (*step.inputs, *step.outputs):
                if _is_table(tensor):
                    tables.setdefault(tensor.storage, tensor)
    return tables

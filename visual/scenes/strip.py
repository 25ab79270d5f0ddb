"""Draw a storage: one flat strip of numbered slots."""

from collections.abc import Collection
from dataclasses import dataclass, field

from tensor_tutor.tutor.i18n import _, ngettext
from tensor_tutor.tutor.trace.model import StorageState

from .arrange import Group
from .model import Cell, Label, Point, Run
from .sketch import Sketch
from .text import SMALL, cell_font, cell_value, storage_name, whole_value, width_of

_WHOLE = 96
_EDGE = 4
_MOST_WANTED = 24
_CHUNK = 4
_ELISION = 0.6


@dataclass
class Strip:
    """A storage as drawn."""

    cells: dict[int, int] = field(default_factory=dict)
    """By slot, in order."""
    labels: list[Label] = field(default_factory=list)


def draw_storage(
    sketch: Sketch,
    storage: StorageState,
    wanted: Collection[int],
    *,
    new: bool = False,
    room: float = 0.0,
) -> Strip:
    """Add a strip to the bottom band, with `room` above and below it for arcs.

    A long storage shows its two ends and the first and last of the `wanted` slots.
    """
    strip = Strip()
    first_label = len(sketch.labels)
    group = Group(head=_heading(sketch, storage, new), starts_line=sketch.stacks_strips)
    slots = _shown_slots(storage, wanted)
    font = cell_font(cell_value(storage.values[slot]) for slot in slots)
    # Arcs are hard to follow from one line to the next, so a strip that has them wraps late.
    chunk = 3 * _CHUNK if room else _CHUNK
    for first in range(0, len(slots), chunk):
        piece, left = sketch.piece(), 0.0
        group.body.append(piece)
        for count in range(first, min(first + chunk, len(slots))):
            slot, y = slots[count], room + 0.5
            if slot != (slots[count - 1] + 1 if count else 0):
                at = Point(piece, left + _ELISION / 2, y)
                sketch.label(at, [Run("⋯", "muted")], SMALL, centred=True)
                left += _ELISION
            value, place = storage.values[slot], (storage.id, slot)
            cell = Cell(
                Point(piece, left + 0.5, y), cell_value(value), font, sketch.tones.of(place)
            )
            cell.value, cell.place = whole_value(value), place
            strip.cells[slot] = sketch.cell(cell)
            fit = min(SMALL, SMALL * 0.9 / width_of(str(slot), SMALL))
            number = [Run(str(slot), "muted")]
            sketch.label(Point(piece, left + 0.5, y + 0.68), number, fit, centred=True)
            left += 1.0
        sketch.reach(piece, left, 1.45 + 2 * room)
    strip.labels = sketch.labels[first_label:]
    sketch.strips.append(group)
    return strip


def _heading(sketch: Sketch, storage: StorageState, new: bool) -> int:
    name = _("storage {name}").format(name=storage_name(storage.id))
    size = ngettext("{count} byte", "{count} bytes", storage.nbytes)
    facts = [storage.dtype, size.format(count=f"{storage.nbytes:,}")]
    runs = [Run(name, "strong"), Run("".join(f" · {fact}" for fact in facts), "muted")]
    device = storage.device
    if storage.simulated:
        device = _("{device} (simulated)").format(device=device)
    runs += [Run(" · ", "muted"), Run(device, "muted" if storage.device == "cpu" else "good")]
    if new:
        runs += [Run(" · ", "muted"), Run(_("new"), "accent")]
    head = sketch.piece()
    sketch.write(head, runs, SMALL, prose=True)
    sketch.pad(head, 0.05)
    return head


def _shown_slots(storage: StorageState, wanted: Collection[int]) -> list[int]:
    known = sorted(storage.values)
    if storage.size <= _WHOLE:
        return known
    chosen = sorted(slot for slot in wanted if slot in storage.values)
    if len(chosen) > _MOST_WANTED:
        chosen = chosen[: 2 * _EDGE] + chosen[-_EDGE:]
    return sorted({*known[:_EDGE], *chosen, *known[-_EDGE:]})

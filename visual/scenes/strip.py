"""Draw a storage: one flat strip of numbered slots."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tensor_tutor.tutor.i18n import _, ngettext
from tensor_tutor.tutor.trace.model import StorageState

from .arrange import Group
from .model import Cell, Label, Point, TextRun
from .sheet import Sheet, stencil
from .sketch import Sketch
from .text import SMALL, cell_font, storage_name, value_texts, width_of

_WHOLE = 96
_EDGE = 4
_MOST_WANTED = 24
_CHUNK = 4
_ELISION = 0.6
_DOT = TextRun(" · ", "muted")


@dataclass
class Strip:
    """A storage as drawn."""

    cells: dict[int, int] = field(default_factory=dict)
    """By slot, in order."""
    labels: list[Label] = field(default_factory=list)


def draw_storage(
    sketch: Sketch,
    storage: StorageState,
    wanted: Iterable[int],
    *,
    new: bool = False,
    room: float = 0.0,
) -> Strip:
    """Add a strip to the bottom band, with `room` above and below it for arcs.

    A long storage shows its two ends and the first and last of the `wanted` slots.
    """
    strip = Strip()
    first_label = len(sketch.labels)
    head = _heading(sketch, _title(storage, new))
    slots = tuple(_shown_slots(storage, wanted))
    pieces, spots = _numbered(sketch, slots, room)
    texts = value_texts(map(storage.values.__getitem__, slots))
    font = cell_font([short for short, _whole in texts])
    for slot, at, (short, whole) in zip(slots, spots, texts, strict=True):
        place = (storage.id, slot)
        strip.cells[slot] = len(sketch.cells)
        sketch.cells.append(Cell(at, short, font, sketch.tones.of(place), "solid", whole, place))
    strip.labels = sketch.labels[first_label:]
    sketch.strips.append(Group(head, list(pieces), starts_line=sketch.stacks_strips))
    return strip


@stencil
def _numbered(
    sheet: Sheet, slots: tuple[int, ...], room: float
) -> tuple[tuple[int, ...], tuple[Point, ...]]:
    """Draw the slots' numbers. Gives the pieces, and the centre of each slot."""
    pieces, spots = [], []
    # Arcs are hard to follow from one line to the next, so a strip that has them wraps late.
    chunk = 3 * _CHUNK if room else _CHUNK
    for first in range(0, len(slots), chunk):
        piece, left = sheet.piece(), 0.0
        pieces.append(piece)
        for count in range(first, min(first + chunk, len(slots))):
            slot, y = slots[count], room + 0.5
            if slot != (slots[count - 1] + 1 if count else 0):
                at = Point(piece, left + _ELISION / 2, y)
                sheet.label(at, [TextRun("⋯", "muted")], SMALL, centred=True)
                left += _ELISION
            spots.append(Point(piece, left + 0.5, y))
            fit = min(SMALL, SMALL * 0.9 / width_of(str(slot), SMALL))
            number = [TextRun(str(slot), "muted")]
            sheet.label(Point(piece, left + 0.5, y + 0.68), number, fit, centred=True)
            left += 1.0
        sheet.reach(piece, left, 1.45 + 2 * room)
    return tuple(pieces), tuple(spots)


def _title(storage: StorageState, new: bool) -> tuple[TextRun, ...]:
    name = _("storage {name}").format(name=storage_name(storage.id))
    size = ngettext("{count} byte", "{count} bytes", storage.nbytes)
    facts = f" · {storage.dtype} · {size.format(count=f'{storage.nbytes:,}')}"
    device = storage.device
    if storage.simulated:
        device = _("{device} (simulated)").format(device=device)
    where = TextRun(device, "muted" if storage.device == "cpu" else "good")
    runs = (TextRun(name, "strong"), TextRun(facts, "muted"), _DOT, where)
    return (*runs, _DOT, TextRun(_("new"), "accent")) if new else runs


@stencil
def _heading(sheet: Sheet, title: tuple[TextRun, ...]) -> int:
    head = sheet.piece()
    sheet.write(head, title, SMALL, prose=True)
    sheet.pad(head, 0.05)
    return head


def _shown_slots(storage: StorageState, wanted: Iterable[int]) -> list[int]:
    known = sorted(storage.values)
    if storage.size <= _WHOLE:
        return known
    chosen = sorted(slot for slot in wanted if slot in storage.values)
    if len(chosen) > _MOST_WANTED:
        chosen = chosen[: 2 * _EDGE] + chosen[-_EDGE:]
    return sorted({*known[:_EDGE], *chosen, *known[-_EDGE:]})

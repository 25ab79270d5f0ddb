"""What the axes view shows of a step: a row for each tensor, and a box for each of its axes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log2

from tensor_tutor.tutor.axes import Axes, Axis, Link, Place, StepAxes, described
from tensor_tutor.tutor.explain.words import byte_size
from tensor_tutor.tutor.i18n import _, ngettext
from tensor_tutor.tutor.trace.model import Step, TensorState

from ..model import BarLook, TextRun, Window
from ..text import short_name, width_of

NAME_FONT = 0.3
SIZE_FONT = 0.38
_TITLE_CHARACTERS = 16

_MOST_INPUTS = 3
_MOST_OUTPUTS = 3
_NAME_CHARACTERS = 16
_PADDING = 0.24


@dataclass(eq=False)
class Box:
    """A bar before it is drawn. One with no axis stands for a gap, or for having no dims."""

    axis: Axis | None
    name: TextRun
    size: str = ""
    dim: int = 0
    look: BarLook = "solid"
    about: str = ""
    left: float = 0.0
    width: float = 0.0
    enter: Window | None = None
    grows: bool = False
    holds: list[tuple[Axis, float]] = field(default_factory=list)
    """If it is mixed: the axes whose elements it really has, and their shares."""

    @property
    def least(self) -> float:
        """The width that its text needs."""
        text = max(width_of(self.name.text, NAME_FONT), width_of(self.size, SIZE_FONT))
        return text + _PADDING

    def natural(self, scale: float) -> float:
        """Width goes by the logarithm of size, so a split or a merger keeps the total."""
        bits = log2(max(self.axis.size, 1)) if self.axis else 0.0
        return max(self.least, scale * (0.5 + 0.3 * bits))

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(eq=False)
class Row:
    title: str
    facts: list[list[TextRun]]
    """Short lines under the title."""
    boxes: list[Box]
    tensor: TensorState | None = None
    places: dict[Place, Box] = field(default_factory=dict)
    """For an input or a layer: which of the step's dims each box is."""
    spoken: str = ""


def by_place(rows: Sequence[Row]) -> dict[Place, Box]:
    return {place: box for row in rows for place, box in row.places.items()}


def box_of(axis: Axis, dim: int, owner: str, stride: int | None = None) -> Box:
    name = _("dim {dim}").format(dim=dim)
    run = TextRun(short_name(axis.name, _NAME_CHARACTERS)) if axis.name else TextRun(name, "muted")
    size = f"{axis} = {axis.product}" if axis.factors else str(axis)
    about = [f"`{size}`", _("dim {dim} of `{tensor}`").format(dim=dim, tensor=short_name(owner))]
    if stride is not None:
        about.append(f"stride {stride}")
    if axis.line:
        about.append(_("from line {line}").format(line=axis.line))
    look: BarLook = "ghost" if stride == 0 and axis.size > 1 else "solid"
    return Box(axis, run, str(axis.size), dim, look, " · ".join(about))


def tensor_row(tensor: TensorState, axes: Axes, step: Step, title: str = "") -> Row:
    pairs = enumerate(zip(axes, tensor.strides, strict=False))
    boxes = [box_of(axis, dim, tensor.label, stride) for dim, (axis, stride) in pairs]
    facts = [[TextRun(f"{tensor.dtype} · {byte_size(bytes_of(tensor, step))}", "muted")]]
    if not tensor.contiguous:
        facts.append([TextRun(_("not contiguous"), "warn")])
    spoken = _("{name} has axes {axes} and strides {strides}.").format(
        name=title or tensor.label, axes=described(axes), strides=tensor.strides
    )
    boxes = boxes or [Box(None, TextRun(_("no dims"), "muted"))]
    return Row(_title(title or tensor.label), facts, boxes, tensor, spoken=spoken)


def _title(label: str) -> str:
    """A long expression loses its calls' arguments first, and then its start."""
    label = " ".join(label.split())
    if len(label) > _TITLE_CHARACTERS:
        label = re.sub(r"(?<=\w)\((?:[^()]|\([^()]*\)){2,}\)", "(…)", label).replace("self.", "")
    if len(label) > _TITLE_CHARACTERS:
        tails = (label[part.start() :] for part in re.finditer(r"\.\w| \S+ ", label))
        label = next((f"…{tail}" for tail in tails if len(tail) < _TITLE_CHARACTERS), label)
    return short_name(label, _TITLE_CHARACTERS)


def bytes_of(tensor: TensorState, step: Step) -> int:
    """Of its elements, whether or not it shares them."""
    for storage in step.storages:
        if storage.id == tensor.storage and storage.dtype == tensor.dtype and storage.size:
            return tensor.numel * (storage.nbytes // storage.size)
    bits = "".join(filter(str.isdigit, tensor.dtype.partition("_")[0]))
    return tensor.numel * int(bits or 8) // 8


def input_rows(step: Step, axes: StepAxes) -> tuple[list[Row], int]:
    """The rows above the result, and how many tensors they leave out."""
    own = _parameters(step)
    given = [place for place in range(len(step.inputs)) if place not in own]
    if axes.clash:
        given = [place for place in given if place in dict(axes.clash)]
    elif step.layer:
        # `attention(x, x, x)` has one input to show.
        first = {step.inputs[place].id: place for place in reversed(given)}
        given = sorted(first.values())
    rows = []
    for place in given[:_MOST_INPUTS]:
        row = tensor_row(step.inputs[place], axes.inputs[place], step)
        row.places = {(place, box.dim): box for box in row.boxes if box.axis}
        rows.append(row)
    if layer := _layer_row(step, axes, own):
        rows.append(layer)
    return rows, 0 if axes.clash else len(given[_MOST_INPUTS:]) + step.more_inputs


def output_rows(step: Step, axes: StepAxes) -> tuple[list[Row], int]:
    """Results that are alike, such as `q, k, v`, share a row."""
    alike: dict[object, list[int]] = {}
    for place, tensor in enumerate(step.outputs):
        key = (described(axes.outputs[place]), tensor.strides, tensor.dtype)
        alike.setdefault(key, []).append(place)
    groups = list(alike.values())
    rows = []
    for places in groups[:_MOST_OUTPUTS]:
        title = ", ".join(step.outputs[place].label for place in places)
        if len(places) > 1 and len(title) > _TITLE_CHARACTERS:
            title = ngettext("{count} tensor", "{count} tensors", len(places))
            title = title.format(count=len(places))
        row = tensor_row(step.outputs[places[0]], axes.outputs[places[0]], step, title)
        if len(places) > 1:
            row.facts[0] = [TextRun(_("{size} each").format(size=row.facts[0][0].text), "muted")]
        rows.append(row)
    return rows, sum(map(len, groups[_MOST_OUTPUTS:])) + step.more_outputs


def asked_row(links: Sequence[Link]) -> Row:
    """The shape that a failed reshape asked for."""
    title = _("asked for")
    boxes = [box_of(link.axis, dim, title) for dim, link in enumerate(links)]
    for box in boxes:
        box.look = "ghost"
    shape = described(tuple(link.axis for link in links))
    return Row(title, [], boxes, spoken=_("The shape asked for is {axes}.").format(axes=shape))


def _parameters(step: Step) -> set[int]:
    """The places of a layer's own tensors among its step's inputs."""
    if step.layer is None:
        return set()
    start = f"{step.layer.name}."
    own = {place for place, tensor in enumerate(step.inputs) if tensor.label.startswith(start)}
    for name, value in step.arguments.items():
        if isinstance(value, dict) and any(word in name for word in ("weight", "bias", "running")):
            own.add(value.get("tensor", 0))
    return own - {0}


def _layer_row(step: Step, axes: StepAxes, own: set[int]) -> Row | None:
    """A layer is drawn as the size that it takes and the one that it makes."""
    taken = [place for group in (*axes.contracted, axes.clash) for place in group]
    made = [place for links in axes.links[:1] for link in links for place in link.sources]
    places = [place for place in dict.fromkeys([*taken, *made]) if place[0] in own]
    if step.layer is None or not places:
        return None
    boxes = {
        (place, dim): box_of(axes.inputs[place][dim], dim, step.inputs[place].label)
        for place, dim in places
    }
    for place, box in boxes.items():
        box.name = TextRun(_("takes in") if place in taken else _("makes"), "muted")
    count = step.layer.parameters
    parameters = ngettext("{count:,} parameter", "{count:,} parameters", count).format(count=count)
    facts = [[TextRun(short_name(step.layer.type), "muted")]] if step.error else []
    facts.append([TextRun(parameters, "muted")])
    title = _title(step.layer.name)
    spoken = " ".join(f"{box.name.text} {box.size}" for box in boxes.values())
    return Row(title, facts, list(boxes.values()), None, boxes, f"{step.layer.name}: {spoken}.")

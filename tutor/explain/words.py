"""The small parts of a sentence: names, shapes, counts and sizes."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..i18n import _, close_gaps, ngettext
from ..trace.model import Step, StorageState, TensorState, Trace, Value
from ..trace.window import ABSENT

if TYPE_CHECKING:
    from ..axes import Axes, Axis, StepAxes

NONSENSE = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError)
"""What describing a step may raise. A trace comes from the learner's process, where any call can
raise any message, so it need not hold what a sentence expects."""

_MOST_LISTED = 4


def say(template: str, **fields: object) -> str:
    """Fill in a translated sentence. A tensor appears as its label, and a tuple as a shape."""
    text = template.format(**{name: _field(value) for name, value in fields.items()})
    # "the old `x`" and "the result" may land at the start of a sentence.
    return close_gaps(re.sub(r"(^|\. )the (?=old `|result)", r"\1The ", text))


def _field(value: object) -> object:
    if isinstance(value, TensorState):
        return code(value.label)
    return shape_text(value) if isinstance(value, tuple) else value


def code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def line_name(trace: Trace | None, line: int) -> str:
    """Such as "line 7". A project's lines go with their file, since a note may be in another."""
    if trace is None or not any(part.file for part in trace.parts):
        return _("line {line}").format(line=line)
    part = trace.locate(line)
    if part.file is None:
        return _("line {line} of the main program").format(line=line)
    # In plain words, a host would read it as a line of the whole trace, and renumber it.
    return code(f"{part.file}:{part.own_line(line)}")


class NamedSize(int):
    """A size that brings its axis's name along, into any shape that a sentence makes of it."""

    name: str


def with_names(step: Step, axes: "StepAxes | None") -> Step:
    """The same step, but that `shape_text` and `dims_text` will give its shapes their names."""

    def size(axis: "Axis") -> int:
        if not axis.name:
            return axis.size
        made = NamedSize(axis.size)
        made.name = axis.name
        return made

    def tensors(states: Sequence[TensorState], each: "Sequence[Axes]") -> tuple[TensorState, ...]:
        pairs = zip(states, each, strict=True)
        return tuple(replace(state, shape=tuple(map(size, own))) for state, own in pairs)

    if axes is None or not any(axis.name for own in axes.inputs + axes.outputs for axis in own):
        return step
    inputs, outputs = tensors(step.inputs, axes.inputs), tensors(step.outputs, axes.outputs)
    return replace(step, inputs=inputs, outputs=outputs)


def shape_text(sizes: Iterable[object]) -> str:
    texts = [f"{size.name} {size}" if isinstance(size, NamedSize) else repr(size) for size in sizes]
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


def before(step: Step, tensor: TensorState) -> str:
    """An input's name, told apart from a result that takes that name over, as in `x = x + 1`."""
    if any(out.label == tensor.label and out.id != tensor.id for out in step.outputs):
        return _("the old {name}").format(name=code(tensor.label))
    return code(tensor.label)


def result(tensor: TensorState) -> str:
    """An output's name. One without a variable is the marked code, which needs no repeating."""
    if re.fullmatch(r"[\w.]+(\[[\w, :.-]*\](\.\w+)*)*", tensor.label):
        return code(tensor.label)
    return "`.indices`" if tensor.label.endswith(".indices") else _("the result")


def listed(items: Iterable[object]) -> str:
    """Such as "1, 2 and 3"."""
    texts = [str(item) for item in items]
    comma = _(", ")
    if len(texts) > _MOST_LISTED:
        return comma.join([*texts[: _MOST_LISTED - 2], "…", texts[-1]])
    if len(texts) < 2:
        return "".join(texts)
    return _("{first} and {last}").format(first=comma.join(texts[:-1]), last=texts[-1])


def named(tensors: Iterable[TensorState]) -> str:
    return listed(code(tensor.label) for tensor in tensors)


def elements(count: int) -> str:
    return ngettext("{count:,} element", "{count:,} elements", count).format(count=count)


def slots(count: int) -> str:
    return ngettext("{count:,} slot", "{count:,} slots", count).format(count=count)


def dim_count(count: int) -> str:
    return ngettext("{count} dim", "{count} dims", count).format(count=count)


def dim_text(dim: int, shape: Sequence[int]) -> str:
    """Such as "1 (`T`)", if that dim of `shape` has a name."""
    size = shape[dim] if -len(shape) <= dim < len(shape) else None
    return f"{dim} ({code(size.name)})" if isinstance(size, NamedSize) else str(dim)


def dims_text(dims: Sequence[int], shape: Sequence[int] = ()) -> str:
    texts = listed(dim_text(dim, shape) for dim in dims)
    return ngettext("dim {dims}", "dims {dims}", len(dims)).format(dims=texts)


def dims_argument(dims: Sequence[int]) -> str:
    """As code: `1`, or `(2, 3)`."""
    return str(dims[0] if len(dims) == 1 else tuple(dims))


def byte_size(count: int) -> str:
    if count >= 2**30:
        return f"{count / 2**30:,.1f} GB"
    if count >= 2**20:
        return f"{count / 2**20:.1f} MB"
    if count >= 10 * 2**10:
        return f"{count / 2**10:.0f} KB"
    return ngettext("{count:,} byte", "{count:,} bytes", count).format(count=count)


def number(value: Value) -> str:
    if value is None:
        return "?"
    if value == ABSENT:
        return _("a value that was not computed")
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def jump(distance: int) -> str:
    return f"{distance:+}".replace("-", "−") if distance else "0"


def storage_of(step: Step, tensor: TensorState) -> StorageState:
    return {storage.id: storage for storage in step.storages}[tensor.storage]


def tensor_argument(step: Step, value: Any) -> TensorState | None:
    """The input that an entry of `step.arguments` stands for, if it is a tensor."""
    place = value.get("tensor") if isinstance(value, dict) else None
    return step.inputs[place] if type(place) is int and 0 <= place < len(step.inputs) else None


def integers(value: Any) -> tuple[int, ...] | None:
    """An entry of `step.arguments` as integers, if it is one or a list of them."""
    items = value if isinstance(value, list) else [value]
    if len(items) == 1 and isinstance(items[0], list):
        return integers(items[0])
    return tuple(items) if all(type(item) is int for item in items) else None


def plain_arguments(step: Step) -> list[Any]:
    """The arguments after the first, whatever the back end calls them."""
    return list(step.arguments.values())[1:]

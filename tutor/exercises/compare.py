"""Comparing one call of an answer with the same call of the solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from tensor_tutor.tutor.exercises.cases import Case, TensorCase
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import (
    Call,
    Seen,
    SeenInput,
    SeenLayout,
    SeenLiteral,
    SeenMapping,
    SeenNone,
    SeenNumber,
    SeenOther,
    SeenSequence,
    SeenTensor,
    tensors_in,
)
from tensor_tutor.tutor.exercises.worker.observing import ANY_VALUES, are_near
from tensor_tutor.tutor.i18n import _, close_gaps, paragraph
from tensor_tutor.tutor.trace.model import Value


@dataclass(frozen=True)
class Fault:
    """One way in which a call is wrong."""

    kind: str
    text: str
    about_input: str | None = None
    """The input to draw, when the fault is in what became of it."""
    aspect: tuple[str, str] | None = None
    """The kind and the name of the aspect to draw, when the fault is in one."""
    brief: str | None = None
    """The text without its opening words."""

    @property
    def result_is_right(self) -> bool:
        return self.kind in ("not-view", "not-copy", "not-contiguous", "strides", "changed-input")


def find_fault(
    exercise: Exercise, case: Case, yours: Call, expected: Call, leeway: float
) -> Fault | None:
    """The first thing wrong with a call, from the plainest to the most subtle."""
    if yours.error is not None:
        text = _("Your function raised `{type}`: {message}")
        return Fault("error", text.format(type=yours.error.type, message=yours.error.message))
    in_place = "in-place" in exercise.rules
    if in_place and (fault := _write_fault(case, yours, expected, leeway)):
        return fault
    if in_place and isinstance(expected.result, SeenNone):
        return None
    if isinstance(yours.result, SeenNone) and not isinstance(expected.result, SeenNone):
        if yours.printed:
            text = _(
                "Your function prints, but returns `None`. Hand the result back with `return`."
            )
            return Fault("none", text)
        return Fault(
            "none", _("Your function returns `None`. End it with `return` and the result.")
        )
    if fault := result_fault(yours.result, expected.result, leeway):
        return fault
    pairs = zip(_parts(yours.result), _parts(expected.result), strict=True)
    for (place, got), (_place, wanted) in pairs:
        if fault := _memory_fault(exercise, case, got.layout, wanted.layout):
            where = [_("Look at `{part}`.").format(part=place)] if place != "result" else []
            return Fault(fault.kind, paragraph([*where, fault.text]))
    # Rearranging the input's memory is no way to make a view of it.
    if {"keeps-inputs", "view", "view-if-possible"} & set(exercise.rules):
        return _change_fault(case, yours)
    return None


def _parts(result: Seen, place: str = "result") -> list[tuple[str, SeenTensor]]:
    """Each tensor in a result, with its name."""
    if isinstance(result, SeenSequence):
        items = zip(_keys(result), result.items, strict=True)
        return [part for key, item in items for part in _parts(item, f"{place}[{key}]")]
    return [(place, result)] if isinstance(result, SeenTensor) else []


def _keys(result: SeenSequence) -> Sequence[object]:
    return result.keys if isinstance(result, SeenMapping) else range(len(result.items))


def result_fault(got: Seen, wanted: Seen, leeway: float = 1, place: str = "") -> Fault | None:
    """A difference in kind, shape, dtype or values. `place` names a part, as in `result[1]`."""
    if isinstance(got, SeenTensor) and isinstance(wanted, SeenTensor):
        return _tensor_fault(got, wanted, leeway, place)
    if (
        isinstance(wanted, SeenSequence)
        and isinstance(got, SeenSequence)
        and type(got) is type(wanted)
    ):
        if _keys(got) == _keys(wanted):
            return _item_fault(got, wanted, leeway, place)
        if not (place or tensors_in(wanted) or tensors_in(got)):
            return _plain_fault(got, wanted)
    elif isinstance(got, SeenNumber) and isinstance(wanted, SeenNumber):
        # A Python float here has usually come out of a float32 tensor.
        dtype = "float32" if isinstance(wanted.value, float) else "int64"
        if are_near(got.value, wanted.value, dtype, leeway):
            return None
        return _plain_fault(got, wanted, place)
    elif isinstance(got, SeenLiteral) and isinstance(wanted, SeenLiteral) and got != wanted:
        if got.type == wanted.type:
            return None if leeway == ANY_VALUES else _plain_fault(got, wanted, place)
    elif got == wanted:
        return None
    return _kind_fault(got, wanted, place)


def _item_fault(got: SeenSequence, wanted: SeenSequence, leeway: float, place: str) -> Fault | None:
    for key, ours, theirs in zip(_keys(wanted), got.items, wanted.items, strict=True):
        if fault := result_fault(ours, theirs, leeway, f"{place or 'result'}[{key}]"):
            if place or fault.kind != "values" or tensors_in(wanted) or tensors_in(got):
                return fault
            return Fault(fault.kind, paragraph([_plain_fault(got, wanted).text, fault.text]))
    return None


def _kind_fault(got: Seen, wanted: Seen, place: str) -> Fault:
    text = _("The result should be {expected}, but yours is {yours}.")
    if place:
        text = _("`{part}` should be {expected}, but yours is {yours}.")
    sentences = [close_gaps(text.format(part=place, expected=_kind(wanted), yours=_kind(got)))]
    if (
        isinstance(wanted, SeenNumber)
        and isinstance(got, SeenTensor)
        and len(got.values or ()) == 1
    ):
        sentences.append(_("`.item()` takes the number out of a tensor with one element."))
    return Fault("type", paragraph(sentences))


def in_brief(result: Seen) -> str:
    """A result as Python would nearly print it, without any tensor's values."""
    match result:
        case SeenNumber():
            return _number(result.value)
        case SeenLiteral():
            return result.code
        case SeenMapping():
            pairs = zip(result.keys, map(in_brief, result.items), strict=True)
            return f"{{{', '.join(f'{key}: {item}' for key, item in pairs)}}}"
        case SeenSequence():
            items = [in_brief(item) for item in result.items]
            return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
        case SeenTensor():
            return _("tensor of shape {shape}").format(shape=result.layout.shape)
        case SeenOther():
            return result.type
        case _:
            return "None"


def _number(value: Value) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _kind(result: Seen) -> str:
    match result:
        case SeenTensor():
            return _("a tensor")
        case SeenNumber():
            return _("a Python `{type}`").format(type=type(result.value).__name__)
        case SeenLiteral():
            return _("a Python `{type}`").format(type=result.type)
        case SeenMapping():
            return _("a dict with the keys `{keys}`").format(keys=", ".join(result.keys))
        case SeenSequence():
            return _("a tuple or list of {count}").format(count=len(result.items))
        case SeenOther():
            return _("an object of type `{type}`").format(type=result.type)
        case _:
            return "`None`"


def _plain_fault(got: Seen, wanted: Seen, place: str = "") -> Fault:
    text = _("The result should be `{expected}`, but yours is `{yours}`.")
    if place:
        text = _("`{part}` should be {expected}, but yours is {yours}.")
    return Fault("values", text.format(part=place, expected=in_brief(wanted), yours=in_brief(got)))


def _tensor_fault(got: SeenTensor, wanted: SeenTensor, leeway: float, place: str) -> Fault | None:
    shape, dtype = wanted.layout.shape, wanted.layout.dtype
    if got.layout.shape != shape:
        text = _("The result should have shape `{expected}`, but yours has `{yours}`.")
        if place:
            text = _("`{part}` should have shape `{expected}`, but yours has `{yours}`.")
        return Fault("shape", text.format(part=place, expected=shape, yours=got.layout.shape))
    if got.layout.dtype != dtype:
        text = _("The result should have dtype `{expected}`, but yours has `{yours}`.")
        if place:
            text = _("`{part}` should have dtype `{expected}`, but yours has `{yours}`.")
        return Fault("dtype", text.format(part=place, expected=dtype, yours=got.layout.dtype))
    if got.values is None or wanted.values is None:
        return Fault("values", _("The result is too large to compare."))
    if got.values == wanted.values:
        return None
    for index, yours, value in zip(
        product(*map(range, shape)), got.values, wanted.values, strict=True
    ):
        if not are_near(yours, value, dtype, leeway):
            text = _(
                "The shape is right, but `{element}` should be {expected} and yours is {yours}."
            )
            element = _element(place or "result", index)
            numbers = {"expected": _number(value), "yours": _number(yours)}
            brief = _("`{part}` should be {expected}, but yours is {yours}.")
            return Fault(
                "values",
                text.format(element=element, **numbers),
                brief=brief.format(part=element, **numbers),
            )
    return None


def _element(name: str, index: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def _memory_fault(
    exercise: Exercise, case: Case, got: SeenLayout, wanted: SeenLayout
) -> Fault | None:
    if prod(wanted.shape) == 0:
        return None
    rules = exercise.rules
    names = list(case.tensors)
    needs_view = "view" in rules or "view-if-possible" in rules
    if needs_view and wanted.storage < len(names) and got.storage != wanted.storage:
        text = _(
            "The values are right, but they are a copy. The result should be a view of `{name}`."
        )
        return Fault("not-view", text.format(name=names[wanted.storage]))
    if "copy" in rules and got.storage < len(names):
        text = _("The values are right, but the result shares memory with `{name}`. Return a copy.")
        return Fault("not-copy", text.format(name=names[got.storage]))
    if "contiguous" in rules and not got.strided.is_contiguous():
        text = _("The values are right, but with strides `{strides}` the result is not contiguous.")
        return Fault("not-contiguous", text.format(strides=got.strides))
    if "strides" in rules and _steps(got) != _steps(wanted):
        text = _(
            "The values are right, but the strides should be `{expected}` and yours are `{yours}`."
        )
        return Fault("strides", text.format(expected=wanted.strides, yours=got.strides))
    return None


def _steps(layout: SeenLayout) -> list[int]:
    """The strides that matter: nobody ever steps along a dim of size 1."""
    return [stride for size, stride in zip(layout.shape, layout.strides, strict=True) if size > 1]


def _change_fault(case: Case, yours: Call) -> Fault | None:
    for number, (name, before) in enumerate(case.tensors.items()):
        after = yours.inputs[number]
        if (
            not _same_layout(number, before, after.layout)
            or _difference(before, after, before.memory) is not None
        ):
            text = _("The result is right, but your function changed `{name}`. Leave it as it was.")
            return Fault("changed-input", text.format(name=name), about_input=name)
    return None


def _write_fault(case: Case, yours: Call, expected: Call, leeway: float) -> Fault | None:
    for number, (name, before) in enumerate(case.tensors.items()):
        after, wanted = yours.inputs[number], expected.inputs[number]
        if _placement(after.layout) != _placement(wanted.layout):
            text = _("After the call, `{name}` has the wrong shape, strides or storage.")
            return Fault("wrong-write", text.format(name=name), about_input=name)
        slot = _difference(before, after, wanted.memory, leeway)
        if slot is None:
            continue
        if after.memory == before.memory:
            text = _("`{name}` is the same after the call: nothing was written to its memory.")
            return Fault("no-write", text.format(name=name), about_input=name)
        if slot not in before.layout.slots():
            text = _(
                "Your function wrote to slot {slot} of the storage, which is not part of `{name}`."
            )
            return Fault("wrong-write", text.format(slot=slot, name=name), about_input=name)
        index = list(product(*map(range, before.layout.shape)))[before.layout.slots().index(slot)]
        text = _("After the call, `{element}` should be {expected}, but it is {yours}.").format(
            element=_element(name, index),
            expected=_number(wanted.memory[slot]),
            yours=_number(after.memory[slot]),
        )
        return Fault("wrong-write", text, about_input=name)
    return None


def _placement(layout: SeenLayout) -> tuple[object, ...]:
    return layout.storage, layout.dtype, layout.shape, _steps(layout), layout.offset


def _same_layout(number: int, before: TensorCase, after: SeenLayout) -> bool:
    return _placement(after) == _placement(layout_of(number, before))


def layout_of(number: int, tensor: TensorCase) -> SeenLayout:
    """The layout that the `number`-th tensor input was given."""
    return SeenLayout(number, tensor.dtype, *tensor.layout)


def _difference(
    tensor: TensorCase, after: SeenInput, wanted: tuple[Value, ...], leeway: float = 1
) -> int | None:
    """The first slot that holds the wrong value."""
    if after.memory == wanted:
        return None
    pairs = enumerate(zip(after.memory, wanted, strict=True))
    return next((slot for slot, pair in pairs if not are_near(*pair, tensor.dtype, leeway)), None)

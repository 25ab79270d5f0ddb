"""The little that is noted of every call, and how a whole step is made from it later."""

import weakref
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from . import effects
from .arguments import encode_arguments
from .frozen import Freezer, Frozen
from .modules import Run
from .sites import Site
from .snapshot import Data, Tensor

MOST_TENSORS = 64
"""Inputs, outputs or names in one step."""
_MOST_ITEMS = 256
_DEEPEST = 8
_AS_THEY_ARE = frozenset({bool, str, type(None), type(Ellipsis), range, complex})
_CONSTANTS = frozenset({"dtype", "device", "memory_format"})
_STORAGE = attrgetter("storage")
_FROM_THE_MODEL = ("span", "op", "family", "scope", "dims", "more_inputs", "more_outputs", "layer")


class Glance:
    """A call's tensors and arguments. It keeps none of the program's objects alive."""

    variant: "Variant"
    in_full = False
    """Whether it has to be described as it runs."""
    is_new = False
    """Whether its site has had no arguments like these."""
    step: Data | None = None
    outputs: Sequence[Frozen] = ()
    number = 0
    writes = 0
    """How many steps, and how many that changed a tensor or a gradient, came up to this one."""
    turns: list[int]

    def __init__(
        self, site: Site, values: Sequence[object], freezer: Freezer, run: Run | None, printed: int
    ) -> None:
        self.site, self.run, self.printed = site, run, printed
        self.inputs: list[Frozen] = []
        self.numbers: list[float] = []
        self.others: list[object] = []
        """The types of the numbers, and the other arguments."""
        self._take(values, freezer, 0)
        self._storages = list(map(_STORAGE, self.inputs))

    def _take(self, values: Sequence[Any], freezer: Freezer, depth: int) -> None:
        for value in values:
            kind = type(value)
            if kind is int or kind is float:
                self.numbers.append(value)
                self.others.append(kind)
            elif kind is freezer.tensor_type or issubclass(kind, freezer.tensor_type):
                if len(self.inputs) < MOST_TENSORS:
                    self.inputs.append(freezer.freeze(value))
            elif kind in _AS_THEY_ARE:
                self.others.append(value)
            elif kind is slice:
                self._take((value.start, value.stop, value.step), freezer, depth + 1)
            elif issubclass(kind, list | tuple):
                if depth < _DEEPEST and len(self.others) < _MOST_ITEMS:
                    self._take(value[: _MOST_ITEMS + 1], freezer, depth + 1)
            elif kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
                self._take((value.item(),), freezer, depth + 1)
            else:
                is_ours = kind.__name__ in _CONSTANTS and kind.__module__ != "__main__"
                self.others.append(value if is_ours else kind.__name__)

    def sharing(self, tensors: Sequence[Frozen]) -> tuple[int, ...]:
        """For each of these, the first input over the same storage, or -1."""
        storages, places = self._storages, []
        for tensor in tensors:
            places.append(storages.index(tensor.storage) if tensor.storage in storages else -1)
        return tuple(places)


class Variant:
    """The calls at one site whose arguments are of one kind."""

    def __init__(self) -> None:
        self.model: Model | None = None
        self.outcomes: set[object] = set()


class Model:
    """A step that was described in full. It lends its words to the calls like it."""

    def __init__(self, glance: Glance, step: Data, made: list[str], leaves: Sequence[Tensor]):
        self.op: str = step["op"]
        self.family: str = step["family"]
        self.wrote = step["effect"] == "write"
        self.made = made
        """What each output is called while no variable holds it."""
        self.leaves = [weakref.ref(leaf) for leaf in leaves]
        """For `backward`: the tensors whose gradients it filled."""
        self._fields = {key: step[key] for key in _FROM_THE_MODEL if key in step}
        self._arguments = step["arguments"]
        self._numbers = glance.numbers
        places = {given.identity.number: n for n, given in enumerate(glance.inputs)}
        self._inputs = [(places.get(given["id"]), given["label"]) for given in step["inputs"]]
        if [state["id"] for state in step["inputs"]] == [g.identity.number for g in glance.inputs]:
            self._inputs = [(n, label) for n, (_place, label) in enumerate(self._inputs)]
        self._outputs = [output["label"] for output in step["outputs"]]
        self._forms = [given.form for given in glance.inputs]
        self._sources = step["sources"] if _has_fixed_sources(step) else None

    @property
    def dims(self) -> Sequence[int]:
        dims: Sequence[int] = self._fields["dims"]
        return dims

    def recall(
        self, glance: Glance, freezer: Freezer, may_use: Callable[[int], bool]
    ) -> Data | None:
        """The step of a call that was folded. None if this model does not fit it."""
        arguments = self._arguments_with(glance.numbers)
        if arguments is None or arguments.get("dim") != self._arguments.get("dim"):
            return None
        if len(glance.outputs) != len(self._outputs):
            return None
        given = [glance.inputs[place] for place, _label in self._inputs if place is not None]
        if len(given) != len(self._inputs):
            return None
        step: Data = self._fields | {"arguments": arguments, "recalled": True}
        step["inputs"] = [x.state(label) for x, (_, label) in zip(given, self._inputs, strict=True)]
        step["outputs"] = list(map(Frozen.state, glance.outputs, self._outputs))
        step["storages"] = freezer.storages([*given, *glance.outputs])
        if self.wrote:
            before = {state["id"]: state["values"] for state in freezer.storages(given)}
            step |= {"effect": "write", "writes": effects.writes(step, before, None)}
        else:
            step["effect"] = effects.effect_of(
                self.op, self.family, step["inputs"], step["outputs"]
            )
        if step["effect"] in ("view", "same"):
            inputs = step["inputs"]
            step["sources"] = [effects.shared_slot_sources(out, inputs) for out in step["outputs"]]
        elif self._sources and self._forms == [each.form for each in glance.inputs]:
            alike = self.family == "elementwise" or self._numbers == glance.numbers
            if alike and may_use(sum(len(each) for table in self._sources for each in table or ())):
                step["sources"] = self._sources
        return step

    def _arguments_with(self, numbers: Sequence[float]) -> Data | None:
        """The arguments, with each number replaced by the one in its place in another call."""
        if numbers == self._numbers:
            return dict(self._arguments)
        pairs: Iterator[tuple[float, float]] = zip(self._numbers, numbers, strict=False)

        def replaced(value: Any) -> Any:
            if type(value) in (int, float):
                new = next((new for old, new in pairs if old == value), None)
                if new is None:
                    raise LookupError
                return encode_arguments({"": new}, ())[""]
            if isinstance(value, dict) and "slice" in value:
                return {"slice": replaced(value["slice"])}
            return list(map(replaced, value)) if isinstance(value, list) else value

        try:
            return {name: replaced(value) for name, value in self._arguments.items()}
        except LookupError:
            return None


def _has_fixed_sources(step: Data) -> bool:
    """Whether the shapes and arguments alone say where each element came from."""
    if step["family"] == "elementwise":
        chooses = any(word in step["op"] for word in ("where", "masked", "max", "min", "clamp"))
        return not chooses
    return step["family"] in ("matmul", "join", "create") or step["op"] in (
        "sum",
        "mean",
        "softmax",
    )

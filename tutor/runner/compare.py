"""Compares two runs of one program, step by step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.trace.model import Failure, Step, TensorState, Trace, Value
from tensor_tutor.tutor.trace.tolerance import are_close
from tensor_tutor.tutor.trace.window import ABSENT

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.runner import Runner

__all__ = ["BothRuns", "Comparison", "Difference", "StepPair", "compare", "run_on_both"]

_SEED = 0
_RETRIES = 2

Aspect = Literal[
    "step",
    "effect",
    "dtype",
    "layout",
    "sharing",
    "device",
    "gradient",
    "values",
    "error",
    "output",
]

_ASPECTS: dict[Aspect, str] = {
    "step": N_("The calls differ: {first} against {second}."),
    "effect": N_("The effects differ: {first} against {second}."),
    "dtype": N_("The dtypes differ: {first} against {second}."),
    "layout": N_("The shapes, strides or offsets differ: {first} against {second}."),
    "sharing": N_("Different tensors share memory: {first} against {second}."),
    "device": N_("The devices differ: {first} against {second}."),
    "gradient": N_("The autograd histories differ: {first} against {second}."),
    "values": N_("The values differ: {first} against {second}."),
    "error": N_("The errors differ: {first} against {second}."),
    "output": N_("The printed lines differ: {first} against {second}."),
}
_RANDOM = frozenset(
    {"rand", "randn", "randint", "randperm", "normal", "uniform", "random", "bernoulli"}
    | {"multinomial", "poisson", "exponential", "dropout"}
)


@dataclass(frozen=True)
class Difference:
    aspect: Aspect
    first: str
    second: str

    @property
    def text(self) -> str:
        return _(_ASPECTS[self.aspect]).format(first=self.first, second=self.second)


@dataclass(frozen=True)
class StepPair:
    first: Step | None
    second: Step | None
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class Comparison:
    steps: tuple[StepPair, ...]
    """It ends at the first pair that is not the same call."""
    ending: tuple[Difference, ...]
    """In what was printed, and in the error that stopped the program."""
    values_compared: bool
    """False for a program whose values change from run to run."""
    lacks_gpu: bool = False
    """One run had the pretend GPU and the other used no real one, so they need not agree."""

    @property
    def agree(self) -> bool:
        return not self.ending and not any(pair.differences for pair in self.steps)


class BothRuns(NamedTuple):
    engine: Trace
    torch: Trace
    comparison: Comparison


def run_on_both(runner: "Runner", source: str, *, show_last: bool = False) -> BothRuns:
    """Run a program on the engine and on PyTorch, from the same seed, and compare the runs.

    They then draw the same numbers, so even shapes and branches that hang on chance agree.
    """

    def run(backend: str) -> Trace:
        return runner.run(source, backend=backend, show_last=show_last, seed=_SEED)

    torch, engine = run("torch"), run("engine")
    comparison = compare(engine, torch, repeatable=True)
    if comparison.agree or (engine.error and engine.error.kind == "refusal"):
        return BothRuns(engine, torch, comparison)
    # No seed holds the clock, an `id` or a generator that the system seeds.
    if not all(compare(engine, run("engine"), repeatable=True).agree for _try in range(_RETRIES)):
        comparison = compare(engine, torch, repeatable=False)
    return BothRuns(engine, torch, comparison)


def compare(first: Trace, second: Trace, *, repeatable: bool | None = None) -> Comparison:
    """Floats may differ in their last bits, and uninitialised cells in any way.

    Values and output count only if the program is `repeatable`. By default it is, unless one of
    its steps draws random numbers and it sets no seed.
    """
    steps = (*first.steps, *second.steps)
    if repeatable is None:
        draws = any(step.op.removesuffix("_").removesuffix("_like") in _RANDOM for step in steps)
        repeatable = not draws or "manual_seed" in first.source
    storages: tuple[dict[int, int], dict[int, int]] = ({}, {})
    pairs = []
    for one, other in zip_longest(first.steps, second.steps):
        if not (one and other and (one.span, one.op) == (other.span, other.op)):
            pairs.append(StepPair(one, other, (Difference("step", _call(one), _call(other)),)))
            break
        if one.family == "backward":
            other = replace(other, outputs=_in_the_order_of(one.outputs, other.outputs))
        found = [
            Difference(aspect, str(ours), str(theirs))
            for (aspect, ours), (_aspect, theirs) in zip(
                _facts(one, storages[0]), _facts(other, storages[1]), strict=True
            )
            if ours != theirs
        ]
        if repeatable and not found:
            found += _value_differences(one.outputs, other.outputs)
        pairs.append(StepPair(one, other, tuple(found)))

    ending = []
    if _error(first.error) != _error(second.error):
        ending.append(Difference("error", _error(first.error), _error(second.error)))
    if repeatable and not any(None in state.values for step in steps for state in step.outputs):
        lines = zip_longest(first.stdout.split("\n"), second.stdout.split("\n"), fillvalue="")
        ending += [Difference("output", repr(a), repr(b)) for a, b in lines if a != b][:1]
    lacks_gpu = first.simulated != second.simulated and not _used_real_gpu(steps)
    return Comparison(tuple(pairs), tuple(ending), repeatable, lacks_gpu)


def _in_the_order_of(
    first: Sequence[TensorState], second: Sequence[TensorState]
) -> tuple[TensorState, ...]:
    """Inside a layer, two backward passes may reach the same gradients in another order."""
    left, ordered = list(second), []
    for one in first[: len(second)]:
        fitting = [other for other in left if other.shape == one.shape]
        equal = (other for other in fitting if not any(_value_differences([one], [other])))
        ordered.append(next(equal, (fitting or left)[0]))
        left.remove(ordered[-1])
    return (*ordered, *left)


def _used_real_gpu(steps: Sequence[Step]) -> bool:
    storages = (storage for step in steps for storage in step.storages)
    return any(storage.device != "cpu" and not storage.simulated for storage in storages)


def _facts(step: Step, storages: dict[int, int]) -> list[tuple[Aspect, object]]:
    """`storages` renumbers a run's storages in the order that they are met here."""
    tensors = (*step.inputs, *step.outputs)
    devices = {storage.id: storage.device for storage in step.storages}
    return [
        ("effect", step.effect),
        ("error", _error(step.error)),
        ("dtype", [tensor.dtype for tensor in tensors]),
        ("layout", [(tensor.shape, tensor.strides, tensor.offset) for tensor in tensors]),
        ("sharing", [storages.setdefault(tensor.storage, len(storages)) for tensor in tensors]),
        ("device", [devices.get(tensor.storage) for tensor in step.outputs]),
        ("gradient", [tensor.grad_fn or tensor.requires_grad for tensor in step.outputs]),
    ]


def _value_differences(
    first: Sequence[TensorState], second: Sequence[TensorState]
) -> Iterator[Difference]:
    for one, other in zip(first, second, strict=True):
        for ours, theirs in zip(one.values, other.values, strict=True):
            if not _alike(ours, theirs, one.dtype):
                yield Difference("values", str(ours), str(theirs))
                return


def _alike(first: Value, second: Value, dtype: str) -> bool:
    if first in (None, ABSENT) or second in (None, ABSENT):
        return True
    if isinstance(first, str) or isinstance(second, str):
        try:
            # A trace keeps six digits of a complex number, so the tolerance is wider.
            return are_close(complex(first), complex(second), "float16")
        except ValueError:
            return False
    return are_close(first, second, dtype)


def _call(step: Step | None) -> str:
    if step is None:
        return _("no further step")
    return _("{op} on line {line}").format(op=step.op, line=step.span.line)


def _error(failure: Failure | None) -> str:
    return _("no error") if failure is None else f"{failure.type}: {failure.message}"

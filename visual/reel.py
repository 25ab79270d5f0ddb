"""A reel: everything that the stage needs to play one trace, as JSON data."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import to_builtins

from tensor_tutor.tutor.axes import StepAxes, axes_of
from tensor_tutor.tutor.explain import caption
from tensor_tutor.tutor.explain.folds import fold_text
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.trace.model import Binding, Failure, Step, Trace

from . import words
from .listing import listing
from .scenes.axes import AxesView, has_axes, prefers_axes
from .scenes.choose import scene_of
from .scenes.memory import places_of
from .scenes.model import Scene
from .scenes.text import short_name, storage_name
from .scenes.tones import Tones
from .shape_table import table_json

Json = dict[str, Any]

CELLS_AT_ONCE = 12_000
"""A reel holds scenes up to this many cells. The stage asks for another when it runs past them."""

_MOST_OUTPUT = 20_000


def reel_of(
    trace: Trace,
    around: int = 0,
    budget: float = CELLS_AT_ONCE,
    *,
    with_code: bool = True,
    every_view: bool = True,
) -> Json:
    """Every step gets a frame; those nearest step `around` get their scenes too.

    Without `every_view`, the axes of a small step are left for the stage to ask for.
    """
    before = [None, *trace.steps]
    frames = list(map(_frame, trace.steps, before, axes_of(trace).steps))
    if frames and trace.error and trace.error.line and not trace.steps[-1].error:
        # The error is in no tensor call, so it has no step of its own.
        ending = _("Then line {line} stops the program with `{error}`.")
        frames[-1]["caption"] += " " + ending.format(line=trace.error.line, error=trace.error.type)
    tones, axes_view = Tones(trace.steps), AxesView(trace)
    for number in _nearest_first(len(frames), around):
        scene = scene_of(trace.steps[number], tones)
        frames[number] |= {"scene": to_builtins(scene), "images": _images(trace.steps[number])}
        budget -= len(scene.cells)
        if has_axes(trace.steps[number]) and not (every_view or frames[number]["large"]):
            frames[number]["axes"] = None
        elif has_axes(trace.steps[number]):
            bars = axes_view.scene(number)
            frames[number]["axes"] = to_builtins(bars)
            budget -= len(bars.bars)
        if budget <= 0:
            break
    output = trace.stdout
    interface = words.interface()
    if trace.simulated:
        interface["output"] = _("Output, with a simulated GPU")
    return {
        "code": listing(trace.source) if with_code else [],
        "frames": frames,
        "output": output if len(output) <= _MOST_OUTPUT else output[:_MOST_OUTPUT] + "\n…",
        "error": _failure(trace.error),
        "unrecorded": trace.unrecorded,
        "table": table_json(trace),
        "words": interface,
    }


def still_of(scene: Scene) -> Json:
    """One picture with no program around it."""
    return {"scene": to_builtins(scene), "words": words.interface()}


def _nearest_first(count: int, around: int) -> Iterator[int]:
    """Playing goes forwards, so a step ahead counts as nearer than one behind."""
    around = min(max(around, 0), count - 1)
    yield from sorted(range(count), key=lambda n: max(n - around, 3 * (around - n)))


def _frame(step: Step, earlier: Step | None, axes: StepAxes) -> Json:
    span = step.span
    return {
        "span": [span.line, span.column, span.end_line, span.end_column],
        "effect": step.effect,
        "badge": "backward" if step.graph else words.badge(step.effect),
        "caption": caption(step, axes),
        "large": prefers_axes(step),
        "causes": [line for place, dim in axes.clash if (line := axes.inputs[place][dim].line)],
        "fold": fold_text(step.folded) if step.folded else "",
        "error": _failure(step.error),
        "scope": " › ".join(f"{name}()" for name in step.scope),
        "names": _names(step, earlier.names if earlier else _given(step)),
        "printed": step.printed,
    }


def _given(first: Step) -> list[Binding]:
    """The variables from before a run, as a notebook's cell has."""
    made = {tensor.id for tensor in first.outputs} - {tensor.id for tensor in first.inputs}
    return [binding for binding in first.names if binding.tensor not in made]


def _names(step: Step, earlier: Sequence[Binding]) -> list[Json]:
    """A name is rebound when it holds another tensor, and mutated when its elements changed."""
    held = {binding.name: binding.tensor for binding in earlier}
    written = {(write.storage, write.slot) for write in step.writes}
    mutated = {tensor.id for tensor in step.outputs if step.effect == "write"}
    mutated |= {alias.id for alias in step.aliases if not written.isdisjoint(places_of(alias))}

    def change(binding: Binding) -> str:
        if binding.name not in held:
            return "new"
        if held[binding.name] != binding.tensor:
            return "rebound"
        return "mutated" if binding.tensor in mutated else ""

    return [
        {
            "name": binding.name,
            "shape": str(binding.shape),
            "storage": storage_name(binding.storage),
            "change": change(binding),
        }
        for binding in step.names
    ]


def _images(step: Step) -> list[Json]:
    tensors = {tensor.id: tensor for tensor in (*step.inputs, *step.outputs)}
    return [
        {"name": short_name(tensor.label), "shape": str(tensor.shape), **to_builtins(tensor.image)}
        for tensor in tensors.values()
        if tensor.image
    ]


def _failure(failure: Failure | None) -> Json | None:
    if failure is None:
        return None
    return {"type": failure.type, "message": failure.message, "line": failure.line}

"""Follows every axis through a trace."""

from ..trace.model import Outline, TensorState, Trace
from .model import Axes, Axis, CallAxes, StepAxes, TraceAxes


def axes_of(trace: Trace) -> TraceAxes:
    known: dict[tuple[int, tuple[int, ...]], Axes] = {}

    def of(tensor: TensorState | Outline, step: int | None = None) -> Axes:
        line = None if step is None else trace.steps[step].span.line
        fresh = tuple(Axis(size, step, line) for size in tensor.shape)
        return known.setdefault((tensor.id, tensor.shape), fresh)

    steps = tuple(
        StepAxes(tuple(map(of, step.inputs)), tuple(of(out, number) for out in step.outputs))
        for number, step in enumerate(trace.steps)
    )
    calls = (CallAxes(tuple(map(of, c.inputs)), tuple(map(of, c.outputs))) for c in trace.modules)
    return TraceAxes(steps, tuple(calls))

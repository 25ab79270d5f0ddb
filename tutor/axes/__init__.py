"""Named axes: what each dim of each tensor in a run stands for, and where it came from.

    found = axes_of(trace)
    found.steps[3].inputs[0]      # a tuple of `Axis`, one a dim, for `trace.steps[3].inputs[0]`
    found.steps[3].outputs[0]
    found.modules[1].outputs[0]   # the same for `trace.modules[1].outputs[0]`

    names(axes)                   # ("B", None): None is an axis whose name is not known
    described(axes)               # "(B 32, 400)"
    axis.name, axis.size
    axis.step, axis.line          # what made it; None if that was not recorded
    axis.factors                  # the axes merged into it; `axis.product` is "16 × 5 × 5"
    axis.parents                  # the axes that it was split from, or resized from

    found.steps[3].links          # for each dim of each output, the input dims that it came from
    found.steps[3].clash          # for an error, the two (input, dim) whose sizes had to agree
    found.steps[3].mixed          # the axes that a reshape mixed, where a swap was meant

An `Axis` is one object for as long as it is the same axis, so compare with `is`, never by size.
Everything is worked out from the trace and its source, in the same way for every back end.
Asking again about the same trace costs nothing.
"""

from .following import axes_of
from .model import (
    Authority,
    Axes,
    Axis,
    CallAxes,
    Link,
    Place,
    StepAxes,
    TraceAxes,
    described,
    names,
)

__all__ = [
    "Authority",
    "Axes",
    "Axis",
    "CallAxes",
    "Link",
    "Place",
    "StepAxes",
    "TraceAxes",
    "axes_of",
    "described",
    "names",
]

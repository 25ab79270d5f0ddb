"""Charts of time against size."""

import math

import plotly.graph_objects as go

from tensor_tutor.tutor.costs.experiments import SIDES
from tensor_tutor.tutor.costs.results import Curve
from tensor_tutor.tutor.i18n import _

COLOURS = ("#8b5cf6", "#e0801a", "#14a38b")
"""Each is legible on a light page and a dark one."""

_MARKERS = ("circle", "diamond", "square")
_GRID = "rgba(128, 134, 150, 0.18)"
_UNITS = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))


def duration(seconds: float) -> str:
    """Such as `1.5 ms`."""
    seconds = float(f"{seconds:.2g}")
    unit, size = next((row for row in _UNITS if seconds >= row[1]), _UNITS[-1])
    return f"{seconds / size:g} {unit}"


def chart(curves: list[Curve]) -> go.Figure:
    """Both axes are logarithmic, so a cost that grows in step with size is a straight line."""
    figure = go.Figure()
    for curve, colour in zip(curves, COLOURS, strict=False):
        figure.add_trace(_band(curve, colour))
    for curve, colour, marker in zip(curves, COLOURS, _MARKERS, strict=False):
        figure.add_trace(_line(curve, colour, marker))

    spread = [end for curve in curves for point in curve.points for end in point.middle_half]
    lowest, highest = math.floor(math.log10(min(spread))), math.ceil(math.log10(max(spread)))
    times = [10.0**power for power in range(lowest, highest + 1)]
    sizes = [100, 10_000, 1_000_000]
    axis = {"type": "log", "showgrid": True, "gridcolor": _GRID, "fixedrange": True}
    figure.update_xaxes(
        axis,
        title=_("elements"),
        range=[math.log10(SIDES[0] ** 2) - 0.15, math.log10(SIDES[-1] ** 2) + 0.15],
        tickvals=sizes,
        ticktext=[f"{size:,}" for size in sizes],
        hoverformat=",",
        showspikes=False,
    )
    figure.update_yaxes(
        axis,
        title=_("time for one call"),
        range=[lowest - 0.1, highest + 0.1],
        tickvals=times,
        ticktext=[duration(time) for time in times],
    )
    figure.update_layout(
        height=290,
        margin={"l": 0, "r": 8, "t": 6, "b": 0},
        showlegend=False,
        hovermode="x unified",
        paper_bgcolor="rgba(0, 0, 0, 0)",
        plot_bgcolor="rgba(0, 0, 0, 0)",
    )
    return figure


def _band(curve: Curve, colour: str) -> go.Scatter:
    sizes = [point.elements for point in curve.points]
    lows, highs = zip(*(point.middle_half for point in curve.points), strict=True)
    return go.Scatter(
        x=sizes + sizes[::-1],
        y=highs + lows[::-1],
        mode="none",
        fill="toself",
        fillcolor=colour,
        opacity=0.22,
        hoverinfo="skip",
    )


def _line(curve: Curve, colour: str, marker: str) -> go.Scatter:
    wording = _("{name}: {median} (from {fastest} to {slowest})")
    return go.Scatter(
        name=curve.name,
        x=[point.elements for point in curve.points],
        y=[point.median for point in curve.points],
        mode="lines+markers",
        line={"color": colour, "width": 2.5},
        marker={"symbol": marker, "size": 8},
        text=[
            wording.format(
                name=curve.name,
                median=duration(point.median),
                fastest=duration(min(point.seconds)),
                slowest=duration(max(point.seconds)),
            )
            for point in curve.points
        ],
        hovertemplate="%{text}<extra></extra>",
    )

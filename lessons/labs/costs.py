"""The words around the cost lab's charts."""

import os
import platform
from collections.abc import Sequence
from html import escape

from tensor_tutor.tutor.costs.experiments import Experiment
from tensor_tutor.tutor.costs.results import Curve, Gap, Result, gaps
from tensor_tutor.tutor.costs.timing import SAMPLES
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual.costs import COLOURS

_MARKERS = "●◆■"


def legend(experiment: Experiment, curves: Sequence[Curve]) -> str:
    """The code that is timed, under the colour and marker of its curve."""
    entries = [(curve.name, curve.way) for curve in curves]
    entries = entries or [(_(way.name), way) for way in experiment.ways]
    rows = "".join(
        f'<dt><span style="color: {colour}">{marker}</span> {escape(name)}</dt>'
        f"<dd><code>{escape(way.code)}</code></dd>"
        for (name, way), colour, marker in zip(entries, COLOURS, _MARKERS, strict=False)
    )
    return f'<dl class="page-ways">{rows}</dl>'


def finding(curves: list[Curve]) -> str:
    """What the measurements show, in a paragraph for each gap."""
    return "\n\n".join(map(_gap_in_words, gaps(curves)))


def _gap_in_words(gap: Gap) -> str:
    if not gap.is_clear or gap.ratio < 1.1:
        text = _("At {count} elements, “{slow}” and “{quick}” are too close to tell apart.")
    else:
        text = _("At {count} elements, “{slow}” took {ratio} times as long as “{quick}”.")
    ratio = float(f"{gap.ratio:.2g}")
    return text.format(
        count=f"{gap.elements:,}",
        slow=gap.slow.name,
        quick=gap.quick.name,
        ratio=f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:g}",
    )


def method(results: Sequence[Result]) -> str:
    """How, and on what, the times were taken."""
    processor = _("{system} on {machine}, {count} cores").format(
        system=platform.system(), machine=platform.machine(), count=os.cpu_count() or 1
    )
    hardware = dict.fromkeys([processor, *(result.hardware for result in results)])
    return _(
        "Measured on the computer that serves this page: {hardware}. Tables hold `n` × `n` "
        "`float32` elements. After a warm-up, each point is the median of {samples} samples, and "
        "the band holds their middle half. A curve stops once it is slow. PyTorch uses one CPU "
        "thread, the clock waits for a GPU to finish, and the simulated GPU is never timed."
    ).format(hardware="; ".join(filter(None, hardware)), samples=SAMPLES)

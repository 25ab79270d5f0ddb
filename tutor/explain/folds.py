"""Words for the steps that ran but are not shown."""

from ..i18n import _
from ..trace.model import Fold, Trace


def fold_text(fold: Fold) -> str:
    if fold.turns > 1:
        text = _("Folded: {turns} turns of the loop on line {line} ({steps} steps).")
    elif fold.steps > 1:
        text = _("Folded: {steps} steps.")
    else:
        text = _("Folded: 1 step.")
    return text.format(turns=f"{fold.turns:,}", line=fold.line, steps=f"{fold.steps:,}")


def summary(trace: Trace) -> str:
    """How far a run got, and its longest fold."""
    longest = max((step.folded for step in trace.steps if step.folded), key=lambda fold: fold.steps)
    text = _("{total} steps ran, and {folded} of them were folded.")
    if longest.turns > 1:
        text = _(
            "{total} steps ran, and {folded} of them were folded, "
            "including {turns} turns of the loop on line {line}."
        )
    counts = {"total": trace.total, "folded": trace.folded, "turns": longest.turns}
    return text.format(line=longest.line, **{name: f"{n:,}" for name, n in counts.items()})

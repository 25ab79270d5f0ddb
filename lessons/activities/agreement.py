"""Says how far a run on the engine and a run on PyTorch agree."""

from html import escape

from tensor_tutor.tutor.i18n import _, ngettext
from tensor_tutor.tutor.runner.compare import Comparison, StepPair
from tensor_tutor.tutor.trace.model import Step, Trace
from tensor_tutor.visual import controls
from tensor_tutor.visual.words import badge

_LONGEST_CALL = 60


def first_to_show(comparison: Comparison) -> int:
    """Where the runs part, or else their last step."""
    parted = (step for step, pair in enumerate(comparison.steps) if pair.differences)
    return next(parted, max(len(comparison.steps) - 1, 0))


def verdict(comparison: Comparison, engine: Trace, torch: Trace) -> tuple[str, str]:
    """A title, and paragraphs of plain text."""
    count = len(comparison.steps)
    parted = next((pair for pair in comparison.steps if pair.differences), None)
    if comparison.agree:
        title = _("The engine and PyTorch agree")
        text = ngettext(
            "{count} step has the same effect, dtypes, layouts and sharing on both.",
            "All {count} steps have the same effects, dtypes, layouts and sharing on both.",
            count,
        )
        said = [text.format(count=count) if count else _("Neither ran a tensor operation.")]
        if count and comparison.values_compared:
            said[0] += " " + _("Their values match too, up to the rounding of floats.")
        if engine.error:
            said.append(_("Both stop with the same `{error}`.").format(error=engine.error.type))
    elif comparison.lacks_gpu:
        title = _("PyTorch has no GPU in this run")
        said = [
            _(
                "This program turns on the engine's simulated GPU. PyTorch cannot pretend, so the "
                "two can only be compared up to the first use of it."
            )
        ]
    elif engine.error and engine.error.kind == "refusal":
        title = _("The engine cannot run all of this")
        said = [engine.error.message.partition("\n")[0]]
    else:
        title = _("They end differently")
        if parted:
            title = _("They part at line {line}").format(line=_either(parted).span.line)
        differences = parted.differences if parted else comparison.ending
        said = [difference.text for difference in differences]
        said.append(_("The engine's comes first."))
    if not comparison.values_compared:
        said.append(_("The program's values change from run to run, so they were not compared."))
    if unrecorded := max(run.unrecorded + run.folded for run in (engine, torch)):
        said.append(_("{count} more steps ran unrecorded").format(count=unrecorded))
    return title, "\n\n".join(said)


def steps_table(comparison: Comparison, source: str, chosen: int) -> str:
    """Controls with one row for each step, whose links hold `step`."""
    lines = source.split("\n")
    heads = (_("Line"), _("Call"), _("Engine"), "", "PyTorch")
    head = "".join(f"<span>{escape(text)}</span>" for text in heads)
    rows = "".join(
        controls.button(
            _row(pair, lines),
            f"step={step}",
            style="page-step " + ("page-wrong" if pair.differences else "page-right"),
            on=step == chosen,
        )
        for step, pair in enumerate(comparison.steps)
    )
    return f'<div class="page-steps"><div class="page-step">{head}</div>{rows}</div>'


def _either(pair: StepPair) -> Step:
    step = pair.first or pair.second
    assert step is not None
    return step


def _row(pair: StepPair, lines: list[str]) -> str:
    span = _either(pair).span
    end = span.end_column if span.end_line == span.line else None
    call = "".join(lines[span.line - 1 : span.line])[span.column : end]
    if end is None or len(call) > _LONGEST_CALL:
        call = call[:_LONGEST_CALL] + "…"
    return (
        f"<span>{span.line}</span><code>{escape(call)}</code>{_outcome(pair.first)}"
        f"<i>{'≠' if pair.differences else '='}</i>{_outcome(pair.second)}"
    )


def _outcome(step: Step | None) -> str:
    if step is None:
        return "<span>–</span>"
    layouts = (
        _("{shape}, stride {strides}").format(shape=tensor.shape, strides=tensor.strides)
        for tensor in step.outputs[:1]
    )
    detail = step.error.type if step.error else next(layouts, "")
    return f"<span>{escape(badge(step.effect))} <small>{escape(detail)}</small></span>"

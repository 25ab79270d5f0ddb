"""What a phone shows of one beat of one slide. Pictures are plain SVG, so it loads no plotly.js."""

from html import escape

from tensor_tutor.lessons.talks.slides import Figure, Opening, Question, Slide, Text, Unrun
from tensor_tutor.lessons.talks.wire import answer_to, question_data
from tensor_tutor.tutor.axes import axes_of
from tensor_tutor.tutor.explain import caption
from tensor_tutor.visual import markup, words
from tensor_tutor.visual.reel import Json
from tensor_tutor.visual.scenes.axes import AxesView, prefers_axes
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones
from tensor_tutor.visual.svg import svg_of

_PHONE_WIDTH = 430
_LINES_AROUND = 6


def phone_view(slide: Slide, beat: int) -> Json:
    """It holds nothing that the projector does not show yet."""
    match slide:
        case Opening():
            return {"html": f"<h1>{escape(slide.title)}</h1><p>{slide.goal}</p>"}
        case Text():
            parts = "".join(slide.parts[: beat + 1])
            return {"html": f"<h2>{slide.heading}</h2>{parts}{slide.listing}"}
        case Question():
            return _question(slide, revealed=beat > 0)
        case Figure():
            return {"html": _figure(slide, beat)}
        case Unrun():
            return {"html": ""}


def _question(question: Question, *, revealed: bool) -> Json:
    asked = question_data(question)
    return {
        "html": asked["question"] + asked["code"],
        "form": asked["form"],
        "answer": answer_to(question) if revealed else None,
    }


def _figure(figure: Figure, beat: int) -> str:
    trace = figure.trace
    note = f'<div class="note">{figure.note}</div>' if beat >= max(len(trace.steps), 1) else ""
    if trace.error and beat >= len(trace.steps) - 1:
        note = (
            f'<p class="problem">{escape(f"{trace.error.type}: {trace.error.message}")}</p>{note}'
        )
    if not trace.steps:
        return _listing(trace.source, range(0)) + note
    number = min(beat, len(trace.steps) - 1)
    step = trace.steps[number]
    large = prefers_axes(step)
    scene = AxesView(trace).scene(number) if large else scene_of(step, Tones(trace.steps))
    badge = "backward" if step.graph else words.badge(step.effect)
    return (
        _listing(trace.source, range(step.span.line, step.span.end_line + 1))
        + '<div class="caption">'
        + f'<b class="badge {step.effect}">{escape(badge)}</b>'
        + f"{markup.sentences(caption(step, axes_of(trace).steps[number]))}</div>"
        + f"<figure>{svg_of(scene, _PHONE_WIDTH)}</figure>{note}"
    )


def _listing(source: str, running: range) -> str:
    """The running lines, marked, among their neighbours."""
    lines = [
        f"<mark>{escape(line)}</mark>" if number in running else escape(line)
        for number, line in enumerate(source.rstrip().split("\n"), start=1)
        if running.start - _LINES_AROUND <= number < running.stop + _LINES_AROUND
    ]
    return "<pre><code>" + "\n".join(lines) + "</code></pre>"

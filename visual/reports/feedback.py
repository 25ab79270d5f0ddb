"""One student's feedback: their own code, what went wrong, and the input that shows it."""

from functools import lru_cache
from html import escape

from msgspec.json import decode, encode

from tensor_tutor.tutor.exercises import Counterexample
from tensor_tutor.tutor.homework.assignment import Assignment, Problem
from tensor_tutor.tutor.homework.grades import Grade, Mark, deductions, number
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.visual import markup
from tensor_tutor.visual.reports.document import document, masthead, pill
from tensor_tutor.visual.scenes.comparison import comparison
from tensor_tutor.visual.svg import svg_of

_MOST_LINES = 120


def feedback_page(assignment: Assignment, grade: Grade) -> bytes:
    total = f"<b>{number(grade.total) or '?'}</b> / {number(assignment.points)}"
    parts = [
        masthead(assignment.title, grade.student.label, f'<div class="hw-total">{total}</div>')
    ]
    if grade.status == "review":
        text = _("Your teacher has to look at some of this before there is a total.")
        parts.append(f'<div class="hw-says hw-review">{markup.sentences(text)}</div>')
    parts += [_card(place, mark) for place, mark in enumerate(grade.marks, start=1)]
    if grade.notes or grade.duplicates:
        notes = markup.sentences("\n\n".join([*grade.duplicates, *grade.notes]))
        parts.append(f'<h2>{escape(_("About your files"))}</h2><div class="hw-soft">{notes}</div>')
    return document(f"{assignment.title}: {grade.student.label}", "".join(parts))


def said_of(mark: Mark) -> str:
    exercise = mark.item.exercise if isinstance(mark.item, Problem) else None
    return markup.feedback("\n\n".join([mark.verdict.feedback, *deductions(mark)]), exercise)


def _card(place: int, mark: Mark) -> str:
    verdict = mark.verdict
    says = said_of(mark)
    picture = verdict.counterexample
    return (
        f'<section class="hw-card hw-{mark.outcome}"><div class="hw-head">'
        f"<h2>{place}. {escape(mark.item.title)}</h2>{pill(mark)}</div>"
        f"{_listing(mark.answer, verdict.line) if mark.answer else ''}"
        f'<div class="hw-says">{says}</div>'
        f"{_figure(encode(picture), current_language()) if picture else ''}</section>"
    )


@lru_cache(maxsize=256)
def _listing(code: str, blamed: int | None) -> str:
    """Numbered as the feedback counts: from the first line of the answer, not of the file."""
    lines = code.rstrip("\n").split("\n")
    shown = "\n".join(lines[:_MOST_LINES]) + ("\n…" if len(lines) > _MOST_LINES else "")
    rows = (
        f'<span class="hw-line{" hw-blamed" if line == blamed else ""}" data-line="{line}">'
        f"{html}</span>"
        for line, html in enumerate(markup.highlighted(shown).rstrip("\n").split("\n"), start=1)
    )
    return f'<pre tabindex="0">{"".join(rows)}</pre>'


@lru_cache(maxsize=128)
def _figure(stored: bytes, _language: str) -> str:
    """Many students go wrong alike, so a picture is drawn once for them all."""
    case = decode(stored, type=Counterexample)
    legend = markup.sentences(_("The call that went wrong: `{call}`").format(call=case.call))
    try:
        yours, expected = case.yours or case.yours_text, case.expected or case.expected_text
        svg = svg_of(
            comparison(case.inputs, yours, expected, case.storages, case.about_input, case.shows)
        )
    except (LookupError, ValueError, ArithmeticError):
        # The student's side is what their worker said, which need not make sense.
        return ""
    return f'<figure><figcaption class="hw-soft">{legend}</figcaption>{svg}</figure>'

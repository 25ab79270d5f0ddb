"""What was handed in and when: for its student, and for the teacher."""

from html import escape

from tensor_tutor.tutor.homework.assignment import Assignment
from tensor_tutor.tutor.homework.grades import number
from tensor_tutor.tutor.homework.item_history import ItemHistory
from tensor_tutor.tutor.homework.times import show_time
from tensor_tutor.tutor.i18n import _, ngettext, paragraph
from tensor_tutor.visual import markup


def attempts_left(history: ItemHistory) -> str:
    """Nothing where there is no limit."""
    left = history.attempts_left
    if left is None:
        return ""
    if left == 0:
        return _("No attempts left")
    return ngettext("{count} attempt left", "{count} attempts left", left).format(count=left)


def last_receipt(assignment: Assignment, history: ItemHistory) -> str:
    """The foot of an item's card on the student's page, as HTML."""
    if history.last is None:
        return f"<p>{escape(_('Not handed in yet.'))}</p>"
    receipt = history.last.receipt
    sentences = [
        _("Attempt {attempt}, at {time}. Receipt `{receipt}`.").format(
            attempt=receipt.attempt,
            time=show_time(receipt.time, assignment.zone),
            receipt=receipt.code,
        )
    ]
    if penalty := history.penalty(receipt):
        text = _("It was late, which costs {percent}%.")
        sentences.append(text.format(percent=number(100 * penalty)))
    summary, answer = escape(_("What you handed in")), markup.code(history.last.answer)
    text = markup.sentences(paragraph(sentences))
    return f"{text}<details><summary>{summary}</summary>{answer}</details>"


def every_receipt(assignment: Assignment, history: ItemHistory) -> str:
    """Each attempt at an item, which opens to show its answer. It belongs inside class `hw`."""
    rows = []
    for one in history.answers:
        receipt = one.receipt
        notes = [("review", _("late"))] if history.is_late(receipt) else []
        notes += [("handed", _("given back"))] if receipt.given_back else []
        pills = (f'<span class="hw-pill hw-{tone}">{escape(text)}</span>' for tone, text in notes)
        attempt = escape(_("Attempt {attempt}").format(attempt=receipt.attempt))
        time = f"{receipt.time.astimezone(assignment.zone):%Y-%m-%d %H:%M:%S}"
        rows.append(
            f'<details class="hw-receipt"><summary><b>{attempt}</b> <time>{time}</time> '
            f"<code>{escape(receipt.code)}</code> {' '.join(pills)}</summary>"
            f"{markup.code(one.answer)}</details>"
        )
    return "".join(rows) or f'<p class="hw-soft">{escape(_("Not handed in yet."))}</p>'

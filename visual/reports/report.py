"""The class report: scores, the hardest exercises, misconceptions, and who needs a look."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from statistics import mean, median
from urllib.parse import quote

from tensor_tutor.tutor.homework import statistics
from tensor_tutor.tutor.homework.assignment import Assignment, Item, Quiz
from tensor_tutor.tutor.homework.grades import Grade, number
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup
from tensor_tutor.visual.reports.document import OUTCOMES, document, masthead, pill

_TALLEST_BAR_REM = 7

Links = Mapping[Student, str]
"""The address of each student's feedback page."""


def report_page(
    assignment: Assignment,
    grades: Sequence[Grade],
    links: Links,
    notes: Sequence[str] = (),
    roster_notes: Sequence[str] = (),
) -> bytes:
    body = masthead(_("Class report"), assignment.title)
    body += report_body(assignment, grades, links, notes, roster_notes)
    return document(f"{assignment.title}: {_('Class report')}", body)


def report_body(
    assignment: Assignment,
    grades: Sequence[Grade],
    links: Links,
    notes: Sequence[str] = (),
    roster_notes: Sequence[str] = (),
) -> str:
    """It belongs inside an element of class `hw`. An empty section is left out."""
    totals = [grade.total for grade in grades if grade.total is not None]
    sections = {
        _("Needs your review"): _reviews(grades, links),
        _("Roster"): _notes(roster_notes),
        _("Scores"): _histogram(assignment, totals),
        _("Exercises, hardest first"): _items(assignment, grades),
        _("Misconceptions"): _misconceptions(grades),
        _("Duplicates"): _duplicates(grades, links),
        _("Gradebook"): _notes(notes),
        _("Students"): _students(assignment, grades, links),
    }
    headed = (f"<h2>{escape(title)}</h2>{html}" for title, html in sections.items() if html)
    return _figures(assignment, grades, totals) + "".join(headed)


def _figures(assignment: Assignment, grades: Sequence[Grade], totals: Sequence[float]) -> str:
    handed_in = sum(bool(grade.marks) for grade in grades)
    reviews = sum(grade.status == "review" for grade in grades)
    points = number(assignment.points)
    figures = [
        (str(handed_in), _("handed in, of {count}").format(count=len(grades)), ""),
        (_average(mean, totals), _("mean, of {points}").format(points=points), ""),
        (_average(median, totals), _("median"), ""),
        (str(reviews), _("to review"), "hw-review" if reviews else ""),
    ]
    cards = (_card(f"<b>{value}</b>{escape(label)}", style) for value, label, style in figures)
    return f'<div class="hw-figures">{"".join(cards)}</div>'


def _average(kind: Callable[[Sequence[float]], float], totals: Sequence[float]) -> str:
    return number(round(kind(totals), 1)) if totals else "–"


def _reviews(grades: Sequence[Grade], links: Links) -> str:
    rows = [
        f"<td>{_who(grade.student, links)}</td><td>{markup.sentences(' '.join(grade.reasons))}</td>"
        for grade in grades
        if grade.status == "review"
    ]
    return _table(rows)


def _histogram(assignment: Assignment, totals: Sequence[float]) -> str:
    if not totals:
        return ""
    bars = statistics.histogram(assignment, totals)
    tallest = max(count for _score, count in bars)
    drawn = "".join(
        f'<div><b>{count or ""}</b><i style="height:{_TALLEST_BAR_REM * count / tallest:.2f}rem">'
        f'</i><span class="hw-soft">{number(round(score, 1))}</span></div>'
        for score, count in bars
    )
    legend = _("How many students reached each total, but not the next.")
    return _card(f'<div class="hw-bars">{drawn}</div><p class="hw-small">{escape(legend)}</p>')


def _items(assignment: Assignment, grades: Sequence[Grade]) -> str:
    rows = []
    for result in statistics.hardest_first(assignment, grades):
        if not result.outcomes:
            return ""
        counts = {one: result.outcomes[one] for one in OUTCOMES if result.outcomes[one]}
        spoken = escape(", ".join(f"{_(OUTCOMES[one])}: {count}" for one, count in counts.items()))
        bars = "".join(f'<i class="hw-{one}" style="flex:{n}"></i>' for one, n in counts.items())
        share = "–" if result.share_passed is None else f"{result.share_passed:.0%}"
        rows.append(
            f"<td>{escape(result.item.title)}"
            f'<p class="hw-small">{escape(_code_name(result.item))}</p></td>'
            f'<td class="hw-wider"><div class="hw-stack" role="img" aria-label="{spoken}" '
            f'title="{spoken}">{bars}</div></td><td class="hw-number"><b>{share}</b></td>'
        )
    keys = (f'<span class="hw-key hw-{one}">{escape(_(OUTCOMES[one]))}</span>' for one in OUTCOMES)
    return _table(rows, footer=f"<p>{' '.join(keys)}</p>")


def _code_name(item: Item) -> str:
    return f"{item.id} · {item.topic}" if isinstance(item, Quiz) else item.id


def _misconceptions(grades: Sequence[Grade]) -> str:
    handed_in = sum(bool(grade.marks) for grade in grades)
    rows = [
        f"<td><b>{markup.sentences(shown.belief)}</b>"
        f'<div class="hw-soft">{markup.markdown(shown.correction)}</div>'
        f'<p class="hw-small">{escape(shown.id)} · '
        f"{escape(', '.join(item.title for item in shown.items))}</p></td>"
        '<td class="hw-wide"><div class="hw-stack">'
        f'<i style="width:{shown.students / handed_in:.1%}">'
        f'</i></div></td><td class="hw-number"><b>{shown.students}</b></td>'
        for shown in statistics.misconceptions(grades)
    ]
    return _table(rows)


def _duplicates(grades: Sequence[Grade], links: Links) -> str:
    same = _("The same code, comments and all. Short answers can agree by chance.")
    rows = [
        f"<td>{', '.join(_who(student, links) for student in group)}</td><td>{escape(same)}</td>"
        for group in statistics.identical(grades)
    ]
    rows += [
        f"<td>{_who(grade.student, links)}</td>"
        f"<td>{markup.sentences(' '.join(grade.duplicates))}</td>"
        for grade in grades
        if grade.duplicates
    ]
    return _table(rows)


def _students(assignment: Assignment, grades: Sequence[Grade], links: Links) -> str:
    headings = [*(item.id for item in assignment.items), _("Total")]
    header = f"<th>{escape(_('Student'))}</th>"
    header += "".join(f'<th class="hw-number">{escape(heading)}</th>' for heading in headings)
    rows = [header]
    for grade in grades:
        late = f' <span class="hw-pill hw-review">{escape(_("late"))}</span>' if grade.late else ""
        cells = [*(pill(mark, brief=True) for mark in grade.marks), f"<b>{number(grade.total)}</b>"]
        marks = "".join(f'<td class="hw-number">{cell}</td>' for cell in cells)
        if not grade.marks:
            nothing = escape(_("Nothing handed in"))
            marks = f'<td class="hw-number hw-soft" colspan="{len(headings)}">{nothing}</td>'
        rows.append(f"<td>{_who(grade.student, links)}{late}</td>{marks}")
    return _table(rows)


def _who(student: Student, links: Links) -> str:
    name = escape(student.label)
    if student in links:
        name = f'<a href="{quote(links[student])}">{name}</a>'
    if student.label.casefold() == student.id.casefold():
        return name
    return f'{name} <span class="hw-small">{escape(student.id)}</span>'


def _notes(notes: Sequence[str]) -> str:
    """They hold names of files, in which `_` and `*` are not Markdown."""
    return _card("".join(f"<p>{escape(note)}</p>" for note in notes)) if notes else ""


def _card(html: str, style: str = "") -> str:
    return f'<div class="hw-card {style}">{html}</div>'


def _table(rows: Sequence[str], footer: str = "") -> str:
    if not rows:
        return ""
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return _card(f"<table>{body}</table>{footer}", "hw-table")

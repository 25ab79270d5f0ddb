"""What students are given: the tasks and their starters, as a script and as a notebook."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from tensor_tutor.tutor.authored import for_handout
from tensor_tutor.tutor.exercises.sealed import Sealed
from tensor_tutor.tutor.homework.assignment import Assignment, Problem, Quiz
from tensor_tutor.tutor.homework.grades import number
from tensor_tutor.tutor.homework.questions import COPY, copy_of, question_for, what_to_type
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.times import show_time
from tensor_tutor.tutor.i18n import _, ngettext, paragraph
from tensor_tutor.tutor.practice import Question

_IMPORT = "import torch"
_WIDTH = 98
_CHECK = """\
# @title {title}
try:
    from tensor_tutor import check as _check
except ImportError:
    print({absent})
else:
    _check("{checks}")"""
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}
"""Colab, and Jupyter or VS Code, show only the first line of such a cell."""

Checks = Mapping[str, Sealed]
"""By exercise."""


class _Section(NamedTuple):
    text: str
    """Markdown."""
    code: str
    checks: Sealed | None = None


def terms(assignment: Assignment, student: Student | None = None) -> list[str]:
    """The deadline and the late policy, a sentence each."""
    due = (student.due if student else None) or assignment.due
    if due is None:
        return []
    late = assignment.late
    sentences = [_("Due {time}.").format(time=show_time(due, assignment.zone))]
    if late.days:
        text = _("Late work is taken until {time}.")
        if late.per_day:
            text = _("Late work is taken until {time}, and loses {percent}% a day.")
        closes = show_time(late.closes(due), assignment.zone)
        sentences.append(text.format(time=closes, percent=number(100 * late.per_day)))
    return sentences


def worth(points: float) -> str:
    text = ngettext("{points} point", "{points} points", 1 if points == 1 else 2)
    return text.format(points=number(points))


def script(assignment: Assignment, student: Student | None, checks: Checks) -> bytes:
    parts = [
        f"{_comment(one.text)}\n\n{one.code}\n" for one in _sections(assignment, student, checks)
    ]
    return "\n\n".join(parts).encode()


def notebook(assignment: Assignment, student: Student | None, checks: Checks) -> bytes:
    """It needs PyTorch alone, which Colab has. With Tensor Tutor, it also checks its answers."""
    # Where JupyterLab is installed this takes seconds to import, which the app must not wait for.
    from nbformat import v4, writes

    cells = []
    for place, (text, code, sealed) in enumerate(_sections(assignment, student, checks)):
        cells.append(v4.new_markdown_cell(text, id=f"text-{place}"))  # type: ignore[no-untyped-call]
        cells.append(v4.new_code_cell(code, id=f"code-{place}"))  # type: ignore[no-untyped-call]
        if sealed:
            options = {"id": f"check-{place}", "metadata": _FOLDED}
            cells.append(v4.new_code_cell(_check_cell(sealed), **options))  # type: ignore[no-untyped-call]
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "colab": {"provenance": []},
    }
    document = v4.new_notebook(cells=cells, metadata=metadata)  # type: ignore[no-untyped-call]
    return f"{writes(document)}\n".encode()  # type: ignore[no-untyped-call]


def _check_cell(sealed: Sealed) -> str:
    absent = _("These checks need Tensor Tutor, which is not installed. Your answer counts anyway.")
    return _CHECK.format(
        title=_("Run this cell to check {name}").format(name=sealed.function),
        absent=json.dumps(absent, ensure_ascii=False),
        checks=sealed.text,
    )


def _sections(assignment: Assignment, student: Student | None, checks: Checks) -> list[_Section]:
    opening = [
        f"# {assignment.title}",
        _("This copy is for {name}.").format(name=student.label) if student else "",
        paragraph(terms(assignment, student)),
        for_handout(assignment.instructions, assignment.folder),
        _(
            "Keep the name of each function: that is how your answers are found. They are tried "
            "on many shapes and memory layouts, not only on the examples. Prints and experiments "
            "around them do no harm."
        ),
    ]
    setup = _IMPORT
    if student and assignment.quizzes:
        keep = _("Keep this line: it says which questions are yours.")
        setup += f'\n\n{COPY} = "{copy_of(assignment, student)}"  # {keep}'
    sections = [_Section("\n\n".join(filter(None, opening)), setup)]
    for place, item in enumerate(assignment.items, start=1):
        heading = f"## {place}. {item.title} ({worth(item.points)})"
        if isinstance(item, Problem):
            sections.append(_problem(heading, item, checks.get(item.id)))
        else:
            assert student is not None, "questions are made for a student"
            sections.append(_quiz(heading, item, question_for(assignment, item, student)))
    return sections


def _quiz(heading: str, quiz: Quiz, question: Question) -> _Section:
    code = textwrap.indent(question.source.rstrip(), "    ")
    text = f"{heading}\n\n{code}\n\n{question.text} {what_to_type(question)}"
    return _Section(text, f'{quiz.name} = ""  # {_("Put your answer between the quotes.")}')


def _problem(heading: str, problem: Problem, sealed: Sealed | None) -> _Section:
    exercise = problem.exercise
    rules = "\n".join(f"- {rule}" for rule in exercise.requirements)
    starter = re.sub(rf"\A{_IMPORT}\n+", "", exercise.starter).rstrip()
    prompt = for_handout(exercise.prompt, exercise.path.parent)
    parts = (heading, prompt, rules, sealed.still_hidden if sealed else "")
    return _Section("\n\n".join(filter(None, parts)), starter, sealed)


def _comment(markdown: str) -> str:
    lines = []
    for line in re.sub(r"\A#+ ", "", for_handout(markdown, None)).splitlines():
        lines += textwrap.wrap(line, _WIDTH, break_long_words=False) or [""]
    return "\n".join(f"# {line}".rstrip() for line in lines)

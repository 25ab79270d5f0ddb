"""One item of a served assignment: work on it, check it, hand it in, and later see its mark."""

from html import escape

from tensor_tutor.lessons.activities.drafts import homework_place
from tensor_tutor.lessons.activities.example import gone
from tensor_tutor.lessons.activities.exercise import (
    prompt_of,
    solution_of,
    task_of,
    verdict_notice,
    wrong_call,
)
from tensor_tutor.lessons.activities.program import source_to_run
from tensor_tutor.lessons.activities.visit import Json, Refused, Request, Visit
from tensor_tutor.tutor.exercises import Verdict, check
from tensor_tutor.tutor.homework import hand_in
from tensor_tutor.tutor.homework.assignment import Item, Problem, Quiz
from tensor_tutor.tutor.homework.grades import unanswered
from tensor_tutor.tutor.homework.handout import worth
from tensor_tutor.tutor.homework.questions import question_for
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import Question, answers
from tensor_tutor.tutor.practice.results import UnanswerableError, find_result
from tensor_tutor.visual import markup
from tensor_tutor.visual.answer_form import answer_form
from tensor_tutor.visual.reports.document import pill
from tensor_tutor.visual.reports.feedback import said_of
from tensor_tutor.visual.reports.receipts import attempts_left, last_receipt


class _AboutItem(Request):
    item: str
    student: str
    """Whose page this is. A tab left open must not act for the next student who signs in."""

    def find(self, visit: Visit) -> tuple[hand_in.HandIn, Student, Item]:
        homework, student = visit.homework, visit.student()
        if homework is None or student is None or student.id != self.student:
            raise Refused(_("Not signed in"), _("Reload the page, and sign in again."))
        item = next((item for item in homework.assignment.items if item.id == self.item), None)
        if item is None:
            raise gone()
        return homework, student, item


class OpenHomework(_AboutItem, tag="homework"):
    def reply(self, visit: Visit) -> Json:
        homework, student, item = self.find(visit)
        opened = {"item": self.item, "student": self.student, "task": None, "form": None}
        if homework.released:
            return opened | _marked(homework, student, item)
        opened |= _status(homework, student, item)
        if isinstance(item, Problem):
            place = homework_place(homework, student, item)
            return opened | {"task": task_of(visit, item.exercise, place)}
        question = question_for(homework.assignment, item, student)
        form = answer_form(question.kind, None, submit=_("Hand in")) | {"confirm": True}
        return opened | {"text": _wording(question), "form": form}


class Rehearse(_AboutItem, tag="rehearse"):
    """Checks an answer on the visible inputs. Nothing is stored."""

    source: str

    def reply(self, visit: Visit) -> Json:
        homework, _student, item = self.find(visit)
        if not isinstance(item, Problem):
            raise gone()
        source, messages = source_to_run(visit, self.source)
        verdict = check(item.exercise, source, visit.runner, backend=homework.assignment.backend)
        return {
            "source": source,
            "messages": messages,
            "verdict": _rehearsal(homework, item, verdict),
            "call": wrong_call(verdict),
        }


class HandInAnswer(_AboutItem, tag="hand-in"):
    answer: str

    waits_its_turn = False

    def reply(self, visit: Visit) -> Json:
        moment = hand_in.now()
        homework, student, item = self.find(visit)
        answer = self.answer
        try:
            if isinstance(item, Problem):
                answer, _tidied = source_to_run(visit, answer)
            else:
                _require_same_form(visit, question_for(homework.assignment, item, student), answer)
            receipt = homework.submit(student, item, answer, moment)
        except (hand_in.Refused, answers.UnreadableAnswerError) as refusal:
            raise Refused(_("Not handed in"), str(refusal), "warning") from None
        text = _("Your answer is stored. Its receipt is `{receipt}`.")
        if receipt.repeated:
            text = _("This answer is stored already, with the receipt `{receipt}`.")
        said = markup.sentences(text.format(receipt=receipt.code))
        stored = markup.notice("right", _("Handed in"), said)
        return _status(homework, student, item) | {"messages": stored}


def _require_same_form(visit: Visit, question: Question, typed: str) -> None:
    try:
        result = find_result(question, visit.runs.trace)
    except UnanswerableError:
        # A server that is too busy to run the question must still take its answer.
        return
    answers.require_same_form(question.kind, typed, result)


def _heading(homework: hand_in.HandIn, item: Item, beside: str) -> str:
    title = f"{homework.assignment.items.index(item) + 1}. {escape(item.title)}"
    return f'<div class="hw hw-head"><h2>{title}</h2>{beside}</div>'


def _wording(question: Question) -> str:
    return markup.prose(markup.code(question.source) + markup.sentences(question.text))


def _status(homework: hand_in.HandIn, student: Student, item: Item) -> Json:
    record = homework.history(student, item)
    style, state = ("hw-handed", _("Handed in")) if record.last else ("hw-missing", "")
    facts = (state, _("worth {points}").format(points=worth(item.points)), attempts_left(record))
    text = escape(" · ".join(filter(None, facts)))
    return {
        "heading": _heading(homework, item, f'<span class="hw-pill {style}">{text}</span>'),
        "foot": markup.prose(last_receipt(homework.assignment, record), "page-small page-receipts"),
    }


def _rehearsal(homework: hand_in.HandIn, problem: Problem, verdict: Verdict) -> str:
    counts = {
        "right": verdict.cases_passed,
        "wrong": verdict.cases - verdict.cases_passed,
        "hidden": homework.grader.hidden_checks(problem),
    }
    tally = _("{right} right · {wrong} wrong · {hidden} hidden").format(**counts)
    each = "".join(f'<i class="page-{kind}"></i>' * count for kind, count in counts.items())
    dots = f'<p class="page-dots">{each}<span>{escape(tally)}</span></p>'
    if not verdict.passed:
        return verdict_notice(problem.exercise, verdict, dots)
    hidden = _(
        "The hidden ones are new random sizes, values and layouts. "
        "You see how they went when your teacher releases the marks."
    )
    text = markup.sentences(f"{homework.grader.still_hidden(problem, verdict)} {hidden}")
    return markup.notice("plain", _("The visible checks pass"), dots + text)


def _marked(homework: hand_in.HandIn, student: Student, item: Item) -> Json:
    marks = homework.grade_of(student).marks
    mark = next((mark for mark in marks if mark.item.id == item.id), None) or unanswered(item)
    asked, right = "", ""
    if isinstance(item, Quiz):
        if not mark.answer:
            asked = _wording(question_for(homework.assignment, item, student))
        if (answer := homework.right_answer(student, item)) is not None:
            told = f"{markup.eyebrow(_('The right answer'))}<p><b>{escape(answer)}</b></p>"
            right = markup.prose(told, "page-help")
    else:
        asked, right = markup.prose(prompt_of(item.exercise)), solution_of(item.exercise)
    says = said_of(mark)
    given = markup.code(mark.answer) if mark.answer else ""
    said = markup.prose(f'{given}<div class="hw hw-says hw-{mark.outcome}">{says}</div>')
    return {
        "heading": _heading(homework, item, pill(mark)),
        "text": asked + said,
        "call": wrong_call(mark.verdict),
        "foot": right,
    }

"""The student's page: work on each item, check it, hand it in, and get a receipt."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.backends import waiting_for
from tensor_tutor.hosts.app.pages.editor import Editor
from tensor_tutor.hosts.app.pages.exercise import show_prompt
from tensor_tutor.hosts.app.pages.parts import eyebrow, notice, prose
from tensor_tutor.hosts.app.pages.sign_in import hand_in, masthead, show_sign_in, signed_in
from tensor_tutor.hosts.app.pages.stage import show_counterexample
from tensor_tutor.hosts.app.pages.workbench import source_to_run
from tensor_tutor.hosts.app.server.homework import draft_owner, draft_place
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.tutor.exercises import Counterexample, Verdict, check
from tensor_tutor.tutor.homework.assignment import Item, Problem, Quiz
from tensor_tutor.tutor.homework.grades import Mark, deductions, number, unanswered
from tensor_tutor.tutor.homework.hand_in import Refused, now
from tensor_tutor.tutor.homework.handout import terms, worth
from tensor_tutor.tutor.homework.questions import question_for, what_to_type
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.practice import Question
from tensor_tutor.tutor.practice.answers import CHOICES, LONGEST_ANSWER
from tensor_tutor.visual import markup
from tensor_tutor.visual.reports.document import pill, style_sheet
from tensor_tutor.visual.reports.receipts import attempts_left, last_receipt


def show_homework() -> None:
    student = signed_in()
    if not isinstance(student, Student):
        show_sign_in("homework")
        return
    homework = hand_in()
    assignment = homework.assignment
    st.html(f"<style>{style_sheet()}</style>")
    with st.container(key="homework"):
        prose(masthead(_("Homework"), student.label) + _terms(student), "page-opening")
        if homework.released:
            _show_results(student)
            return
        if reason := homework.why_closed(student, now()):
            notice("warning", _("Closed"), markup.sentences(reason))
        for place, item in enumerate(assignment.items, start=1):
            _show_item(place, item)


def _terms(student: Student) -> str:
    assignment = hand_in().assignment
    sentences = [*terms(assignment, student), _("The last answer that you hand in counts.")]
    if assignment.late.days:
        sentences.append(_("A late answer replaces an earlier one only if it earns more."))
    rules = f'<p class="page-small">{escape(paragraph(sentences))}</p>'
    return rules + markup.markdown(assignment.instructions)


def _heading(place: int, item: Item, beside: str) -> None:
    prose(f'<div class="hw hw-head"><h2>{place}. {escape(item.title)}</h2>{beside}</div>')


@visitor.fragment
def _show_item(place: int, item: Item) -> None:
    student = signed_in()
    if not isinstance(student, Student) or hand_in().released:
        st.rerun()
    with st.container(key=f"card-homework-{item.id}"):
        heading = st.container()
        if isinstance(item, Problem):
            _show_problem(student, item)
        else:
            _show_quiz(student, item)
        # Drawn last, because an answer may just have been handed in.
        standing = hand_in().standing(student, item)
        prose(last_receipt(hand_in().assignment, standing), "page-small page-receipts")
        style, state = ("hw-handed", _("Handed in")) if standing.last else ("hw-missing", "")
        facts = (state, _("worth {points}").format(points=worth(item.points)))
        text = escape(" · ".join(filter(None, [*facts, attempts_left(standing)])))
        with heading:
            _heading(place, item, f'<span class="hw-pill {style}">{text}</span>')


def _show_problem(student: Student, problem: Problem) -> None:
    homework, site, exercise = hand_in(), current_site(), problem.exercise
    place = draft_place(homework, student, problem)
    editor = Editor(place, exercise.starter, learner=draft_owner(homework, student))
    show_prompt(exercise)
    editor_place = st.container()
    verdict = None
    with st.container():
        pressed = editor.take_press()
        if pressed == "reset":
            editor.replace(exercise.starter)
        elif pressed and (source := source_to_run(editor)) is not None:
            # Stored first: a slow check must not make an answer late.
            if pressed == "submit":
                _submit(student, problem, source)
            with waiting_for(homework.assignment.backend):
                verdict = check(exercise, source, site.runner, backend=homework.assignment.backend)
            _show_rehearsal(problem, verdict)
    with editor_place:
        editor.show({"check": _("Check"), "submit": _("Hand in"), "reset": _("Reset")})
    with st.container(gap="xsmall"):
        if verdict is None:
            _show_call(problem, _("For example: `{call}`"), site.exercise_example(exercise))
        else:
            _show_call(problem, _("The call that went wrong: `{call}`"), verdict.counterexample)


def _show_rehearsal(problem: Problem, verdict: Verdict) -> None:
    grader, feedback = hand_in().grader, markup.sentences(verdict.feedback)
    if verdict.passed:
        hidden = _(
            "The hidden ones are new random sizes, values and layouts. "
            "You see how they went when your teacher releases the marks."
        )
        text = markup.sentences(f"{grader.still_hidden(problem, verdict)} {hidden}")
        notice("plain", _("The visible checks pass"), _dots(problem, verdict) + text)
    elif verdict.status == "unchecked":
        notice("warning", _("This could not be checked"), feedback)
    else:
        notice("wrong", _("Not yet"), _dots(problem, verdict) + feedback)


def _dots(problem: Problem, verdict: Verdict) -> str:
    """A dot for each input: right, wrong, or still hidden."""
    counts = {
        "right": verdict.cases_passed,
        "wrong": verdict.cases - verdict.cases_passed,
        "hidden": hand_in().grader.hidden_checks(problem),
    }
    tally = _("{right} right · {wrong} wrong · {hidden} hidden").format(**counts)
    dots = "".join(f'<i class="page-{kind}"></i>' * count for kind, count in counts.items())
    return f'<p class="page-dots">{dots}<span>{escape(tally)}</span></p>'


def _show_call(item: Item, legend: str, case: Counterexample | None) -> None:
    if case is not None:
        prose(markup.sentences(legend.format(call=case.call)), "page-small")
        show_counterexample(case, key=f"homework-call-{item.id}")


def _show_question(question: Question) -> None:
    prose(markup.code(question.source) + markup.sentences(question.text))


def _show_quiz(student: Student, quiz: Quiz) -> None:
    question = question_for(hand_in().assignment, quiz, student)
    _show_question(question)
    with st.form(f"form-{quiz.id}", border=False):
        if choices := CHOICES.get(question.kind):
            labels = {choice: _(label) for choice, label in choices.items()}
            label = _("Your answer")
            typed = st.radio(label, list(labels), None, labels.__getitem__, horizontal=True)
        else:
            label = markup.literal(what_to_type(question))
            typed = st.text_input(label, max_chars=LONGEST_ANSWER, autocomplete="off")
        pressed = st.form_submit_button(_("Hand in"), type="primary")
    if pressed:
        _submit(student, quiz, typed or "")


def _submit(student: Student, item: Item, answer: str) -> None:
    try:
        receipt = hand_in().submit(student, item, answer, now())
    except Refused as refusal:
        notice("warning", _("Not handed in"), markup.sentences(str(refusal)))
    else:
        text = _("Your answer is stored. Its receipt is `{receipt}`.")
        if receipt.repeated:
            text = _("This answer is stored already, with the receipt `{receipt}`.")
        notice("right", _("Handed in"), markup.sentences(text.format(receipt=receipt.code)))


def _show_results(student: Student) -> None:
    homework = hand_in()
    grade, items = homework.grade_of(student), homework.assignment.items
    total = number(grade.total) if grade.marks else "0"
    points = number(homework.assignment.points)
    prose(f'<div class="hw hw-total"><b>{total or "?"}</b> / {points}</div>')
    for place, mark in enumerate(grade.marks or map(unanswered, items), start=1):
        with st.container(key=f"card-homework-{mark.item.id}"):
            _heading(place, mark.item, pill(mark))
            _show_mark(student, mark)


def _show_mark(student: Student, mark: Mark) -> None:
    item = mark.item
    if isinstance(item, Problem):
        show_prompt(item.exercise)
    elif not mark.answer:
        _show_question(question_for(hand_in().assignment, item, student))
    says = markup.sentences("\n\n".join([mark.verdict.feedback, *deductions(mark)]))
    answer = markup.code(mark.answer) if mark.answer else ""
    prose(f'{answer}<div class="hw hw-says hw-{mark.outcome}">{says}</div>')
    _show_call(item, _("The call that went wrong: `{call}`"), mark.verdict.counterexample)
    if isinstance(item, Problem):
        solution = markup.code(item.exercise.solution) + markup.markdown(item.exercise.explanation)
        prose(eyebrow(_("One solution")) + solution, "page-help")
    elif (right := hand_in().right_answer(student, item)) is not None:
        prose(f"{eyebrow(_('The right answer'))}<p><b>{escape(right)}</b></p>", "page-help")

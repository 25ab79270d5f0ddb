"""Generated questions, which differ by student and can be made again from the secret."""

from dataclasses import replace
from itertools import count

from tensor_tutor.tutor.exercises import Verdict
from tensor_tutor.tutor.homework.assignment import Assignment, Quiz
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import (
    TOPICS,
    Question,
    UnanswerableError,
    UnreadableAnswerError,
    find_result,
    generate,
    how_to_answer,
    is_right,
)
from tensor_tutor.tutor.practice.results import Run

COPY = "homework_copy"
"""The variable in a handout that says whose questions it holds."""

# Cells are picked with a mouse, and these topics ask for nothing else.
TYPED_TOPICS = tuple(id for id in TOPICS if id not in ("indexing-always-views", "detach-copies"))


def question_for(assignment: Assignment, quiz: Quiz, student: Student) -> Question:
    as_asked = replace(assignment, secret=quiz.secret or assignment.secret)
    seed = as_asked.seed("question", quiz.id, student.id)
    questions = (generate(quiz.topic, seed + turn) for turn in count())
    return next(question for question in questions if question.kind != "cells")


def copy_of(assignment: Assignment, student: Student) -> str:
    """It changes with any question, so answers to other questions are never marked as wrong."""
    asked = [question_for(assignment, quiz, student) for quiz in assignment.quizzes]
    texts = (f"{question.source}\n{question.subject}" for question in asked)
    return f"{assignment.seed('copy', student.id, *texts) % 16**8:08x}"


def what_to_type(question: Question) -> str:
    if question.kind == "outcome":
        return _("Type view, copy or error.")
    if question.kind == "truth":
        return _("Type true or false.")
    if question.kind == "shape":
        return _("Type one whole number for each dim, like (7, 9); or error, if the code fails.")
    return how_to_answer(question.kind)


def with_answer(question: Question, quiz: Quiz, typed: str) -> str:
    """The question's code and the answer to it, as feedback lists them."""
    return f"{question.source.rstrip()}\n\n# {question.text}\n{quiz.name} = {typed!r}\n"


def judge(quiz: Quiz, question: Question, typed: str, run: Run) -> Verdict:
    """A wrong answer is told the rule, and not the right answer."""
    try:
        if is_right(question.kind, typed, find_result(question, run)):
            return Verdict(status="passed", feedback=_("That is right."))
    except UnreadableAnswerError:
        text = _("The answer is not in a form that can be checked.")
        return Verdict(status="unchecked", feedback=f"{text} {what_to_type(question)}")
    except UnanswerableError as error:
        text = _("The question's own code did not run: {reason}")
        return Verdict(status="unchecked", feedback=text.format(reason=error))
    rule = TOPICS[quiz.topic].rule
    return Verdict(status="failed", feedback=f"{_('That is not what happens.')}\n\n{rule}")

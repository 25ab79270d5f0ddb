"""The student's page: work on each item, check it, hand it in, and get a receipt."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import notice, prose, show_html
from tensor_tutor.hosts.app.pages.sign_in import hand_in, masthead, show_sign_in, signed_in
from tensor_tutor.lessons.activities.homework import OpenHomework
from tensor_tutor.tutor.homework.grades import number
from tensor_tutor.tutor.homework.hand_in import now
from tensor_tutor.tutor.homework.handout import terms
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.visual import markup
from tensor_tutor.visual.reports.document import style_sheet


def show_homework() -> None:
    student = signed_in()
    if not isinstance(student, Student):
        show_sign_in("homework")
        return
    homework = hand_in()
    assignment = homework.assignment
    st.html(f"<style>{style_sheet()}</style>")
    with st.container(key="homework"):
        opening = masthead(_("Homework"), student.label) + _terms(student)
        show_html(markup.prose(opening, "page-opening"), key="instructions")
        if homework.released:
            grade = homework.grade_of(student)
            total, points = number(grade.total) if grade.marks else "0", number(assignment.points)
            prose(f'<div class="hw hw-total"><b>{total or "?"}</b> / {points}</div>')
        elif reason := homework.why_closed(student, now()):
            notice("warning", _("Closed"), markup.sentences(reason))
        for item in assignment.items:
            # A card that is on the page keeps what it is, so a release needs new ones.
            key = f"homework-{item.id}-{student.id}-{homework.released}"
            show_card(OpenHomework(item=item.id, student=student.id), key=key)


def _terms(student: Student) -> str:
    assignment = hand_in().assignment
    sentences = [*terms(assignment, student), _("The last answer that you hand in counts.")]
    if assignment.late.days:
        sentences.append(_("A late answer replaces an earlier one only if it earns more."))
    rules = f'<p class="page-small">{escape(paragraph(sentences))}</p>'
    return rules + markup.markdown(assignment.instructions, assignment.folder)

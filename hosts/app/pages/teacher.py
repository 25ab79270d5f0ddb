"""The teacher's page: the class's progress as it happens, downloads, and the controls."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import notice, prose
from tensor_tutor.hosts.app.pages.sign_in import hand_in, masthead, show_sign_in, signed_in
from tensor_tutor.tutor.homework.access import TEACHER
from tensor_tutor.tutor.homework.assignment import Item
from tensor_tutor.tutor.homework.handout import terms
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.i18n import _, paragraph, using_language
from tensor_tutor.visual import markup
from tensor_tutor.visual.reports.document import style_sheet
from tensor_tutor.visual.reports.receipts import attempts_left, every_receipt
from tensor_tutor.visual.reports.report import report_body

_SECONDS_BETWEEN_UPDATES = 5


def show_teacher() -> None:
    """Buttons act here and not in callbacks, which would run before this check."""
    if signed_in() != TEACHER:
        show_sign_in("teacher")
        return
    st.html(f"<style>{style_sheet()}</style>")
    with st.container(key="teacher"):
        opening = st.container()
        with st.container(key="teacher-tools", horizontal=True, vertical_alignment="center"):
            _offer_codes()
            if st.button(_("Receipts"), icon=":material/receipt_long:"):
                _show_receipts()
            _offer_downloads()
            _offer_release()
            if st.button(_("Regrade"), icon=":material/refresh:"):
                hand_in().regrade()
                st.toast(_("Every answer is being checked again."))
        with opening:
            state = _("Marks and solutions are hidden from students.")
            if hand_in().released:
                state = _("Marks and solutions are released, and no more answers are taken.")
            lede = escape(paragraph([*terms(hand_in().assignment), state]))
            prose(f'{masthead(_("Teacher"), "")}<p class="page-small">{lede}</p>', "page-opening")
        _show_progress()


@st.fragment(run_every=_SECONDS_BETWEEN_UPDATES)
def _show_progress() -> None:
    if signed_in() != TEACHER:
        st.rerun()
    homework = hand_in()
    with using_language(visitor.language()):
        grades = list(homework.grades())
        links = {
            grade.student: f"teacher/feedback/{place}"
            for place, grade in enumerate(grades)
            if grade.marks
        }
        if waiting := homework.waiting():
            text = _("Answers still being checked: {count}.").format(count=waiting)
            prose(markup.sentences(text), "page-small")
        st.html(f'<div class="hw">{report_body(homework.assignment, grades, links)}</div>')


def _offer_codes() -> None:
    homework = hand_in()
    with st.popover(_("Access codes"), icon=":material/key:"):
        text = _("Send each student their own code, and the address of the Homework page.")
        prose(markup.sentences(text) + _links("codes.csv"), "page-small")
        student = st.selectbox(
            _("Replace a lost or shared code"),
            homework.roster,
            index=None,
            format_func=_name_and_id,
            placeholder=_("Choose a student"),
        )
        if st.button(_("Make a new code"), disabled=student is None) and student is not None:
            text = _("The new code is `{code}`. The old one no longer works.")
            code = homework.access.replace_code(student)
            notice("plain", student.label, markup.sentences(text.format(code=code)))


def _show_receipts() -> None:
    st.dialog(_("Receipts"), width="medium")(_choose_receipts)()


def _choose_receipts() -> None:
    if signed_in() != TEACHER:
        st.rerun()
    homework = hand_in()
    with using_language(visitor.language()), st.container(key="teacher-receipts"):
        student = st.selectbox(
            _("Student"),
            homework.roster,
            index=None,
            format_func=_name_and_id,
            placeholder=_("Choose a student"),
        )
        if student is not None:
            for place, item in enumerate(homework.assignment.items, start=1):
                _show_attempts(student, place, item)
            text = _("Times are in {zone}.").format(zone=homework.assignment.zone)
            prose(escape(text), "page-small")


def _show_attempts(student: Student, place: int, item: Item) -> None:
    homework = hand_in()
    history = homework.history(student, item)
    left = attempts_left(history)
    beside = f'<span class="hw-pill hw-missing">{escape(left)}</span>' if left else ""
    st.html(
        f'<div class="hw"><div class="hw-head"><h3>{place}. {escape(item.title)}</h3>{beside}</div>'
        f"{every_receipt(homework.assignment, history)}</div>"
    )
    if left and history.last:
        receipt, label = history.to_give_back, _("Give back an attempt")
        key = f"give-back-{history.last.receipt.code}"
        if st.button(label, key, icon=":material/undo:", disabled=not receipt) and receipt:
            homework.give_back(receipt.code)
            st.rerun(scope="fragment")


def _name_and_id(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def _offer_downloads() -> None:
    with st.popover(_("Download"), icon=":material/download:"):
        about = _("The zip holds the grades, the class report and each student's feedback page.")
        fill = _("To have a Canvas or Moodle gradebook filled in too, choose its CSV:")
        column = escape(_("Its column, if not named as the assignment"))
        prose(
            f"{_links('grades.csv', 'receipts.csv', 'results.zip')}{markup.sentences(about)}"
            '<form class="page-form page-upload" method="post" action="teacher/results.zip" '
            f'enctype="multipart/form-data"><label>{escape(fill)}'
            '<input type="file" name="gradebook" accept=".csv,.txt,.xlsx" required></label>'
            f'<input name="column" aria-label="{column}" placeholder="{column}">'
            f"<button>{escape(_('Fill in and download'))}</button></form>",
            "page-small",
        )


def _offer_release() -> None:
    homework = hand_in()
    released = homework.released
    label = _("Hide marks") if released else _("Release marks")
    with st.popover(label, icon=":material/lock:" if released else ":material/lock_open:"):
        text = _(
            "Students will see their marks, their feedback and the solutions. No more answers "
            "will be taken, even from a student with an extension."
        )
        if released:
            text = _("Answers will be taken again. Students may have seen the solutions.")
        prose(markup.sentences(text), "page-small")
        confirm = _("Hide them") if released else _("Release them")
        if st.button(confirm, key=f"release-{released}", type="primary"):
            homework.release(not released)
            st.rerun()


def _links(*names: str) -> str:
    links = (f'<a class="page-file" href="teacher/{name}" download>↓ {name}</a>' for name in names)
    return f"<p>{''.join(links)}</p>"

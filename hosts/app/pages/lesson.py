"""The one page that shows any lesson."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import page_named, prose
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.example import OpenExample
from tensor_tutor.lessons.activities.exercise import OpenExercise
from tensor_tutor.lessons.activities.prediction import Predict, text_html
from tensor_tutor.lessons.catalog import (
    Aside,
    Block,
    Example,
    ExerciseSlot,
    Lesson,
    Prediction,
    Prose,
)
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.tutor.i18n import _, current_language
from tensor_tutor.visual import markup


def show_lesson(lesson: Lesson) -> None:
    text, lessons = lesson.text, current_site().course.lessons
    place = [each.id for each in lessons].index(lesson.id)
    st.set_page_config(page_title=f"{text.title} · Tensor Tutor")
    with st.container(key="lesson"):
        facts = _("Lesson {number} of {count} · about {minutes} minutes").format(
            number=place + 1, count=len(lessons), minutes=text.minutes
        )
        goal = f'<p class="page-lede">{markup.inline_markdown(text.goal)}</p>'
        prose(f"{markup.eyebrow(facts)}<h1>{escape(text.title)}</h1>{goal}", "page-opening")
        _offer_presenting(lesson)
        previous: Block | None = None
        # A prediction's card holds the text that follows it.
        for block, _sequel in with_sequels(text.blocks):
            _show_block(lesson, block, follows_exercise=isinstance(previous, ExerciseSlot))
            previous = block
        if lesson.extra_exercises:
            prose(f"<h2>{escape(_('More practice, if you want it'))}</h2>")
            for exercise in lesson.extra_exercises:
                _show_exercise(exercise.id, folded=True)
        _show_way_on(lessons[place + 1 :][:1])


def _show_block(lesson: Lesson, block: Block, *, follows_exercise: bool) -> None:
    match block:
        case Prose() | Aside():
            st.html(text_html(block))
        case Example():
            show_card(OpenExample(key=lesson.key(block)), key=lesson.key(block))
        case Prediction():
            show_card(Predict(key=lesson.key(block)), key=lesson.key(block))
        case ExerciseSlot():
            solved = visitor.progress().exercise(block.id).passed
            _show_exercise(block.id, folded=solved or follows_exercise)


def _show_exercise(id: str, *, folded: bool) -> None:
    show_card(OpenExercise(id=id, folded=folded), key=f"exercise:{id}")


def _offer_presenting(lesson: Lesson) -> None:
    query = urlencode({"lesson": lesson.id, "lang": current_language()})
    buttons = (
        (_("Present"), "/present", ":material/co_present:"),
        (_("Export"), "/present/export", ":material/download:"),
    )
    with st.container(key="for-class", horizontal=True, horizontal_alignment="right"):
        for label, path, icon in buttons:
            st.link_button(label, under_prefix(f"{path}?{query}"), icon=icon)


def _show_way_on(following: tuple[Lesson, ...]) -> None:
    with st.container(key="way-on", horizontal=True, horizontal_alignment="distribute"):
        st.page_link(page_named("home"), label=_("All lessons"), icon=":material/arrow_back:")
        page, label = page_named("playground"), _("Try your own code")
        for lesson in following:
            page = page_named(lesson.id)
            label = _("Next: {title}").format(title=markup.literal(lesson.text.title))
        with st.container(key="onward", width="content"):
            st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")

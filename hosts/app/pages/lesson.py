"""The one page that shows any lesson."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.exercise import show_exercise
from tensor_tutor.hosts.app.pages.figure import show_figure
from tensor_tutor.hosts.app.pages.parts import eyebrow, page_named, prose, set_as_prose
from tensor_tutor.hosts.app.pages.prediction import show_prediction
from tensor_tutor.hosts.app.pages.present import offer_presenting
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.catalog import (
    Aside,
    Block,
    Example,
    ExerciseSlot,
    Lesson,
    Prediction,
    Prose,
)
from tensor_tutor.lessons.catalog.model import ASIDE_TITLES
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.tutor.i18n import _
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
        prose(f"{eyebrow(facts)}<h1>{escape(text.title)}</h1>{goal}", "page-opening")
        with st.container(key="for-class", horizontal_alignment="right"):
            offer_presenting(lesson=lesson.id)
        previous: Block | None = None
        for block, sequel in with_sequels(text.blocks):
            if isinstance(block, Prediction):
                show_prediction(lesson.key(block), block, "".join(map(_html_of, sequel)))
            else:
                _show_block(lesson, block, follows_exercise=isinstance(previous, ExerciseSlot))
            previous = block
        if lesson.extra_exercises:
            prose(f"<h2>{escape(_('More practice, if you want it'))}</h2>")
            for exercise in lesson.extra_exercises:
                show_exercise(exercise, unfolded=False)
        _show_way_on(lessons[place + 1 :][:1])


def _show_block(lesson: Lesson, block: Block, *, follows_exercise: bool) -> None:
    match block:
        case Prose() | Aside():
            st.html(_html_of(block))
        case Example():
            show_figure(lesson.key(block), block.code, block.caption)
        case ExerciseSlot():
            solved = visitor.progress().exercise(block.id).passed
            show_exercise(lesson.exercise(block.id), unfolded=not (solved or follows_exercise))


def _html_of(block: Prose | Aside) -> str:
    html = markup.markdown(block.markdown)
    if isinstance(block, Prose):
        return set_as_prose(html)
    title = eyebrow(_(ASIDE_TITLES[block.tone]))
    return set_as_prose(title + html, f"page-aside page-{block.tone}")


def _show_way_on(following: tuple[Lesson, ...]) -> None:
    with st.container(key="way-on", horizontal=True, horizontal_alignment="distribute"):
        st.page_link(page_named("home"), label=_("All lessons"), icon=":material/arrow_back:")
        page, label = page_named("playground"), _("Try your own code")
        for lesson in following:
            page = page_named(lesson.id)
            label = _("Next: {title}").format(title=markup.literal(lesson.text.title))
        with st.container(key="onward", width="content"):
            st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")

"""The first page: a moving picture, one button to start, and how far the learner has come."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.cards import show_card
from tensor_tutor.hosts.app.pages.parts import page_named, prose
from tensor_tutor.hosts.app.pages.records import show_records
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.pictures import ShowWelcome
from tensor_tutor.lessons.activities.practice import plan_for
from tensor_tutor.lessons.activities.progress import LessonProgress, progress_in, up_next
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import Progress
from tensor_tutor.visual import markup


def show_home() -> None:
    site, progress = current_site(), visitor.progress()
    lessons = [progress_in(lesson, progress) for lesson in site.course.lessons]
    following = up_next(lessons)
    with st.container(key="hero", horizontal=True, vertical_alignment="center"):
        headline = _("See what PyTorch does to memory.")
        lede = _("Predict what a line of code will do, then watch it happen, cell by cell.")
        prose(f'<h1>{escape(headline)}</h1><p class="page-lede">{escape(lede)}</p>', "page-hero")
        with st.container(key="onward", width="content"):
            _show_start(following, begun=any(each.started for each in lessons))
    show_card(ShowWelcome(), key="welcome")
    with st.container(key="tracks", horizontal=True):
        _show_tracks(progress)
    with st.container(key="contents", gap=None):
        tally = _("Finished: {finished} of {count}").format(
            finished=sum(each.finished for each in lessons), count=len(lessons)
        )
        prose(f"<h2>{escape(_('Lessons'))}</h2><p>{escape(tally)}</p>", "page-contents")
        for number, each in enumerate(lessons, start=1):
            _show_entry(number, each, is_next=each is following)
    show_records()


def _show_start(following: LessonProgress | None, *, begun: bool) -> None:
    page, label = page_named("practice"), _("Keep practising")
    if following is not None:
        page = page_named(following.lesson.id)
        title = markup.literal(following.lesson.text.title)
        label = _("Continue: {title}").format(title=title) if begun else _("Start learning")
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")


def _show_tracks(progress: Progress) -> None:
    plan, myths, puzzles = plan_for(visitor.visit()), load_myths(), current_site().course.puzzles
    tally = _("Answered: {count}").format(count=len(plan.practised))
    if plan.unsettled:
        tally = _("Topics to come back to: {count}").format(count=len(plan.unsettled))
    about = _("Endless questions, with more of those that trip you up.")
    _show_track("practice", _("Practice"), about, tally, is_due=bool(plan.unsettled))

    judged = progress_in(myths, progress).answered
    tally = _("Settled: {done} of {count}").format(done=judged, count=len(myths.predictions))
    about = _("Things that tutorials say. Which of them survive a run?")
    _show_track("myths", myths.text.title, about, tally)

    solved = sum(progress.exercise(puzzle.id).passed for puzzle in puzzles)
    tally = _("Solved: {solved} of {count}").format(solved=solved, count=len(puzzles))
    about = _("Reach a target with nothing but shapes and strides.")
    _show_track("puzzles", _("Puzzles"), about, tally)


def _show_track(page: str, title: str, about: str, tally: str, *, is_due: bool = False) -> None:
    with st.container(key=f"entry-{page}", gap=None):
        st.html(
            f'<div class="page-track {"page-up-next" if is_due else ""}">'
            f"<h2>{escape(title)}</h2><p>{escape(about)}</p><b>{escape(tally)}</b></div>"
        )
        st.page_link(page_named(page))


def _show_entry(number: int, progress: LessonProgress, *, is_next: bool) -> None:
    lesson = progress.lesson
    state = _("{minutes} min").format(minutes=lesson.text.minutes)
    if progress.finished:
        state = _("Finished")
    elif is_next:
        state = _("Up next")
    tally = _("Predictions {answered}/{predictions} · Exercises {passed}/{exercises}").format(
        answered=progress.answered,
        predictions=len(lesson.predictions),
        passed=progress.passed,
        exercises=len(lesson.placed_exercises),
    )
    style = "page-finished" if progress.finished else "page-up-next" if is_next else ""
    with st.container(key=f"entry-{lesson.id}", gap=None):
        st.html(
            f'<div class="page-entry {style}"><span class="page-number">{number}</span>'
            f"<div><h3>{escape(lesson.text.title)}</h3>"
            f"<p>{markup.inline_markdown(lesson.text.goal)}</p></div>"
            f'<div class="page-progress"><b>{escape(state)}</b>'
            f'<span class="page-meter"><i style="width: {progress.share_done:.0%}"></i></span>'
            f"<span>{escape(tally)}</span></div></div>"
        )
        # Stretched over the entry, and invisible: a link that Streamlit follows without a reload.
        st.page_link(page_named(lesson.id))

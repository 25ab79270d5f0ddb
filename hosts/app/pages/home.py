"""The first page: a moving picture, one button to start, and how far the learner has come."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import page_named, prose
from tensor_tutor.hosts.app.pages.practice import current_study
from tensor_tutor.hosts.app.pages.records import show_records
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.progress import Standing, standing_in, up_next
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.lessons.examples.starters import WELCOME
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import Progress
from tensor_tutor.visual import markup


def show_home() -> None:
    site, progress = current_site(), visitor.progress()
    standings = [standing_in(lesson, progress) for lesson in site.course.lessons]
    following = up_next(standings)
    with st.container(key="hero", horizontal=True, vertical_alignment="center"):
        headline = _("See what PyTorch does to memory.")
        lede = _("Predict what a line of code will do, then watch it happen, cell by cell.")
        prose(f'<h1>{escape(headline)}</h1><p class="page-lede">{escape(lede)}</p>', "page-hero")
        with st.container(key="onward", width="content"):
            _show_start(following, begun=any(standing.started for standing in standings))
    show_stage(site.course_trace(WELCOME), key="welcome", start=1, loop=True)
    with st.container(key="tracks", horizontal=True):
        _show_tracks(progress)
    with st.container(key="contents", gap=None):
        tally = _("Finished: {finished} of {count}").format(
            finished=sum(standing.finished for standing in standings), count=len(standings)
        )
        prose(f"<h2>{escape(_('Lessons'))}</h2><p>{escape(tally)}</p>", "page-contents")
        for number, standing in enumerate(standings, start=1):
            _show_entry(number, standing, is_next=standing is following)
    show_records()


def _show_start(following: Standing | None, *, begun: bool) -> None:
    page, label = page_named("practice"), _("Keep practising")
    if following is not None:
        page = page_named(following.lesson.id)
        title = markup.literal(following.lesson.text.title)
        label = _("Continue: {title}").format(title=title) if begun else _("Start learning")
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")


def _show_tracks(progress: Progress) -> None:
    study, myths, puzzles = current_study(), load_myths(), current_site().course.puzzles
    standing = _("Answered: {count}").format(count=len(study.practised))
    if study.unsettled:
        standing = _("Topics to come back to: {count}").format(count=len(study.unsettled))
    about = _("Endless questions, with more of those that trip you up.")
    _show_track("practice", _("Practice"), about, standing, is_due=bool(study.unsettled))

    judged = standing_in(myths, progress).answered
    standing = _("Settled: {done} of {count}").format(done=judged, count=len(myths.predictions))
    about = _("Things that tutorials say. Which of them survive a run?")
    _show_track("myths", myths.text.title, about, standing)

    solved = sum(progress.exercise(puzzle.id).passed for puzzle in puzzles)
    standing = _("Solved: {solved} of {count}").format(solved=solved, count=len(puzzles))
    about = _("Reach a target with nothing but shapes and strides.")
    _show_track("puzzles", _("Puzzles"), about, standing)


def _show_track(page: str, title: str, about: str, standing: str, *, is_due: bool = False) -> None:
    with st.container(key=f"entry-{page}", gap=None):
        st.html(
            f'<div class="page-track {"page-up-next" if is_due else ""}">'
            f"<h2>{escape(title)}</h2><p>{escape(about)}</p><b>{escape(standing)}</b></div>"
        )
        st.page_link(page_named(page))


def _show_entry(number: int, standing: Standing, *, is_next: bool) -> None:
    lesson = standing.lesson
    state = _("{minutes} min").format(minutes=lesson.text.minutes)
    if standing.finished:
        state = _("Finished")
    elif is_next:
        state = _("Up next")
    tally = _("Predictions {answered}/{predictions} · Exercises {passed}/{exercises}").format(
        answered=standing.answered,
        predictions=len(lesson.predictions),
        passed=standing.passed,
        exercises=len(lesson.placed_exercises),
    )
    style = "page-finished" if standing.finished else "page-up-next" if is_next else ""
    with st.container(key=f"entry-{lesson.id}", gap=None):
        st.html(
            f'<div class="page-entry {style}"><span class="page-number">{number}</span>'
            f"<div><h3>{escape(lesson.text.title)}</h3>"
            f"<p>{markup.inline_markdown(lesson.text.goal)}</p></div>"
            f'<div class="page-standing"><b>{escape(state)}</b>'
            f'<span class="page-meter"><i style="width: {standing.share_done:.0%}"></i></span>'
            f"<span>{escape(tally)}</span></div></div>"
        )
        # Stretched over the entry, and invisible: a link that Streamlit follows without a reload.
        st.page_link(page_named(lesson.id))

"""The first page: a moving picture, one button to start, and how far the learner has come."""

from html import escape

import streamlit as st

from lessons import markup
from lessons.pages import visitor
from lessons.pages.parts import page_named, prose
from lessons.pages.stage import show_stage
from lessons.server.site import current_site
from lessons.standing import Standing, standing_in, up_next
from lessons.starters import WELCOME
from tutor.i18n import _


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
    with st.container(key="contents", gap=None):
        prose(f"<h2>{escape(_('Lessons'))}</h2>")
        for number, standing in enumerate(standings, start=1):
            _show_entry(number, standing, is_next=standing is following)
    with st.container(key="colophon", horizontal=True, vertical_alignment="center"):
        kept = _("Your progress and drafts are saved for this browser. No account is needed.")
        prose(markup.sentences(kept), "page-small")
        _offer_new_learner()


def _show_start(following: Standing | None, *, begun: bool) -> None:
    page, label = page_named("playground"), _("Open the playground")
    if following is not None:
        page = page_named(following.lesson.id)
        title = markup.literal(following.lesson.text.title)
        label = _("Continue: {title}").format(title=title) if begun else _("Start learning")
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")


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


def _offer_new_learner() -> None:
    with st.popover(_("New learner"), type="tertiary", icon=":material/person_add:"):
        warning = _(
            "Is someone else taking over this computer? They start with no progress and no "
            "drafts, and this browser cannot go back to yours."
        )
        button = f"<button>{escape(_('Start as a new learner'))}</button>"
        form = f'<form class="page-form" method="post" action="/learner/new">{button}</form>'
        prose(markup.sentences(warning) + form, "page-small")

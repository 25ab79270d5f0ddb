"""The puzzle track: one puzzle at a time, with its target beside the attempt."""

from html import escape

import streamlit as st

from tensor_tutor.hosts.app.pages import pager, visitor
from tensor_tutor.hosts.app.pages.exercise import show_puzzle
from tensor_tutor.hosts.app.pages.parts import eyebrow, heading, page_named, prose
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.tutor.i18n import _
from tensor_tutor.visual import markup


def show_puzzles() -> None:
    lede = _("Build the target from shapes and strides. Each check draws your attempt beside it.")
    with st.container(key="puzzles"):
        heading(_("Puzzles"), lede)
        _show_track()


@visitor.fragment
def _show_track() -> None:
    course = current_site().course
    ids = [puzzle.id for puzzle in course.puzzles]
    puzzle = course.puzzles[ids.index(pager.current_item("puzzle", ids, _solved(ids)))]
    lesson = next(lesson for lesson in course.lessons if puzzle in lesson.exercises)
    with st.container(key="puzzle"):
        place = _("Puzzle {number} of {count}")
        place = place.format(number=ids.index(puzzle.id) + 1, count=len(ids))
        show_puzzle(puzzle, eyebrow(place) + f"<h2>{escape(puzzle.title)}</h2>")
    # Read again, because a check may just have passed.
    solved = _solved(ids)
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        label = _("Lesson: {title}").format(title=markup.literal(lesson.text.title))
        st.page_link(page_named(lesson.id), label=label, icon=":material/menu_book:")
        pager.offer_next("puzzle", ids, solved, primary=puzzle.id in solved)
    tally = _("Solved: {solved} of {count}").format(solved=len(solved), count=len(ids))
    prose(markup.sentences(tally), "page-small")
    pager.show_pager("puzzle", ids, solved)


def _solved(ids: list[str]) -> dict[str, bool]:
    progress = visitor.progress()
    return {id: True for id in ids if progress.exercise(id).passed}

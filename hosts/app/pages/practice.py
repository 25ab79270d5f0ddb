"""Endless generated questions, which come back to what this learner has got wrong."""

import streamlit as st

from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import eyebrow, heading, page_named, prose
from tensor_tutor.hosts.app.pages.prediction import pose
from tensor_tutor.hosts.app.pages.stage import show_stage
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.practice import Study, Turn
from tensor_tutor.lessons.catalog import Code
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import TOPICS
from tensor_tutor.visual import markup

_TURN = "practice-turn"


def show_practice() -> None:
    lede = _("New questions for as long as you like. What you get wrong comes back.")
    with st.container(key="lesson"):
        heading(_("Practice"), lede)
        _show_turn()


def current_study() -> Study:
    site, learner = current_site(), visitor.learner()
    return Study(site.course, learner, site.store.export(learner))


@visitor.fragment
def _show_turn() -> None:
    study = current_study()
    if _TURN not in st.session_state:
        st.session_state[_TURN] = study.next_turn(st.session_state.get("practice-lesson"))
    turn: Turn = st.session_state[_TURN]
    question = turn.question
    with st.container(key="card-predict-practice"):
        earlier = sum(answer.question != turn.key for answer in study.practised)
        place = eyebrow(_("Question {number}").format(number=earlier + 1))
        prose(place + markup.sentences(question.text), "page-question")
        prose(markup.code(question.source))
        answered = pose(turn.key, question, markup.sentences(turn.topic.rule))
        if answered:
            _show_ways_on(turn)
    if answered:
        trace = current_site().course_trace(question.source)
        start = Code(question.source, line_offset=0).first_step(trace)
        show_stage(trace, key="practice-stage", start=start)
    with st.container(key="practice-record"):
        _offer_lessons()
        _show_record(study, show_rules=answered)


def _forget_turn() -> None:
    st.session_state.pop(_TURN, None)


def _show_ways_on(turn: Turn) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(_("Next question"), key="next-question", type="primary", on_click=_forget_turn)
        if lesson := current_site().course.lesson(turn.topic.lesson):
            label = _("Lesson: {title}").format(title=markup.literal(lesson.text.title))
            st.page_link(page_named(lesson.id), label=label, icon=":material/menu_book:")
        st.page_link(
            page_named("playground"),
            label=_("Edit and run"),
            icon=":material/edit:",
            query_params={"code": pack(turn.question.source)},
        )


def _offer_lessons() -> None:
    taught = {topic.lesson for topic in TOPICS.values()}
    lessons = [lesson for lesson in current_site().course.lessons if lesson.id in taught]
    titles = {"": _("The lessons that I have begun")}
    titles |= {lesson.id: lesson.text.title for lesson in lessons}
    st.selectbox(
        _("Ask me about"),
        titles,
        format_func=titles.__getitem__,
        key="practice-lesson",
        on_change=_forget_turn,
        width=320,
    )


def _show_record(study: Study, *, show_rules: bool) -> None:
    """The rules wait while a question is open, since one of them may answer it."""
    if not study.practised and not study.unsettled:
        return
    tally = _("Right so far: {right} of {count} · Topics to come back to: {topics}").format(
        right=sum(answer.correct for answer in study.practised),
        count=len(study.practised),
        topics=len(study.unsettled),
    )
    rules = "".join(
        f"<li>{markup.inline_markdown(TOPICS[topic].rule)}</li>"
        for topic in reversed(study.unsettled)
        if show_rules
    )
    prose(markup.sentences(tally) + (rules and f"<ul>{rules}</ul>"), "page-small")

"""Endless generated questions, which come back to what this learner has got wrong."""

from tensor_tutor.lessons.activities.example import gone
from tensor_tutor.lessons.activities.pictures import course_picture
from tensor_tutor.lessons.activities.practice_plan import PracticePlan, PracticeQuestion
from tensor_tutor.lessons.activities.prediction import pose
from tensor_tutor.lessons.activities.visit import Json, Request, Visit
from tensor_tutor.lessons.catalog import Code, Lesson
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import TOPICS
from tensor_tutor.visual import markup


class Practise(Request, tag="practise"):
    """Opens the question with this `key`, or else the next one; with `answer`, answers it."""

    key: str = ""
    answer: str | None = None
    lesson: str = ""
    """Keeps the next question to this lesson's topics."""

    def reply(self, visit: Visit) -> Json:
        plan = plan_for(visit)
        asked = plan.question_at(self.key) if self.key else plan.next_question(self.lesson)
        if asked is None:
            raise gone()
        question = asked.question
        posed = pose(visit, asked.key, question, markup.sentences(asked.topic.rule), self.answer)
        if self.answer is not None:
            plan = plan_for(visit)
        earlier = sum(answer.question != asked.key for answer in plan.practised)
        place = markup.eyebrow(_("Question {number}").format(number=earlier + 1))
        wording = markup.prose(place + markup.sentences(question.text), "page-question")
        return posed | {
            "question": wording + markup.prose(markup.code(question.source)),
            "after": _after(visit, asked) if posed["answered"] else None,
            "lessons": _lessons(visit),
            "record": _record(plan, with_rules=posed["answered"]),
        }


def plan_for(visit: Visit) -> PracticePlan:
    return PracticePlan(visit.course, visit.learner, visit.store.export(visit.learner))


def lesson_link(lesson: Lesson | None) -> Json | None:
    if lesson is None:
        return None
    return {"page": lesson.id, "label": _("Lesson: {title}").format(title=lesson.text.title)}


def _after(visit: Visit, asked: PracticeQuestion) -> Json:
    source = asked.question.source
    trace = visit.runs.trace(source)
    return {
        "picture": course_picture(visit, trace, Code(source, line_offset=0).first_step(trace)),
        "lesson": lesson_link(visit.course.lesson(asked.topic.lesson)),
        "code": pack(source),
    }


def _lessons(visit: Visit) -> list[tuple[str, str]]:
    taught = {topic.lesson for topic in TOPICS.values()}
    titles = [(one.id, one.text.title) for one in visit.course.lessons if one.id in taught]
    return [("", _("The lessons that I have begun")), *titles]


def _record(plan: PracticePlan, *, with_rules: bool) -> str:
    """The rules wait while a question is open, since one of them may answer it."""
    if not plan.attempted and not plan.unsettled:
        return ""
    tally = _("Right so far: {right} of {count} · Topics to come back to: {topics}").format(
        right=sum(answer.correct for answer in plan.attempted),
        count=len(plan.attempted),
        topics=len(plan.unsettled),
    )
    rules = "".join(
        f"<li>{markup.inline_markdown(TOPICS[topic].rule)}</li>"
        for topic in reversed(plan.unsettled)
        if with_rules
    )
    return markup.sentences(tally) + (rules and f"<ul>{rules}</ul>")

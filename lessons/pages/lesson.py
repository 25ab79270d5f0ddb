"""A lesson's page: its opening, its text and cards in order, and the way on."""

from collections.abc import Iterator
from html import escape

from tensor_tutor.lessons.activities.drafts import exercise_place
from tensor_tutor.lessons.activities.example import OpenExample
from tensor_tutor.lessons.activities.exercise import OpenExercise
from tensor_tutor.lessons.activities.prediction import Predict, text_html
from tensor_tutor.lessons.catalog import (
    Aside,
    Block,
    Course,
    Example,
    ExerciseSlot,
    Lesson,
    Prediction,
    Prose,
)
from tensor_tutor.lessons.catalog.sequels import with_sequels
from tensor_tutor.lessons.pages.parts import HOME, Card, Link
from tensor_tutor.tutor.exercises import Exercise
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.store import Progress
from tensor_tutor.visual import markup


def opening(lesson: Lesson, course: Course) -> str:
    text = lesson.text
    facts = _("Lesson {number} of {count} · about {minutes} minutes").format(
        number=_place(lesson, course) + 1, count=len(course.lessons), minutes=text.minutes
    )
    goal = f'<p class="page-lede">{markup.inline_markdown(text.goal)}</p>'
    title = f"<h1>{escape(text.title)}</h1>"
    return markup.prose(markup.eyebrow(facts) + title + goal, "page-opening")


def body(lesson: Lesson, progress: Progress) -> Iterator[str | Card]:
    """HTML and cards. How far the learner has come only decides which exercises are folded."""
    previous: Block | None = None
    # A prediction's card holds the text that follows it.
    for block, _sequel in with_sequels(lesson.text.blocks):
        match block:
            case Prose() | Aside():
                yield text_html(lesson, block)
            case Example():
                yield Card(lesson.key(block), OpenExample(key=lesson.key(block)))
            case Prediction():
                yield Card(lesson.key(block), Predict(key=lesson.key(block)))
            case ExerciseSlot():
                folded = progress.exercise(block.id).passed or isinstance(previous, ExerciseSlot)
                yield _exercise_card(lesson.exercise(block.id), folded=folded)
        previous = block
    if lesson.extra_exercises:
        yield markup.prose(f"<h2>{escape(_('More practice, if you want it'))}</h2>")
        for exercise in lesson.extra_exercises:
            yield _exercise_card(exercise, folded=True)


def ways_on(lesson: Lesson, course: Course) -> tuple[Link, Link]:
    """Back, and onward."""
    onward = Link("playground", _("Try your own code"))
    for following in course.lessons[_place(lesson, course) + 1 :][:1]:
        onward = Link(following.id, _("Next: {title}").format(title=following.text.title))
    return Link(HOME, _("All lessons")), onward


def _exercise_card(exercise: Exercise, *, folded: bool) -> Card:
    return Card(exercise_place(exercise), OpenExercise(id=exercise.id, folded=folded))


def _place(lesson: Lesson, course: Course) -> int:
    return [each.id for each in course.lessons].index(lesson.id)

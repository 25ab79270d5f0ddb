"""How far a learner has come in each lesson, and which lesson is next."""

from collections.abc import Sequence
from dataclasses import dataclass

from tensor_tutor.lessons.catalog import Lesson
from tensor_tutor.tutor.store import Progress


@dataclass(frozen=True)
class LessonProgress:
    lesson: Lesson
    answered: int
    """Predictions, right or wrong: a surprise teaches as much as a hit."""
    passed: int
    """Of the exercises that the text places."""
    started: bool

    @property
    def share_done(self) -> float:
        tasks = len(self.lesson.predictions) + len(self.lesson.placed_exercises)
        return (self.answered + self.passed) / tasks if tasks else 0

    @property
    def finished(self) -> bool:
        return self.share_done == 1


def progress_in(lesson: Lesson, progress: Progress) -> LessonProgress:
    answered = sum(lesson.key(question) in progress.predictions for question in lesson.predictions)
    passed = sum(progress.exercise(exercise.id).passed for exercise in lesson.placed_exercises)
    tried = any(exercise.id in progress.exercises for exercise in lesson.exercises)
    return LessonProgress(lesson, answered, passed, started=tried or answered > 0)


def up_next(lessons: Sequence[LessonProgress]) -> LessonProgress | None:
    """The first unfinished lesson from the furthest one begun, and then any skipped one."""
    furthest = max((place for place, each in enumerate(lessons) if each.started), default=0)
    in_turn = (*lessons[furthest:], *lessons[:furthest])
    return next((each for each in in_turn if not each.finished), None)

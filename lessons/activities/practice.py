"""What a learner's record says that they should practise, and their next question."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from tensor_tutor.lessons.catalog import Course, Lesson
from tensor_tutor.tutor.practice import TOPICS, Question, Topic, generate
from tensor_tutor.tutor.practice.schedule import Evidence, next_topic, unsettled
from tensor_tutor.tutor.store import Archive

SKIPPED = "?"
"""Stored for a question that the learner asked to be shown. It reveals no belief."""

_PRACTICE = "practice/"


@dataclass(frozen=True)
class Turn:
    """One practice question. Its answer is stored as a prediction's is, under `key`."""

    key: str
    topic: Topic
    question: Question


class Study:
    def __init__(self, course: Course, learner: str, record: Archive) -> None:
        self._course, self._learner, self._record = course, learner, record
        answers = sorted(record.answers, key=lambda answer: answer.answered_at)
        self.practised = [answer for answer in answers if answer.question.startswith(_PRACTICE)]
        dated = sorted(self._evidence(), key=lambda pair: pair[0])
        self._history = [evidence for _moment, evidence in dated if evidence.topic in TOPICS]

    @property
    def unsettled(self) -> dict[str, int]:
        """The topics that practice comes back to, with the right answers that each needs."""
        return unsettled(self._history)

    def next_turn(self, lesson: str | None = None) -> Turn:
        """It stays the same until it is answered. `lesson` keeps to that lesson's topics."""
        among = [topic.id for topic in TOPICS.values() if topic.lesson == lesson]
        seed = f"{self._learner}/{len(self.practised)}"
        last = _topic_of(self.practised[-1].question) if self.practised else None
        topic = next_topic(self._history, among or self._topics_met(), seed, after=last)
        # An import can bring answers under any number.
        taken = {answer.question for answer in self.practised}
        number = len(taken)
        while (key := f"{_PRACTICE}{topic}/{number}") in taken:
            number += 1
        return Turn(key, TOPICS[topic], generate(topic, seed))

    def _topics_met(self) -> list[str]:
        """Those of the lessons begun, and any got wrong; with nothing begun, all of them."""
        begun = {lesson.id for lesson in self._course.lessons if self._has_begun(lesson)}
        met = [topic.id for topic in TOPICS.values() if topic.lesson in begun]
        return list(dict.fromkeys([*met, *self.unsettled])) if met else list(TOPICS)

    def _has_begun(self, lesson: Lesson) -> bool:
        exercises = {exercise.id for exercise in lesson.exercises}
        return any(attempt.exercise in exercises for attempt in self._record.attempts) or any(
            answer.question.startswith(f"{lesson.id}/") for answer in self._record.answers
        )

    def _evidence(self) -> Iterator[tuple[datetime, Evidence]]:
        tested = {
            lesson.key(prediction): prediction.misconception
            for lesson in self._course.lessons
            for prediction in lesson.predictions
        }
        for answer in self._record.answers:
            topic = _topic_of(answer.question) or tested.get(answer.question)
            if topic and answer.answer != SKIPPED:
                yield answer.answered_at, Evidence(topic, answer.correct)
        for attempt in self._record.attempts:
            if attempt.misconception:
                yield attempt.checked_at, Evidence(attempt.misconception, right=False)


def _topic_of(key: str) -> str | None:
    return key.split("/")[1] if key.startswith(_PRACTICE) else None

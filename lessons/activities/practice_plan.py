"""What a learner's record says that they should practise, and their next question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from tensor_tutor.lessons.activities.prediction import SKIPPED
from tensor_tutor.lessons.catalog import Course, Lesson
from tensor_tutor.tutor.practice import TOPICS, Question, Topic, generate
from tensor_tutor.tutor.practice.schedule import Evidence, next_topic, unsettled
from tensor_tutor.tutor.store import Archive

_KEY = re.compile(r"practice/([^/]+)/(\d{1,9})", re.ASCII)
_FEWEST_TOPICS = 3
"""With fewer, practice would ask one thing over and over."""
_REMEMBERED = 30
"""None of the last so many questions is asked again."""


@dataclass(frozen=True)
class PracticeQuestion:
    """Its answer is stored as a prediction's is, under `key`. The key alone fixes the question."""

    key: str
    topic: Topic
    question: Question


class PracticePlan:
    def __init__(self, course: Course, learner: str, record: Archive) -> None:
        self._course, self._learner, self._record = course, learner, record
        answers = sorted(record.answers, key=lambda answer: answer.answered_at)
        self.practised = [answer for answer in answers if _KEY.fullmatch(answer.question)]
        self.attempted = [answer for answer in self.practised if answer.answer != SKIPPED]
        dated = sorted(self._evidence(), key=lambda pair: pair[0])
        shown = {id: topic for id, topic in TOPICS.items() if topic.lesson not in course.hidden}
        # A course may hide every lesson that has a topic.
        self._topics = shown or TOPICS
        self._history = [evidence for _moment, evidence in dated if evidence.topic in self._topics]

    @property
    def unsettled(self) -> dict[str, int]:
        """The topics that practice comes back to, with the right answers that each needs."""
        return unsettled(self._history)

    def question_at(self, key: str) -> PracticeQuestion | None:
        found = _KEY.fullmatch(key)
        if found is None or found[1] not in TOPICS:
            return None
        question = generate(found[1], f"{self._learner}/{found[2]}")
        return PracticeQuestion(key, TOPICS[found[1]], question)

    def next_question(self, lesson: str = "") -> PracticeQuestion:
        """It stays the same until it is answered. `lesson` keeps to that lesson's topics."""
        keys = [answer.question for answer in self.practised]
        among = [topic.id for topic in self._topics.values() if topic.lesson == lesson]
        last = _topic_of(keys[-1]) if keys else None
        seed = f"{self._learner}/{len(keys)}"
        topic = next_topic(self._history, among or self._topics_met(), seed, after=last)
        seen = {asked.question for asked in map(self.question_at, keys[-_REMEMBERED:]) if asked}
        # An import can bring answers under any number.
        numbers = range(len(keys), 2 * len(keys) + _REMEMBERED)
        free = [key for n in numbers if (key := f"practice/{topic}/{n}") not in set(keys)]
        candidates = [asked for key in free[:_REMEMBERED] if (asked := self.question_at(key))]
        return next((asked for asked in candidates if asked.question not in seen), candidates[0])

    def _topics_met(self) -> list[str]:
        """Those of the lessons begun, and any got wrong; with nothing begun, all of them."""
        begun = {lesson.id for lesson in self._course.lessons if self._has_begun(lesson)}
        if not begun:
            return list(self._topics)
        met = [topic.id for topic in TOPICS.values() if topic.lesson in begun]
        # Some lessons have few topics or none. The course's first ones then make up the number.
        order = [lesson.id for lesson in self._course.lessons]
        earliest = (one.id for id in order for one in TOPICS.values() if one.lesson == id)
        enough = list(dict.fromkeys([*met, *earliest]))[: max(len(met), _FEWEST_TOPICS)]
        return list(dict.fromkeys([*enough, *self.unsettled])) or list(self._topics)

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
            if topic := _topic_of(answer.question) or tested.get(answer.question):
                right = None if answer.answer == SKIPPED else answer.correct
                yield answer.answered_at, Evidence(topic, right)
        for attempt in self._record.attempts:
            if attempt.misconception:
                yield attempt.checked_at, Evidence(attempt.misconception, right=False)


def _topic_of(key: str) -> str | None:
    found = _KEY.fullmatch(key)
    return found and found[1]

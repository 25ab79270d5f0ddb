"""Questions about what a program does: making them, finding their answers, judging typed ones."""

from tensor_tutor.tutor.practice.answers import (
    UnreadableAnswerError,
    describe,
    how_to_answer,
    is_right,
)
from tensor_tutor.tutor.practice.question import Kind, Question
from tensor_tutor.tutor.practice.results import Result, UnanswerableError, find_result
from tensor_tutor.tutor.practice.topics import TOPICS, Topic, generate

__all__ = [
    "TOPICS",
    "Kind",
    "Question",
    "Result",
    "Topic",
    "UnanswerableError",
    "UnreadableAnswerError",
    "describe",
    "find_result",
    "generate",
    "how_to_answer",
    "is_right",
]

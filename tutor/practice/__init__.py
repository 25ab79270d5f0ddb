"""Questions about what a program does: making them, finding their answers, judging typed ones."""

from tutor.practice.answers import UnreadableAnswerError, describe, how_to_answer, is_right
from tutor.practice.question import Kind, Question
from tutor.practice.results import Result, UnanswerableError, find_result
from tutor.practice.topics import TOPICS, Topic, generate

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

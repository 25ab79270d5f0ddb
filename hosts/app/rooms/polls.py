"""The votes on one question, round by round, and their spread."""

from collections import Counter
from dataclasses import dataclass, field

from tensor_tutor.lessons.talks.slides import Question
from tensor_tutor.lessons.talks.wire import answer_to
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.practice import answers
from tensor_tutor.visual.reel import Json

_MOST_BARS = 5


@dataclass(frozen=True)
class Ballot:
    label: str
    """The answer as one would write it down: `2x3` and `[2, 3]` have one label."""
    right: bool
    cells: tuple[int, ...] | None = None


def read_ballot(question: Question, typed: str) -> Ballot:
    """Raises `UnreadableAnswerError`. Only numbers and choices can reach the projector."""
    kind, result = question.prediction.kind, question.result
    answers.require_same_form(kind, typed, result)
    answer = answers.read_answer(kind, typed)
    if result.grid and any(cell >= result.grid.numel for cell in answer):
        raise answers.UnreadableAnswerError(answers.how_to_answer(kind))
    label = answers.describe(kind, answer, result.grid)
    right = answers.is_right(kind, typed, result)
    return Ballot(label, right, tuple(answer) if result.grid else None)


@dataclass
class Poll:
    question: Question
    rounds: list[dict[str, Ballot]] = field(default_factory=list)
    """Each holds one ballot for each device that voted."""

    def spread(self, *, revealed: bool) -> Json:
        """The latest round beside the first. Which bar is right is left out until `revealed`."""
        numbers = sorted({0, len(self.rounds) - 1})
        shown = [list(self.rounds[number].values()) for number in numbers]
        right = self._right_ballot(shown)
        tallies = [Counter(right if each.right else each for each in cast) for cast in shown]
        bars = self._bars(sum(tallies, Counter()), right if revealed else None)
        rows = [
            {
                "label": ballot.label,
                "cells": ballot.cells,
                "right": revealed and ballot.right,
                "counts": [tally[ballot] for tally in tallies],
            }
            for ballot in bars
        ]
        rest = [tally.total() - sum(tally[ballot] for ballot in bars) for tally in tallies]
        if any(rest):
            rows.append({"label": _("Others"), "cells": None, "right": False, "counts": rest})
        totals = [tally.total() for tally in tallies]
        return {"rounds": [number + 1 for number in numbers], "totals": totals, "rows": rows}

    def _right_ballot(self, rounds: list[list[Ballot]]) -> Ballot:
        """`0.33` and `0.3333` may both be right. They share a bar, under the commoner spelling."""
        given = Counter(ballot for cast in rounds for ballot in cast if ballot.right)
        if given:
            return given.most_common(1)[0][0]
        result = self.question.result
        return Ballot(answer_to(self.question), True, tuple(result.answer) if result.grid else None)

    def _bars(self, votes: Counter[Ballot], needed: Ballot | None) -> list[Ballot]:
        choices = answers.CHOICES.get(self.question.prediction.kind)
        if choices:
            return [read_ballot(self.question, choice) for choice in choices]
        bars = sorted(votes, key=lambda ballot: (-votes[ballot], ballot.label))[:_MOST_BARS]
        return bars if needed is None or needed in bars else [*bars[: _MOST_BARS - 1], needed]

"""Chooses what to practise next, from what a learner has got wrong so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

RIGHT_ANSWERS_TO_SETTLE = 2
"""One could be a lucky guess."""

_SHARE_OF_RETURNS = 2 / 3


@dataclass(frozen=True)
class Evidence:
    """One answer that bears on a topic."""

    topic: str
    right: bool | None
    """None if the learner asked to be shown. The topic was then seen, and no belief."""


def unsettled(history: Iterable[Evidence]) -> dict[str, int]:
    """The topics got wrong, latest last, with the right answers that each still needs."""
    owed: dict[str, int] = {}
    for evidence in history:
        if evidence.right is False:
            owed.pop(evidence.topic, None)
            owed[evidence.topic] = RIGHT_ANSWERS_TO_SETTLE
        elif evidence.right and evidence.topic in owed:
            owed[evidence.topic] -= 1
    return {topic: count for topic, count in owed.items() if count > 0}


def next_topic(
    history: Sequence[Evidence], among: Sequence[str], seed: int | str, *, after: str | None = None
) -> str:
    """Mostly an unsettled topic, and otherwise one of those seen least.

    The topic just asked, `after`, waits a turn: its answer is still on the learner's mind.
    """
    dice = Random(seed)
    choices = [topic for topic in among if topic != after] or list(among)
    returning = [topic for topic in unsettled(history) if topic in choices]
    if returning and dice.random() < _SHARE_OF_RETURNS:
        return dice.choice(returning)
    seen = [evidence.topic for evidence in history]
    dice.shuffle(choices)
    return min(choices, key=seen.count)

"""What a class's grades say: the spread, the hardest items, and the misconceptions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tensor_tutor.tutor.explain.misconceptions import MISCONCEPTIONS
from tensor_tutor.tutor.homework.assignment import Assignment, Item, Problem
from tensor_tutor.tutor.homework.grades import Grade, Outcome
from tensor_tutor.tutor.homework.roster import Student

_USUAL_STEPS = 10
_MOST_STEPS = 20


@dataclass(frozen=True)
class ItemResult:
    item: Item
    outcomes: Counter[Outcome]

    @property
    def share_passed(self) -> float | None:
        """Among the answers that could be judged, blank ones included."""
        judged = self.outcomes.total() - self.outcomes["review"]
        return self.outcomes["passed"] / judged if judged else None


@dataclass(frozen=True)
class Shown:
    """A misconception, and how many students showed it."""

    id: str
    belief: str
    correction: str
    students: int
    items: tuple[Item, ...]


def hardest_first(assignment: Assignment, grades: Sequence[Grade]) -> list[ItemResult]:
    results = [
        ItemResult(item, Counter(grade.marks[place].outcome for grade in grades if grade.marks))
        for place, item in enumerate(assignment.items)
    ]
    return sorted(results, key=lambda one: 2 if one.share_passed is None else one.share_passed)


def misconceptions(grades: Sequence[Grade]) -> list[Shown]:
    """The commonest first. A student who shows one twice counts once."""
    students: dict[str, set[Student]] = defaultdict(set)
    items: dict[str, dict[str, Item]] = defaultdict(dict)
    for grade in grades:
        for mark in grade.marks:
            if id := mark.verdict.misconception:
                students[id].add(grade.student)
                items[id][mark.item.id] = mark.item
    shown = [_shown(id, len(students[id]), tuple(items[id].values())) for id in students]
    return sorted(shown, key=lambda one: (-one.students, one.id))


def _shown(id: str, students: int, items: tuple[Item, ...]) -> Shown:
    if known := MISCONCEPTIONS.get(id):
        return Shown(id, known.belief, known.correction, students, items)
    mistakes = (
        mistake
        for item in items
        if isinstance(item, Problem)
        for mistake in item.exercise.mistakes
        if mistake.misconception == id
    )
    correction = next((mistake.feedback for mistake in mistakes), "")
    return Shown(id, id.replace("-", " ").capitalize(), correction, students, items)


def histogram(assignment: Assignment, totals: Sequence[float]) -> list[tuple[float, int]]:
    """How many totals reach each step but not the next. Full marks have a bar of their own."""
    top = assignment.points
    steps = int(top) if top == int(top) and 0 < top <= _MOST_STEPS else _USUAL_STEPS
    counts = Counter(int(round(total / top * steps, 6)) if top else 0 for total in totals)
    return [(top * step / steps, counts[step]) for step in range(steps + 1)]


def identical(grades: Sequence[Grade]) -> list[list[Student]]:
    """Groups who handed in the same code, comments and all, other than as one team."""
    groups: dict[str, list[Grade]] = defaultdict(list)
    for grade in grades:
        if grade.digest:
            groups[grade.digest].append(grade)
    return [
        [grade.student for grade in group]
        for group in groups.values()
        if len({grade.filed_as or grade.student for grade in group}) > 1
    ]

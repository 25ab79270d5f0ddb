"""Which colour each axis has, so that it keeps that colour through the whole program."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from tensor_tutor.tutor.axes import Axis, StepAxes

from ..tones import TONES

GREY = TONES
"""For an axis that has size 1 and no name, or that only a parameter has."""

_ORDER = (0, 1, 2, 3, 5, 4, 6, 7)
"""The tone that is nearest to the colour of errors comes last."""


class Palette:
    """Axes with one name share a tone. Those that meet in a step differ, while tones last."""

    def __init__(self, steps: Iterable[StepAxes]) -> None:
        met: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for step in steps:
            shown = [axis for axes in (*step.inputs[:1], *step.outputs[:3]) for axis in axes]
            shown += [link.axis for link in step.asked]
            places = [place for group in (step.clash, *step.contracted) for place in group]
            shown += [step.inputs[place][dim] for place, dim in places]
            keys = dict.fromkeys(_key(axis) for axis in shown if axis.name or axis.size != 1)
            for key in keys:
                met[key].update(keys.keys())
        self._tones: dict[Hashable, int] = {}
        used: Counter[int] = Counter()
        for key, others in met.items():
            near: Counter[int | None] = Counter()
            for other, count in others.items():
                near[self._tones.get(other)] += count
            ranked = [(near[tone], used[tone], n, tone) for n, tone in enumerate(_ORDER)]
            self._tones[key] = tone = min(ranked)[-1]
            used[tone] += 1

    def of(self, axis: Axis) -> int:
        return self._tones.get(_key(axis), GREY) if axis.name or axis.size != 1 else GREY


def _key(axis: Axis) -> Hashable:
    """A nameless axis that was cut from another nameless one keeps that one's colour."""
    while not (axis.name or axis.siblings) and len(axis.parents) == 1 and not axis.parents[0].name:
        axis = axis.parents[0]
    return axis.name or axis

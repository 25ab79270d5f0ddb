"""What the cost lab has measured."""

import statistics
from dataclasses import dataclass
from typing import NamedTuple

from tensor_tutor.tutor.costs.experiments import Experiment, Way
from tensor_tutor.tutor.i18n import _


class Platform(NamedTuple):
    """Where a program is timed."""

    backend: str
    device: str = "cpu"

    @property
    def name(self) -> str:
        if self.backend == "engine":
            return _("Engine")
        if self.device == "cpu":
            return _("PyTorch, CPU")
        return _("PyTorch, {device}").format(device=self.device)


ENGINE = Platform("engine")


@dataclass(frozen=True)
class Point:
    way: str
    side: int
    seconds: tuple[float, ...]
    """For one call, in each sample."""

    @property
    def elements(self) -> int:
        return self.side**2

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def middle_half(self) -> tuple[float, float]:
        low, _median, high = statistics.quantiles(self.seconds, n=4, method="inclusive")
        return low, high


@dataclass(frozen=True)
class Result:
    """One experiment in one place."""

    experiment: Experiment
    place: Platform
    points: tuple[Point, ...]
    hardware: str = ""
    """A GPU's own name."""
    problem: str = ""
    """Why it stopped early."""


class Curve(NamedTuple):
    name: str
    points: tuple[Point, ...]
    way: Way


def curves_of(results: list[Result]) -> list[Curve]:
    """A curve for each way of an experiment; or for each place, if there is only one way."""
    curves = []
    for result in results:
        ways = result.experiment.ways
        for way in ways:
            if points := tuple(point for point in result.points if point.way == way.id):
                name = _(way.name) if len(ways) > 1 else result.place.name
                curves.append(Curve(name, points, way))
    return curves


class Gap(NamedTuple):
    """The quickest and the slowest curve, at the largest size that all of them reached."""

    elements: int
    quick: Curve
    slow: Curve
    ratio: float
    is_clear: bool
    """False if the two spreads overlap, so that chance could explain it."""


def gaps(curves: list[Curve]) -> list[Gap]:
    """The widest gap; then the widest without the slowest curve, and so on."""
    if len(curves) < 2:
        return []
    # Every curve starts at the same size, and has every size up to its last.
    last = min(len(curve.points) for curve in curves) - 1
    quick, *_between, slow = sorted(curves, key=lambda curve: curve.points[last].median)
    low, high = quick.points[last], slow.points[last]
    is_clear = low.middle_half[1] < high.middle_half[0]
    widest = Gap(low.elements, quick, slow, high.median / low.median, is_clear)
    return [widest, *gaps([curve for curve in curves if curve is not slow])]

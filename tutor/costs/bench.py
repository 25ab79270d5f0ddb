"""Runs the experiments in the background, one at a time, and keeps their results."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tensor_tutor.tutor.costs.experiments import EXPERIMENTS, SIDES, Experiment
from tensor_tutor.tutor.costs.results import ENGINE, Platform, Point, Result
from tensor_tutor.tutor.runner import Limits, PoolRunner, Runner, Task

_MEASURE = Task("tensor_tutor.tutor.costs.timing", "measure")
_LIMITS = Limits(seconds=60, memory_mb=1024)


@dataclass(frozen=True)
class Status:
    measuring: bool = False
    now: tuple[Experiment, Platform] | None = None
    """None while it is looking for devices."""
    fraction: float = 0.0
    results: tuple[Result, ...] = ()


class Bench:
    """One serves a whole server, since two measurements at once would spoil each other."""

    def __init__(self, sides: Sequence[int] = SIDES) -> None:
        self.status = Status()
        """Replaced whole, so any thread may read it."""
        self._sides = list(sides)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._runner: Runner | None = None
        self._closed = False

    def start(self) -> bool:
        """Measure everything afresh. False if a measurement is already under way."""
        with self._lock:
            if self.status.measuring or self._closed:
                return False
            # Only our own programs run here, so they may use a GPU. A spare worker that loaded
            # in the background would slow them down.
            self._runner = PoolRunner(_LIMITS, trust=True, once=True)
            self.status = Status(measuring=True)
            self._thread = threading.Thread(target=self._work, args=(self._runner,), daemon=True)
            self._thread.start()
        return True

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._runner:
                self._runner.close()
        self.wait()

    def _work(self, runner: Runner) -> None:
        try:
            with runner:
                jobs = plan(_places(runner))
                for done, job in enumerate(jobs):
                    if self._closed:
                        break
                    self.status = replace(self.status, now=job, fraction=done / len(jobs))
                    result = measure(runner, *job, self._sides)
                    self.status = replace(self.status, results=(*self.status.results, result))
        finally:
            self.status = Status(results=self.status.results)


def _places(runner: Runner) -> list[Platform]:
    """Of several GPUs, the first."""
    devices = runner.devices()[:2] if "torch" in runner.backends else ()
    return [ENGINE, *(Platform("torch", device) for device in devices)]


def plan(places: Sequence[Platform]) -> list[tuple[Experiment, Platform]]:
    """PyTorch's CPU comes first: its charts are the ones that the page opens on."""
    ordered = sorted(places, key=lambda place: place != Platform("torch"))
    return [
        (experiment, place)
        for place in ordered
        for experiment in EXPERIMENTS
        if place.device != "cpu" or not experiment.needs_gpu
    ]


def measure(runner: Runner, experiment: Experiment, place: Platform, sides: list[int]) -> Result:
    payload = {"experiment": experiment.id, "device": place.device, "sides": sides}
    reply = runner.call(_MEASURE, payload, backend=place.backend, device=place.device)
    points = (Point(sent["way"], sent["side"], tuple(sent["seconds"])) for sent in reply.progress)
    problem = reply.failure.message if reply.failure else ""
    return Result(experiment, place, tuple(points), reply.value or "", problem)

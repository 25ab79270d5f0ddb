"""Times one experiment, inside a worker."""

import math
import time
from collections.abc import Callable
from timeit import Timer
from typing import TYPE_CHECKING, Any

from tensor_tutor.tutor.costs.experiments import experiment_named

if TYPE_CHECKING:
    from tensor_tutor.tutor.runner.worker.session import Session

SAMPLES = 7

_SAMPLE_SECONDS = 0.003
"""A quick call is repeated for about this long, so that the clock's own cost is lost in it."""
_SLOW_SECONDS = 0.03
"""Once a call takes this long, that way is not tried on larger tables."""


def measure(payload: dict[str, Any], session: "Session") -> str:
    """Sends each point as progress, so a limit loses only the rest. Gives the hardware's name."""
    torch, device = session.torch, payload["device"]
    experiment = experiment_named(payload["experiment"])
    # A default device would put a hook in front of every call that is timed.
    torch.set_default_device(None)
    session.compute_at_once()
    clock = clock_for(torch, device)
    ways = list(experiment.ways_on(device))
    for side in payload["sides"]:
        names = {"torch": torch, "n": side, "device": device}
        exec(experiment.setup, names)
        for way in tuple(ways):
            seconds = samples(Timer(way.code, timer=clock, globals=names))
            session.progress({"way": way.id, "side": side, "seconds": seconds})
            if min(seconds) > _SLOW_SECONDS:
                ways.remove(way)
        if not ways:
            break
    return str(torch.cuda.get_device_name(device)) if device.startswith("cuda") else ""


def clock_for(torch: Any, device: str) -> Callable[[], float]:
    """A call to a GPU returns before its work is done, so this clock waits before it is read."""

    def read() -> float:
        if device.startswith("cuda"):
            torch.cuda.synchronize(device)
        elif device.startswith("mps"):
            torch.mps.synchronize()
        return time.perf_counter()

    return read


def samples(timer: Timer) -> list[float]:
    """Seconds for one call, several times over."""
    # The first call loads code and fills caches. The second shows how many calls make a sample.
    timer.timeit(1)
    calls = math.ceil(_SAMPLE_SECONDS / max(timer.timeit(1), 1e-6))
    return [total / calls for total in timer.repeat(SAMPLES, calls)]

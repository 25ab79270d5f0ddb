"""2,000 steps that fit a cubic to 2,000 points, in a worker, beside the best plain-Python loop."""

from collections.abc import Callable, Iterator
from functools import partial
from math import isclose, pi, sin
from operator import mul
from pathlib import Path
from typing import Any

from benchmarks.measuring import Result, duration, require, side_by_side
from tensor_tutor.tutor import engine
from tensor_tutor.tutor.runner import Limits, PoolRunner

torch: Any = engine
FITS = {"by_hand": "by hand", "autograd": "with backward", "with_nn": "with nn and RMSprop"}
STEPS = POINTS = 2000
RATE = 1e-6
LEAST_LOSS = 8.817
"""That of the least-squares cubic through these points."""
XS = [-pi + 2 * pi * n / (POINTS - 1) for n in range(POINTS)]
YS = list(map(sin, XS))


def measure() -> Iterator[Result]:
    limit = Limits().seconds
    torch.manual_seed(0)
    start = [torch.randn(()).item() for _ in range(4)]
    loops: list[Callable[[], float]] = [partial(loop, *start) for loop in (_one_pass, _by_lists)]
    losses = [loop() for loop in loops]
    # A generous limit, so that a miss is measured too.
    with PoolRunner(Limits(seconds=10 * limit)) as runner:
        for name, how in FITS.items():
            code = (Path(__file__).with_name("fits") / f"{name}.py").read_text(encoding="utf-8")
            # The loops go the same way as the first two fits. RMSprop gets to the best cubic.
            wanted, closeness = ([LEAST_LOSS], 0.02) if name == "with_nn" else (losses, 0.001)

            def fit(code: str = code, aims: list[float] = wanted, near: float = closeness) -> None:
                trace = runner.run(code, backend="engine")
                require(trace.error is None, f"the fit failed: {trace.error}")
                found = float(trace.stdout)
                require(all(isclose(found, x, rel_tol=near) for x in aims), "losses differ")

            ours, *theirs = side_by_side(fit, *loops, rounds=3)
            best = min(theirs)
            found = f"{duration(ours)}, {ours / best:.1f}× the plain loop's {duration(best)}"
            yield Result(f"a cubic fitted {how}", f"under {limit:g} s", found, ours < limit)


def _one_pass(a: float, b: float, c: float, d: float) -> float:
    for _step in range(STEPS):
        loss = of_a = of_b = of_c = of_d = 0.0
        for x, y in zip(XS, YS, strict=True):
            error = a + x * (b + x * (c + x * d)) - y
            loss += error * error
            of_a += error
            of_b += (error := error * x)
            of_c += (error := error * x)
            of_d += error * x
        a, b = a - 2 * RATE * of_a, b - 2 * RATE * of_b
        c, d = c - 2 * RATE * of_c, d - 2 * RATE * of_d
    return loss


def _by_lists(*weights: float) -> float:
    powers = [[x**n for x in XS] for n in range(4)]
    for _step in range(STEPS):
        a, b, c, d = weights
        errors = [a + x * (b + x * (c + x * d)) - y for x, y in zip(XS, YS, strict=True)]
        loss = sum(map(mul, errors, errors))
        slopes = [sum(map(mul, errors, power)) for power in powers]
        weights = tuple(w - 2 * RATE * slope for w, slope in zip(weights, slopes, strict=True))
    return float(loss)

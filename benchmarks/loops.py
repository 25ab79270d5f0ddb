"""What recording costs a long loop: its time beside the same loop unrecorded, and its memory."""

import tracemalloc
from collections.abc import Iterator

from benchmarks.measuring import Result, require, side_by_side, within
from tensor_tutor.tutor import engine
from tensor_tutor.tutor.trace.engine_feed import recording
from tensor_tutor.tutor.trace.recorder import Recorder

FIT = """
x = torch.linspace(-3, 3, points)
y = x.sin()
a, b, c, d = [torch.zeros((), requires_grad=True) for _ in range(4)]
for turn in range(turns):
    loss = (a + b * x + c * x**2 + d * x**3 - y).pow(2).sum()
    loss.backward()
    with torch.no_grad():
        for weight in (a, b, c, d):
            weight -= 1e-6 * weight.grad
            weight.grad = None
"""
CODE = compile(FIT, "<program>", "exec")
STEPS_A_TURN = 20


def measure() -> Iterator[Result]:
    recorded, plain = side_by_side(lambda: _record(2000, 2000), lambda: _run(2000, 2000), rounds=1)
    yield within("2,000 turns of fitting 2,000 points, recorded and not", recorded, plain, 1.5)
    few, many = _peak(200), _peak(2000)
    found = f"{many / few:.2f}× ({many // 1024} KB against {few // 1024} KB)"
    yield Result("peak memory of 2,000 turns and of 200", "within 1.2×", found, many <= 1.2 * few)


def _run(turns: int, points: int) -> dict[str, object]:
    namespace: dict[str, object] = {"torch": engine, "turns": turns, "points": points}
    exec(CODE, namespace)
    return namespace


def _record(turns: int, points: int) -> None:
    recorder = Recorder(engine, FIT, "<program>")
    with recording(recorder):
        namespace = _run(turns, points)
    recorder.finish(namespace)
    require(recorder.total > turns * STEPS_A_TURN and not recorder.unrecorded, "steps were lost")


def _peak(turns: int) -> int:
    tracemalloc.start()
    try:
        _record(turns, 20)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

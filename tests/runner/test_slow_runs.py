"""Under `auto`, a run that is too slow for the engine moves to PyTorch, unless that is futile."""

import pytest

from tensor_tutor.tutor.runner import Limits, PoolRunner

START = "import torch\nprint('begun')\nx = torch.eye(60)\n"
WORK = "    x = x @ x\n    total = x.sum().item()\n"


@pytest.fixture(scope="module")
def brief(kind):
    with PoolRunner(Limits(seconds=0.3, slack=30), worker=kind) as runner:
        yield runner


@pytest.fixture
def attempts(brief, monkeypatch, runner):
    """The back end and the seconds of each attempt. PyTorch's is made on the shared runner."""
    made, attempt = [], brief._attempt

    def noted(job, preload, backend, device, limits=None):
        made.append((backend, (limits or brief.limits).seconds))
        return (runner._attempt if backend == "torch" else attempt)(job, preload, backend, device)

    monkeypatch.setattr(brief, "_attempt", noted)
    return made


@pytest.mark.parametrize(
    ("loop", "seconds"),
    [("for n in range(400):\n", 0.3), ("n = 0\nwhile (n := n + 1) < 400:\n", 0.075)],
)
def test_slow_work_moves_to_pytorch(brief, attempts, loop, seconds):
    trace = brief.run(f"{START}{loop}{WORK}print(total)")
    assert (trace.backend, trace.outran_engine, trace.error) == ("torch", True, None)
    assert trace.stdout == "begun\n60.0\n"
    assert attempts == [("engine", 0.3), ("torch", seconds)]


@pytest.mark.parametrize(
    ("loop", "backend"),
    [
        (f"while True:\n{WORK}", "auto"),
        ("n = 0\nwhile n < 3:\n    pass", "auto"),
        (f"for n in range(10**6):\n{WORK}", "engine"),
    ],
)
def test_other_runs_stop_at_the_limit(brief, attempts, loop, backend):
    assert brief.run(START + loop, backend=backend).error.type == "TimeLimit"
    assert attempts == [("engine", 0.3)]

import sys

import pytest

from tensor_tutor.tutor.runner import Limits, Runner


@pytest.fixture(scope="session", params=["auto", "portable"])
def kind(request):
    """Each kind of worker in turn."""
    if request.param == "auto" and sys.platform != "linux":
        pytest.skip("forked workers need Linux")
    return request.param


@pytest.fixture(scope="session")
def tight(kind):
    """A runner with limits that are quick to reach, time aside."""
    limits = Limits(memory_mb=64, output_kb=16, source_kb=4, files_mb=1, steps=5, reply_mb=1)
    with Runner(limits, worker=kind) as runner:
        yield runner


@pytest.fixture(scope="session")
def confined(runner):
    if not runner.confined:
        pytest.skip(f"workers are not confined here: {runner.why_unconfined}")
    return runner

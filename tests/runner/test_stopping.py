"""One thread can stop the runs of another, wherever they have got to."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tensor_tutor.tutor.runner import Limits, Runner, Stopped, Task, pools, stoppable
from tests.support.waiting import eventually

ENDLESS = "import time\nopen('begun', 'w').close()\nwhile True: time.sleep(1)"


def run_until(event, runner, source):
    with stoppable(event):
        return runner.run(source)


@pytest.fixture
def taken(monkeypatch):
    """Every worker that a runner takes."""
    workers, take = [], pools.Pools._take

    def noting(*arguments):
        workers.append(take(*arguments))
        return workers[-1]

    monkeypatch.setattr(pools.Pools, "_take", noting)
    return workers


def test_a_waiting_run_and_a_running_one_are_stopped(kind, taken):
    running, waiting = threading.Event(), threading.Event()
    limits = Limits(seconds=600, workers=1)
    with ThreadPoolExecutor() as threads, Runner(limits, worker=kind) as runner:
        first = threads.submit(run_until, running, runner, ENDLESS)
        eventually(lambda: taken and Path(taken[0].scratch, "begun").exists())
        second = threads.submit(run_until, waiting, runner, "print(2)")
        eventually(lambda: runner.waiting == 1)

        waiting.set()
        assert isinstance(second.exception(60), Stopped)
        assert (runner.waiting, first.done(), len(taken)) == (0, False, 1)

        running.set()
        assert isinstance(first.exception(60), Stopped)
        assert not Path(taken[0].scratch).exists()
        assert run_until(threading.Event(), runner, "print(3)").stdout == "3\n"


def test_a_run_is_stopped_while_its_worker_loads(runner, taken, monkeypatch):
    stop, loaded, take = threading.Event(), threading.Event(), pools.Pools._take

    def slowly(*arguments):
        stop.set()
        loaded.wait(60)
        return take(*arguments)

    monkeypatch.setattr(pools.Pools, "_take", slowly)
    with pytest.raises(Stopped):
        run_until(stop, runner, "print(1)")
    assert not taken
    loaded.set()
    eventually(lambda: taken and not Path(taken[0].scratch).exists())


def test_an_outer_event_stops_a_task_before_it_begins(runner, taken):
    outer = threading.Event()
    outer.set()
    task = Task("tensor_tutor.tutor.runner.worker.devices", "list_devices")
    with stoppable(outer), stoppable(threading.Event()), pytest.raises(Stopped):
        runner.call(task, None)
    assert not taken
    assert runner.run("print(1)").stdout == "1\n"

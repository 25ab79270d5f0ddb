"""Under overload, those who hold workers for long cannot stall the rest."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from tensor_tutor.tutor.runner import Limits, Runner, turns
from tensor_tutor.tutor.runner.turns import QueueFull, Turns, on_behalf_of
from tests.support.waiting import eventually


def hold(stack, queue, learner):
    with on_behalf_of(learner):
        return stack.enter_context(queue.turn())


def pass_through(queue, learner, served, on_wait=None):
    with on_behalf_of(learner, on_wait), queue.turn():
        served.append(learner)


def test_endless_loops_do_not_stall_another_learner(kind):
    def run(learner, source):
        with on_behalf_of(learner):
            return runner.run(source)

    def lowered():
        ours = set(psutil.Process().children(recursive=True)) - others
        with suppress(psutil.NoSuchProcess):
            return sum(process.nice() != psutil.Process().nice() for process in ours)

    others = set(psutil.Process().children(recursive=True))
    limits = Limits(seconds=600, workers=1)
    with ThreadPoolExecutor(4) as threads, Runner(limits, worker=kind) as runner:
        loops = [threads.submit(run, name, "import time\nwhile 1: time.sleep(1)") for name in "abc"]
        eventually(lambda: lowered() == 2)
        assert threads.submit(run, "d", "print(1)").result(60).stdout == "1\n"
        assert not any(loop.done() for loop in loops)


def test_the_background_is_bounded(monkeypatch):
    monkeypatch.setattr(turns, "_LONG_AFTER", -1)
    queue, served = Turns(workers=1, long_runs=1, longest_queue=9), []
    with ThreadPoolExecutor() as threads, ExitStack() as stack:
        first, second = hold(stack, queue, "a"), hold(stack, queue, "b")
        places = []
        threads.submit(pass_through, queue, "c", served, places.append)
        eventually(lambda: places)
        assert (first.overtaken.is_set(), second.overtaken.is_set(), served) == (True, False, [])
    assert (served, places[0], places[-1]) == (["c"], 1, 0)


def test_a_long_run_gives_way_though_workers_are_free(monkeypatch):
    monkeypatch.setattr(turns, "_LONG_AFTER", -1)
    queue = Turns(workers=9, long_runs=9, longest_queue=9)
    with ExitStack() as stack, queue.turn() as nobodys:
        first = hold(stack, queue, "a")
        assert not first.overtaken.is_set()
        second = hold(stack, queue, "b")
        assert [run.overtaken.is_set() for run in (nobodys, first, second)] == [False, True, False]


def test_one_learner_fills_neither_the_workers_nor_the_queue():
    queue, served = Turns(workers=4, long_runs=0, longest_queue=99), []
    with ThreadPoolExecutor(4) as threads, ExitStack() as stack:
        hold(stack, queue, "a"), hold(stack, queue, "a")
        for _ in range(4):
            threads.submit(pass_through, queue, "a", served)
        eventually(lambda: queue.waiting == 4)
        with pytest.raises(QueueFull):
            hold(stack, queue, "a")
        pass_through(queue, "b", served)
    assert served == list("baaaa")


def test_a_learner_with_nothing_running_goes_first():
    queue, served = Turns(workers=2, long_runs=0, longest_queue=9), []
    with ThreadPoolExecutor(3) as threads, ExitStack() as stack:
        hold(stack, queue, "a")
        with queue.turn():
            for place, learner in enumerate("abc", start=1):
                threads.submit(pass_through, queue, learner, served)
                eventually(lambda place=place: queue.waiting == place)
        eventually(lambda: len(served) == 3)
    assert served == list("bca")


def test_a_run_that_is_no_longer_wanted_leaves_the_queue():
    def give_up(_place):
        raise InterruptedError

    queue, served = Turns(workers=1, long_runs=0, longest_queue=9), []
    with queue.turn(), pytest.raises(InterruptedError):
        pass_through(queue, "a", served, give_up)
    pass_through(queue, "b", served)
    assert (served, queue.waiting) == (["b"], 0)

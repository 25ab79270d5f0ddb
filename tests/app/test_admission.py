"""Pages are drawn a few at a time, in order, and a slow one holds nobody up."""

from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from tensor_tutor.hosts.app.server.admission import Admission

NEVER = 3600
TIMEOUT = 60


def visit(admission, told, drawn, name):
    with admission.place(told.put):
        drawn.append(name)


def test_those_who_wait_are_told_their_number_and_go_in_order():
    admission, told, drawn = Admission(places=1, seconds=NEVER, tell_after=0), SimpleQueue(), []
    with ThreadPoolExecutor(5) as threads, admission.place(told.put):
        threads.submit(visit, admission, told, drawn, "a")
        # Whoever is at the front is told nothing, so only the line shows that "a" has come.
        while not admission._line:
            pass
        for number, name in enumerate("bcde", start=2):
            threads.submit(visit, admission, told, drawn, name)
            assert told.get(timeout=TIMEOUT) == number
        assert drawn == []
    assert drawn == list("abcde")


def test_a_slow_page_gives_up_its_place():
    admission, drawn = Admission(places=1, seconds=0.01, tell_after=NEVER), []
    with ThreadPoolExecutor(3) as threads, admission.place(print):
        visits = [threads.submit(visit, admission, SimpleQueue(), drawn, name) for name in "abc"]
        for each in visits:
            each.result(TIMEOUT)
        assert sorted(drawn) == list("abc")


def test_a_fragment_inside_a_page_takes_no_second_place():
    admission, drawn = Admission(places=1, seconds=NEVER, tell_after=NEVER), []

    def page():
        with admission.place(print):
            visit(admission, SimpleQueue(), drawn, "fragment")

    with ThreadPoolExecutor(1) as threads:
        threads.submit(page).result(TIMEOUT)
    assert drawn == ["fragment"]


def test_a_page_that_is_stopped_while_it_waits_or_is_drawn_leaves_no_gap():
    admission, drawn = Admission(places=1, seconds=NEVER, tell_after=0), []

    def stop(_number):
        raise InterruptedError

    def stopped_in_line():
        with admission.place(stop):
            drawn.append("stopped")

    with ThreadPoolExecutor(2) as threads:
        with pytest.raises(KeyError), admission.place(print):
            first = threads.submit(visit, admission, SimpleQueue(), drawn, "first")
            while not admission._line:
                pass
            assert isinstance(threads.submit(stopped_in_line).exception(TIMEOUT), InterruptedError)
            raise KeyError
        first.result(TIMEOUT)
        threads.submit(visit, admission, SimpleQueue(), drawn, "last").result(TIMEOUT)
    assert drawn == ["first", "last"]

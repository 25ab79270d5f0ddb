"""A class votes at once: is every vote counted, and how soon does the lecturer's page know?

Each voter is a thread that makes a phone's requests, over loopback, to a real second listener.
All keep asking for news throughout. One in five sends a wrong answer first and then changes it.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

from benchmarks.measuring import NotMeasured, Result, duration
from tests.support.classroom import TALK, Lecturer, Phone
from tests.support.server import running_server

VOTERS = 200
TARGET_SECONDS = 2.0
# As often as the presenter's page asks.
WATCH_SECONDS = 0.4
SPELLINGS = {
    "(2, 1)": "(2, 1)",
    "2x1": "(2, 1)",
    "（2，1）": "(2, 1)",
    "2": "(2,)",
    "1 2": "(1, 2)",
}


def answer_of(number: int) -> str:
    return list(SPELLINGS)[number % len(SPELLINGS)]


def listen(phone: Phone, opened: Event, over: Event) -> float:
    """Follow the room until the end, and give the time at which the vote was seen to open."""
    version, heard = 0, 0.0
    while not over.is_set():
        news = phone.news(version)
        version = news["version"]
        if news.get("ticket") and not heard:
            heard = time.perf_counter()
            opened.set()
    return heard


def vote(phone: Phone, number: int, opened: Event, together: Barrier) -> float:
    """Give the time at which the final answer was sent."""
    opened.wait(60)
    ticket = phone.news()["ticket"]
    together.wait(60)
    if number % 5 == 0:
        phone.vote("9 9", ticket)
    sent = time.perf_counter()
    status, reply = phone.vote(answer_of(number), ticket)
    if status != 200:
        raise NotMeasured(f"a vote was refused: {reply}")
    return sent


def hold_vote(lecturer: Lecturer, voters: int) -> Iterator[Result]:
    question, over, together = lecturer.questions()[-1], Event(), Barrier(voters)
    lecturer.move(question)
    phones = [(Phone(lecturer.link), Event()) for _ in range(voters)]
    with ThreadPoolExecutor(2 * voters) as pool:
        try:
            listening = [pool.submit(listen, phone, opened, over) for phone, opened in phones]
            voting = [
                pool.submit(vote, each[0], n, each[1], together) for n, each in enumerate(phones)
            ]
            while lecturer.control("GET")[1]["present"] < voters:
                time.sleep(WATCH_SECONDS)
            asked = time.perf_counter()
            lecturer.move(question, voting=True)
            while True:
                time.sleep(WATCH_SECONDS)
                all_sent = all(each.done() for each in voting)
                count = lecturer.control("GET")[1]["votes"]
                if all_sent:
                    break
            known = time.perf_counter()
            spread = lecturer.move(question, voting=False)["spread"]
        finally:
            over.set()
    sent = [each.result() for each in voting]
    counted = {row["label"]: row["counts"][0] for row in spread["rows"]}
    cast = Counter(SPELLINGS[answer_of(number)] for number in range(voters))
    exact, delay = counted == cast and count == voters, known - max(sent)
    heard = max(each.result() for each in listening) - asked
    yield Result(f"{voters} phones saw the vote open within", "", duration(heard), None)
    yield Result("they voted within", "", duration(max(sent) - min(sent)), None)
    yield Result("counted", "exact", str(counted), exact)
    what = "the lecturer had them all, after the last"
    yield Result(what, f"{TARGET_SECONDS:g} s", duration(delay), delay <= TARGET_SECONDS)


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as data, running_server(data, talk=TALK) as server:
        yield from hold_vote(Lecturer(server), VOTERS)

"""A class hands in answers over the app's own route, while the server is killed under it."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from typing import NamedTuple

import psutil
from sqlalchemy import select

from tensor_tutor.hosts.app.server.guard import LEARNER_COOKIE
from tensor_tutor.tutor.store import Store, schema
from tests.support.classroom import Client
from tests.support.homework import write
from tests.support.server import running_server
from tests.support.waiting import eventually, is_gone

ASSIGNMENT = "id: a\ntitle: Strides\nsecret: only the teacher knows\nquestions: [strides]\n"


class Outcome(NamedTuple):
    promised: dict[str, tuple[str, str]]
    """By receipt, the student who was shown it and their answer."""
    stored: dict[str, tuple[str, str]]


def hand_in_through_kills(folder, *, students, kills, between, database=None):
    """Kill the server after every `between` receipts. None of its processes may outlive it."""
    names = [f"s{number}" for number in range(students)]
    database = database or f"sqlite:///{folder / 'progress.sqlite3'}"
    options = ["--database", database, "--trust", "--assignment"]
    options += [write(folder / "a.yaml", ASSIGNMENT), "--roster"]
    options += [write(folder / "roster.csv", "\n".join(["id", *names]))]
    promised = {}
    for _kill in range(kills):
        with (
            ThreadPoolExecutor(students) as threads,
            running_server(folder, options=options) as app,
        ):
            store = Store(database)
            codes = store.homework("a").codes()
            store.close()
            goal, enough = len(promised) + between, threading.Event()

            def keep(receipt, name, answer, goal=goal, enough=enough):
                promised[receipt] = (name, answer)
                if len(promised) >= goal:
                    enough.set()

            work = [threads.submit(_hand_in, app, name, codes[name], keep) for name in names]
            for each in work:
                each.add_done_callback(lambda _done, enough=enough: enough.set())
            enough.wait()
            _kill_outright(psutil.Process(app.pid))
            for each in work:
                each.result()
    store = Store(database)
    with store._engine.connect() as connection:
        rows = connection.execute(select(schema.homework_submissions)).all()
    store.close()
    return Outcome(promised, {row.receipt: (row.student, row.answer) for row in rows})


def _kill_outright(server):
    family = server.children(recursive=True)
    server.kill()
    assert family
    eventually(lambda: all(map(is_gone, family)))


def _hand_in(app, name, code, keep):
    """Hand in one answer after another, until the server has gone."""
    with suppress(OSError, HTTPException):
        browser = Client(app.url)
        browser.cookies[LEARNER_COOKIE] = "a" * 32
        browser.send("POST", "/homework/sign-in", f"code={code}".encode())
        for number in range(1, 100_000):
            answer = f"{number}, 1"
            request = {"action": "hand-in", "item": "question-1", "student": name, "answer": answer}
            said = str(browser.send("POST", "/learner/activity", request)[1])
            keep(re.search(r"Its receipt is <code.*?>(.+?)</code>", said)[1], name, answer)

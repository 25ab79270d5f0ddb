"""A class hands in answers over the app's own websocket, while the server is killed under it."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import psutil
from sqlalchemy import select
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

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
    with suppress(OSError, WebSocketException):
        browser = Client(app.url)
        browser.send("POST", "/homework/sign-in", f"code={code}".encode())
        cookie = "; ".join(f"{key}={value}" for key, value in browser.cookies.items())
        address = f"ws://127.0.0.1:{app.port}/_stcore/stream"
        with connect(address, additional_headers={"cookie": cookie}, proxy=None) as socket:
            request = BackMsg(rerun_script={"page_name": "homework"})
            page = list(_elements(socket, request))
            box = next(each.text_input.id for each in page if each.HasField("text_input"))
            button = next(each.button.id for each in page if each.button.is_form_submitter)
            for number in range(1, 100_000):
                answer = f"{number}, 1"
                widgets = request.rerun_script.widget_states.widgets
                del widgets[:]
                widgets.add(id=box, string_value=answer)
                widgets.add(id=button, trigger_value=True)
                shown = None
                for each in _elements(socket, request):
                    if found := re.search(r"Its receipt is <code.*?>(.+?)</code>", each.html.body):
                        keep(shown := found[1], name, answer)
                assert shown


def _elements(socket, request):
    socket.send(request.SerializeToString())
    while not (message := ForwardMsg.FromString(socket.recv(60))).HasField("script_finished"):
        yield message.delta.new_element

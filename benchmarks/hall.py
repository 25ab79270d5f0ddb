"""A lecture hall: each learner has the playground open, and runs their own code within 5 s.

A learner speaks to the server as a browser does, with a cookie of their own. They share the cores
with the server. The wait ends when the picture's data has come back and the draft is saved.
"""

import asyncio
import json
import random
import secrets
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from msgspec.json import decode
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.measuring import (
    MB,
    ROOT,
    Result,
    duration,
    faster,
    percentile,
    require,
    watching_memory,
)
from benchmarks.release import release_checkout
from tensor_tutor.hosts.app.server.activities import PATH
from tensor_tutor.hosts.app.server.guard import LEARNER_COOKIE
from tests.support.server import running_server

WINDOW_SECONDS = 5
TARGET_SECONDS, TARGET_MB, TARGET_RATIO = 1, 1024, 4
TIMEOUT_SECONDS = 120
PROGRAM = """\
import torch
x = torch.arange({number}, {number} + 12).view(3, 4)
y = x.t().contiguous()
print("total", y.sum().item())
"""


class Learner:
    """Has the playground open: a Streamlit session, and a connection for the cards' requests."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._cookie = f"{LEARNER_COOKIE}={secrets.token_hex(16)}"
        self._cached: set[str] = set()
        self._page = self._editor = self._revision = ""

    async def arrive(self) -> None:
        address, cookie = f"ws://127.0.0.1:{self._port}/_stcore/stream", {"Cookie": self._cookie}
        self._socket = await connect(address, additional_headers=cookie, proxy=None)
        await self.rerun()

    async def leave(self) -> None:
        await self._socket.close()

    async def press_run(self, source: str) -> str | None:
        """Gives what the picture says was printed. The editor saves its draft at the same time."""
        saving = self._ask(action="save", place="playground", text=source, revision=self._revision)
        saved, run = await asyncio.gather(saving, self._ask(action="run", source=source))
        self._revision = saved["revision"]
        return str(run["picture"]["reel"]["output"]) if run.get("picture") else None

    async def rerun(self, source: str | None = None) -> dict[str, str]:
        """Open the page, or press a Streamlit editor's Run.

        Gives the data that came for each kind of component.
        """
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash = "playground", self._page
        state.cached_message_hashes.extend(self._cached)
        if source is not None:
            press = {"event": "press", "value": {"button": "run", "text": source}}
            trigger = f"$$STREAMLIT_INTERNAL_KEY_{self._editor}__events"
            state.widget_states.widgets.add(id=trigger, json_trigger_value=json.dumps([press]))
        await self._socket.send(request.SerializeToString())
        components: dict[str, str] = {}
        while True:
            reply = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if reply.WhichOneof("type") == "script_finished":
                return components
            self._page = reply.navigation.page_script_hash or self._page
            if reply.metadata.cacheable:
                self._cached.add(reply.hash)
            component = reply.delta.new_element.bidi_component
            components[component.component_name] = component.json
            if component.component_name == "tensor_tutor_editor":
                self._editor = component.id

    async def _ask(self, **request: str) -> Any:
        """HTTP/1.0, whose reply simply lasts until the connection closes."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        body = json.dumps(request).encode()
        head = f"POST {PATH} HTTP/1.0\r\nHost: 127.0.0.1\r\nCookie: {self._cookie}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        reply = await reader.read()
        writer.close()
        return decode(reply.rpartition(b"\n")[2])


class ReleaseLearner(Learner):
    """In the last release, Run is a rerun of the page."""

    async def press_run(self, source: str) -> str | None:
        stage = (await self.rerun(source)).get("tensor_tutor_stage")
        return str(decode(decode(stage)["reel"])["output"]) if stage else None


def measure() -> Iterator[Result]:
    slow, found, is_sound = _hall(Learner, ROOT, 100)
    target = f"p95 under {TARGET_SECONDS} s, no errors, under 1 GB"
    yield Result("100 learners", target, found, is_sound and slow < TARGET_SECONDS)
    yield Result("beside 3 endless loops", "", _hall(Learner, ROOT, 100, loops=3)[1], None)
    slow, found, is_sound = _hall(Learner, ROOT, 300)
    yield Result("300 learners", "no errors, under 1 GB", found, is_sound)
    with release_checkout() as old:
        released, found, _is_sound = _hall(ReleaseLearner, old, 300)
    yield Result("300 learners, in the last release", "", found, None)
    yield faster("their p95", slow, released, TARGET_RATIO)


def _hall(kind: type[Learner], root: Path, size: int, loops: int = 0) -> tuple[float, str, bool]:
    """The p95 of the waits, the figures in words, and whether errors and memory were in bounds."""
    with (
        tempfile.TemporaryDirectory() as data,
        running_server(data, options=("--data", data), root=root) as server,
        watching_memory(server.pid) as memory,
    ):
        outcomes = asyncio.run(_lecture([kind(server.port) for _seat in range(size + loops)], size))
    waits = [wait for wait in outcomes if wait is not None]
    require(waits, "nobody got a picture")
    slow, errors, peak = percentile(waits, 0.95), size - len(waits), max(memory) // MB
    found = f"p95 {duration(slow)}, median {duration(median(waits))}, {errors} errors, {peak} MB"
    return slow, found, not errors and peak < TARGET_MB


async def _lecture(learners: list[Learner], size: int) -> list[float | None]:
    """Those past the first `size` run endless loops."""
    for learner in learners:
        await learner.arrive()
    stuck = [asyncio.create_task(one.press_run("while True: pass")) for one in learners[size:]]
    chance, start = random.Random(0), time.perf_counter()
    waits = await asyncio.gather(
        *(
            _wait_for_picture(learner, number, start + chance.uniform(0, WINDOW_SECONDS))
            for number, learner in enumerate(learners[:size])
        )
    )
    await asyncio.gather(*stuck)
    await asyncio.gather(*(learner.leave() for learner in learners))
    return waits


async def _wait_for_picture(learner: Learner, number: int, due: float) -> float | None:
    """Seconds from when the press was due; None unless this learner's own result came."""
    await asyncio.sleep(due - time.perf_counter())
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            printed = await learner.press_run(PROGRAM.format(number=number))
    except TimeoutError:
        return None
    return time.perf_counter() - due if printed == f"total {12 * number + 66}\n" else None

"""A lecture hall: each learner has the playground open, and runs their own code within 5 s.

A learner is a WebSocket that speaks Streamlit's protocol as a browser does, with a cookie of their
own. They share the cores with the server. The wait ends when the whole page has come back.
"""

import asyncio
import json
import random
import secrets
import tempfile
import time
from collections.abc import Iterator
from statistics import median

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measuring import MB, Result, duration, percentile, require, watching_memory
from tensor_tutor.hosts.app.server.guard import LEARNER_COOKIE
from tests.support.server import running_server

WINDOW_SECONDS = 5
TARGET_SECONDS, TARGET_MB = 1, 1024
PATIENCE_SECONDS = 120
PROGRAM = """\
import torch
x = torch.arange({number}, {number} + 12).view(3, 4)
y = x.t().contiguous()
print("total", y.sum().item())
"""


class Learner:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._cached: set[str] = set()
        self._page = self._editor = ""

    async def rerun(self, source: str | None = None) -> dict[str, str]:
        """Open the page, or press Run. Gives the data that came for each kind of component."""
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

    async def wait_for_picture(self, number: int, due: float) -> float | None:
        """Seconds from when the press was due; None unless this learner's own result came."""
        await asyncio.sleep(due - time.perf_counter())
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                components = await self.rerun(PROGRAM.format(number=number))
        except TimeoutError:
            return None
        is_right = _printed(components) == f"total {12 * number + 66}\n"
        return time.perf_counter() - due if is_right else None


def _printed(components: dict[str, str]) -> str | None:
    stage = components.get("tensor_tutor_stage")
    return json.loads(json.loads(stage)["reel"])["output"] if stage else None


def measure() -> Iterator[Result]:
    for size, loops in ((100, 0), (100, 3), (300, 0)):
        with (
            tempfile.TemporaryDirectory() as data,
            running_server(data, options=("--data", data)) as server,
            watching_memory(server.pid) as memory,
        ):
            outcomes = asyncio.run(lecture(server.port, size, loops))
        waits = [wait for wait in outcomes if wait is not None]
        require(waits, "nobody got a picture")
        slow, errors, peak = percentile(waits, 0.95), size - len(waits), max(memory) // MB
        found = (
            f"p95 {duration(slow)}, median {duration(median(waits))}, {errors} errors, {peak} MB"
        )
        has_target = (size, loops) == (100, 0)
        met = slow < TARGET_SECONDS and not errors and peak < TARGET_MB
        target = f"p95 under {TARGET_SECONDS} s, no errors, under 1 GB" if has_target else ""
        who = f"{size} learners" + (f", beside {loops} endless loops" if loops else "")
        yield Result(who, target, found, met if has_target else None)


async def lecture(port: int, size: int, loops: int) -> list[float | None]:
    sockets, learners = [], []
    for _seat in range(size + loops):
        cookie = {"Cookie": f"{LEARNER_COOKIE}={secrets.token_hex(16)}"}
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        sockets.append(await connect(address, additional_headers=cookie, proxy=None))
        learners.append(Learner(sockets[-1]))
        await learners[-1].rerun()
    stuck = [asyncio.create_task(learner.rerun("while True: pass")) for learner in learners[size:]]
    chance, start = random.Random(0), time.perf_counter()
    waits = await asyncio.gather(
        *(
            learner.wait_for_picture(number, start + chance.uniform(0, WINDOW_SECONDS))
            for number, learner in enumerate(learners[:size])
        )
    )
    await asyncio.gather(*stuck)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return waits

"""Serves a built site with `python -m http.server`, under a sub-path, and speaks to its Python."""

import json
import re
import socket
import subprocess
import sys

from tests.support.server import free_port
from tests.support.waiting import eventually

SUB_PATH = "courses/week one"

ASK = """async (request) => {
    const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
    const { tutor } = await import(loaded.find((name) => name.endsWith("/site/web/main.js")));
    // Playwright takes seconds to carry a large object, and no time for text.
    return JSON.stringify(await tutor.ask(request));
}"""


class FileServer:
    """Serves `folder`. It can stop and start again on one port, as a network goes and comes."""

    def __init__(self, folder):
        self.folder, self.out, self.port = folder, folder / SUB_PATH, free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/{SUB_PATH.replace(' ', '%20')}"
        self._log = folder / "requests.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_exception):
        self.stop()

    def start(self):
        command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(self.port)]
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        eventually(self._answers)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def asked_for(self):
        """The path of every request so far, from pages and workers alike."""
        lines = self._log.read_text(encoding="utf-8").splitlines()
        return [line.split('"')[1].split()[1] for line in lines if ' HTTP/1.1" ' in line]

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def ask(page, action, **fields):
    """Sends a request as a card does."""
    return json.loads(page.evaluate(ASK, {"action": action, **fields}))


def wait_for_python(page):
    page.wait_for_selector('html[data-python="ready"]', state="attached", timeout=240_000)


def wait_until_kept(page):
    """Until the site would open with no network."""
    page.wait_for_function("() => navigator.serviceWorker.controller")


def printed(reply):
    return re.sub("<[^>]*>", " ", reply["output"]).strip()


def assert_runs_are_kept_apart(output_of, server):
    """From each other, from the page, from its storage, from the network and from solutions."""
    look = (
        "import builtins, os, torch\nprint(hasattr(builtins, 'left'), os.listdir(), torch.ones(1))"
    )
    spoil = "import builtins, torch\nbuiltins.left = 1\ntorch.ones = torch.zeros"
    assert output_of(spoil) == ""
    assert output_of(look) == "False [] tensor([1.])"
    draw = "import random, torch\nprint(random.random(), torch.rand(1).item())"
    assert not {*output_of(draw).split()} & {*output_of(draw).split()}

    reach = f"""
import js
js.left = open("left", "w").write("1")
def fetch(address):
    request = js.XMLHttpRequest.new()
    request.open("GET", address, False)
    request.send()
for attempt in (
    lambda: js.indexedDB.open("tensor-tutor"), lambda: js.caches.keys(), lambda: js.localStorage,
    lambda: js.document, lambda: js.eval("1"),
    lambda: fetch("{server.origin}/outside"), lambda: fetch("{server.url}/?from-a-run"),
    lambda: __import__("tensor_tutor.lessons"), lambda: open("/course/course.pickle"),
):
    try:
        attempt()
        print("reached")
    except Exception:
        print("kept out")
print(js.origin, js.left)
"""
    assert output_of(reach).split("\n") == ["kept out"] * 9 + ["null 1"]
    assert not [path for path in server.asked_for() if "from-a-run" in path]
    after = "import js, os\nprint(hasattr(js, 'left'), os.listdir())"
    assert output_of(after) == "False []"

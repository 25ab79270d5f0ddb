"""The same pages on the static site, and what each browser does its own way: sandbox and cache."""

import json
import subprocess
import sys

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from tests.other_browsers.main_pages import (  # noqa: F401
    firefox,
    tab,
    test_home,
    test_lab,
    test_lesson,
    test_playground,
    test_presenter,
    test_reference,
    webkit,
)
from tests.support.server import ROOT
from tests.support.static_site import ASK, FileServer, assert_runs_are_kept_apart, printed


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with FileServer(tmp_path_factory.mktemp("www")) as server:
        subprocess.run([sys.executable, ROOT / "cli.py", "site", "--out", server.out], check=True)
        yield server


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, server):
    with request.param() as driver:
        driver.set_window_size(1366, 850)
        driver.get(f"{server.url}/")
        # The first start compiles everything, and the tests should not have to wait for that.
        state = "return document.documentElement.dataset.python"
        WebDriverWait(driver, 600).until(
            lambda _: driver.execute_script(state) in ("ready", "failed")
        )
        yield driver


# Firefox's driver has modules of its own, so the request is made by a script of the page's.
IN_THE_PAGE = """
    const src = URL.createObjectURL(new Blob([arguments[0]], {type: "text/javascript"}));
    delete document.body.dataset.reply;
    document.head.append(Object.assign(document.createElement("script"), {src}));"""


def output_of(driver, source):
    request = json.dumps({"action": "run", "source": source})
    script = f"({ASK})({request}).catch(String).then((text) => document.body.dataset.reply = text)"
    driver.execute_script(IN_THE_PAGE, script)
    said = "return document.body.dataset.reply"
    reply = WebDriverWait(driver, 240).until(lambda _: driver.execute_script(said))
    assert reply.startswith("{"), reply
    return printed(json.loads(reply))


def test_runs(tab, server):  # noqa: F811
    tab.open("/")
    assert_runs_are_kept_apart(lambda source: output_of(tab.driver, source), server)
    assert output_of(tab.driver, "import numpy\nprint(numpy.arange(3))") == "[0 1 2]"
    assert "Line 1 · TimeLimit" in output_of(tab.driver, "while True: pass")
    assert "MemoryLimit" in output_of(tab.driver, "x = bytearray(600 * 2**20)")
    assert "RecursionError" in output_of(tab.driver, "def f(): f()\nf()")


def test_offline(tab, server):  # noqa: F811
    tab.open("/")
    is_kept = "return Boolean(navigator.serviceWorker.controller)"
    tab.until(lambda: tab.driver.execute_script(is_kept), "the service worker")
    server.stop()
    try:
        tab.open("/playground/")
        assert output_of(tab.driver, "print(6 * 7)") == "42"
    finally:
        server.start()

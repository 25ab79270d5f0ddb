"""What a learner sees when the server is overloaded, or its disk is full."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.classroom import Client
from tests.support.pages import editor, press, submit, visiting
from tests.support.server import running_server
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")

SLEEP = "import os, time; open(f'asleep-{os.getpid()}', 'w'); time.sleep(600)"
LIMITS = {"WORKERS": "1", "LONG_RUNS": "1", "QUEUE": "1", "SECONDS": "600"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trouble")


@pytest.fixture(scope="module")
def server(folder):
    env = {f"TENSOR_TUTOR_LIMIT_{name}": value for name, value in LIMITS.items()}
    with running_server(folder, env=env | {"TMPDIR": str(folder)}) as server:
        yield server


@pytest.fixture
def page(browser, server):
    with visiting(browser) as visit:
        visit.page.goto(server.launch_url.replace(f"{server.url}/", f"{server.url}/playground"))
        submit(visit.page, "print('first')", "Run")
        expect(visit.page.locator(".page-output")).to_have_text("first")
        yield visit.page


def run_as_another_learner(server, source):
    other = Client(server.url)
    other.send("GET", server.launch_url.removeprefix(server.url))
    return other.send("POST", "/present/run", {"source": source, "original": ""})[1]


@contextmanager
def full_disk(server):
    """No file of the server's may grow."""
    process = psutil.Process(server.pid)
    soft, hard = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))


@contextmanager
def every_worker_taken(server, folder):
    with ThreadPoolExecutor() as threads:
        for _ in "ab":
            threads.submit(run_as_another_learner, server, SLEEP)
        marks = eventually(lambda: len(found := list(folder.rglob("asleep-*"))) == 2 and found)
        try:
            yield
        finally:
            for mark in marks:
                psutil.Process(int(mark.name.removeprefix("asleep-"))).kill()


def test_a_wait_is_shown_and_a_full_queue_refuses(page, server, folder):
    with every_worker_taken(server, folder):
        submit(page, "print('second')", "Run")
        expect(page.get_by_text("Your run is number 1 in the queue.")).to_be_visible()
        assert "too many runs are waiting" in str(run_as_another_learner(server, "print(3)"))
    expect(page.locator(".page-output")).to_have_text("second")
    expect(page.get_by_text("in the queue")).to_have_count(0)


def test_a_lab_shows_its_wait_too(page, server, folder):
    with every_worker_taken(server, folder):
        page.goto(f"{server.url}/lab-strides")
        expect(page.get_by_text("Your run is number 1 in the queue.")).to_be_visible()
    expect(page.locator(".tt-stage .tt-cell").first).to_be_attached()


def test_with_a_full_disk_code_still_runs_and_the_page_says_what_is_not_saved(page, server):
    with full_disk(server):
        submit(page, "print('unsaved')", "Run")
        expect(page.locator(".page-output")).to_have_text("unsaved")
        expect(page.get_by_text("the disk is full")).to_have_count(1)
        expect(editor(page)).to_have_value("print('unsaved')")

        lesson = page.context.new_page()
        lesson.goto(f"{server.url}/memory-layout")
        card = lesson.locator(".page-exercise").first
        press(card, "Give me a hint")
        expect(card).to_contain_text("the disk is full or failing. What was saved before is kept")
        press(lesson, "中文")
        expect(lesson.get_by_test_id("stToast")).to_contain_text("the disk is full")

    # The editor tries again by itself.
    expect(page.get_by_text("Not saved")).to_have_count(0)
    page.reload()
    expect(editor(page)).to_have_value("print('unsaved')")

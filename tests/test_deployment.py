"""The recipe in docs/deploy.md: two apps on one PostgreSQL, behind nginx, under a path prefix."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import psutil
import pytest
from playwright.sync_api import expect

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.tutor.runner import SettingError
from tensor_tutor.tutor.store import Store
from tests.support.classroom import data_in
from tests.support.homework import COLUMN, assignment_with, write
from tests.support.pages import editor, part, press, saving, submit, visiting
from tests.support.postgres import running_postgres
from tests.support.server import ROOT, free_port, running_server
from tests.support.waiting import eventually

# Browsers take every name under localhost to be this computer.
NAME = "course.localhost"


@contextmanager
def running_nginx(folder, port, app_ports):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        assert not os.environ.get("CI"), "nginx is not installed, and CI must not skip its test."
        pytest.skip("nginx is not installed")
    manual = (ROOT / "docs" / "deploy.md").read_text(encoding="utf-8")
    block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    block = re.sub(r":850([12])", lambda at: f":{app_ports[int(at[1]) - 1]}", block)
    assert "listen 80;" in block
    block = block.replace("listen 80;", f"listen 127.0.0.1:{port};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    spools = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    whole = "daemon off; master_process off; pid nginx.pid; events {}"
    whole += f"http {{ access_log off; {spools}\n{block} }}"
    command = [program, "-p", folder, "-e", "stderr", "-c", write(folder / "nginx.conf", whole)]
    with subprocess.Popen(command) as nginx:
        try:
            eventually(lambda: nginx.poll() is not None or is_listening(port))
            yield
        finally:
            nginx.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def course(tmp_path_factory, runner):
    if not runner.confined:
        pytest.skip("the recipe needs confined workers")
    folder = tmp_path_factory.mktemp("deployment")
    assignment = assignment_with(folder)
    options = ["--assignment", folder / "homework.yaml"]
    options += ["--roster", write(folder / "roster.csv", "id\nann\n")]
    port, app_ports = free_port(), (free_port(), free_port())
    with ExitStack() as stack:
        stack.enter_context(running_nginx(folder, port, app_ports))
        database = stack.enter_context(running_postgres())()
        settings = {"DATABASE": database, "PREFIX": "/tutor", "HOSTS": NAME}
        env = {f"TENSOR_TUTOR_{name}": value for name, value in settings.items()}
        apps = [
            stack.enter_context(running_server(folder, port=each, env=env, options=options))
            for each in app_ports
        ]
        store = stack.enter_context(closing(Store(database)))
        code = store.homework(assignment.id).code_of("ann")
        yield SimpleNamespace(url=f"http://{NAME}:{port}/tutor", apps=apps, code=code)


@contextmanager
def visiting_under(browser, course, **options):
    with visiting(browser, reduced_motion="reduce", **options) as visit:
        yield visit.page
    address = course.url.removeprefix("http") + "/"
    own = (f"http{address}", f"ws{address}", "blob:", "data:")
    assert [url for url in visit.requests if not url.startswith(own)] == []
    assert visit.problems == []


def test_a_phone_votes(browser, course):
    with visiting_under(browser, course) as lecturer, visiting_under(browser, course) as phone:
        lecturer.goto(f"{course.url}/present?lesson=view-and-reshape")
        slides = data_in(lecturer.content())["deck"]["slides"]
        asked = next(n for n, each in enumerate(slides) if each.get("answer") == "An error")
        lecturer.keyboard.press("q")
        phone.goto("http://" + lecturer.locator(".talk-address").inner_text())
        phone.get_by_role("textbox").fill(lecturer.locator(".talk-code").inner_text())
        press(phone, "Join")
        expect(phone).to_have_url(lecturer.locator(".talk-qr").get_attribute("alt"))
        for key in ("PageDown", *"]" * asked):
            lecturer.keyboard.press(key)
        expect(phone.locator("main")).to_contain_text("has not opened yet")
        lecturer.keyboard.press("PageDown")
        press(phone, "A copy")
        expect(lecturer.locator(".talk-votes")).to_have_text("1")


def test_a_student_works_on_and_keeps_a_receipt_when_their_process_is_killed(browser, course):
    def has_the_session(app):
        """An idle app holds no connection from nginx."""
        connections = psutil.Process(app.pid).net_connections()
        return any(each.laddr.port == app.port and each.raddr for each in connections)

    with visiting_under(browser, course) as page:
        page.goto(f"{course.url}/memory-layout")
        expect(page.locator(".tt-plot svg").first).to_be_visible()
        present = page.get_by_role("link", name="Present").first
        expect(present).to_have_attribute("href", re.compile(r"^/tutor/present\?"))
        exercise = page.locator(".page-exercise").first
        with saving(page, "# a draft") as saved:
            editor(exercise).fill("# a draft")
        assert "revision" in saved.value.json()
        submit(exercise, "# a draft", "Check")
        expect(exercise).to_contain_text("There is no function called")

        page.goto(f"{course.url}/homework")
        page.locator("input[name=code]").fill(course.code)
        press(page, "Sign in")
        card = part(page, "card-homework-column-view")
        submit(card, COLUMN, "Hand in")
        expect(card).to_contain_text("The visible checks pass")
        expect(card).to_contain_text("Attempt 1")
        receipt = card.locator(".page-receipts code").first.inner_text()

        (theirs,) = eventually(
            lambda: len(busy := list(filter(has_the_session, course.apps))) == 1 and busy
        )
        psutil.Process(theirs.pid).kill()
        page.reload()
        expect(card).to_contain_text(receipt)
        submit(card, COLUMN + "# again", "Hand in")
        expect(card).to_contain_text("Attempt 2")


@pytest.mark.parametrize("typed", ["/a/b", "a/b/", " /a/b/ "])
def test_a_prefix_may_be_typed_in_any_usual_way(monkeypatch, typed):
    monkeypatch.setenv("TENSOR_TUTOR_PREFIX", typed)
    assert under_prefix("/room") == "/a/b/room"


@pytest.mark.parametrize("typed", ["https://example.edu/tutor", "/a b", "/../a", '/a"'])
def test_a_bad_prefix_is_named(monkeypatch, typed):
    monkeypatch.setenv("TENSOR_TUTOR_PREFIX", typed)
    with pytest.raises(SettingError, match="TENSOR_TUTOR_PREFIX must be a path"):
        under_prefix("/")

"""The built site in Chromium, from a plain file server and under a sub-path.

Python takes seconds to start, so the tests share one build and one browser profile.
"""

import json
import re
import shutil
from dataclasses import replace
from functools import partial

import pytest
from playwright.sync_api import expect

from tensor_tutor.hosts.site.build import build_site
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.links import pack
from tensor_tutor.tutor.store import read_archive
from tensor_tutor.visual.files import ICON
from tests.support.pages import editor, part, press, serious_faults, submit, visiting
from tests.support.server import ROOT, running_server
from tests.support.static_site import (
    FileServer,
    ask,
    assert_runs_are_kept_apart,
    printed,
    wait_for_python,
    wait_until_kept,
)
from tests.support.waiting import eventually

SECONDS = 4
SAMPLES = ROOT / "tests/data/formats"
LESSON = "01-my-first-lesson"
LINKED = "import torch\nprint('from a link', torch.ones(2, 3).t().stride())"


def build(course_folder, out):
    """One lesson of ours, and a teacher's own."""
    course = load_course(course_folder)
    lessons = tuple(course.lesson(id) for id in ("memory-layout", "my-first-lesson"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TENSOR_TUTOR_LIMIT_SECONDS", str(SECONDS))
        build_site(replace(course, lessons=lessons), out, print)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    lesson = shutil.copytree(SAMPLES / "course-1" / LESSON, folder / LESSON)
    shutil.copy(SAMPLES / "mend-mixer.py", lesson)
    shutil.copy(ICON, lesson / "grid.svg")
    text = (lesson / "en.md").read_text(encoding="utf-8")
    more = "swaps them. ![A grid](grid.svg) $x^2$ [Strides](/memory-layout)"
    (lesson / "en.md").write_text(text.replace("swaps them.", more), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory, course):
    with FileServer(tmp_path_factory.mktemp("www")) as server:
        build(course, server.out)
        yield server


@pytest.fixture(scope="module")
def visit(browser, server):
    with visiting(browser, reduced_motion="reduce") as visit:
        visit.page.goto(f"{server.url}/")
        wait_for_python(visit.page)
        yield visit


@pytest.fixture
def page(visit, server):
    """The first page, with Python running, for a learner with no progress."""
    page = visit.page
    if page.locator(".site-name").count() and page.url.startswith(server.url):
        page.locator(".site-name").click()
    else:
        page.goto(f"{server.url}/")
    expect(page.locator(".site-colophon")).to_be_visible()
    press(page, "Reset")
    press(page, "Erase my progress")
    expect(page.get_by_role("link", name="Start learning")).to_be_visible()
    expect(page.get_by_text("Your progress has been erased.")).to_be_visible()
    visit.problems.clear()
    yield page
    assert visit.problems == []
    own = server.url.removeprefix(server.origin)
    assert {path for path in server.asked_for() if not path.startswith(own)} <= {"/favicon.ico"}


def follow(page, path):
    """A link in the menus, which leaves Python running."""
    page.locator(f'.site-header nav a[href$="/{path}/"]').dispatch_event("click")
    page.wait_for_url(re.compile(f"/{path}/"))


def output_of(page, source):
    return printed(ask(page, "run", source=source))


def test_a_lesson_reads_and_draws_before_python_and_with_no_script(browser, server):
    with visiting(browser, java_script_enabled=False) as visit:
        visit.page.goto(f"{server.url}/my-first-lesson/")
        for text in ("turns rows into columns", "y = x.t()", "What are the strides", "last n rows"):
            expect(visit.page.locator("main")).to_contain_text(text)

    with visiting(browser, 390, 800, locale="zh-CN", color_scheme="dark") as visit:
        page = visit.page
        page.context.route("**/*.pack", lambda route: route.abort())
        page.goto(f"{server.url}/memory-layout")
        expect(page.locator('.tt-stage[data-theme="dark"] .tt-cell').first).to_be_attached()
        assert page.url == f"{server.url}/zh/memory-layout/"
        expect(page.get_by_role("alert")).to_contain_text("无法启动 Python")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("link", name="English").click()
        expect(page.locator("h1")).to_have_text("Memory layout")
        page.reload()
        expect(page.locator("h1")).to_have_text("Memory layout")
        visit.assert_stayed_on(server)


def test_a_lesson_is_finished_offline_and_carried_to_the_app(page, server, course, tmp_path):
    wait_until_kept(page)
    server.stop()
    try:
        page.locator(".site-contents").get_by_role("link", name="Turning a table").click()
        question = part(page, "card-predict-my-first-lesson/turned")
        question.get_by_role("textbox").fill("1, 4")
        press(question, "Check")
        expect(question).to_contain_text("Right: (1, 4)")
        expect(question.locator('img[src^="data:image/svg"], msup')).to_have_count(2)
        (link := question.get_by_role("link", name="Strides")).hover()
        expect(link).to_have_attribute("href", f"{server.url}/memory-layout/")
        card = part(page, "card-exercise-my-last-rows")
        submit(card, "def my_last_rows(x, n):\n    return x[-n:-1]", "Check")
        expect(card.locator(".page-notice.page-wrong")).to_contain_text("leaves out the last row")
        expect(card.locator('.tt-cell[data-name^="expected"]').first).to_be_visible()
        submit(card, "def my_last_rows(x, n):\n    return x[-n:]", "Check")
        expect(card.locator(".page-notice.page-right")).to_contain_text("Solved")
        assert serious_faults(page) == []

        # The page goes before Python can have saved this.
        editor(card).fill("# 还没写完")
        page.goto(f"{server.url}/my-first-lesson")
        expect(question).to_contain_text("Right: (1, 4)")
        press(card, "solved")
        expect(editor(card)).to_have_value("# 还没写完")
    finally:
        server.start()

    page.get_by_role("link", name="All lessons").click()
    expect(page.get_by_text("Finished: 1 of 2")).to_be_visible()
    with page.expect_download() as saving:
        press(page, "Export")
    saving.value.save_as(tmp_path / "from-site.json")

    with running_server(tmp_path / "data", courses=[course]) as app, page.context.new_page() as tab:
        tab.goto(app.launch_url)
        press(tab, "Import")
        tab.locator("input[type=file]").set_input_files(tmp_path / "from-site.json")
        expect(tab.get_by_text("New answers: 1 · New attempts: 2 · New drafts: 1")).to_be_visible()
        expect(part(tab, "entry-my-first-lesson")).to_contain_text("Finished")
        with tab.expect_download() as saving:
            press(tab, "Export")
        saving.value.save_as(tmp_path / "from-app.json")
    there, back = ((tmp_path / f"from-{host}.json").read_bytes() for host in ("site", "app"))
    assert read_archive(there) == read_archive(back)

    press(page, "Reset")
    press(page, "Erase my progress")
    expect(page.get_by_text("Finished: 0 of 2")).to_be_visible()
    for content, said in ((b"{}", "This is not a progress file"), (back, "Finished: 1 of 2")):
        press(page, "Import")
        file = {"name": "progress.json", "mimeType": "application/json", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text(said)).to_be_visible()


def test_an_exercise_written_in_python(page):
    starter = ask(page, "exercise", id="mend-mixer")["task"]["starter"]
    assert "Nothing bends" in ask(page, "check", id="mend-mixer", source=starter)["verdict"]
    mended = starter.replace("self.first(x)", "self.first(x).relu()")
    assert ask(page, "check", id="mend-mixer", source=mended)["solved"]


def test_a_stuck_run_is_stopped_and_the_draft_is_kept(page):
    follow(page, "playground")
    endless = "print('begun')\nwhile True:\n    pass"
    submit(page, endless, "Run")
    expect(page.locator(".page-error")).to_contain_text(
        re.compile(f"Line [23] · TimeLimit: .* time limit of {SECONDS} s")
    )
    expect(page.locator(".page-output")).to_have_text("begun")
    # Python hears no signal during this one call, so its worker has to be ended.
    submit(page, "sum(range(10**12))", "Run")
    press(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert "MemoryLimit" in output_of(page, "x = bytearray(600 * 2**20)")
    assert "OutputLimit" in output_of(page, "while True: print('x' * 1000)")
    follow(page, "puzzles")
    follow(page, "playground")
    expect(editor(page)).to_have_value("sum(range(10**12))")


def test_a_run_leaves_nothing_and_reaches_nothing(page, server):
    assert_runs_are_kept_apart(partial(output_of, page), server)


def test_a_rebuilt_site_replaces_the_cached_one_and_keeps_progress(page, server, course, tmp_path):
    ask(page, "predict", key="my-first-lesson/turned", answer="1, 4")
    wait_until_kept(page)
    before = page.evaluate("caches.keys()")
    lesson = shutil.copytree(course, tmp_path / "course") / LESSON / "en.md"
    lesson.write_text(lesson.read_text("utf-8").replace("Two strides, sw", "Now sw"), "utf-8")
    build(tmp_path / "course", server.out)

    follow(page, "my-first-lesson")
    expect(page.locator("h2").first).to_have_text("Now swapped")
    expect(page.get_by_text("Right: (1, 4)")).to_be_visible()
    eventually(lambda: page.evaluate("caches.keys()")[0] not in before)
    kept = page.evaluate(
        """async () => Promise.all((await caches.keys()).map(async (name) =>
            (await (await caches.open(name)).keys()).map((request) => request.url)))"""
    )
    listed = json.loads((server.out / "tensor-tutor-site.json").read_bytes())["files"]
    files = {f"{server.url}/{name.removesuffix('index.html')}" for name in listed}
    assert [set(urls) for urls in kept] == [
        {url for url in files if not url.endswith(("/keeper.js", "/.nojekyll"))}
    ]


def test_the_tools_open_and_a_link_waits_for_run(page, server):
    for path, shown in (
        ("lab-strides", ".page-lab .tt-cell"),
        ("reference", ".page-api-opening"),
        ("glossary", ".page-glossary dt"),
        ("practice", ".page-ask"),
        ("myths", ".page-claim"),
        ("puzzles", ".page-puzzle .tt-cell"),
    ):
        follow(page, path)
        expect(page.locator(shown).first).to_be_attached()
    page.go_back()
    expect(page.locator(".page-claim")).to_be_visible()

    page.goto(f"{server.url}/playground?code={pack(LINKED)}")
    expect(editor(page)).to_have_value(LINKED)
    expect(page.get_by_text("Press Run, and the picture appears here.")).to_be_visible()
    assert output_of(page, "print(1)") == "1"
    expect(page.locator(".page-output")).to_have_count(0)
    press(page.locator(".page-editor"), "Run")
    expect(page.locator(".page-output")).to_have_text("from a link (1, 3)")
    expect(page.locator(".page-switch")).to_be_hidden()
    exported = ask(page, "talk", code=pack(LINKED), has_run=True, as_file=True)
    assert exported["name"] == "playground.html" and "from a link (1, 3)" in exported["text"]

    page.goto(page.get_by_role("link", name="Present").get_attribute("href"))
    expect(page.locator(".talk-figure .tt-cell").first).to_be_visible()
    page.keyboard.press("e")
    page.locator(".talk-editor textarea").fill("import torch\nwhat_if = torch.arange(3)")
    page.keyboard.press("Control+Enter")
    expect(page.locator('.tt-cell[data-name="what_if[2]"]').first).to_be_visible()


def test_an_exercise_in_a_teachers_page(browser, server, tmp_path):
    frame = f'<iframe src="{server.url}/embed/exercise/?id=column-view" width=900 height=800>'
    (tmp_path / "index.html").write_text(frame + "</iframe>", encoding="utf-8")
    with FileServer(tmp_path) as teachers, visiting(browser, reduced_motion="reduce") as visit:
        # Under another name, it is another site to the browser.
        visit.page.goto(teachers.origin.replace("127.0.0.1", "localhost"))
        inside = visit.page.frame_locator("iframe")
        submit(inside, "def column(x, j):\n    return x[:, j]", "Check")
        expect(inside.locator(".page-notice.page-right")).to_contain_text("Solved")
        expect(inside.locator(".site-header")).to_have_count(0)
        assert visit.problems == []

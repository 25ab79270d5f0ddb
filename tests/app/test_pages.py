"""The app in a browser, from the first screen to a solved exercise."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tensor_tutor.lessons.links import pack
from tests.support.manual import write_manuals_lesson
from tests.support.pages import editor, part, press, saving, submit, visiting
from tests.support.server import running_server

RECORD_POSITIONS = """stage => {
  window.positions = new Set();
  new MutationObserver(changes => changes.forEach(({target}) => {
    if (target.dataset.name === "corner[1, 1]") positions.add(target.getAttribute("transform"));
  })).observe(stage, {subtree: true, attributeFilter: ["transform"]});
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With unconfined workers, as on Windows and macOS, and started as Streamlit's users do."""
    env = {"TENSOR_TUTOR_WORKER": "portable"}
    with running_server(tmp_path_factory.mktemp("data"), env=env, streamlit_run=True) as server:
        yield server


@pytest.fixture
def page(browser, server):
    with visiting(browser, reduced_motion="reduce") as visit:
        # The token is traded for a cookie on any address.
        visit.page.request.get(server.launch_url, max_redirects=0)
        yield visit.page
        visit.assert_stayed_on(server)


@pytest.fixture
def teachers_course(tmp_path):
    return write_manuals_lesson(tmp_path / "course").parent


def watch_the_corner(page):
    stage = part(page, "figure-memory-layout/corner").locator(".tt-stage")
    stage.evaluate(RECORD_POSITIONS)
    stage.scroll_into_view_if_needed()
    page.wait_for_function("() => positions.size > 3")
    expect(stage).to_have_attribute("data-state", "rest")
    box = stage.locator('.tt-cell[data-name="corner[1, 1]"]').first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(stage.locator(".tt-readout")).to_contain_text("6 + 1×4 + 1×1 = 11")
    expect(stage.locator('.tt-lit[data-name="x[2, 3]"]')).to_have_count(1)


def predict(page):
    card = part(page, "card-predict-memory-layout/table-strides")
    reveal = part(page, "figure-memory-layout/table-strides")
    card.get_by_role("textbox").fill("four")
    press(card, "Check")
    expect(card).to_contain_text("Type one whole number for each dim")
    expect(reveal).to_have_count(0)
    card.get_by_role("textbox").fill("4x1")
    card.get_by_role("textbox").press("Enter")
    expect(card).to_contain_text("Right: (4, 1)")
    expect(reveal.locator(".tt-stage")).to_be_visible()

    card = part(page, "card-predict-memory-layout/shared-write")
    card.scroll_into_view_if_needed()
    cell = card.locator('.page-cell[data-name="x[2, 0]"]')
    cell.click()
    press(card, "These cells change")
    expect(card).to_contain_text("The answer: x[2, 0], x[2, 2]")
    expect(card.locator(".page-notice-title")).to_have_text("You said: x[2, 0]")


def fail_then_pass(page):
    card = part(page, "card-exercise-column-view")
    submit(card, "def column(x, j):\n    return x[j]", "Check")
    expect(card.locator(".page-notice.page-wrong")).to_contain_text("That is row j")
    expect(card.locator('.tt-cell[data-name^="yours"]').first).to_be_visible()
    press(card, "Give me a hint")
    expect(card).to_contain_text("Hint 1 of")
    submit(card, "def column(x, j):\n    return x.t()[j]", "Check")
    expect(card.locator(".page-notice.page-right")).to_contain_text("Solved")
    expect(card).to_contain_text("One solution")
    with saving(page, "# 还没写完"):
        editor(card).fill("# 还没写完")


def test_a_lesson_from_the_first_screen_to_a_restart(browser, tmp_path, teachers_course):
    with visiting(browser) as visit:
        page = visit.page
        with running_server(tmp_path) as server:
            page.goto(server.launch_url)
            expect(page.locator(".tt-stage .tt-cell").first).to_be_in_viewport()
            expect(page.get_by_role("link", name="Start learning")).to_be_in_viewport()
            part(page, "entry-memory-layout").click()
            expect(page.get_by_role("link", name="Next: ")).to_be_attached()
            watch_the_corner(page)
            predict(page)
            fail_then_pass(page)
            page.goto("about:blank")

        with running_server(tmp_path, port=server.port, courses=[teachers_course]) as server:
            page.goto(server.launch_url)
            entry = part(page, "entry-memory-layout")
            expect(entry).to_contain_text("Predictions 2/6 · Exercises 1/5")
            entry.click()
            card = part(page, "card-exercise-column-view")
            press(card, "solved")
            expect(editor(card)).to_have_value("# 还没写完")
            expect(page.get_by_text("Right: (4, 1)")).to_be_attached()

            page.get_by_role("link", name="All lessons").click()
            press(page, "New learner")
            press(page, "Start as a new learner")
            expect(entry).to_contain_text("Predictions 0/6 · Exercises 0/5")

            part(page, "entry-turning").click()
            press(page, "中文")
            expect(page.get_by_role("heading", name="转置一张表")).to_be_visible()
            page.reload()
            card = part(page, "card-predict-turning/turned")
            card.get_by_role("textbox").fill("（1，4）")
            card.get_by_role("textbox").press("Enter")
            expect(card.locator(".page-right")).to_contain_text("把两者对调")
        visit.assert_stayed_on(server)


def test_the_playground_repairs_explains_fixes_and_remembers(page, server):
    page.goto(f"{server.url}/playground")
    pasted = ">>> import torch\n>>> y = torch.arange(6).view(2, 3).t()\n>>> y.view(6)"
    submit(page, pasted, "Run")
    expect(editor(page)).to_have_value(re.compile(r"^import torch\ny = "))
    expect(page.locator(".page-error")).to_contain_text("view size is not compatible")
    press(page, "Apply this fix")
    expect(page.locator(".page-error")).to_be_hidden()
    expect(editor(page)).to_have_value(re.compile("reshape|contiguous"))
    press(page, "Undo")
    expect(editor(page)).to_have_value(re.compile(r"y\.view\(6\)\s*$"))

    with saving(page, "def f():\n    pass"):
        editor(page).fill("def f():")
        page.keyboard.type("\npass")
    page.reload()
    expect(editor(page)).to_have_value("def f():\n    pass")


def test_what_a_learner_wrote_stays_text(page, server):
    text = "<img src=/oops> **bold** [a](/b)"
    page.goto(f"{server.url}/playground")
    submit(page, f"print({text!r})\nraise ValueError({text!r})", "Run")
    expect(page.locator(".page-output")).to_contain_text(text)
    expect(page.locator(".page-error")).to_contain_text(text)
    expect(page.locator('img[src="/oops"], a[href="/b"]')).to_have_count(0)


def test_unconfined_code_needs_the_token_and_a_press(browser, server, tmp_path):
    canary = tmp_path / "ran"
    source = f"open({str(canary)!r}, 'w').close()\n6 * 7"
    with visiting(browser, reduced_motion="reduce") as visit:
        page = visit.page
        link = f"{server.url}/playground?code={pack(source)}"
        page.goto(link)
        expect(editor(page)).to_have_value(source)
        press(page, "Run")
        page.get_by_label("The address from the terminal").fill(server.launch_url)
        assert not canary.exists()
        with page.expect_navigation():
            press(page, "Unlock")
        expect(page.get_by_text("Press Run, and the picture appears here.")).to_be_visible()
        assert not canary.exists()
        press(page, "Run")
        expect(page.locator(".page-output")).to_contain_text("42")
        assert canary.exists()
        press(page, "Back to my draft")
        expect(editor(page)).to_have_value(re.compile(r"x\.t\(\)"))

        page.goto(link[:-5])
        expect(page.get_by_text("This link is damaged or cut short")).to_be_visible()


def test_an_example_is_edited_in_place_on_a_phone(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{server.url}/contiguity")
    figure = part(page, "figure-contiguity/smooth-walk")
    press(figure, "Edit and run")
    submit(figure, "import torch\ntorch.ones(5, 7).t().stride()", "Run")
    expect(figure.locator(".page-output")).to_contain_text("(1, 7)")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    press(figure, "Reset")
    expect(editor(figure)).to_have_value(re.compile("is_contiguous"))


def test_nothing_is_shown_before_its_style_has_come(browser, server):
    with visiting(browser) as visit:
        held = []
        visit.page.route("**/pages.css", lambda route: held.append(route))
        visit.page.goto(f"{server.url}/playground", wait_until="commit")
        expect(visit.page.locator(".page-name")).to_be_attached()
        # The page would show itself after a few seconds, however slow this test's machine is.
        opacity = """(node) => {
            for (const late of node.getAnimations()) late.currentTime = 0;
            return getComputedStyle(node).opacity;
        }"""
        main = visit.page.get_by_test_id("stMain")
        assert main.evaluate(opacity) == "0"
        expect(main).to_have_css("opacity", "1", timeout=30_000)
        held[0].continue_()
        expect(main).to_have_css("animation-name", "none")
        assert main.evaluate(opacity) == "1"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the server's mapped files")
def test_a_lesson_does_not_make_the_server_load_pandas(page, server):
    page.goto(f"{server.url}/broadcasting")
    expect(page.locator(".tt-cell").first).to_be_attached()
    mapped = " ".join(region.path for region in psutil.Process(server.pid).memory_maps())
    assert "msgspec" in mapped and "pandas" not in mapped

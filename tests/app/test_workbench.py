"""In a browser: typed text is never lost, the stage fits, and a run can be stopped."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tensor_tutor.lessons.links import pack
from tests.support.pages import editor, part, press, saving, submit, visiting
from tests.support.server import running_server
from tests.support.waiting import eventually

MINE = "import torch\nmine = torch.ones(2, 3)"
BROKEN = "import torch\ny = torch.arange(6).view(2, 3).t()\nz = y.view(6)"
ACTIVITY = "**/learner/activity*"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench")


@pytest.fixture(scope="module")
def server(folder):
    env = {"TENSOR_TUTOR_LIMIT_SECONDS": "600", "TMPDIR": str(folder)}
    with running_server(folder, env=env) as server:
        yield server


@pytest.fixture(scope="module")
def tab(browser, server):
    with visiting(browser, 1366, 768, reduced_motion="reduce") as visit:
        visit.page.request.get(server.launch_url, max_redirects=0)
        visit.page.goto(f"{server.url}/playground")
        expect(visit.page.locator(".tt-cell").first).to_be_visible()
        yield visit.page
        visit.assert_stayed_on(server)


@pytest.fixture
def page(tab, server):
    """The playground, loaded again only if the last test left it."""
    if "/playground" not in tab.url:
        tab.goto(f"{server.url}/playground")
    return tab


def choose_example(page, number):
    press(page, "Examples")
    page.locator(".page-menu-list button").nth(number).click()


def reopen(page, text):
    press(page, "Earlier drafts")
    page.locator(".page-editor-history button", has_text=text).first.click()


def test_examples_are_undone_one_by_one_and_the_draft_outlives_a_reload(page):
    editor(page).fill(MINE)
    choose_example(page, 1)
    choose_example(page, 0)
    page.locator(".page-editor").get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".page-output")).to_have_text("(2, 1)")
    press(page, "Undo")
    expect(editor(page)).to_have_value(re.compile("corner"))
    expect(page.get_by_text("Edited since this run")).to_be_visible()
    editor(page).press("ControlOrMeta+z")
    expect(editor(page)).to_have_value(MINE)
    editor(page).press("ControlOrMeta+Shift+z")
    expect(editor(page)).to_have_value(re.compile("corner"))

    page.reload()
    expect(editor(page)).to_have_value(re.compile("corner"))
    reopen(page, "mine")
    expect(editor(page)).to_have_value(MINE)


def test_a_fix_keeps_the_lines_typed_after_the_run(page):
    submit(page, BROKEN, "Run")
    expect(page.locator(".page-error")).to_be_visible()
    editor(page).fill(BROKEN + "\nprint('kept', z.shape)")
    press(page, "Apply this fix")
    expect(page.locator(".page-output")).to_have_text("kept torch.Size([6])")


def test_what_is_typed_while_a_run_is_away_stays_even_if_the_run_was_tidied(page):
    held = []

    def hold_runs(route):
        is_run = route.request.post_data_json["action"] == "run"
        held.append(route) if is_run else route.continue_()

    page.route(ACTIVITY, hold_runs)
    editor(page).fill(">>> print('first')")
    editor(page).press("ControlOrMeta+Enter")
    with saving(page, ">>> print('first')  # more"):
        page.keyboard.type("  # more")
    held[0].continue_()
    page.unroute(ACTIVITY)
    expect(page.locator(".page-output")).to_have_text("first")
    expect(editor(page)).to_have_value(">>> print('first')  # more")


def test_an_input_methods_enter_runs_nothing(page):
    editor(page).fill("print('composed')")
    event = {"key": "Enter", "keyCode": 229, "shiftKey": True, "bubbles": True, "cancelable": True}
    sending = "(node, event) => node.dispatchEvent(new KeyboardEvent('keydown', event))"
    assert editor(page).evaluate(sending, event)
    assert not editor(page).evaluate(sending, event | {"keyCode": 13})
    expect(page.locator(".page-output")).to_have_text("composed")


def test_a_second_tab_and_a_link_destroy_nothing(page, server):
    submit(page, "print('as run')", "Run")
    expect(page.locator(".page-output")).to_have_text("as run")
    with saving(page, "print('typed since')"):
        editor(page).fill("print('typed since')")

    with page.context.new_page() as other:
        other.goto(page.url)
        expect(editor(other)).to_have_value(re.compile("as run"))
        press(other, "Back to my draft")
        expect(editor(other)).to_have_value("print('typed since')")
        with saving(other, "print('typed since') # there"):
            editor(other).fill("print('typed since') # there")
        with saving(page, "print('typed since') # here"):
            editor(page).fill("print('typed since') # here")
        other.evaluate("dispatchEvent(new Event('focus'))")
        expect(editor(other)).to_have_value("print('typed since') # here")
    reopen(page, "# there")
    expect(editor(page)).to_have_value("print('typed since') # there")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker by its scratch folder")
def test_stop_ends_the_worker_and_so_does_a_second_run(page, folder):
    def start_endless_loop(name):
        code = f"import os\nopen(f'{name}-{{os.getpid()}}', 'w')\nwhile True: pass"
        submit(page, code, "Run")
        expect(page.get_by_text("Running…")).to_be_visible()
        mark = eventually(lambda: next(folder.rglob(f"{name}-*"), None))
        return int(mark.name.removeprefix(f"{name}-"))

    worker = start_endless_loop("first")
    press(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    eventually(lambda: not psutil.pid_exists(worker))

    worker = start_endless_loop("second")
    submit(page, "print('mended')", "Run")
    expect(page.locator(".page-output")).to_have_text("mended")
    eventually(lambda: not psutil.pid_exists(worker))


def test_the_controls_hold_still_on_a_laptop_and_the_running_line_stays_in_view(page):
    source = "import torch\nx = torch.arange(2)\n" + "\n" * 40 + "y = torch.ones(4, 8, 8) + 1"
    submit(page, source, "Run")
    expect(page.locator(".page-editor mark")).to_have_text("torch.arange(2)")
    following = page.get_by_role("button", name="Next step")
    where = following.bounding_box()
    for running in ("torch.ones(4, 8, 8)", "torch.ones(4, 8, 8) + 1"):
        following.click()
        expect(page.locator(".page-editor mark")).to_have_text(running)
        for shown in (following, page.locator(".tt-caption"), page.locator(".page-editor mark")):
            expect(shown).to_be_in_viewport(ratio=1)
        assert following.bounding_box() == where
    expect(page.locator(".page-editor-bar")).to_be_in_viewport(ratio=1)


def test_a_change_of_language_keeps_what_is_typed_and_rewords_the_rest(page, server):
    page.goto(f"{server.url}/memory-layout")
    question = part(page, "card-predict-memory-layout/table-strides").get_by_role("textbox")
    question.fill("(4,")
    card = part(page, "card-exercise-column-view")
    submit(card, "def column(x, j):\n    return x[j]", "Check")
    expect(card.locator(".page-notice")).to_contain_text("That is row j")
    editor(card).fill("def column(x, j):  # unfinished")
    press(page, "中文")
    expect(card.locator(".page-notice")).to_contain_text(re.compile("第 ?j ?行"))
    expect(card.get_by_role("button", name="检查")).to_be_visible()
    expect(editor(card)).to_have_value("def column(x, j):  # unfinished")
    expect(question).to_have_value("(4,")

    page.get_by_test_id("stMainMenuButton").click()
    expect(page.get_by_test_id("stMainMenuPopover")).to_contain_text("浅色")
    menu = page.get_by_test_id("stMainMenuPopover").inner_text()
    assert not re.search(r"\b[A-Z][a-z]+", menu.replace("Streamlit", ""))

    page.goto(f"{server.url}/playground?code={pack(BROKEN)}")
    expect(editor(page)).to_have_value(BROKEN)
    editor(page).press("ControlOrMeta+Enter")
    expect(page.locator(".page-fix").first).to_contain_text("应用")
    expect(page).to_have_url(re.compile("step=4"))
    address = page.url
    press(page, "English")
    expect(page.locator(".page-fix").first).to_contain_text("Apply this fix")
    expect(page.locator(".tt-badge")).to_have_text("error", ignore_case=True)
    assert page.url == address


def test_a_port_chosen_during_a_run_is_checked_when_it_ends(page):
    held = []
    page.route(ACTIVITY, lambda route: held.append(route))
    submit(page, "import torch\ntorch.ones(2).cumsum_(0)", "Run")
    press(page, "Ports")
    page.get_by_text("MSAdapter").click()
    for route in held:
        route.continue_()
    page.unroute(ACTIVITY)
    expect(page.locator(".page-notice.page-warning")).to_contain_text("marks Tensor.cumsum_")

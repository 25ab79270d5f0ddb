"""In a browser: the course by keyboard alone, axe's verdict, and progress that travels."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import part, press, serious_faults, submit, visiting
from tests.support.server import running_server

TIMES_TABLE = "def times_table(a, b):\nreturn a[:, None] * b"

AXE_STOPS = {
    "/": ".tt-cell",
    "/practice": '[data-part="practice-record"]',
    "/playground": ".page-editor",
    "/lab-reductions": ".tt-cell",
    "/lab-costs": "h1",
    "/compare": ".page-editor",
    "/numpy": ".page-editor",
    "/glossary": "#term-stride",
    "/reference": ".tt-cell",
    "/present?lesson=broadcasting": "h1",
    "/room": "input",
}
"""Pages, and what shows that each has loaded."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture
def page(browser, server):
    with visiting(browser, height=800, reduced_motion="reduce") as visit:
        visit.page.goto(server.launch_url)
        yield visit.page
        visit.assert_stayed_on(server)


def tab_to(target):
    expect(target).to_be_visible()
    for _press in range(150):
        if target.evaluate("node => node === document.activeElement"):
            return
        target.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def enter(scope, label, role="button"):
    target = scope.get_by_role(role, name=label).first
    tab_to(target)
    target.page.keyboard.press("Enter")


def test_a_lesson_and_a_puzzle_by_keyboard_alone(page):
    keyboard = page.keyboard
    enter(page.get_by_test_id("stMain"), "Broadcasting", "link")
    expect(page.get_by_role("link", name="All lessons")).to_be_attached()
    card = part(page, "card-predict-broadcasting/one-per-row")
    sequel = page.get_by_text("To say which dim you mean")
    expect(sequel).to_be_hidden()
    tab_to(card.get_by_role("textbox"))
    keyboard.type("2x3\n")
    expect(card).to_contain_text("You said: (2, 3)")
    expect(sequel).to_be_visible()

    stage = part(page, "figure-broadcasting/one-per-row").locator(".tt-stage")
    tab_to(stage.locator(".tt-previous"))
    keyboard.press("Enter")
    expect(stage).to_have_attribute("data-step", "1")

    card = part(page, "card-predict-broadcasting/expanded-write")
    tab_to(card.locator(".page-cell").first)
    for key in ("ArrowRight", "Enter", "ArrowDown", "Enter", "ArrowDown", "Enter"):
        keyboard.press(key)
    enter(card, "These cells change")
    expect(card).to_contain_text("Right: wide[0, 1], wide[1, 1], wide[2, 1]")

    enter(page, "All lessons", "link")
    expect(part(page, "entry-practice")).to_contain_text("Topics to come back to: 1")
    enter(part(page, "entry-puzzles"), "Puzzles", "link")
    expect(page.get_by_role("heading", name="Every product at once")).to_be_visible()
    tab_to(page.locator(".page-editor textarea"))
    keyboard.press("ControlOrMeta+a")
    keyboard.type(TIMES_TABLE)
    keyboard.press("ControlOrMeta+Enter")
    expect(page.get_by_text("Solved: 1 of")).to_be_visible()
    keyboard.press("Escape")
    enter(page, "Next one")
    expect(page.get_by_text("Puzzle 2 of")).to_be_visible()


def test_axe_finds_no_serious_fault(page, server):
    for path, loaded in AXE_STOPS.items():
        page.goto(server.url + path)
        expect(page.locator(loaded).first).to_be_visible()
        assert serious_faults(page) == [], path

    page.goto(f"{server.url}/broadcasting")
    press(part(page, "card-predict-broadcasting/both-stretch"), "It raises an error")
    expect(page.locator(".page-notice.page-wrong")).to_be_visible()
    assert serious_faults(page) == []

    page.emulate_media(color_scheme="dark")
    page.goto(f"{server.url}/myths?myth=clone-then-view")
    press(page, "False")
    expect(page.locator(".page-notice.page-right")).to_contain_text("keeps its strides")
    expect(page.locator(".tt-cell").first).to_be_visible()
    assert serious_faults(page) == []

    page.goto(f"{server.url}/puzzles?puzzle=times-table")
    submit(page, "def times_table(a, b):\n    return a[:, None] + b", "Check")
    expect(page.locator('.tt-cell[data-name^="yours"]').first).to_be_visible()
    assert serious_faults(page) == []

    page.evaluate("document.querySelector('.tt-stage').append(document.createElement('button'))")
    assert serious_faults(page) == [("button-name", "<button></button>")]


def test_progress_is_exported_erased_and_imported(page, tmp_path):
    expect(page.locator(".tt-cell").first).to_be_visible()
    expect(page.locator(".tt-play")).to_be_in_viewport(ratio=1)
    practice = part(page, "entry-practice")
    practice.click()
    press(page, "Just show me")
    press(page, "Next question")
    expect(page.get_by_text("Question 2")).to_be_visible()
    page.go_back()
    expect(practice).to_contain_text("Answered: 1")

    with page.expect_download() as download:
        press(page, "Export")
    download.value.save_as(tmp_path / "progress.json")
    press(page, "Reset")
    press(page, "Erase my progress")
    expect(practice).to_contain_text("Answered: 0")

    (tmp_path / "notes.txt").write_text("<b>notes</b>", encoding="utf-8")
    for file, news in (("notes.txt", "not a progress file"), ("progress.json", "New answers: 1")):
        expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
        press(page, "Import")
        page.locator("input[type=file]").set_input_files(tmp_path / file)
        expect(part(page, "colophon")).to_contain_text(news)
    expect(practice).to_contain_text("Answered: 1")

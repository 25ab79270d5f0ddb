"""The shape table beside the stage, in Chromium."""

import pytest

from tensor_tutor.visual.reel import reel_of
from tests.support.stage_page import open_stage, show

MODEL = """\
import torch
from torch import nn
def block():
    return nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Tanh())
model = nn.Sequential(block(), block(), *[nn.Tanh() for _ in range(30)], nn.Linear(3, 1))
model(torch.ones(4, 2))
"""
LAST = 37


@pytest.fixture(scope="module")
def reel(runner):
    return reel_of(runner.run(MODEL, backend="engine"))


@pytest.fixture(scope="module")
def page(browser):
    page = open_stage(browser, 1366, 768, reduced_motion="reduce")
    yield page
    assert not page.faults
    page.close()


def where(page):
    """The step, and the name of the marked row."""
    marked = page.locator(".tt-row[aria-selected=true] b").all_inner_texts()
    return int(page.get_attribute(".tt-stage", "data-step")), *marked


def test_rows_and_steps_follow_each_other(page, reel):
    show(page, reel, 0)
    assert where(page) == (0,)
    page.locator(".tt-row", has_text="ReLU").first.click()
    assert where(page) == (2, "1")
    page.keyboard.press("ArrowRight")
    assert where(page) == (3, "2")
    # The second block repeats the first, so it starts closed, and is one stop.
    page.keyboard.press("ArrowRight")
    assert where(page) == (6, "model[1]")
    page.keyboard.press("ArrowLeft")
    assert where(page) == (3, "2")


def test_a_layer_is_stepped_over_or_into(page, reel):
    show(page, reel, 0)
    page.locator(".tt-row").first.click()
    stops = []
    for tool in ("Into", "Over", "Into", "Over", "Over", "Over"):
        page.click(f".tt-step{tool}")
        stops.append(where(page))
    assert stops == [
        (1, "model[0]"),
        (6, "model[1]"),
        (4, "0"),
        (5, "1"),
        (6, "2"),
        (7, "model[2]"),
    ]


def test_the_keyboard_drives_the_tree(page, reel):
    show(page, reel, 0)
    page.focus(".tt-wholeTable")
    for key in ("Tab", "ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert where(page) == (4, "0")
    opened = page.locator(".tt-row[aria-expanded]")
    assert [row.get_attribute("aria-expanded") for row in opened.all()] == ["true", "false", "true"]


@pytest.mark.parametrize(("width", "height", "code"), [(1366, 768, True), (390, 800, False)])
def test_it_fits_with_the_failing_row_in_view(page, reel, width, height, code):
    page.set_viewport_size({"width": width, "height": height})
    show(page, reel, LAST, code=code)
    assert "wants in_features 3, got 2" in page.inner_text(".tt-culprit")
    card, rows, row, room = (
        page.locator(part).bounding_box()
        for part in (".tt-stage", ".tt-rows", ".tt-culprit", ".tt-room")
    )
    assert card["y"] + card["height"] <= height and room["height"] > 180
    assert rows["y"] <= row["y"] and row["y"] + row["height"] <= rows["y"] + rows["height"] + 1
    assert page.eval_on_selector(".tt-rows", "rows => rows.scrollWidth <= rows.clientWidth")
    page.click(".tt-wholeTable")
    assert page.locator(".tt-stage").bounding_box() == card
    assert not page.locator(".tt-room").is_visible()

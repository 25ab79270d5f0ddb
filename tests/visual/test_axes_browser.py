"""The axes view in Chromium: its default, its motion, pointing, and saving it."""

import pytest
from playwright.sync_api import expect

from tensor_tutor.visual.reel import reel_of
from tests.support.models_at_size import MODELS
from tests.support.stage_page import centre, scrub, show
from tests.visual.test_stage_browser import STRAYS, page, stage_page  # noqa: F401

SPLIT, SWAP = 3, 4


@pytest.fixture(scope="module")
def reel(runner):
    return reel_of(runner.run(MODELS["transformer with no transpose"], backend="engine"))


def test_large_steps_open_as_axes_and_small_ones_offer_them(page, runner):  # noqa: F811
    source = "import torch\nx = torch.ones(2, 3)\ny = torch.ones(20, 30)"
    show(page, reel_of(runner.run(source, backend="engine")))
    stage = page.locator(".tt-stage")
    expect(stage).to_have_attribute("data-kind", "axes")
    scrub(page, 1)
    expect(stage).to_have_attribute("data-kind", "create")
    page.click(".tt-view-axes")
    assert (page.locator(".tt-cell").count(), page.locator(".tt-bar").count()) == (0, 4)
    scrub(page, 2)
    page.click(".tt-view-grid")
    assert page.locator(".tt-cell").count() > 0
    scrub(page, 1)
    expect(stage).to_have_attribute("data-kind", "axes")


def test_an_axis_travels_to_its_new_place(page, reel):  # noqa: F811
    show(page, reel, start=SWAP)
    bars = page.locator(".tt-bar")
    (x0, y0), (x1, y1) = centre(bars.nth(2)), centre(bars.nth(5))
    expect(page.locator(".tt-rider").nth(1)).to_be_hidden()
    scrub(page, SWAP + 0.48)
    x, y = centre(page.locator(".tt-rider").nth(1))
    assert x1 + 5 < x < x0 - 5 and y0 + 5 < y < y1 - 5
    expect(bars.nth(5)).to_be_hidden()


def test_pointing_lights_an_axis_and_a_click_goes_to_its_step(page, reel):  # noqa: F811
    show(page, reel, start=SWAP)
    heads = centre(page.locator(".tt-bar").nth(5))
    page.mouse.move(*heads)
    assert page.locator(".tt-bar.tt-lit").count() == 3
    expect(page.locator(".tt-readout")).to_have_text(
        "heads 8 · dim 1 of q · stride 64 · from line 9"
    )
    page.mouse.click(*heads)
    expect(page.locator(".tt-stage")).to_have_attribute("data-step", str(SPLIT))


def test_a_clash_marks_its_lines_and_fits_a_phone(page, reel):  # noqa: F811
    show(page, reel)
    assert page.locator(".tt-cause .tt-number").all_inner_texts() == ["6", "9"]
    assert page.evaluate(STRAYS) == []
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.querySelector('.tt-plot svg').width.baseVal.value < 390")
    assert page.evaluate(STRAYS) == []


def test_it_is_saved_with_its_colours(page, reel):  # noqa: F811
    show(page, reel, start=SWAP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this step as SVG").click()
    saved = download.value.path().read_text(encoding="utf-8")
    assert ">swap<" in saved and 'fill="rgb(217, 233, 254)"' in saved

"""The stage in Chromium: every kind of picture, the controls, hovering and following a cell."""

import pytest
from playwright.sync_api import expect

from tensor_tutor.visual.reel import reel_of
from tests.support.gallery import GALLERY, SMALL, program
from tests.support.stage_page import centre, open_stage, scrub, show

POSES = """() => [...document.querySelectorAll('.tt-plot :is(path, text)')]
    .map((node) => node.getAttribute('transform') + node.style.cssText)"""

STRAYS = """() => {
    const frame = document.querySelector('.tt-canvas').getBoundingClientRect();
    const outside = (box) => box.left < frame.left - 1 || box.right > frame.right + 1
        || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
    return [...document.querySelectorAll('.tt-plot :is(.tt-cell, text)')]
        .filter((node) => outside(node.getBoundingClientRect())).map((node) => node.outerHTML);
}"""


@pytest.fixture(scope="module")
def stage_page(browser):
    page = open_stage(browser)
    yield page
    page.close()


@pytest.fixture
def page(stage_page):
    stage_page.set_viewport_size({"width": 1280, "height": 800})
    stage_page.mouse.move(0, 0)
    stage_page.faults.clear()
    yield stage_page
    assert stage_page.faults == []


@pytest.fixture
def play(page, runner):
    def play(source, **options):
        reel = reel_of(runner.run(source, backend="engine"))
        show(page, reel, **options)
        return reel

    return play


def cell(page, name):
    return page.locator(f'.tt-cell[data-name="{name}"]')


def names(page, flag):
    found = page.locator(f".tt-cell.{flag}")
    return found.evaluate_all("cells => cells.map((c) => c.dataset.name || c.dataset.place)")


@pytest.mark.parametrize("name", GALLERY)
def test_each_picture_is_drawn_moves_and_fits(page, play, name):
    reel = play(program(name))
    scene, steps = reel["frames"][-1]["scene"], len(reel["frames"])
    if reel["frames"][-1]["large"]:
        page.click(".tt-view-grid")
    expect(page.locator(".tt-stage")).to_have_attribute("data-kind", GALLERY[name][0])
    assert page.locator(".tt-cell").count() == len(scene["cells"]) > 0
    assert page.evaluate(STRAYS) == []
    at_rest = page.evaluate(POSES)
    scrub(page, steps - 0.6)
    assert (page.evaluate(POSES) != at_rest) == (scene["duration"] > 0)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.querySelector('.tt-plot svg').width.baseVal.value < 390")
    assert page.evaluate(STRAYS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_cell_is_between_its_two_places_in_mid_flight(page, play):
    steps = len(play(program("transpose"))["frames"])
    start, end = centre(cell(page, "x[1, 0]"))[0], centre(cell(page, "y[0, 1]"))[0]
    scrub(page, steps - 0.5)
    assert start + 10 < centre(cell(page, "y[0, 1]"))[0] < end - 10


def test_a_run_with_the_same_shapes_shows_its_own_values_and_nothing_of_the_last(page, play):
    source = "import torch\nx = torch.arange({0}, {0} + 6).view(2, 3)\ny = x.t()"
    play(source.format(10))
    at_rest = page.evaluate(POSES)
    page.mouse.move(*centre(cell(page, "y[1, 1]")))
    scrub(page, 2.5)
    page.mouse.move(0, 0)
    play(source.format(70))
    assert set(page.locator(".tt-values text").all_text_contents()) == set(map(str, range(70, 76)))
    assert page.evaluate(POSES) == at_rest


def test_hovering_lights_the_slot_and_every_alias(page, play):
    play(program("transpose"))
    page.mouse.move(*centre(cell(page, "y[1, 1]")))
    assert sorted(names(page, "tt-lit")) == ["0:4", "x[1, 1]", "y[1, 1]"]
    expect(page.locator(".tt-readout")).to_contain_text("0 + 1×1 + 1×3 = 4")
    page.mouse.move(*centre(page.locator('.tt-cell[data-name=""][data-place="0:2"]')))
    expect(page.locator(".tt-readout")).to_contain_text("x[0, 2], y[2, 0]")


def test_hovering_a_result_lights_its_sources_and_shows_their_sum(page, play):
    play(program("reduce"))
    page.mouse.move(*centre(cell(page, "s[0, 1]")))
    assert names(page, "tt-source") == ["x[0, 1]", "x[1, 1]", "x[2, 1]", "0:1", "0:5", "0:9"]
    expect(page.locator(".tt-readout")).to_contain_text("11 + 15 + 19 = 45")


def test_keys_step_the_program_and_walk_the_cells(page, play):
    play(program("transpose"), start=0)
    page.focus(".tt-play")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tt-code mark")).to_have_text("x.t()")
    page.focus(".tt-canvas")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".tt-readout")).to_contain_text("x[1, 1] = 14")


def test_playing_runs_to_the_end_with_no_request(page, play):
    play(program("transpose"), start=1)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.click(".tt-play")
    page.wait_for_selector(".tt-stage[data-step='2'][data-state=moving]")
    expect(page.locator(".tt-play")).to_have_attribute("aria-label", "Replay", timeout=30_000)
    assert requests == []


def test_a_click_follows_a_cell_back_to_the_inputs(page, play):
    play(f"import torch\n{SMALL}y = x.t().contiguous()\nother = torch.ones(2)\nz = y.sum(1)")
    page.mouse.click(*centre(cell(page, "z[2]")))
    assert page.locator(".tt-stop").count() == 5
    page.locator(".tt-stop").nth(1).click()
    assert {"x[0, 2]", "x[1, 2]"} == {n for n in names(page, "tt-followed") if n.startswith("x[")}


def test_a_3d_tensor_can_be_turned(page, play):
    play(program("permute"))
    page.click(".tt-view-solid")
    expect(page.locator(".tt-cube")).to_have_count(48)
    far_corner = page.locator(".tt-cube", has_text="23").first
    before = centre(far_corner)
    x, y = centre(page.locator(".tt-solids"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 120, y, steps=4)
    page.mouse.up()
    assert centre(far_corner)[0] < before[0] - 20


def test_a_wrong_reshape_scrambles_the_image(page, play):
    play(program("scramble"))
    page.click(".tt-view-image")
    expect(page.locator(".tt-other image")).to_have_count(2)
    pictures = page.evaluate("document.querySelector('.tt-other > *').data.map((trace) => trace.z)")
    assert pictures[0][0][23] == [255, 0, 0]
    assert pictures[1] != pictures[0]


def test_a_learners_text_stays_text(page, play):
    markup = "<b id=leak>hi</b>"
    play(
        "import torch\nd = {'<i>': torch.ones(2)}\n"
        f"print('{markup}')\nd['<i>'].t()\n{{}}['{markup}']"
    )
    assert page.locator("#leak").count() == 0
    expect(page.locator(".tt-output")).to_contain_text(markup)
    expect(page.locator(".tt-error")).to_contain_text(markup)
    expect(page.locator(".tt-plot")).to_contain_text("d['<i>']")


def test_a_step_beyond_the_reel_is_asked_for_and_then_drawn(page, runner):
    trace = runner.run(program("copy"), backend="engine")
    show(page, reel_of(trace, budget=1), start=0)
    scrub(page, 4)
    assert page.evaluate("asked") == [3]
    page.locator(".tt-previous").click()
    page.locator(".tt-play").click()
    page.evaluate("answer({reason: 'It has gone.'})")
    expect(page.locator(".tt-readout")).to_have_text("It has gone.")
    expect(page.locator(".tt-play")).not_to_have_attribute("aria-label", "Pause")
    assert page.evaluate("asked") == [3]
    scrub(page, 2)
    scrub(page, 4)
    page.evaluate("(reel) => answer({reel})", reel_of(trace, 1, budget=1))
    assert page.evaluate("asked") == [3, 1, 3]
    page.evaluate("(reel) => answer({reel})", reel_of(trace, 3, budget=1))
    expect(cell(page, "z[2, 1]")).to_be_visible()


def test_a_small_steps_axes_are_asked_for_and_then_drawn(page, runner):
    trace = runner.run(program("copy"), backend="engine")
    show(page, reel_of(trace, every_view=False), start=1)
    assert page.evaluate("asked") == []
    page.get_by_role("button", name="Axes").click()
    expect(page.locator(".tt-stage")).to_have_attribute("data-state", "waiting")
    expect(cell(page, "x[0, 0]")).to_be_visible()
    page.evaluate("answer({reason: 'It has gone.'})")
    expect(page.locator(".tt-readout")).to_have_text("It has gone.")
    expect(page.get_by_role("button", name="Grid")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".tt-stage")).to_have_attribute("data-state", "rest")

    page.get_by_role("button", name="Axes").click()
    page.locator(".tt-next").click()
    with page.expect_download():
        page.locator(".tt-save").first.click()
        page.evaluate("(reel) => answer({reel})", reel_of(trace, 1))
    assert page.evaluate("asked") == [1, 1]
    expect(page.locator(".tt-stage")).to_have_attribute("data-kind", "axes")
    expect(page.locator(".tt-stage")).to_have_attribute("data-state", "rest")


def test_reduced_motion_shows_each_step_at_rest(browser, runner):
    page = open_stage(browser, reduced_motion="reduce")
    show(page, reel_of(runner.run(program("copy"), backend="engine")), start=0, autoplay=True)
    expect(page.locator(".tt-play")).to_have_attribute("aria-label", "Play")
    state = page.evaluate(
        "() => { document.querySelector('.tt-next').click(); return {...stage.node.dataset} }"
    )
    assert (state["step"], state["state"]) == ("1", "rest")
    page.close()


def test_a_long_program_opens_at_its_running_line(page, play):
    play("import torch\n" + "n = 1\n" * 40 + "x = torch.ones(2)")
    expect(page.locator(".tt-code mark")).to_be_in_viewport()


def test_the_cards_of_a_backward_pass_do_not_cover_their_labels(page, play):
    play(program("backward"))
    painted = page.locator(".tt-plot :is(.shapelayer path, .tt-labels text)").evaluate_all(
        """nodes => nodes.map((node) => node.tagName === 'text' ? 'label'
            : node.closest('.layer-above') ? 'arrow' : 'card')"""
    )
    assert "card" in painted and "card" not in painted[painted.index("label") :]

"""The stage keeps to its height, and nothing that the reader aims at moves between steps."""

import pytest

from tensor_tutor.visual.reel import reel_of
from tests.support.gallery import program
from tests.support.pages import serious_faults
from tests.support.stage_page import centre, open_stage, scrub, show

# Short and tall pictures, short and long captions, names that pile up, output and an error.
UNEVEN = (
    "import torch\none = torch.ones(1)\nx = torch.arange(64).view(8, 8)\n"
    + "n = 1\n" * 30
    + "first, second, third, fourth = x.chunk(4)\nprint(x)\n"
    "y = x.t()\nz = y.contiguous()\nblock = torch.zeros(2, 2, 2)\ny.view(64)"
)
TRANSPOSE, COPY = 4, 5

AT_EACH_STEP = """() => {
    const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
    const inside = (inner, outer) => inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
    return stage.content.reel.frames.map((_frame, step) => {
        stage.content.clock.rest(step);
        const [card, next, header] = [".tt-stage", ".tt-next", ".tt-header"].map(box);
        return {
            places: [card.height, next.x, next.y, header.y, header.height, scrollY],
            whole: [".tt-controls", ".tt-results"].every((part) => inside(box(part), card))
                && inside(box(".tt-caption"), header)
                && (!box(".tt-code") || inside(box(".tt-running"), box(".tt-code"))),
            cell: box(".tt-cell").width,
        };
    });
}"""


@pytest.fixture(scope="module")
def stage_page(browser):
    page = open_stage(browser, has_touch=True)
    yield page
    page.close()


@pytest.fixture
def page(stage_page):
    stage_page.set_viewport_size({"width": 1366, "height": 768})
    stage_page.evaluate("""() => {
        document.body.className = "";
        document.body.style.cssText = "margin: 0; padding: 12px 12px 2000px";
        scrollTo(0, 0);
    }""")
    yield stage_page
    assert stage_page.faults == []


@pytest.fixture(scope="module")
def uneven(runner):
    reel = reel_of(runner.run(UNEVEN, backend="engine"))
    assert [reel["frames"][step]["badge"] for step in (TRANSPOSE, COPY)] == ["view", "copy"]
    return reel


@pytest.fixture(scope="module")
def small(runner):
    return reel_of(runner.run(program("transpose"), backend="engine"))


def height(page):
    return page.locator(".tt-stage").bounding_box()["height"]


def hidden_height(page):
    return page.locator(".tt-room").evaluate("(room) => room.scrollHeight - room.clientHeight")


def is_in_view(page, selector):
    room = page.locator(".tt-room").bounding_box()
    return room["y"] < centre(page.locator(selector))[1] < room["y"] + room["height"]


def limit(page, length):
    page.evaluate("(to) => document.body.style.setProperty('--tt-stage-height', to)", length)


@pytest.mark.parametrize(("width", "code"), [(1366, True), (720, True), (390, True), (720, False)])
def test_the_controls_and_the_caption_hold_still_on_screen(page, uneven, width, code):
    page.set_viewport_size({"width": width, "height": 768})
    show(page, uneven, code=code)
    steps = page.evaluate(AT_EACH_STEP)
    assert len({tuple(step["places"]) for step in steps}) == 1
    assert all(step["whole"] for step in steps)
    assert min(step["cell"] for step in steps) >= 24
    assert height(page) == 768 - 7 * 16


def test_a_small_program_takes_only_what_it_needs_unless_told_to_fill(page, small):
    show(page, small)
    assert height(page) < 600
    assert hidden_height(page) == 0
    page.evaluate("document.body.className = 'tt-fill'")
    assert height(page) == 768 - 7 * 16


def test_the_picture_shrinks_when_the_page_lowers_the_limit(page, small):
    show(page, small)
    cell = "document.querySelector('.tt-cell').getBoundingClientRect().width"
    before = page.evaluate(cell)
    limit(page, "450px")
    page.wait_for_function(f"{cell} < {before} - 4")
    assert (height(page), hidden_height(page)) == (450, 0)


def test_a_still_picture_keeps_to_the_limit(page, uneven):
    limit(page, "300px")
    picture = {"scene": uneven["frames"][COPY]["scene"], "words": uneven["words"]}
    page.evaluate("(picture) => stage.show(module.still(Plotly, picture))", picture)
    assert height(page) == 300
    assert hidden_height(page) > 0


def test_a_tall_picture_follows_what_moves(page, uneven):
    page.set_viewport_size({"width": 390, "height": 768})
    show(page, uneven, start=TRANSPOSE)
    assert is_in_view(page, '.tt-cell[data-name="y[0, 0]"]')
    assert not is_in_view(page, '.tt-cell[data-name="x[0, 0]"]')
    scene = uneven["frames"][COPY]["scene"]
    last = max((c for c in scene["cells"] if "enter" in c), key=lambda c: c["enter"][1])
    slot = [c for c in scene["cells"] if "enter" in c and "grid" not in c][-1]
    for cell, selector in [
        (slot, '.tt-cell[data-name=""][data-place="{}:{}"]'.format(*slot["place"])),
        (last, '.tt-cell[data-name="z[7, 7]"]'),
    ]:
        scrub(page, COPY + (cell["enter"][1] - 0.002) / scene["duration"])
        assert is_in_view(page, selector)
    assert page.evaluate("scrollY") == 0


def test_the_arrow_keys_bring_their_cell_into_view(page, uneven):
    limit(page, "400px")
    show(page, uneven, start=TRANSPOSE)
    page.focus(".tt-canvas")
    for _press in range(11):
        page.keyboard.press("ArrowDown")
    assert is_in_view(page, '.tt-lit[data-name=""]')


def test_pointing_and_following_move_nothing(page, small):
    page.set_viewport_size({"width": 390, "height": 768})
    show(page, small)
    before = centre(page.locator(".tt-next"))
    page.mouse.click(*centre(page.locator('.tt-cell[data-name="y[1, 1]"]')))
    assert page.locator(".tt-stop").count() > 1
    assert centre(page.locator(".tt-next")) == before


@pytest.mark.parametrize("reel", ["small", "uneven"])
def test_a_finger_scrolls_the_page_through_the_picture(page, reel, request):
    page.set_viewport_size({"width": 390, "height": 768})
    show(page, request.getfixturevalue(reel))
    page.locator(".tt-room").evaluate("(room) => room.scrollTop = room.scrollHeight")
    x, y = centre(page.locator(".tt-room"))
    assert page.evaluate("(at) => !!document.elementFromPoint(...at).closest('.tt-canvas')", [x, y])
    # Touches go to the compositor, which learns of that scroll only with a later frame.
    for _frame in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")
    screen = page.context.new_cdp_session(page)
    for kind, up in [("Start", 0), ("Move", 10), ("Move", 60), ("Move", 160)]:
        fingers = [{"x": x, "y": y - up}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    page.wait_for_function("scrollY > 80")
    # The finger rests before it lifts, or the page would glide on into the next test.
    page.wait_for_timeout(300)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.locator(".tt-pointing").count() == 0


def test_a_new_theme_and_a_new_program_can_come_at_once(page, small):
    show(page, small)
    show(page, small, theme="dark")
    assert page.locator(".tt-plot .js-plotly-plot").count() == 1


def test_every_pane_that_scrolls_can_be_reached_by_keyboard(page, uneven):
    page.set_viewport_size({"width": 390, "height": 768})
    show(page, uneven)
    assert serious_faults(page) == []

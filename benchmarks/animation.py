"""Frames a second while every cell moves, and what stepping and pointing send to the server."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks.browsing import app_page, chromium
from benchmarks.measuring import Result, require
from tensor_tutor.lessons.links import pack

TARGETS = {8: 55, 16: 30}
"""Frames a second, by the side of a square tensor."""
PROGRAM = "import torch\nx = torch.arange({side} ** 2).view({side}, {side})\ny = x.t().contiguous()"
MOVING_STEPS = {2: "transpose", 3: "copy"}

PLAY_NEXT_STEP = """async () => {
    const stage = document.querySelector(".tt-stage");
    const frame = () => new Promise(requestAnimationFrame);
    stage.querySelector(".tt-next").click();
    await frame();
    const start = performance.now();
    let frames = 0;
    for (; stage.dataset.state === "moving"; frames++) await frame();
    return (1000 * frames) / (performance.now() - start || 1);
}"""


def measure() -> Iterator[Result]:
    sent: list[object] = []
    with chromium() as browser, app_page(browser) as page:
        page.on("request", lambda request: sent.append(request))
        page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
        for side, target in TARGETS.items():
            page.goto(f"/playground?step=2&code={pack(PROGRAM.format(side=side))}")
            page.wait_for_selector(".tt-stage[data-step='1'][data-state=rest]")
            page.wait_for_timeout(2000)
            require(sent, "messages are not being counted")
            sent.clear()
            rates = zip(*(_play(page) for _round in range(3)), strict=True)
            for name, rate in zip(MOVING_STEPS.values(), map(median, rates), strict=True):
                what = f"{name} of {side**2} cells"
                yield Result(what, f"{target} fps", f"{rate:.0f} fps", rate >= target)
            _point(page)
            yield Result("stepping and pointing", "none", f"{len(sent)} messages", not sent)


def _play(page: Page) -> list[float]:
    """The frame rate of each moving step. Afterwards the stage is back where it was."""
    rates = [page.evaluate(PLAY_NEXT_STEP) for _step in MOVING_STEPS]
    for _step in MOVING_STEPS:
        page.locator(".tt-previous").click()
    return rates


def _point(page: Page) -> None:
    box = page.locator(".tt-room").bounding_box()
    assert box is not None
    hits = 0
    for place in range(40):
        share = place / 40
        page.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"])
        hits += page.locator(".tt-pointing").count()
    require(hits, "the pointer met no cell")
    page.wait_for_timeout(500)

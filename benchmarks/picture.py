"""From Ctrl+Enter to a new picture of 64 cells, beside the same press in the last release."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.browsing import app_page, chromium
from benchmarks.measuring import Result, faster
from benchmarks.release import release_checkout

TARGET = 3
ROUNDS = 31
LESSON_NUMBER = 1000
LESSON = """\
---
format: 1
title: Sixty-four cells
goal: Be timed.
minutes: 1
---

::: example cells
```python
{program}
```
:::
"""

# The second animation frame begins once the first, which holds the picture, is painted.
TIME_A_PRESS = """async (number) => {
    const frame = () => new Promise(requestAnimationFrame);
    const texts = () => [...document.querySelectorAll(".tt-stage svg text")];
    const start = performance.now();
    document.querySelector(".page-editor textarea").dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
    while (!texts().some((node) => node.textContent === String(number))) {
        if (performance.now() - start > 60000) throw new Error("no picture came");
        await frame();
    }
    await frame();
    return (performance.now() - start) / 1000;
}"""
PAUSE = """() => document.querySelector('.tt-stage[data-state="moving"] .tt-play')?.click()"""


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as course, release_checkout() as old, chromium() as browser:
        folder = Path(course, "01-timed")
        folder.mkdir()
        text = LESSON.format(program=_program(LESSON_NUMBER))
        (folder / "en.md").write_text(text, encoding="utf-8")
        with (
            app_page(browser, [Path(course)]) as ours,
            app_page(browser, [Path(course)], old) as theirs,
        ):
            for page in (ours, theirs):
                page.goto("/timed")
                page.get_by_role("button", name="Edit and run").click()
            yield _compare("run to picture, in a lesson", ours, theirs)
            for page in (ours, theirs):
                page.goto("/playground")
            yield _compare("in the playground", ours, theirs)


def _compare(what: str, *pages: Page) -> Result:
    numbers = [2000 + 100 * turn for turn in range(ROUNDS + 1)]
    times = [[time_a_press(page, number) for page in pages] for number in numbers]
    ours, theirs = map(median, zip(*times[1:], strict=True))
    return faster(what, ours, theirs, TARGET)


def _program(number: int) -> str:
    return f"x = torch.arange({number}, {number} + 64)\ny = x.view(8, 8)\nz = y.t()"


def time_a_press(page: Page, number: int) -> float:
    page.wait_for_selector(".tt-stage")
    page.locator(".page-editor textarea").fill(f"import torch\n{_program(number)}")
    # A learner pauses too, which lets the last update finish.
    page.wait_for_timeout(600)
    seconds = float(page.evaluate(TIME_A_PRESS, number))
    # Left playing, this picture would take the processor from the other page's press.
    page.evaluate(PAUSE)
    return seconds

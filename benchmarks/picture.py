"""From pressing Run to a new picture of 64 cells, beside an update that runs no code.

Both are the same press in the same editor of a lesson. The lesson's own program is served from
the cache; the same program with other numbers has to run.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.browsing import app_page
from benchmarks.measuring import Result, duration, within

TARGET = 2.5
ROUNDS = 9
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


def measure() -> Iterator[Result]:
    numbers = [2000 + 100 * turn for turn in range(ROUNDS + 1)]
    with tempfile.TemporaryDirectory() as course:
        folder = Path(course, "01-timed")
        folder.mkdir()
        text = LESSON.format(program=_program(LESSON_NUMBER))
        (folder / "en.md").write_text(text, encoding="utf-8")
        with app_page([Path(course)]) as page:
            page.goto("/timed")
            page.get_by_role("button", name="Edit and run").click()
            own = page.locator(".page-editor textarea").input_value()
            pairs = [(_press(page, own, n), _press(page, own, LESSON_NUMBER)) for n in numbers]
            page.goto("/playground")
            playground = [_press(page, own, number) for number in numbers]
    running, cached = map(median, zip(*pairs[1:], strict=True))
    yield within("run to picture, in a lesson", running, cached, TARGET)
    yield within("in the playground", median(playground[1:]), cached, TARGET)
    slowest = max(*playground[1:], *(seconds for seconds, _cached in pairs[1:]))
    yield Result("the slowest press", "", duration(slowest), None)


def _program(number: int) -> str:
    return f"x = torch.arange({number}, {number} + 64)\ny = x.view(8, 8)\nz = y.t()"


def _press(page: Page, own: str, number: int) -> float:
    page.wait_for_selector(".tt-stage")
    page.locator(".page-editor textarea").fill(own.replace(str(LESSON_NUMBER), str(number)))
    # A learner pauses too, which lets the last update finish.
    page.wait_for_timeout(300)
    return float(page.evaluate(TIME_A_PRESS, number))

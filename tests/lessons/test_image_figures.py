"""A lesson's `image` option, from the fence to the picture."""

from playwright.sync_api import expect

from tests.support.pages import part, visiting
from tests.support.server import running_server

LESSON = """---
format: 1
title: Pictures
goal: See one.
minutes: 5
---

::: example asked
```python image
x = torch.ones(8, 8, 3).permute(2, 0, 1)
```
:::

::: example plain
```python
x = torch.ones(8, 8, 3).permute(2, 0, 1)
```
:::
"""


def test_only_a_marked_figure_opens_in_the_image_view(browser, tmp_path):
    folder = tmp_path / "course" / "30-pictures"
    folder.mkdir(parents=True)
    (folder / "en.md").write_text(LESSON, encoding="utf-8")
    with (
        running_server(tmp_path / "data", courses=[folder.parent]) as server,
        visiting(browser, reduced_motion="reduce") as visit,
    ):
        visit.page.goto(f"{server.url}/pictures")
        for name, pressed in [("asked", "true"), ("plain", "false")]:
            figure = part(visit.page, f"figure-pictures/{name}")
            figure.locator(".tt-stage").scroll_into_view_if_needed()
            expect(figure.locator(".tt-view-image")).to_have_attribute("aria-pressed", pressed)

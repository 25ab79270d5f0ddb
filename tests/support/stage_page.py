"""The stage alone in a page, with no server: the browser's requests are answered from files."""

import json
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

STAGE = Path(__file__).parents[2] / "visual" / "web" / "stage"

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Stage</title>
<link rel="stylesheet" href="stage.css">
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="margin: 0; padding: 12px"><script src="plotly.min.js"></script>
<script type="module">
import * as module from "./stage.js";
window.module = module;
window.stage = new module.Stage(document.body);
</script>"""


def _answer(route):
    name = Path(urlsplit(route.request.url).path).name
    if not name:
        route.fulfill(body=PAGE, content_type="text/html")
    elif name == "plotly.min.js":
        route.fulfill(path=str(files("plotly") / "package_data" / name))
    else:
        route.fulfill(path=STAGE / name)


def open_stage(browser, width=1280, height=800, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.route("**/*", _answer)
    page.goto("http://localhost/")
    page.wait_for_function("window.stage")
    return page


def show(page, reel, start=-1, autoplay=False, theme="light", code=True):
    start %= max(len(reel["frames"]), 1)
    options = {"start": start, "autoplay": autoplay, "loop": False, "showCode": code}
    page.evaluate(
        """([reel, options, theme]) => {
            window.asked = [];
            options.onMissing = (step) => new Promise((resolve) => {
                window.asked.push(step);
                window.answer = resolve;
            });
            stage.setTheme(theme);
            stage.show(module.program(Plotly, JSON.parse(reel), options));
        }""",
        # Playwright takes seconds to carry a large object, and no time for text.
        [json.dumps(reel), options, theme],
    )
    if reel["frames"]:
        page.wait_for_selector(".tt-stage:is([data-state=rest], [data-state=moving])")


def scrub(page, position):
    """Drag the slider: 2.5 is half way through the third step."""
    page.locator(".tt-scrub").evaluate(
        "(slider, to) => { slider.value = to; slider.dispatchEvent(new Event('input')) }", position
    )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

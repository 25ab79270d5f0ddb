"""The static site: what a visitor downloads, and a run and a check beside the app's."""

import gzip
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Page

from benchmarks.browsing import app_page, chromium
from benchmarks.measuring import COMMAND, Result, duration, require, seconds_of, within
from benchmarks.picture import time_a_press
from tensor_tutor.lessons.catalog import load_course
from tests.support.static_site import FileServer, wait_for_python, wait_until_kept

ROUNDS = 15
EXERCISE = '[data-part="card-exercise-column-view"]'

NOTE_THE_FIRST_PICTURE = """new MutationObserver(() => {
    if (document.querySelector(".tt-cell")) window.drawnAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""
ASKED_BEFORE_IT = """() => performance.getEntries()
    .filter((entry) => entry.initiatorType && entry.startTime < drawnAt).map(({ name }) => name)"""
TIME_A_CHECK = """async (card, mood) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    card.querySelector(".page-editor-buttons button").click();
    while (!card.querySelector(`.page-notice.page-${mood}`)) {
        if (performance.now() - start > 60000) throw new Error("no verdict came");
        await frame();
    }
    await frame();
    return (performance.now() - start) / 1000;
}"""


def measure() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        FileServer(Path(folder)) as server,
        chromium() as browser,
    ):
        built = subprocess.run([*COMMAND, "site", "--out", server.out], capture_output=True)
        require(built.returncode == 0, built.stderr.decode())
        sizes = {path: _sent(path) for path in server.out.rglob("*") if path.is_file()}
        ids = {lesson.id for lesson in load_course().lessons}
        heaviest = max((path for path in sizes if path.parent.name in ids), key=sizes.__getitem__)
        lesson = f"{server.url}/{heaviest.parent.relative_to(server.out).as_posix()}/"

        site = browser.new_page(viewport={"width": 1440, "height": 1000})
        site.set_default_timeout(120_000)
        site.add_init_script(NOTE_THE_FIRST_PICTURE)
        first = seconds_of(lambda: _open(site, lesson))
        paths = {
            Path(folder + unquote(urlsplit(url).path)) for url in site.evaluate(ASKED_BEFORE_IT)
        }
        needed = sum(sizes.get(path, 0) for path in (heaviest, *paths))
        yield _under("the first picture of the heaviest lesson", needed, 2)
        yield _under("everything", sum(sizes.values()), 15)
        wait_until_kept(site)
        again = seconds_of(lambda: _open(site, f"{server.url}/playground/"))
        found = f"{duration(first)} at the first visit, {duration(again)} later"
        yield Result("until Python is ready", "", found, None)

        with app_page(browser) as app:
            app.goto("/playground")
            runs = _medians(lambda page, turn: time_a_press(page, 2000 + 100 * turn), site, app)
            yield within("run to picture, against the app", *runs, 1)
            _open(site, f"{server.url}/memory-layout/")
            app.goto("/memory-layout")
            yield within("a check, against the app", *_medians(_time_a_check, site, app), 3)


def _sent(path: Path) -> int:
    """As a host that compresses would send it."""
    data = path.read_bytes()
    return min(len(data), len(gzip.compress(data, 6)))


def _under(what: str, size: int, megabytes: int) -> Result:
    return Result(what, f"under {megabytes} MB", f"{size / 1e6:.2f} MB", size < megabytes * 1e6)


def _open(page: Page, url: str) -> None:
    page.goto(url)
    wait_for_python(page)


def _medians(time: Callable[[Page, int], float], site: Page, app: Page) -> tuple[float, float]:
    times = [(time(site, turn), time(app, turn)) for turn in range(ROUNDS + 2)][2:]
    return median(ours for ours, _theirs in times), median(theirs for _ours, theirs in times)


def _time_a_check(page: Page, turn: int) -> float:
    index, mood = (("j", "wrong"), (":, j", "right"))[turn % 2]
    card = page.locator(EXERCISE)
    card.locator("textarea").fill(f"def column(x, j):\n    return x[{index}]  # {turn}")
    page.wait_for_timeout(600)
    return float(card.evaluate(TIME_A_CHECK, mood))

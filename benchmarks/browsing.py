"""The real app in Chromium, for the benchmarks of the stage."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import ROOT
from tests.support.server import running_server


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


@contextmanager
def app_page(browser: Browser, courses: Sequence[Path] = (), root: Path = ROOT) -> Iterator[Page]:
    """A blank page, whose relative addresses lead to a new server of the checkout at `root`."""
    options = [f"--course={course}" for course in courses]
    with (
        tempfile.TemporaryDirectory() as data,
        running_server(data, options=("--data", data, *options), root=root) as server,
    ):
        page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 1000})
        page.set_default_timeout(120_000)
        yield page

"""Starts Chromium for the tests, in which no page lives long enough to repay a slow start."""

import shutil

_OPTIONS = [
    # No picture uses WebGL, and a GPU in software is slower than none.
    "--disable-gpu",
    "--disable-software-rasterizer",
    # No optimising compiler, and no second parse of plotly.js for the sake of a stack trace.
    "--js-flags=--max-opt=1 --no-enable-lazy-source-positions",
]


def launch(playwright):
    """The system's, or else Playwright's. The shell is the same engine, with no window to make."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=program, args=_OPTIONS)

import gc
import os
from functools import cache
from types import SimpleNamespace

import pytest

# Traces and scenes are many small objects. At the usual 700, collecting takes a tenth of the time.
gc.set_threshold(50_000)
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["TENSOR_TUTOR_LANGUAGE"] = "en"


@pytest.fixture(scope="session")
def runner():
    from tensor_tutor.tutor.runner import Runner

    with Runner() as shared:
        yield shared


@pytest.fixture(scope="session")
def lesson_runner(runner):
    """Runs a program once on each back end, however many tests of the course look at it."""
    once = cache(runner.run)

    def run(source, *, backend, show_last=False):
        return once(source, backend=backend, show_last=show_last)

    return SimpleNamespace(run=run, call=runner.call)


def pytest_collection_finish():
    # PyTorch and thousands of tests stay to the end, so no collection need look through them.
    gc.freeze()


@pytest.fixture(scope="session")
def browser():
    """In CI, having no Chromium is a failure."""
    from playwright.sync_api import Error, sync_playwright

    from tests.support.chromium import launch

    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"Chromium did not start: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()

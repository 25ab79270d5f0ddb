"""Takes the README's picture from the running app: `make screenshot`."""

import shutil
import sys
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.support.pages import submit, visiting
from tests.support.server import running_server
from tests.support.stage_page import centre, scrub

PROGRAM = """import torch

x = torch.arange(10, 22).view(3, 4)
y = x[:, 1:].t()
print(y.stride(), y.is_contiguous())

z = y.reshape(-1)  # view or copy?"""


def main(target):
    with TemporaryDirectory() as data, running_server(data) as server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        options = {"device_scale_factor": 1.5, "reduced_motion": "reduce"}
        with visiting(browser, 1280, 840, **options) as visit:
            page = visit.page
            page.goto(server.launch_url)
            page.goto(f"{server.url}/playground")
            submit(page, PROGRAM, "Run")
            page.locator(".tt-count", has_text="of 6").wait_for()
            scrub(page, 4)
            page.wait_for_selector(".tt-stage[data-step='3'][data-state=rest]")
            page.wait_for_load_state("networkidle")
            page.mouse.move(*centre(page.locator('.tt-cell[data-name="y[2, 1]"]')))
            page.screenshot(path=target)


if __name__ == "__main__":
    main(sys.argv[1])

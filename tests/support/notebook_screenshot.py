"""Remakes the README's picture of a notebook.

Usage: python -m tests.support.notebook_screenshot FILE
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.jupyter_lab import Lab, running_lab
from tests.support.kernels import install_kernels
from tests.support.stage_page import centre

CELLS = [
    "%load_ext tensor_tutor",
    "import torch\nB, T = 1, 3\nx = torch.arange(12).view(B, 2, T, 2)",
    "%%tutor\ny = x.transpose(1, 2).reshape(B, T, -1)",
]


def main(file):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = install_kernels(Path(name))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 900}, reduced_motion="reduce")
        with running_lab(folder) as address:
            lab = Lab(page, address, folder)
            lab.create("attention", CELLS, "torch")
            lab.run(0, 1, 2)
            stage = lab.stage(2)
            stage.locator(".tt-next").click()
            page.mouse.move(*centre(stage.locator('.tt-cell[data-name="y[0, 1, 2]"]')))
            page.wait_for_timeout(1000)
            first, last = (lab.cell(number).bounding_box() for number in (0, 2))
            height = last["y"] + last["height"] - first["y"]
            page.screenshot(path=file, clip=first | {"height": height})


if __name__ == "__main__":
    main(sys.argv[1])

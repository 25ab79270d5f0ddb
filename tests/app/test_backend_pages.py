"""Switching and comparing back ends in a browser, and the advice that an edited example gets."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tensor_tutor.lessons.links import pack
from tests.support.pages import editor, part, press, submit, visiting
from tests.support.server import running_server

MARKUP = "<img src=/oops>"


@pytest.fixture(scope="module")
def server(tmp_path_factory, runner):
    if "torch" not in runner.backends:
        pytest.skip("PyTorch is not installed")
    with running_server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="module")
def page(browser, server):
    with visiting(browser, reduced_motion="reduce") as visit:
        visit.page.request.get(server.launch_url, max_redirects=0)
        yield visit.page
        visit.assert_stayed_on(server)


def libraries_of(process):
    return " ".join(mapped.path for mapped in process.memory_maps())


def test_an_example_switches_back_end_and_gets_advice_when_edited(page, server):
    page.goto(f"{server.url}/contiguity")
    figure = part(page, "figure-contiguity/smooth-walk")
    figure.get_by_role("radio", name="PyTorch").click()
    expect(figure).to_contain_text("Ran on PyTorch")

    press(figure, "Edit and run")
    submit(
        figure,
        f"import torch\nx = torch.ones(2, 3).t()\n{{{MARKUP!r}: x}}[{MARKUP!r}].view(6)",
        "Run",
    )
    expect(figure.locator(".page-error")).to_contain_text("view size is not compatible")
    expect(figure.locator(".tt-stage")).to_have_attribute("data-kind", "failed-view")
    expect(figure.locator(".page-fix").first).to_contain_text(MARKUP)
    press(figure, "Apply this fix (copies 24 bytes)")
    expect(figure.locator(".page-output")).to_contain_text("tensor([1., 1., 1., 1., 1., 1.])")
    expect(figure).to_contain_text("Ran on PyTorch")

    figure.get_by_role("radio", name="Engine").click()
    expect(figure).to_contain_text("Ran on the built-in engine")
    column = f"import torch\nx = {{{MARKUP!r}: torch.ones(3, 1)}}"
    submit(figure, f"{column}\ny = (x[{MARKUP!r}] - torch.ones(3)).mean()", "Run")
    expect(figure.locator(".page-warning")).to_contain_text("Is line 3 what you meant?")
    expect(figure.locator(".page-warning")).to_contain_text(MARKUP)
    expect(page.locator('img[src="/oops"]')).to_have_count(0)


def test_the_playground_shares_its_step_and_compares(page, server, runner):
    source = "import torch\nx = torch.arange(6).view(2, 3)\ny = x.t().contiguous()"
    link = f"{server.url}/playground?code={pack(source)}&backend=torch"
    page.goto(f"{link}&step=2")
    stage = page.locator(".tt-stage")
    expect(editor(page)).to_have_value(source)
    if not runner.confined:
        press(page, "Run")
    expect(page.get_by_text("Ran on PyTorch")).to_be_visible()
    expect(stage).to_have_attribute("data-step", "1")
    press(page, "Next step")
    press(page, "Share")
    expect(page.get_by_label("Link", exact=True)).to_have_value(f"{link}&step=3")
    page.keyboard.press("Escape")

    press(page, "Compare")
    expect(page.get_by_text("All 4 steps have the same")).to_be_visible()
    press(page, "x.t() view")
    expect(page.locator('.tt-stage[data-step="2"]')).to_have_count(2)
    submit(page, f"{source}\ntorch.fft.fft(y) + 1", "Run on both")
    expect(page.get_by_text("The engine cannot run all of this")).to_be_visible()
    expect(page.locator('.page-step[aria-pressed="true"]')).to_have_text(re.compile("–≠new tensor"))

    if hasattr(psutil.Process, "memory_maps"):
        process = psutil.Process(server.pid)
        assert any(
            "libtorch" in libraries_of(worker) for worker in process.children(recursive=True)
        )
        assert "libtorch" not in libraries_of(process)

"""The labs and the NumPy page in a browser, with no PyTorch and without the launch token."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.support.environments import environment_without_torch
from tests.support.pages import editor, press, submit, visiting
from tests.support.server import running_server

pytestmark = pytest.mark.skipif(os.name != "posix", reason="borrows packages by symbolic link")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    environment_without_torch(folder / "env")
    options = {"python": folder / "env/bin/python", "env": {"TENSOR_TUTOR_WORKER": "portable"}}
    with running_server(folder / "data", **options) as server:
        yield server


@pytest.fixture(scope="module")
def page(browser, server):
    with visiting(
        browser, reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"]
    ) as visit:
        yield visit.page
        visit.assert_stayed_on(server)


def go_to(page, section, title):
    page.get_by_test_id("stTopNavSection").get_by_text(section).click()
    page.get_by_test_id("stTopNavDropdownLink").get_by_text(title, exact=True).click()


def test_a_dragged_layout_and_its_step_come_back_from_a_link(page, server):
    page.goto(f"{server.url}/lab-strides?shape=4,99&strides=1,1&offset=0")
    expect(page.locator(".page-notice")).to_contain_text("whole numbers from 1 to 6")
    code, stage = page.locator(".tt-code"), page.locator(".tt-stage")
    press(page, "Window")
    expect(code).to_contain_text("as_strided((3, 3), (1, 1), 0)")
    expect(page.locator(".page-notice")).to_be_hidden()

    track = page.get_by_label("offset", exact=True).bounding_box()
    page.mouse.move(track["x"] + 9, track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], track["y"], steps=5)
    expect(page.locator(".tt-error")).to_contain_text("out of bounds")
    page.mouse.move(track["x"] + 9 + (track["width"] - 18) * 5 / 19, track["y"], steps=5)
    expect(code).to_contain_text("as_strided((3, 3), (1, 1), 5)")
    page.mouse.up()

    press(page, "Previous step")
    expect(stage).to_have_attribute("data-step", "1")
    press(page, "Share")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = f"{server.url}/lab-strides?v=1&shape=3,3&strides=1,1&offset=5&step=2"
    assert page.evaluate("navigator.clipboard.readText()") == page.url == link
    page.reload()
    expect(code).to_contain_text("as_strided((3, 3), (1, 1), 5)")
    expect(stage).to_have_attribute("data-step", "1")


def test_the_other_labs_draw_what_their_controls_say(page, server):
    page.goto(f"{server.url}/lab-view")
    code, stage = page.locator(".tt-code"), page.locator(".tt-stage")
    press(page, "(2, 6): an error")
    expect(page.locator(".tt-caption")).to_contain_text("In shape (2, 6) that falls inside a dim")
    press(page, "reshape")
    expect(stage).to_have_attribute("data-kind", "copy")

    go_to(page, "Labs", "Broadcasting")
    page.get_by_role("button", name="Grow dim 1 of a").dblclick()
    expect(code).to_contain_text(".view(3, 3)")
    expect(stage).to_have_attribute("data-kind", "clash")

    go_to(page, "Labs", "Reductions")
    press(page, "keepdim")
    page.get_by_role("button", name="dim 0").click()
    expect(code).to_contain_text("x.sum(dim=(0, 1), keepdim=True)")
    expect(page.get_by_role("link", name="Present")).to_have_attribute("href", re.compile("code="))
    page.get_by_role("link", name="Edit the code").click()
    expect(editor(page)).to_have_value(re.compile(r"dim=\(0, 1\), keepdim=True"))
    page.go_back()
    expect(code).to_contain_text("x.sum(dim=(0, 1), keepdim=True)")


def test_numpy_pairs_run_and_pytorch_is_explained_as_absent(page, server):
    page.goto(f"{server.url}/numpy?topic=median")
    expect(page.locator(".page-output")).to_have_text(["3.0 2.0", "tensor(2.) tensor(3.)"])
    press(page, "Flattening")
    expect(page.locator(".page-output")).to_have_text(["[[1, 2], [3, 4]]", "[[99, 2], [3, 4]]"])
    assert page.url.endswith("/numpy?topic=flatten")

    page.get_by_role("radio", name="PyTorch").click()
    expect(page.locator(".page-notice")).to_contain_text('pip install "torch')
    submit(page.locator(".page-halves > *").first, "print(1)", "Run")
    expect(page.get_by_text("Running code is locked")).to_be_visible()

    go_to(page, "Explore", "Compare the back ends")
    expect(page.get_by_text("Comparing needs it.")).to_be_visible()


def test_the_reference_leads_from_a_search_to_a_portability_check(page, server):
    title, rows = page.locator(".page-api-opening h2"), page.locator(".page-api-row")
    page.goto(f"{server.url}/reference?name=nothing")
    expect(page.locator(".page-notice")).to_contain_text("no such name")
    page.goto(f"{server.url}/reference?name=stft")
    expect(page.locator(".page-notice")).to_contain_text("PyTorch is not installed")
    expect(rows).to_have_count(527)
    chosen = page.locator('.page-api-row[aria-pressed="true"]')
    expect(chosen).to_be_in_viewport()
    chosen.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(title).to_have_text("Tensor.std")

    search = page.get_by_label("Search", exact=True)
    search.fill("reshpe")
    expect(page.locator(".page-notice")).to_contain_text("Similar names: reshape")
    search.fill("nn.LSTM")
    expect(page.locator(".page-notice")).to_contain_text("engine has torch.nn.LSTM")
    page.get_by_text("Layers, losses and optimizers").click()
    expect(page.locator(".page-api-models").get_by_text("AdamW", exact=True)).to_be_visible()
    search.fill("sum")
    expect(title).to_have_text("Tensor.sum")
    page.get_by_label("Any effect").select_option(label="In place")
    expect(title).to_have_text("Tensor.cumsum_")
    expect(page).to_have_url(re.compile("name=cumsum_$"))
    expect(page.locator(".tt-code")).to_contain_text("x.cumsum_(1)")

    page.get_by_text("Edit the code").click()
    press(page, "Ports")
    page.get_by_text("MSAdapter").click()
    expect(page.locator(".page-notice.page-warning")).to_contain_text(
        "Line 4 · MSAdapter's table marks Tensor.cumsum_ as not supported."
    )

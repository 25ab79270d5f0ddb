"""The app on a small screen, by touch."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import part, visiting
from tests.support.server import running_server
from tests.support.stage_page import centre


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("phone")) as server:
        yield server


@pytest.fixture(scope="module")
def page(browser, server):
    phone = {"is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
    with visiting(browser, 390, 800, **phone) as visit:
        visit.page.goto(server.launch_url)
        expect(visit.page.locator(".tt-cell").first).to_be_visible()
        yield visit.page
        visit.assert_stayed_on(server)


def swipe_up(page, x, y):
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", rise) for rise in range(20, 201, 20))]:
        points = [{"x": x, "y": y - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_menu_closes_once_a_page_is_chosen(page):
    page.get_by_test_id("stExpandSidebarButton").tap()
    menu = page.get_by_test_id("stSidebar")
    expect(menu).to_have_attribute("data-collapsed", "false")
    expect(part(page, "languages")).to_be_hidden()
    menu.get_by_role("link", name="Memory layout").tap()
    expect(page.get_by_role("heading", name="Memory has no rows")).to_be_visible()
    expect(menu).to_have_attribute("data-collapsed", "true")
    expect(part(page, "languages")).to_be_visible()


def test_the_strides_lab_shows_its_picture_with_its_sliders_and_scrolls(page, server):
    page.goto(f"{server.url}/lab-strides")
    cell = page.locator('.tt-cell[data-name="x[4, 3]"]')
    expect(cell).to_be_in_viewport()
    expect(
        page.locator(".page-cards input[type=range][aria-label*=stride]").first
    ).to_be_in_viewport()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth") <= 390
    swipe_up(page, *centre(cell))
    page.wait_for_function("main => main.scrollTop > 50", arg=main.element_handle())

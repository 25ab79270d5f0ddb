"""The main pages in Firefox and WebKit. `make test-browsers` runs this; `make test` does not.

Playwright drives only its own builds of those two, so the system's are driven by WebDriver.
With SCREENSHOTS set to a folder, each test leaves a picture there.
"""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.server import running_server


def program(name, how):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH. {how}")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox", "Install it.")
    for service in ("captive-portal-service", "connectivity-service"):
        options.set_preference(f"network.{service}.enabled", False)
    driver = program("geckodriver", "Mozilla and conda-forge publish it.")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    driver = program("WebKitWebDriver", "Debian has it in webkit2gtk-driver.")
    # On a GPU made of software, WebKit's painting is slow, and now and then crashes.
    no_gpu = {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=os.environ | no_gpu))


class Tab:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, path):
        self.driver.get(self.url + path)

    def until(self, condition, what):
        waiting = WebDriverWait(self.driver, 90, 0.2, [StaleElementReferenceException])
        return waiting.until(lambda _driver: condition(), what)

    def find(self, selector, text=""):
        script = """const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)]
                .find(node => node.textContent.includes(text))"""
        return self.until(lambda: self.driver.execute_script(script, selector, text), selector)

    def reach(self, selector, text=""):
        node = self.find(selector, text)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def keys(self, modifier, key):
        ActionChains(self.driver).key_down(modifier).send_keys(key).key_up(modifier).perform()

    def point_at(self, node):
        """By its place, since WebKit's driver takes no SVG path as a target."""
        script = """const {x, y, width, height} = arguments[0].getBoundingClientRect();
            return [x + width / 2, y + height / 2].map(Math.round)"""
        actions = ActionChains(self.driver)
        place = self.driver.execute_script(script, node)
        actions.w3c_actions.pointer_action.move_to_location(*place)
        actions.perform()

    def write(self, selector, text):
        self.reach(f"{selector} textarea").click()
        self.keys(Keys.CONTROL, "a")
        ActionChains(self.driver).send_keys(text.replace("\n", Keys.RETURN)).perform()

    def holds(self, text):
        self.until(lambda: text in self.find("textarea").get_property("value"), text)

    def is_on_screen(self, node):
        script = """const {top, bottom, width} = arguments[0].getBoundingClientRect();
            return width > 0 && top >= 0 && bottom <= innerHeight"""
        return self.driver.execute_script(script, node)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, server):
    with request.param() as driver:
        driver.set_window_size(1366, 850)
        driver.get(server.launch_url)
        yield driver


@pytest.fixture
def tab(driver, server, request):
    yield Tab(driver, server.url)
    if folder := os.environ.get("SCREENSHOTS"):
        driver.save_screenshot(Path(folder, f"{request.node.name}.png"))


def test_home(tab):
    tab.until(lambda: tab.is_on_screen(tab.find(".tt-cell")), "a cell in view")
    tab.find('.tt-stage[data-kind="copy"]')


def test_lesson(tab):
    tab.open("/memory-layout")
    question = '[data-part="card-predict-memory-layout/table-strides"]'
    tab.reach(f"{question} input").send_keys("4, 1", Keys.RETURN)
    tab.find(f"{question} .page-right", "Right: (4, 1)")
    exercise = '[data-part="card-exercise-column-view"]'
    for index, mood in ((":, j", "right"), ("j", "wrong")):
        tab.write(exercise, f"def column(x, j):\nreturn x[{index}]")
        tab.keys(Keys.CONTROL, Keys.RETURN)
        tab.reach(f"{exercise} .page-notice.page-{mood}")
    assert tab.find(f'{exercise} .tt-cell[data-name^="yours"]').rect["width"] > 10


def test_playground(tab):
    tab.open("/playground")
    tab.write("", "while True: pass")
    tab.keys(Keys.CONTROL, Keys.RETURN)
    tab.find(".page-stop").click()
    tab.find(".page-notice", "Stopped.")
    tab.write("", "import torch\ny = torch.arange(6).view(2, 3).t().view(6)")
    tab.keys(Keys.CONTROL, Keys.RETURN)
    tab.reach(".page-fix button").click()
    tab.holds("reshape")
    tab.find('.tt-stage[data-kind="copy"][data-state="rest"]')
    assert tab.is_on_screen(tab.find(".tt-next")) and tab.is_on_screen(tab.find(".tt-caption"))
    tab.point_at(tab.find('.tt-cell[data-name="y[1]"]'))
    tab.find(".tt-readout", "y[1]")
    tab.reach("textarea").click()
    tab.keys(Keys.CONTROL, "z")
    tab.holds(".view(6)")


def test_lab(tab):
    tab.open("/lab-strides")
    tab.find(".page-chip", "Window").click()
    tab.find(".tt-code", "as_strided((3, 3), (1, 1), 0)")
    tab.find('input[aria-label="offset"]').send_keys(Keys.ARROW_RIGHT)
    tab.find(".tt-code", "as_strided((3, 3), (1, 1), 1)")
    assert "offset=1" in tab.driver.current_url


def test_reference(tab):
    tab.open("/reference")
    tab.find(".page-search").send_keys("unfold")
    tab.find(".page-api-opening h2", "unfold")
    assert "name=unfold" in tab.driver.current_url


def test_presenter(tab):
    tab.open("/present?lesson=broadcasting")
    tab.find("h1")
    for _beat in range(30):
        if tab.driver.find_elements(By.CSS_SELECTOR, ".talk-figure"):
            break
        ActionChains(tab.driver).send_keys(Keys.ARROW_RIGHT).perform()
    tab.find('[data-state="rest"]')
    assert tab.is_on_screen(tab.find(".tt-cell"))

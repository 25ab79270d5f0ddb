"""Drives the app's pages in a browser, as a learner would."""

from contextlib import contextmanager
from dataclasses import dataclass, field

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, expect

TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


@dataclass
class Visit:
    page: Page
    requests: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Uncaught JavaScript errors, and whatever the security policy had to block."""

    def assert_stayed_on(self, server):
        own = (f"{server.url}/", f"ws://127.0.0.1:{server.port}/", f"blob:{server.url}/", "data:")
        assert self.requests
        assert [url for url in self.requests if not url.startswith(own)] == []
        assert self.problems == []


@contextmanager
def visiting(browser, width=1280, height=900, **options):
    """A new browser profile, with one page whose requests and errors are recorded."""
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        visit = Visit(context.new_page())

        def on_console(message):
            if "Content Security Policy" in message.text:
                visit.problems.append(message.text)

        context.on("request", lambda request: visit.requests.append(request.url))
        visit.page.on("websocket", lambda socket: visit.requests.append(socket.url))
        visit.page.on("pageerror", lambda error: visit.problems.append(str(error)))
        visit.page.on("console", on_console)
        yield visit


def part(page, key):
    """The card with this name, or the container with this Streamlit key."""
    return page.locator(f'[data-part="{key}"], [class~="st-key-{key}"]')


def editor(scope):
    return scope.locator(".page-editor textarea")


def press(scope, label):
    scope.get_by_role("button", name=label).first.click()


def submit(scope, code, button):
    editor(scope).fill(code)
    scope.locator(".page-editor").get_by_role("button", name=button, exact=True).click()


def saving(page, text):
    """A block that ends once `text` has been saved as a draft."""

    def is_its_save(response):
        sent = "/learner/activity" in response.url and response.request.post_data_json
        return bool(sent) and (sent["action"], sent.get("text")) == ("save", text)

    return page.expect_response(is_its_save)


def serious_faults(page):
    """What axe rates serious or critical on the page as it stands."""
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]

"""A lecture from start to end, through a real server, and the file that is handed out after."""

import os
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tensor_tutor.lessons.links import pack
from tests.support.classroom import TALK, Client, Lecturer, Phone, data_in
from tests.support.pages import serious_faults, visiting
from tests.support.projector import KINDS, LEGIBLE_PX, walk
from tests.support.server import ROOT
from tests.support.stage_page import centre

CALM = {"reduced_motion": "reduce"}
# As Safari sends it: after the composition has ended. Unless it is cancelled, it submits a form.
ENTER_OF_AN_INPUT_METHOD = """(box) => box.dispatchEvent(new KeyboardEvent("keydown", {
    key: "Enter", keyCode: 229, shiftKey: true, bubbles: true, cancelable: true,
})) ? "left alone" : "cancelled"
"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def bars(page):
    """For each answer on the chart, its votes in each round."""
    expect(page.locator(".talk-chart")).to_be_visible()
    return {
        row.locator(".talk-label").get_attribute("title"): row.locator(
            ".talk-cast"
        ).all_inner_texts()
        for row in page.locator(".talk-row").all()
    }


def tap(phone, label):
    phone.get_by_role("button", name=label, exact=True).tap()


def test_a_lesson_is_presented_by_keyboard_while_phones_vote_and_follow(browser, laptop):
    with ExitStack() as stack:
        lecturer = stack.enter_context(visiting(browser, 1024, 768, **CALM))
        page, slide = lecturer.page, lecturer.page.locator(".talk-slide")
        page.goto(laptop.launch_url)
        page.goto(f"{laptop.url}/present?lesson=view-and-reshape")
        slides = data_in(page.content())["deck"]["slides"]
        asked = next(n for n, each in enumerate(slides) if each.get("answer") == "An error")
        press(page, "q")
        link = page.locator(".talk-qr").get_attribute("alt")
        assert urlsplit(link).port != laptop.port
        visits = [stack.enter_context(visiting(browser, 390, 780, has_touch=True)) for _ in "abc"]
        ana, ben, cai = phones = [visit.page for visit in visits]
        ana.goto(link)
        ben.goto("http://" + page.locator(".talk-address").inner_text())
        ben.get_by_role("textbox").fill(page.locator(".talk-code").inner_text())
        tap(ben, "Join")
        expect(page.locator(".talk-present")).to_have_text("Phones here: 2")
        expect(ana.get_by_role("heading")).to_have_text(slides[0]["title"])

        # The first press only closes the panel.
        press(page, "PageDown", *"]" * asked)
        expect(ana.locator("main")).to_contain_text("has not opened yet")
        press(page, "PageDown")
        tap(ana, "A copy")
        expect(page.locator(".talk-votes")).to_have_text("1")
        press(page, "ArrowLeft", "PageUp", "Shift+Space")
        expect(page.locator(".talk-notice")).to_contain_text("The vote is still open")
        tap(ana, "A view")
        expect(ana.locator(".counted")).to_have_text("Counted: A view")
        expect(ben.locator(".page-ask-choice")).to_have_count(3)
        ben.context.set_offline(True)
        tap(ben, "A view")
        expect(ben.locator(".status")).to_contain_text("Sending")
        ben.context.set_offline(False)
        cai.goto(link)
        tap(cai, "An error")
        expect(page.locator(".talk-votes")).to_have_text("3")
        ana.reload()
        expect(ana.locator(".counted")).to_have_text("Counted: A view")
        press(page, "Space")
        assert bars(page) == {"A view": ["2"], "A copy": ["0"], "An error": ["1"]}
        expect(page.locator(".talk-answer, .talk-right")).to_have_count(0)
        expect(cai.locator(".status")).to_contain_text("The vote is closed")

        press(page, "v")
        for phone in phones:
            tap(phone, "An error")
        expect(page.locator(".talk-votes")).to_have_text("3")
        page.reload()
        expect(page.locator(".talk-votes")).to_have_text("3")
        press(page, "ArrowRight", "ArrowRight")
        expect(page.locator(".talk-right .talk-label")).to_have_text("An error")
        assert bars(page) == {"A view": ["2", "0"], "A copy": ["0", "0"], "An error": ["1", "3"]}
        expect(ben.locator(".status")).to_contain_text("You were right")

        cai.get_by_label("Follow the lecturer").uncheck()
        press(page, "PageDown")
        expect(page.locator(".tt-badge")).to_have_text("error")
        caption = page.locator(".tt-caption").text_content()
        expect(ana.locator(".caption p")).to_have_text(caption)
        expect(ana.locator("figure svg")).to_be_visible()
        expect(cai.locator(".status")).to_contain_text("holds still")
        expect(cai.locator("figure")).to_have_count(0)

        place = page.url
        press(page, "e")
        for _ in range(len("y.view(6)")):
            press(page, "Backspace")
        page.keyboard.type("y.reshape(6)")
        assert page.locator("textarea").evaluate(ENTER_OF_AN_INPUT_METHOD) == "left alone"
        expect(page.locator(".talk-primary")).to_be_enabled()
        press(page, "Control+Enter")
        expect(page.locator(".tt-badge")).to_have_text("copy")
        expect(ana.locator(".badge")).to_have_text("copy")
        page.reload()
        expect(page.locator(".tt-badge")).to_have_text("copy")
        press(page, "e", "(", "Control+Enter")
        expect(page.locator(".tt-error")).to_be_in_viewport(ratio=1)
        expect(ana.locator(".problem")).to_contain_text("SyntaxError")
        expect(page.get_by_role("dialog")).to_have_count(0)
        press(page, "Backspace")
        expect(page.locator(".tt-caption")).to_have_text(caption)
        assert page.url == place

        press(page, "b")
        expect(page.locator(".talk-blank")).to_have_count(1)
        press(page, "PageDown", "?")
        expect(page.locator(".talk-blank")).to_have_count(0)
        expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Replay this step")
        assert page.url == place
        press(page, "Escape", "PageUp")
        expect(slide).to_have_attribute("data-slide", str(asked))

        press(page, "q")
        expect(page.locator(".talk-qr")).to_be_visible()
        press(page, "Tab", "Enter")
        expect(ana.get_by_role("heading")).to_have_text("This room has ended.")
        lecturer.assert_stayed_on(laptop)
        for visit in visits:
            assert visit.problems == []
            assert {urlsplit(url).path.split("/")[1] for url in visit.requests} == {"room"}


def test_phones_pick_cells_and_type_shapes(browser, laptop):
    lecturer = Lecturer(laptop)
    cells, _outcome, shape = lecturer.questions()
    with visiting(browser, 390, 780, has_touch=True) as visit:
        phone = visit.page
        phone.goto(lecturer.link)
        lecturer.move(cells, voting=True)
        phone.get_by_label("11").tap()
        phone.get_by_label("14").tap()
        tap(phone, "These cells change")
        expect(phone.locator(".counted")).to_have_text("Counted: x[0, 1], x[1, 1]")
        lecturer.move(shape, voting=True)
        phone.get_by_role("textbox").fill("two by one")
        tap(phone, "Send")
        expect(phone.locator(".problem")).to_contain_text("one whole number for each dim")
        expect(phone.get_by_role("textbox")).to_have_value("two by one")
        phone.get_by_role("textbox").fill("2×1")
        assert phone.get_by_role("textbox").evaluate(ENTER_OF_AN_INPUT_METHOD) == "cancelled"
        tap(phone, "Send")
        expect(phone.locator(".counted")).to_have_text("Counted: (2, 1)")
        phone.get_by_role("textbox").fill("2")
        tap(phone, "Send")
        expect(phone.locator(".counted")).to_have_text("Counted: (2,)")
        expect(phone.locator(".wrong")).to_have_count(0)
        lecturer.move(shape, beat=1)
        expect(phone.locator(".status p")).to_have_text(
            ["Not this time.", "You said: (2,)", "The answer: (2, 1)"]
        )
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert serious_faults(phone) == []


def test_the_second_listener_serves_only_the_room(laptop):
    lecturer = Lecturer(laptop)
    phone = Phone(lecturer.link)
    assert phone.send("GET", "/room")[0] == 200
    # Not even the lecturer's own cookie and key reach anything else there.
    phone.cookies |= lecturer.cookies
    for method, path in [
        ("GET", "/playground"),
        ("GET", "/_stcore/health"),
        ("GET", "/present?lesson=broadcasting"),
        ("POST", "/present/run"),
        ("GET", f"/present/rooms/{lecturer.code}"),
        ("POST", "/learner/activity"),
    ]:
        assert phone.send(method, path, headers={"x-room-key": lecturer.key})[0] == 404, path
    assert phone.send("GET", "/room", headers={"host": "other.example"})[0] == 403


def test_only_the_lecturer_controls_the_room(laptop):
    lecturer, student = Lecturer(laptop), Client(laptop.url)
    for method in ("GET", "PUT", "DELETE"):
        assert student.send(method, f"/present/rooms/{lecturer.code}")[0] == 403
    assert student.send("POST", "/present/rooms")[0] == 403
    assert lecturer.key not in str(Phone(lecturer.link).news())


def test_a_vote_needs_a_device_and_a_readable_body(laptop):
    lecturer = Lecturer(laptop)
    lecturer.move(lecturer.questions()[1], voting=True)
    phone = Phone(lecturer.link)
    assert phone.send("POST", f"{phone.path}/vote", b"{")[0] == 400
    assert phone.vote("copy" * 2000)[0] == 413
    phone.cookies.clear()
    assert phone.vote("copy") == (
        403,
        {"problem": "This browser keeps no cookies, so it cannot vote."},
    )
    assert lecturer.control("GET")[1]["votes"] == 0


def test_unconfined_workers_run_a_link_only_when_asked(laptop, tmp_path):
    proof = tmp_path / "ran"
    source = f"open({str(proof)!r}, 'w').close()"
    address, edit = f"/present?code={pack(source)}", {"source": source, "original": ""}
    stranger, lecturer = Client(laptop.url), Lecturer(laptop)
    from_the_app, from_elsewhere = ({"sec-fetch-site": s} for s in ("same-origin", "cross-site"))
    for client, headers in [(stranger, from_the_app), (lecturer, from_elsewhere), (lecturer, {})]:
        slides = data_in(client.send("GET", address, headers=headers)[1])["deck"]["slides"]
        assert slides == [{"kind": "unrun", "source": source}]
    assert lecturer.send("GET", address.replace("?", "/export?"))[0] == 303
    assert stranger.send("POST", "/present/run", edit)[0] == 403
    assert "locked" in stranger.send("GET", "/present")[1]
    assert not proof.exists()
    assert lecturer.send("GET", address, headers=from_the_app)[0] == 200
    assert proof.exists()


@pytest.mark.parametrize(
    ("query", "cause"), [("lesson=nope", "no such lesson"), ("code=1.AAAA", "damaged or cut short")]
)
def test_a_bad_address_says_why(laptop, query, cause):
    status, page = Client(laptop.url).send("GET", f"/present?{query}")
    assert (status, cause in page) == (400, True)


def test_the_export_button_gives_the_whole_page(laptop):
    status, page = Lecturer(laptop).send("GET", "/present/export")
    assert (status, data_in(page)["served"], len(page) > 4_000_000) == (200, False, True)


def command(*arguments):
    return subprocess.run(
        [sys.executable, "cli.py", *map(str, arguments)],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
    )


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    file = tmp_path_factory.mktemp("export") / "课 #1" / "talk.html"
    done = command("export", TALK, "-o", file)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return file.as_uri()


def test_an_exported_file_plays_from_disk_with_no_request(browser, exported, tmp_path):
    with visiting(browser, offline=True) as visit:
        page = visit.page
        page.goto(exported)
        press(page, "PageDown", "PageDown", "PageDown", "PageDown")
        figure = page.locator(".talk-figure")
        expect(figure).to_have_attribute("data-kind", "view")
        expect(figure).to_have_attribute("data-state", "rest")
        assert (
            page.evaluate(
                """() => {
                dispatchEvent(new KeyboardEvent("keydown", { key: "r" }));
                return document.querySelector(".talk-figure").dataset.state;
            }"""
            )
            == "moving"
        )
        expect(figure).to_have_attribute("data-state", "rest")
        page.mouse.move(*centre(page.locator('.tt-cell[data-name="column[1]"]')))
        expect(page.locator(".tt-address")).to_have_text("1 + 1×3 = 4")
        expect(page.locator(".tt-lit")).to_have_count(3)
        assert serious_faults(page) == []

        for key, name in (("s", "step-3.svg"), ("p", "step-3.png")):
            with page.expect_download() as download:
                press(page, key)
            assert download.value.suggested_filename == name
            download.value.save_as(tmp_path / name)
        assert [url for url in visit.requests if not url.startswith(("data:", "blob:"))] == [
            exported
        ]
        assert visit.problems == []
    texts = ElementTree.parse(tmp_path / "step-3.svg").iterfind(".//{*}text")
    words = ["".join(text.itertext()) for text in texts]
    assert (words.count("14"), words.count("10"), "column" in words) == (3, 2, True)
    with Image.open(tmp_path / "step-3.png") as picture:
        colours = {colour[:3] for _count, colour in picture.getcolors(10**6)}
        assert picture.width > 800
    assert {(0xD9, 0xE9, 0xFE), (0xFF, 0xE6, 0xC4)} <= colours


@pytest.mark.parametrize("screen", [(1920, 1080), (1024, 768)])
def test_every_beat_fits_the_screen(browser, exported, screen):
    with visiting(browser, *screen, **CALM) as visit:
        visit.page.goto(exported)
        beats = walk(visit.page)
        assert visit.problems == []
    assert {seen["kind"] for seen in beats} == {"opening", "text", "figure", "question"}
    assert [(seen["place"], seen["faults"]) for seen in beats if seen["faults"]] == []
    sizes = [seen[kind] for seen in beats for kind in KINDS if seen[kind]]
    assert round(min(sizes)) >= round(LEGIBLE_PX * screen[1] / 1080)


def test_the_survey_notices_text_that_is_cut_off(browser, exported):
    with visiting(browser, 1024, 768, **CALM) as visit:
        visit.page.goto(exported + "#11")
        visit.page.add_style_tag(content=".talk-idea { font-size: 400px }")
        assert all(seen["faults"] for seen in walk(visit.page))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export", "nope", "-o", "{out}.html"], "no file or lesson named nope"),
        (["export", TALK, "-o", "{out}.py"], "ends in .html"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, arguments, cause):
    done = command(*(str(each).format(out=tmp_path / "out") for each in arguments))
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert list(tmp_path.iterdir()) == []

"""A student and a teacher, in a browser, on one server."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.homework import COLUMN, COLUMN_COPIED, assignment_with, rows_of, write
from tests.support.pages import editor, part, press, saving, serious_faults, submit, visiting
from tests.support.server import running_server

SECRET = "the teacher's own secret"
BO = "<b>Bo</b> 张"


@pytest.fixture(scope="module")
def server(tmp_path_factory, runner):
    if not runner.confined:
        pytest.skip("an assignment is served to others only with confined workers")
    folder = tmp_path_factory.mktemp("homework")
    assignment_with(folder, "attempts: 2\nquestions: [view-always-works]\n")
    roster = write(folder / "roster.csv", f"id,name\nann,Ann\nbo,{BO}\n")
    options = ["--assignment", folder / "homework.yaml", "--roster", roster]
    options += ["--database", f"sqlite:///{folder / 'chosen.sqlite3'}"]
    env = {"TENSOR_TUTOR_TEACHER_SECRET": SECRET}
    with running_server(folder, env=env, options=options) as server:
        assert [path.name for path in folder.glob("*.sqlite3")] == ["chosen.sqlite3"]
        yield server


def sign_in(page, code):
    page.locator("input[name=code]").fill(code)
    press(page, "Sign in")


def test_from_access_codes_to_released_marks(browser, server):
    with visiting(browser) as teaching, visiting(browser) as studying:
        teacher, student = teaching.page, studying.page
        teacher.goto(f"{server.url}/teacher")
        sign_in(teacher, SECRET)
        expect(teacher.get_by_text(BO)).to_be_visible()
        codes = rows_of(teacher.request.get(f"{server.url}/teacher/codes.csv").body())

        student.goto(f"{server.url}/homework")
        sign_in(student, "AAAA-AAAA-AAAA")
        expect(student.get_by_text("That is not a code")).to_be_visible()
        sign_in(student, codes["ann"]["code"].lower())
        card = part(student, "card-homework-column-view")
        submit(card, COLUMN, "Check")
        expect(card.locator(".page-dots")).to_contain_text(re.compile(r"0 wrong · [1-9]\d* hidden"))
        expect(card).to_contain_text("Not handed in yet")
        assert serious_faults(student) == serious_faults(teacher) == []
        with saving(student, COLUMN_COPIED + "# Ann's own") as saved:
            editor(card).fill(COLUMN_COPIED + "# Ann's own")
        submit(card, COLUMN_COPIED + "# Ann's own", "Hand in")
        expect(card).to_contain_text(re.compile(r"Attempt 1, at .* Receipt \w{4}-\w{4}-\w{4}"))
        quiz = part(student, "card-homework-question-1")
        quiz.get_by_text("A view", exact=True).click()
        expect(quiz).to_contain_text("2 attempts left")
        quiz.get_by_role("button", name="Hand in").dblclick()
        expect(quiz).to_contain_text("1 attempt left")

        press(teacher, "Receipts")
        receipts = teacher.get_by_role("dialog")
        receipts.get_by_role("combobox").click()
        teacher.get_by_role("option", name="Ann (ann)").click()
        expect(receipts.locator(".hw-receipt")).to_have_count(2)
        expect(card).to_contain_text(receipts.locator("summary code").first.inner_text())
        receipts.get_by_role("button", name="Give back an attempt").first.click()
        expect(receipts.locator(".hw-receipt").first).to_contain_text("given back")
        press(receipts, "Close")
        expect(receipts).to_have_count(0)
        student.reload()
        expect(card).to_contain_text("2 attempts left")
        assert "The right answer" not in student.content()

        expect(teacher.get_by_text("indexing-always-views")).to_be_visible()
        for path in ("codes.csv", "grades.csv", "receipts.csv", "results.zip", "feedback/0"):
            assert student.request.get(f"{server.url}/teacher/{path}").status == 403
            assert teacher.request.get(f"{server.url}/teacher/{path}").status == 200

        # The next student at the same computer finds nothing of Ann's.
        press(student, "Sign out")
        sign_in(student, codes["bo"]["code"])
        expect(editor(card)).to_have_value(re.compile(r"\.\.\."))
        assert "Ann" not in student.content()
        for anns, reason in (
            (saved.value.request.post_data_json, "Sign in to save this"),
            ({"action": "homework", "item": "column-view", "student": "ann"}, "sign in again"),
        ):
            assert reason in student.request.post(saved.value.url, data=anns).json()["reason"]

        student.goto(f"{server.url}/memory-layout")
        lesson_card = part(student, "card-exercise-column-view")
        lesson_card.locator(".page-editor, button").first.wait_for()
        if not lesson_card.locator(".page-editor").count():
            press(lesson_card, "A column, without a copy")
        expect(lesson_card).to_contain_text("This is set as homework")
        expect(lesson_card.get_by_role("button", name="Show a solution")).to_have_count(0)
        asking = {"action": "help", "id": "column-view", "want": "solution"}
        assert student.request.post(saved.value.url, data=asking).json()["help"]["offers"] == {}
        assert "One solution" not in student.request.post(saved.value.url, data=asking).text()

        press(teacher, "Release marks")
        press(teacher, "Release them")
        expect(teacher.get_by_text("Marks and solutions are released")).to_be_visible()
        student.goto(f"{server.url}/homework")
        expect(card).to_contain_text("return x[:, j]")
        expect(quiz.locator(".page-help")).to_contain_text(re.compile(r"The right answerAn? \w+"))
        expect(student.locator(".page-editor")).to_have_count(0)

        book = {"name": "g.csv", "mimeType": "text/csv", "buffer": b"id,grade\nann,\nbo,\n"}
        teacher.keyboard.press("Escape")
        press(teacher, "Download")
        teacher.locator("input[name=gradebook]").set_input_files(book)
        with teacher.expect_download() as download:
            press(teacher, "Fill in and download")
        files = zipfile.ZipFile(download.value.path())
        rows = rows_of(files.read("grades.csv"))
        assert (rows["ann"]["column-view"], rows["bo"]["status"]) == ("0", "missing")
        assert (
            files.read("gradebook.csv").decode() == f"id,grade\nann,{rows['ann']['total']}\nbo,\n"
        )
        assert b"<svg" in files.read("feedback/Ann_ann.html")
        teaching.assert_stayed_on(server)
        studying.assert_stayed_on(server)

"""An author's images and formulas reach every place where their Markdown is shown."""

import json
from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import expect

from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.exercise import prompt_of
from tensor_tutor.lessons.activities.requests import read_request, respond
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import Course, load_lesson
from tensor_tutor.lessons.catalog.proofs import images_of, proofread
from tensor_tutor.lessons.pages.lesson import body
from tensor_tutor.lessons.talks.decks import deck_of_lesson
from tensor_tutor.lessons.talks.wire import deck_data
from tensor_tutor.tutor import authored
from tensor_tutor.tutor.exercises import check
from tensor_tutor.tutor.homework import handout
from tensor_tutor.tutor.homework.assignment import Assignment, Problem
from tensor_tutor.tutor.store import Store
from tensor_tutor.visual import markup
from tests.support.pages import visiting
from tests.support.server import ROOT, running_server

DATA = "data:image/png;base64,cG5n"
BOTH = "![a plot](art/图.png) $x^2$ <!-- private ![no](art/unused.png) -->"
LESSON = f"""---
format: 1
title: Mine
goal: Learn.
---
{BOTH}

::: example one
```python
x = torch.ones(2)
```
{BOTH}
:::

::: predict two shape x
{BOTH}
```python
x = torch.ones(2)
```
---
{BOTH}
:::

::: exercise task
"""
TASK = f"""version: 1
function: f
difficulty: easy
title: Task
prompt: '{BOTH}'
starter: "def f(x): ..."
inputs: {{x: {{shape: [2]}}}}
examples: [{{x: [1, 2]}}]
hints: ['{BOTH}']
solution: "def f(x): return x * x"
explanation: '{BOTH}'
mistakes: [{{misconception: doubled, code: "def f(x): return x + x", feedback: '{BOTH}'}}]
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "01-mine"
    (folder / "art").mkdir(parents=True)
    for name in ("art/图.png", "art/unused.png", "../outside.png"):
        (folder / name).write_bytes(b"png")
    (folder / "en.md").write_text(LESSON, encoding="utf-8")
    (folder / "task.yaml").write_text(TASK, encoding="utf-8")
    return folder


def shown(page):
    assert "private" not in str(page)
    assert str(page).count("<msup>") == str(page).count(DATA)
    return str(page).count(DATA)


def test_in_a_lesson_its_cards_and_its_slides(folder, runner, tmp_path):
    lesson = load_lesson(folder)
    with closing(Store.in_folder(tmp_path / "data")) as store:
        visit = Visit("ann", CourseRuns(Course((lesson,)), runner), store, trusted=True)

        def ask(**request):
            return json.loads(respond(visit, read_request(json.dumps(request).encode())))

        assert shown(list(body(lesson, visit.progress()))) == 1
        assert shown(ask(action="example", key="mine/one")) == 1
        assert shown(ask(action="predict", key="mine/two", answer="2")) == 2
        assert shown(ask(action="help", id="task", want="hint")) == 1
        assert shown(ask(action="help", id="task", want="solution")) == 2
    assert shown(prompt_of(lesson.exercises[0])) == 1
    assert shown(deck_data(deck_of_lesson(lesson, partial(runner.run, show_last=True)))) == 5
    assert proofread(lesson) == []
    assert set(images_of(lesson)) == {folder / "art" / "图.png"}


def test_in_feedback_where_a_learner_s_words_stay_text(folder, runner):
    (task,) = load_lesson(folder).exercises
    assert shown(markup.feedback(check(task, task.mistakes[0].code, runner).feedback, task)) == 1
    raised = check(task, "def f(x): raise ValueError('$x^2$ ![](art/图.png)')", runner)
    assert "$x^2$ ![](art/图.png)" in markup.feedback(raised.feedback, task)


def test_in_handouts(folder):
    (task,) = load_lesson(folder).exercises
    assignment = Assignment("a", "A", (Problem(task, 1, 0),), f"{BOTH} `![](a)`", folder=folder)
    notebook = handout.notebook(assignment, None, {}).decode()
    script = handout.script(assignment, None, {}).decode()
    assert notebook.count(f"![a plot]({DATA}) $x^2$") == 2
    assert script.count("[Image: a plot] $x^2$") == 2
    assert "`![](a)`" in script
    assert "private" not in notebook + script


@pytest.mark.parametrize(
    "address", ["./art/图.png", r"art\图.png", "<art/图.png>", 'art/图.png "t"']
)
def test_paths_as_people_type_them(folder, address):
    assert DATA in markup.markdown(f"![a]({address})", folder)
    assert authored.for_handout(f"![a]({address})", folder) == f"![a]({DATA})"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("![a](../outside.png)", "outside this file's folder"),
        ("![a](art/%2e%2e/%2e%2e/outside.png)", "outside this file's folder"),
        ("![a](link.png)", "outside this file's folder"),
        (r"![a](C:\Users\me\a.png)", "outside this file's folder"),
        ("![a](https://example.org/a.png)", "outside this file's folder"),
        ("![a](task.yaml)", "not one of: .png"),
        ("![a](gone.png)", "no image `gone.png`"),
        ("![a](large.png)", "over the limit of 10 MB"),
        (r"$\softmax(x)$", r"cannot use `\softmax`"),
    ],
)
def test_what_would_not_show_is_named_with_its_line(folder, typed, cause):
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    with (folder / "large.png").open("wb") as large:
        large.truncate(authored.LARGEST_IMAGE + 1)
    (folder / "en.md").write_text(LESSON + typed, encoding="utf-8")
    (fault,) = proofread(load_lesson(folder))
    assert "en.md:25: " in fault
    assert cause in fault
    assert "<img" not in markup.markdown(typed, folder)


def test_the_app_shows_the_example_course_s_formulas_and_image(browser, tmp_path):
    """Streamlit's own `st.html` would strip the formulas out."""
    with (
        running_server(tmp_path, courses=[ROOT / "examples" / "course"]) as server,
        visiting(browser) as visit,
    ):
        visit.page.goto(f"{server.url}/small-models")
        expect(visit.page.locator('math[display="block"] munder')).to_be_visible()
        expect(visit.page.locator("img.page-image")).to_have_js_property("naturalWidth", 576)
        visit.assert_stayed_on(server)

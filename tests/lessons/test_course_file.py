"""course.yaml chooses, hides and orders lessons."""

import json
import re
from contextlib import closing

import pytest

from tensor_tutor.lessons.activities.course_runs import CourseRuns
from tensor_tutor.lessons.activities.practice import plan_for
from tensor_tutor.lessons.activities.progress import progress_in
from tensor_tutor.lessons.activities.requests import read_request, respond
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.lessons.catalog import course as catalog
from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.lessons.catalog.model import markdown_in
from tensor_tutor.lessons.catalog.proofs import proofread
from tensor_tutor.lessons.catalog.references import renumbered
from tensor_tutor.lessons.pages.home import Home
from tensor_tutor.lessons.pages.lesson import ways_on
from tensor_tutor.tutor.practice import TOPICS
from tensor_tutor.tutor.store import Store
from tests.support.homework import command  # noqa: F401

OWN = "---\nformat: 1\ntitle: Mine\ngoal: Learn.\n---\n"


@pytest.fixture(scope="module")
def built_in():
    return load_course()


@pytest.fixture
def arranged(tmp_path, built_in, monkeypatch):
    """Loads a course with one lesson of its own. To be quick, the built-in ones have no tasks."""
    read = catalog._read_folder
    bare = catalog.Course(tuple(catalog.Lesson(one.id, one.texts, ()) for one in built_in.lessons))
    monkeypatch.setattr(
        catalog, "_read_folder", lambda *at: bare if at[0] == catalog.BUILT_IN else read(*at)
    )
    (tmp_path / "01-mine").mkdir()
    (tmp_path / "01-mine" / "en.md").write_text(OWN + "See [slices](/slices).", encoding="utf-8")

    def load(text, encoding="utf-8"):
        (tmp_path / "course.yaml").write_text(text, encoding=encoding)
        return load_course(tmp_path)

    return load


def ids(course):
    return [lesson.id for lesson in course.lessons]


def words(lesson, language):
    blocks = lesson.texts[language].blocks
    return " ".join(" ".join(text for b in blocks for text in markdown_in(b).values()).split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lessons_come_in_the_order_given(arranged, encoding):
    course = arranged("version: 1\r\nlessons: [slices, 01-mine, Memory-Layout]\r\n", encoding)
    assert (ids(course), course.faults) == (["slices", "mine", "memory-layout"], ())
    assert ways_on(course.lesson("slices"), course)[1].page == "mine"
    assert course.advice == (
        "`slices` builds on lessons that are hidden or come later: memory-layout.",
    )


def test_a_teacher_s_lesson_stays_unless_it_is_hidden(arranged, built_in):
    assert ids(arranged("version: 1\nlessons: [slices]")) == ["slices", "mine"]
    course = arranged("version: 1\nhide: [mine, slices]")
    assert ids(course) == [id for id in ids(built_in) if id != "slices"]
    assert course.hidden == ("slices", "mine")


def test_citations_follow_their_lessons(built_in, tmp_path):
    (tmp_path / "01-cites").mkdir()
    for language, text in [
        ("en", "As in lesson\n4, lessons 4 and 5, and lesson 10."),
        ("zh", "见第 4 课、第 4、5 课和第 10 课。"),
    ]:
        (tmp_path / "01-cites" / f"{language}.md").write_text(OWN + text, encoding="utf-8")
    lesson = catalog.load_lesson(tmp_path / "01-cites")
    moved = renumbered(lesson, built_in.lessons, ["slices", "memory-layout"])
    hidden = built_in.lesson("broadcasting").texts
    assert words(moved, "en") == (
        f"As in lesson 2, lessons 2 and 1, and “{hidden['en'].title}” (not in this course)."
    )
    assert words(moved, "zh") == (
        f"见第 2 课、第 2、1 课和《{hidden['zh'].title}》（本课程未选用）。"
    )


def test_no_built_in_citation_escapes():
    lessons = load_course().lessons
    cites = re.compile(r"(?i)lessons? \d|\d ?课")
    assert any(cites.search(words(lesson, "en")) for lesson in lessons)
    for lesson in (renumbered(each, lessons, []) for each in lessons):
        tasks = [
            t for one in lesson.exercises for text in one.texts.values() for t in text.values()
        ]
        for text in (words(lesson, "en"), words(lesson, "zh"), *tasks):
            assert not cites.search(" ".join(text.split())), lesson.id


def test_hidden_lessons_leave_practice_and_keep_their_progress(built_in, runner, tmp_path):
    (tmp_path / "course.yaml").write_text("version: 1\nlessons: [slices]", encoding="utf-8")
    course = load_course(tmp_path)
    hidden = built_in.lesson("broadcasting")
    missed = next(topic.id for topic in TOPICS.values() if topic.lesson == hidden.id)
    with closing(Store.in_folder(tmp_path / ".data")) as store:
        store.record_prediction("ann", hidden.key(hidden.predictions[0]), "(2, 3)", True)
        store.record_prediction("ann", f"practice/{missed}/0", "1", False)
        visit = Visit("ann", CourseRuns(course, runner), store, trusted=True)
        plan = plan_for(visit)
        assert plan.unsettled == {}
        assert {plan.next_question(id).topic.lesson for id in ("", hidden.id)} == {"slices"}

        again = Visit("ann", CourseRuns(built_in, runner), store, trusted=True)
        assert progress_in(hidden, again.progress()).answered == 1
        assert missed in plan_for(again).unsettled


def test_a_course_of_the_teacher_s_lessons_alone(arranged, runner, tmp_path):
    course = arranged("version: 1\nlessons: [mine]")
    with closing(Store.in_folder(tmp_path / ".data")) as store:
        visit = Visit("ann", CourseRuns(course, runner), store, trusted=True)
        assert [entry.page for entry in Home(visit).tracks()] == ["practice", "myths"]
        assert b"no puzzles" in respond(visit, read_request(b'{"action": "puzzles"}'))
        assert plan_for(visit).next_question().topic.id in TOPICS


def test_a_link_to_a_hidden_lesson_is_a_fault(arranged):
    course = arranged("version: 1\nhide: slices")
    (fault,) = proofread(course.lesson("mine"), course.hidden)
    assert fault.endswith("en.md:6: This links to `slices`, which the course file hides.")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("hide: [mine]", ":1: A course file starts with `version: 1`"),
        ("version: 2\nparts: []", ":1: This course file is in version 2"),
        ("version: 1\nhidden: [mine]", ":2: `hidden` is not one of"),
        (
            "version: 1\nhide:\n- slices\n- mien",
            ":4: There is no lesson `mien`. Did you mean `mine`",
        ),
        ("version: 1\nlessons: [slices, slices]", ":2: The id `slices` is used twice"),
        ("version: 1\nlessons: [mine]\nhide: [mine]", ":1: This leaves no lesson"),
        ("version: 1\nhide: [mine", "not valid YAML"),
    ],
)
def test_a_faulty_file_is_named_and_shows_none_of_its_folder(arranged, built_in, text, fault):
    course = arranged(text)
    assert [fault in each and "course.yaml" in each for each in course.faults] == [True]
    assert ids(course) == ids(built_in)


def test_a_folder_may_hold_the_course_file_alone(command, tmp_path):  # noqa: F811
    (tmp_path / "course.yaml").write_text("version: 1\nlessons: [slices]", encoding="utf-8")
    listed = command("course", "list", "--course", tmp_path, "--json")
    printed = json.loads(listed.out)
    assert (listed.status, [lesson["id"] for lesson in printed["lessons"]]) == (0, ["slices"])
    assert "broadcasting" in printed["hidden"]

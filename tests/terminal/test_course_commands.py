"""`tensor-tutor course`, as a teacher uses it."""

import json
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner

from tensor_tutor.hosts.terminal import commands, course
from tensor_tutor.lessons.catalog import course as catalog

LESSON = Path("mine", "01-my-first-lesson")


@pytest.fixture
def tutor(runner, tmp_path, monkeypatch):
    """Runs `course ...` beside a new course, `mine`. One lesson stands for the built-in ones."""
    monkeypatch.setattr(course, "PoolRunner", lambda: nullcontext(runner))
    monkeypatch.setattr(catalog, "BUILT_IN", catalog.BUILT_IN / "10-broadcasting")
    monkeypatch.chdir(tmp_path)

    def call(line):
        return CliRunner().invoke(commands.course, line.split(), catch_exceptions=False)

    assert call("new mine").exit_code == 0
    return call


def spoil(name, old, new):
    """Edit a file of the lesson, and give the place of the edit as `file:line: `."""
    file = LESSON / name
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace(old, new, 1), encoding="utf-8")
    line = text.count("\n", 0, text.index(old)) + 1
    return f"{file}:{line}: "


@pytest.mark.parametrize("call", ["mine", f"{LESSON} --backend torch"])
def test_a_new_course_has_no_fault(tutor, call):
    ran = tutor(f"verify {call}")
    assert ran.exit_code == 0
    assert ran.stdout.endswith("Examples: 1 · Predictions: 1 · Exercises: 1 · Faults: 0\n")


def test_list_puts_a_teachers_lessons_after_ours(tutor):
    ours, theirs = json.loads(tutor("list --course mine --json").stdout)["lessons"]
    assert ours["id"] == "broadcasting"
    assert theirs == {
        "id": "my-first-lesson",
        "title": "Turning a table",
        "languages": ["en", "zh"],
        "predictions": 1,
        "exercises": ["my-last-rows"],
    }
    assert " 2  my-first-lesson: Turning a table (en, zh)" in tutor("list --course mine").stdout


def test_verify_names_the_line_of_every_fault(tutor):
    example = spoil("en.md", "y = x.t()", "y = x.view(7)")
    solution = spoil("my-last-rows.yaml", "return x[-n:]", "return x[-m:]")
    ran = tutor("verify mine")
    first, second, summary = ran.stdout.splitlines()
    assert first.startswith(f"{example}RuntimeError: shape '[7]' is invalid")
    assert second.startswith(f"{solution}the solution does not run: NameError")
    assert (ran.exit_code, summary[-9:]) == (1, "Faults: 2")


def test_a_lesson_that_cannot_be_read_is_a_fault(tutor):
    place = spoil("zh.md", "predict turned", "predict other")
    verified, listed = tutor("verify mine"), tutor("list --course mine")
    assert (verified.exit_code, listed.exit_code) == (1, 2)
    assert place in verified.stdout and place in listed.stderr


def test_a_lesson_saved_under_another_name_is_not_passed_over(tutor):
    (LESSON / "zh.md").unlink()
    (LESSON / "en.md").rename(LESSON / "en.md.txt")
    ran = tutor("verify mine")
    assert ran.exit_code == 1 and ran.stdout.startswith(f"{LESSON / 'en.md'}:1: ")


def test_an_id_of_ours_cannot_be_taken(tutor):
    LESSON.rename("mine/01-broadcasting")
    assert "`broadcasting` is already taken" in tutor("verify mine").stdout


def test_a_folder_with_no_lesson_is_a_wrong_call(tutor):
    Path("empty").mkdir()
    ran = tutor("verify empty")
    assert ran.exit_code == 2 and "no lesson folders" in ran.stderr


def test_new_overwrites_nothing(tutor):
    spoil("en.md", "Turning a table", "My own title")
    ran = tutor("new mine")
    assert ran.exit_code == 2 and "already holds a lesson" in ran.stderr
    assert "My own title" in (LESSON / "en.md").read_text(encoding="utf-8")

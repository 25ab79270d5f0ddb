import subprocess
import sys

import pytest

from tensor_tutor.lessons.activities.progress import progress_in, up_next
from tensor_tutor.lessons.catalog import LessonError, load_course, load_lesson, verify_lesson
from tensor_tutor.lessons.labs import LABS
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.practice.results import find_result
from tensor_tutor.tutor.store import ExerciseRecord, PredictionRecord, Progress
from tests.support.manual import CHINESE, ENGLISH, write_manuals_lesson
from tests.support.server import ROOT


@pytest.fixture
def folder(tmp_path):
    return write_manuals_lesson(tmp_path)


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def line_with(file, text):
    whole = file.read_text(encoding="utf-8")
    return whole.count("\n", 0, whole.index(text)) + 1


def test_a_translation_shares_the_code(folder, runner):
    lesson = load_lesson(folder)
    (english,) = lesson.predictions
    with using_language("zh"):
        (chinese,) = lesson.predictions
        assert lesson.text.title == "转置一张表"
    assert lesson.languages == ("en", "zh")
    assert (chinese.code, chinese.kind) == (english.code, "strides")
    assert chinese.question == "`y` 的步长是多少？"
    assert find_result(chinese, runner.run).answer == [1, 4]
    assert verify_lesson(lesson, runner) == []


def test_the_answer_follows_the_code(folder, runner):
    edit(folder / "en.md", "view(3, 4)", "view(2, 6)")
    assert find_result(load_lesson(folder).predictions[0], runner.run).answer == [1, 6]


@pytest.mark.parametrize(
    ("heading", "last_line", "answer"),
    [
        ("outcome y, x", "y = x.t().contiguous().view(12)", "copy"),
        ("outcome y, x", "y = x.contiguous()", "view"),
        ("truth runs", "x.t().view(12)", False),
        ("truth fails", "x.t().view(12)", True),
        ("value y.shape", "y = x[0]; print('noise', end='')", [4]),
        ("cells x", "for i in (0, 2):\n    x[i, 1] = 11", [9]),
    ],
)
def test_kinds_of_question(folder, runner, heading, last_line, answer):
    edit(folder / "en.md", "strides y", heading)
    edit(folder / "en.md", "view(3, 4)\ny = x.t()", f"view(3, 4)\n{last_line}")
    assert find_result(load_lesson(folder).predictions[0], runner.run).answer == answer


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_saved_on_windows_reads_the_same(folder, encoding):
    clean = load_lesson(folder)
    for name, text in (("en.md", ENGLISH), ("zh.md", CHINESE)):
        (folder / name).write_bytes(text.replace("\n", " \r\n").encode(encoding))
    assert load_lesson(folder) == clean


def test_text_pasted_from_a_web_page_reads_the_same(folder):
    clean = load_lesson(folder)
    (folder / "en.md").write_text(ENGLISH.replace(" ", "\xa0"), encoding="utf-8")
    assert load_lesson(folder) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "at", "cause"),
    [
        ("en.md", "format: 2", "format: 9", "format:", "is in format 9"),
        ("en.md", "minutes: 10", "minuets: 10", "minuets", "`minuets` is not one of"),
        ("en.md", "minutes: 10", "minutes: ten", "minutes", "whole number"),
        ("en.md", "a table", "a table: how", "title", "Put quotes"),
        ("en.md", "::: recap", "::: summary", "::: summary", "`summary` is not one of"),
        ("en.md", "slot.\n:::", "slot.", "::: example", "no closing"),
        ("en.md", "x.t()\n```", "x.t()", "```python", "never closed"),
        ("en.md", "y = x.t()", "y = = x", "y = = x", "SyntaxError"),
        ("en.md", "```python", "```python from=9", "```python", "`from` must be"),
        ("en.md", "```python", "```python misconception=no", "```python", "`no` is not one of"),
        ("en.md", "strides y", "stride y", "::: predict", "`stride` is not one of"),
        ("en.md", "strides y", "outcome y", "::: predict", "result and its source"),
        ("en.md", "```\n---", "```", "::: predict", "one `---` line"),
        ("en.md", "predict turned", "predict turn", "::: predict", "used twice"),
        ("zh.md", "predict turned", "predict other", "::: predict", "en.md has no"),
        ("zh.md", "turn\n", "turn\n```python\nx = 1\n```\n", "::: example", "the rest is in en.md"),
        ("zh.md", "::: example turn", "::: note", "::: predict", "`turn` should come next"),
    ],
)
def test_a_fault_names_its_file_and_line(folder, name, old, new, at, cause):
    edit(folder / name, old, new)
    with pytest.raises(LessonError) as caught:
        load_lesson(folder)
    assert str(caught.value).startswith(f"{folder / name}:{line_with(folder / name, at)}: ")
    assert cause in str(caught.value)


def test_a_missing_exercise_is_named(folder):
    (folder / "zh.md").unlink()
    edit(folder / "en.md", "::: recap", "::: exercise ghost\n::: recap")
    with pytest.raises(LessonError, match=r"There is no ghost\.yaml"):
        load_lesson(folder)


@pytest.mark.parametrize(
    ("old", "new", "at", "cause"),
    [
        ("y = x.t()", "y = x.view(7)", "y = x.view(7)", "RuntimeError: shape '[7]' is invalid"),
        ("```python", "```python fails", "::: example", "This code is marked `fails`"),
        ("```python", "```python notes", "::: example", "This code is marked `notes`"),
        ("strides y", "strides z", "::: predict", "The question has no answer. NameError"),
    ],
)
def test_running_finds_what_reading_cannot(folder, runner, old, new, at, cause):
    file = folder / "en.md"
    edit(file, old, new)
    (fault,) = verify_lesson(load_lesson(folder), runner)
    assert fault.startswith(f"{file}:{line_with(file, at)}: {cause}")


def test_an_extra_course_follows_ours_and_a_bad_lesson_stops_no_other(folder):
    for name in ("02-broadcasting", "03-playground", "Week 4"):
        (folder.parent / name).mkdir()
        (folder.parent / name / "en.md").write_text(ENGLISH, encoding="utf-8")
    ours, course = load_course(), load_course(folder.parent)
    assert [each.id for each in course.lessons] == [*(each.id for each in ours.lessons), "turning"]
    badly_named, clashing, reserved = course.faults[len(ours.faults) :]
    assert "named with a number" in badly_named
    assert "`broadcasting` is already taken" in clashing
    assert "`playground` is already taken" in reserved
    assert "no lesson folders" in load_course(folder / "missing").faults[-1]


@pytest.mark.parametrize("id", [*(lab.id for lab in LABS), "lab-costs"])
def test_a_lesson_cannot_take_the_address_of_a_lab(folder, id):
    renamed = folder.rename(folder.with_name(f"01-{id}"))
    course = load_course(renamed.parent)
    assert course.lesson(id) is None
    assert f"`{id}` is already taken" in course.faults[-1]


def test_what_is_next():
    first, second, third = lessons = load_course().lessons[:3]

    def next_after(finished, begun=()):
        answered = [each.key(question) for each in finished for question in each.predictions]
        answered += [each.key(each.predictions[0]) for each in begun]
        passed = [exercise.id for each in finished for exercise in each.placed_exercises]
        progress = Progress(
            dict.fromkeys(answered, PredictionRecord("?", False)),
            dict.fromkeys(passed, ExerciseRecord(1, True)),
        )
        following = up_next([progress_in(lesson, progress) for lesson in lessons])
        return following and following.lesson

    assert next_after([]) is first
    assert next_after([], begun=[second]) is second
    assert next_after([second]) is third
    assert next_after([third]) is first
    assert next_after(lessons) is None


def test_the_catalog_needs_neither_streamlit_nor_pytorch():
    program = (
        "import sys, tensor_tutor.lessons.catalog; tensor_tutor.lessons.catalog.load_course()\n"
        "sys.exit('streamlit' in sys.modules or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=False).returncode == 0

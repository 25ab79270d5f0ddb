"""Every format in docs/compatibility.md still opens. A sample is never edited: add a new one."""

import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest

from tensor_tutor.hosts.site.browser.record import RecordStore, read_record
from tensor_tutor.hosts.site.folder import LISTING, files_of_ours
from tensor_tutor.lessons.assignments import open_assignment
from tensor_tutor.lessons.catalog import load_course, verify_lesson
from tensor_tutor.lessons.labs import LABS
from tensor_tutor.lessons.links import step_in, unpack
from tensor_tutor.tutor.exercises import check, load_exercise
from tensor_tutor.tutor.exercises.sealed import Sealed
from tensor_tutor.tutor.homework.continuity import with_stored_id
from tensor_tutor.tutor.homework.hand_in import HandIn
from tensor_tutor.tutor.homework.roster import load_roster
from tensor_tutor.tutor.store import ExerciseRecord, PredictionRecord, Store, read_archive
from tests.support.homework import command, rows_of, write  # noqa: F401
from tests.support.python_exercises import RIGHT
from tests.support.server import ROOT

SAMPLES = ROOT / "tests" / "data" / "formats"
ASSIGNMENT, ROSTER = SAMPLES / "assignment-1.yaml", SAMPLES / "roster.csv"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def assert_holds_anns_progress(store):
    progress = store.progress("ann")
    assert progress.predictions == {"my-first-lesson/turned": PredictionRecord("(1, 4)", True)}
    assert progress.exercises == {"column-view": ExerciseRecord(attempts=2, passed=True, hints=1)}
    assert store.draft("ann", "playground") == "x = 1  # 形状"


def assert_keeps(now, then):
    """Fields may be added, and sentences reworded."""
    assert type(now) is type(then)
    if isinstance(then, dict):
        for field, value in then.items():
            if field in ("feedback", "text"):
                assert now[field].strip()
            else:
                assert_keeps(now[field], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_keeps(*pair)
    else:
        assert now == then


def test_the_manual_names_every_sample():
    manual = (ROOT / "docs" / "compatibility.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\(\.\./tests/data/formats/([^/)]+)", manual))
    assert named == {path.name for path in SAMPLES.iterdir()}


def test_a_lesson_and_its_exercise(runner):
    course = load_course(SAMPLES / "course-1")
    lesson = course.lesson("my-first-lesson")
    assert (course.faults, lesson.text.title) == ((), "Turning a table")
    assert not list(verify_lesson(lesson, runner))
    exercise = load_exercise(SAMPLES / "course-1/01-my-first-lesson/my-last-rows.yaml")
    verdict = check(exercise, "def my_last_rows(x, n): return x[-n:-1]", runner)
    assert verdict.misconception == "off-by-one"


def test_a_lesson_with_a_claim(runner):
    lesson = load_course(SAMPLES / "course-2").lesson("my-first-lesson")
    assert [claim.quotes for claim in lesson.original.claims] == [("so it is always a view",)]
    assert verify_lesson(lesson, runner) == []


def test_a_course_file():
    course = load_course(SAMPLES / "course-1", SAMPLES / "course-file-1")
    shown = [lesson.id for lesson in course.lessons]
    assert (course.faults, shown) == ((), ["memory-layout", "my-first-lesson", "broadcasting"])


def test_an_exercise_with_a_domain(runner):
    exercise = load_exercise(SAMPLES / "exercise-2.yaml")
    source = "def row_normalize(x): return x / x.sum(1, keepdim=True)"
    assert check(exercise, source, runner).passed
    assert check(exercise, source + ".clamp(min=1)", runner).status == "failed"


def test_an_exercise_in_python(runner):
    exercise = load_exercise(SAMPLES / "mend-mixer.py")
    assert check(exercise, exercise.starter, runner).misconception == "no-activation"
    mended = exercise.starter.replace("self.first(x)", "torch.relu(self.first(x))")
    assert check(exercise, mended, runner).passed


def test_a_handouts_checks(runner):
    column, cube = map(Sealed.read, sample("checks-1.txt").split())
    assert column.check("def column(x, j): return x[:, j]", runner).passed
    assert "a copy" in column.check("def column(x, j): return x[:, j] + 0", runner).feedback
    assert cube.check(RIGHT["cube-backward"], runner).passed
    assert "x.grad" in cube.check(RIGHT["cube-backward"].replace("3 *", "2 *"), runner).feedback


def test_handouts_earn_the_grades_that_they_did(command, tmp_path):  # noqa: F811
    graded = command("grade", ASSIGNMENT, SAMPLES / "handouts-1", "--roster", ROSTER, "--trust")
    assert graded.status == 0
    now = rows_of((tmp_path / "graded" / "grades.csv").read_bytes())
    assert_keeps(now, rows_of((SAMPLES / "grades.csv").read_bytes()))


def test_exported_progress(tmp_path):
    with closing(Store.in_folder(tmp_path)) as store:
        store.merge("ann", read_archive((SAMPLES / "progress-1.json").read_bytes()))
        assert_holds_anns_progress(store)


def test_progress_in_a_browser():
    store = RecordStore(read_record(sample("browser-record-1.json")))
    assert_holds_anns_progress(store)
    assert [draft.source for draft in store.earlier_drafts("ann", "playground")] == ["x = 0"]


def test_a_built_sites_list_of_files(tmp_path):
    write(tmp_path / LISTING, sample("site-listing-1.json"))
    assert files_of_ours(tmp_path) == {"index.html", "slices/index.html", LISTING}


def test_a_database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "progress.sqlite3")) as database:
        database.executescript(sample("database-0003.sql"))
    assignment = open_assignment(ASSIGNMENT)
    ann, _bo = roster = load_roster(ROSTER, assignment.zone)
    with closing(Store.in_folder(tmp_path)) as store:
        assert_holds_anns_progress(store)
        assert store.preference("ann", "language") == "zh"
        with closing(HandIn(assignment, roster, store.homework("week-1"))) as homework:
            assert homework.access.person(homework.access.sign_in("SHW2-AR26-332T", "")) == ann
            assert homework.history(ann, assignment.items[0]).last.receipt.code == "TJH4-78CD-KEFE"
            homework.grade_waiting()
            assert homework.grade_of(ann).total == 2


def test_a_database_with_a_release_and_an_attempt_given_back(tmp_path):
    with closing(sqlite3.connect(tmp_path / "progress.sqlite3")) as database:
        database.executescript(sample("database-0004.sql"))
    with closing(Store.in_folder(tmp_path)) as store:
        assert_holds_anns_progress(store)
        assignment = with_stored_id(open_assignment(ASSIGNMENT), ASSIGNMENT, store)
        ann, _bo = roster = load_roster(ROSTER, assignment.zone)
        with closing(HandIn(assignment, roster, store.homework(assignment.id))) as homework:
            history = homework.history(ann, assignment.items[0])
            assert (len(history.answers), history.attempts_left) == (2, 2)
            assert homework.released
            homework.grade_waiting()
            assert [mark.points for mark in homework.grade_of(ann).marks] == [2, 0, 1]


def test_a_stored_verdict_and_its_picture(tmp_path):
    with closing(sqlite3.connect(tmp_path / "progress.sqlite3")) as database:
        database.executescript(sample("database-0003-graded.sql"))
    assignment = open_assignment(ASSIGNMENT)
    ann, _bo = roster = load_roster(ROSTER, assignment.zone)
    with (
        closing(Store.in_folder(tmp_path)) as store,
        closing(HandIn(assignment, roster, store.homework("week-1"))) as homework,
    ):
        # As if the exercise had not been edited since, which would have it graded again.
        homework._rules["column-view"] = homework.history(ann, assignment.items[0]).last.rules
        verdict = homework.grade_of(ann).marks[0].verdict
    assert (verdict.status, verdict.misconception) == ("failed", "dims-mixed-up")
    picture = verdict.counterexample
    assert (picture.yours[0].values, picture.expected[0].strides) == ((0, 1), (2,))
    assert picture.storages[0].values == {0: 0, 1: 1}


def test_links():
    code, *labs = map(urlsplit, sample("links-1.txt").split())
    query = dict(parse_qsl(code.query))
    assert (unpack(query["code"]), step_in(query)) == ("x = 1", 0)
    kinds = {f"/{lab.id}": lab for lab in LABS}
    for link in labs:
        query = dict(parse_qsl(link.query))
        assert_keeps(dict(parse_qsl(kinds[link.path].open(query).link)), query)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("run-1.json", ["run", "flatten.py"]),
        ("check-1.json", ["check", "column-view", SAMPLES / "handouts-1" / "ann.py"]),
        ("course-list-1.json", ["course", "list", "--course", SAMPLES / "course-1"]),
    ],
)
def test_what_commands_print(command, tmp_path, name, arguments):  # noqa: F811
    program = "import torch\nx = torch.arange(6).view(2, 3)\nprint(x.shape)\nx.t().view(6)\n"
    write(tmp_path / "flatten.py", program)
    printed = json.loads(command(*arguments, "--json").out)
    # The built-in lessons come before the sample's.
    del printed.get("lessons", [])[:-1]
    assert_keeps(printed, json.loads(sample(name)))

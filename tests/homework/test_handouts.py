"""A teacher's course, from its handout to its grades."""

import base64
import json
import re
import sys
import zipfile
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import nbformat
import pytest

from tensor_tutor.hosts.terminal.homework import write_handouts
from tensor_tutor.lessons.assignments import open_assignment
from tensor_tutor.tutor.exercises import check
from tensor_tutor.tutor.exercises.sealed import Sealed, SealError
from tensor_tutor.tutor.homework.hand_in import HandIn, Refused
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.source import repair
from tensor_tutor.tutor.store import Store
from tests.support.homework import COLUMN, COLUMN_COPIED, assignment_with, rows_of, write, write_all
from tests.support.python_exercises import COURSE, RIGHT, example_exercise

HOMEWORK = COURSE / "homework.yaml"


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    write_handouts(HOMEWORK, folder, None, ())
    return folder / "homework.ipynb"


def check_cells(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.id.startswith("check-")]


def seal_in(cell):
    return re.search(r'_check\("(.*)"\)', cell)[1]


def output_of(cell, answer, name, capsys):
    path, names = write(Path.cwd() / f"{name}.py", answer), {"__name__": "__main__"}
    exec(compile(answer, str(path), "exec"), names)
    exec(cell, names)
    return capsys.readouterr().out


def filled(handout, answers):
    book = nbformat.read(handout, as_version=4)
    tasks = [cell for cell in book.cells if cell.id.startswith("code-")][1:]
    for cell, problem in zip(tasks, open_assignment(HOMEWORK).problems, strict=True):
        cell.source = answers.get(problem.id, cell.source)
    return nbformat.writes(book)


def test_a_handout_counts_what_is_hidden_and_holds_none_of_it(handout):
    assignment, text = open_assignment(HOMEWORK), handout.read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, as_version=4))
    assert "Visible inputs: 25. Hidden inputs, which count too: 8." in text
    for cell, problem in zip(check_cells(handout), assignment.problems, strict=True):
        data = zlib.decompress(base64.b64decode(seal_in(cell).rpartition(":")[2])).decode()
        exercise = problem.exercise
        private = [assignment.secret, str(assignment.seed("inputs", problem.id)), "def inputs"]
        private += [*exercise.hints, exercise.explanation, *(m.feedback for m in exercise.mistakes)]
        private += set(exercise.solution.splitlines()) - {"", *exercise.starter.splitlines()}
        assert not [one for one in private if json.dumps(one)[1:-1] in text + data]
        opened = json.loads(data)
        assert not any(call["operations"] for call in opened["expected"]["calls"])
        assert {case["leeway"] for case in opened["cases"]} == {1}


def test_a_handouts_checks_agree_with_the_grader(handout, runner):
    for cell in check_cells(handout):
        sealed = Sealed.read(seal_in(cell))
        exercise = example_exercise(sealed.id)
        right, wrong = (
            sealed.check(a, runner) for a in (RIGHT[sealed.id], exercise.mistakes[0].code)
        )
        if sealed.id == "any-best":
            assert right.status == wrong.status == "unchecked"
            assert "only in grading" in right.feedback
        else:
            assert (right.status, wrong.status) == ("passed", "failed"), sealed.id
            graded = check(exercise, exercise.mistakes[0].code, runner)
            assert wrong.counterexample == graded.counterexample


def test_a_check_cell_takes_a_live_class(handout, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for cell in check_cells(handout):
        if (id := Sealed.read(seal_in(cell)).id) in ("cube-backward", "mend-classifier"):
            assert f"{id}: passed" in output_of(cell, f"import torch\n{RIGHT[id]}", id, capsys)


def test_a_check_cell_runs_with_or_without_tensor_tutor(command, tmp_path, capsys, monkeypatch):
    assignment_with(tmp_path, "language: zh\n")
    assert command("homework", "handout", "homework.yaml").status == 0
    cell = check_cells(Path("handout/homework.ipynb"))[0]
    assert "隐藏输入：8 组" in output_of(cell, COLUMN, "right", capsys)
    assert "副本" in output_of(cell, COLUMN_COPIED, "wrong", capsys)
    monkeypatch.setitem(sys.modules, "tensor_tutor", None)
    assert "没有安装" in output_of(cell, COLUMN, "alone", capsys)


def test_checks_that_cannot_be_read_say_why(handout):
    text = seal_in(check_cells(handout)[0])
    with pytest.raises(SealError, match="damaged"):
        Sealed.read(text[:-40])
    with pytest.raises(SealError, match="newer version"):
        Sealed.read(text.replace(":1:", ":2:"))


def test_the_checks_do_not_count_towards_the_size_of_the_work(handout):
    text = handout.read_text(encoding="utf-8")
    assert len(text) > 50_000 > len(repair(text, limit=50_000).text)


def test_a_task_whose_solution_cannot_run_here_is_handed_out_without_checks(command, tmp_path):
    text = example_exercise("any-best").path.read_text(encoding="utf-8")
    write(tmp_path / "any-best.py", text.replace("VERSION", "import not_installed\nVERSION"))
    write(tmp_path / "week.yaml", "title: Week\nexercises: [any-best.py, column-view]\n")
    done = command("homework", "handout", "week.yaml")
    assert (done.status, "no checks for `any-best`" in done.err) == (0, True)
    assert len(check_cells(Path("handout/week.ipynb"))) == 1


def test_the_course_is_graded_end_to_end(handout, command, tmp_path):
    mistakes = {id: example_exercise(id).mistakes[-1].code for id in RIGHT}
    misspelt = RIGHT["mend-classifier"].replace("Classifier", "Clasifier")
    files = {
        "right.ipynb": filled(handout, RIGHT),
        "wrong.ipynb": filled(handout, mistakes),
        "untouched.ipynb": handout.read_bytes(),
        "misspelt.py": f"{misspelt}\nmodel = Clasifier(1, 2, 3)\ndef broken(:\n",
    }
    graded = command("grade", HOMEWORK, write_all(tmp_path / "in", files), "--trust")
    assert graded.status == 0, graded.err
    rows = rows_of(Path("graded/grades.csv").read_bytes())
    totals = {student: (row["total"], row["status"]) for student, row in rows.items()}
    expected = {"right": "11", "wrong": "0", "untouched": "0", "misspelt": "2"}
    assert totals == {student: (total, "graded") for student, total in expected.items()}
    page = Path("graded/feedback/wrong.html").read_text(encoding="utf-8")
    assert page.count("<svg") >= len(RIGHT) and "Keep the dropout for training." in page


def test_a_class_is_handed_in_to_the_app_and_graded(tmp_path):
    assignment, ann = open_assignment(HOMEWORK), Student("ann")
    problem, now = assignment.problems[-1], datetime.now(UTC)
    with (
        closing(Store.in_folder(tmp_path)) as store,
        closing(HandIn(assignment, (ann,), store.homework("a"))) as homework,
    ):
        with pytest.raises(Refused, match="no attempt was used"):
            homework.submit(ann, problem, problem.exercise.starter, now)
        homework.submit(ann, problem, RIGHT[problem.id], now)
        homework.grade_waiting()
        assert homework.grade_of(ann).total == 2


def test_the_autograder_passes_python_solutions(command, tmp_path):
    files = [str(example_exercise(id).path) for id in ("heads-by-name", "any-best")]
    write(tmp_path / "week.yaml", f"title: Week\nexercises: {json.dumps(files)}\n")
    done = command("homework", "gradescope", "week.yaml")
    assert done.status == 0, done.err
    with zipfile.ZipFile("autograder.zip") as archive:
        assert "assignment/exercises/any-best.py" in archive.namelist()
        assert b"einops" in archive.read("requirements.txt")

"""`tensor-tutor grade`, from end to end."""

import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tensor_tutor.tutor.homework import grader
from tensor_tutor.tutor.homework.questions import question_for
from tensor_tutor.tutor.homework.retrying_runner import RetryingRunner
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.practice import describe, find_result
from tensor_tutor.tutor.runner import Limits, PoolRunner, Reply, Runner
from tensor_tutor.tutor.trace.model import Failure
from tensor_tutor.visual.reports import results
from tests.support.exercises import SMALL
from tests.support.homework import (
    COLUMN,
    COLUMN_COPIED,
    EXAMPLE,
    RIGHT,
    ROWS,
    ROWS_NO_KEEPDIM,
    assignment_with,
    notebook,
    rows_of,
    write,
    write_all,
    zipped,
)

COLUMNS = [(COLUMN, 2), (COLUMN_COPIED, 0), ("def column(x, j):\n    return x[:, j\n", 0)]
ROW_SUMS = [(ROWS, 3), (ROWS_NO_KEEPDIM, 0), ("def row_normalize(x):\n    ...\n", 0), ("", 0)]
FORMS = [
    lambda a, b, who: ("hw.py", f"# {who}\nimport torch\n{a}\n{b}\nprint(column(nothing))\n"),
    lambda a, b, who: ("hw.py.txt", f"# {who}\n{b}\n{a}".replace("\n", "\r\n").encode("utf-16")),
    lambda a, b, who: ("作业.py", f"# 作业：{who}\n{a}{b}".replace("):", "）：").encode("gbk")),
    lambda a, b, who: ("hw.ipynb", notebook("!pip install torch", b, f"print('{who}'", a, a)),
    lambda a, b, who: (
        "hw.zip",
        zipped({"x/a.py": a, "x/b.py": f"# {who}\n{b}", "__MACOSX/a": ""}),
    ),
    lambda a, b, who: ("hw.md", f"By {who}:\n```python\n{a}\n{b}```\n"),
]
UNREADABLE = [("hw.pdf", b"%PDF-1.4"), ("hw.py", b""), ("hw.ipynb", b'{"cells": [')]


@pytest.fixture
def grade(command, runner):
    def call(submissions, *options, assignment="homework.yaml"):
        trust = [] if runner.confined else ["--trust"]
        ran = command("grade", assignment, submissions, "--out", "out", *options, *trust)
        assert ran.status == 0, ran.err
        return rows_of(Path("out/grades.csv").read_bytes())

    return call


def page(name):
    return Path(f"out/{name}.html").read_text(encoding="utf-8")


def everything_written():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def test_the_example_gives_the_totals_in_its_readme(grade):
    options = ("--gradebook", EXAMPLE / "canvas-gradebook.csv")
    rows = grade(EXAMPLE / "submissions", *options, assignment=EXAMPLE / "assignment.yaml")
    readme = (EXAMPLE / "README.md").read_text(encoding="utf-8")
    promised = dict(re.findall(r"^\| `(\w+).* \| ([\w ]+) \|$", readme, re.MULTILINE))
    assert {id: row["total"] or "to review" for id, row in rows.items()} == promised
    assert "银杏,110,S10,ginkgo,Section 1,8," in Path("out/gradebook.csv").read_text("utf-8")
    assert "<svg" in page("feedback/birch")
    assert "x.sum(dim=1, keepdim=True)" not in re.sub("<.*?>", "", page("feedback/birch"))
    assert re.search(r"birch</a>, <a [^>]*>maple", page("report"))


def test_a_messy_class_of_300(grade, tmp_path, monkeypatch):
    assignment_with(tmp_path)
    chance, download, expected, shown = random.Random(7), {}, {}, Counter()
    for id in range(1000, 1300):
        (first, two), (second, three) = chance.choice(COLUMNS), chance.choice(ROW_SUMS)
        if id % 25:
            name, content = chance.choice(FORMS)(first, second, id)
            expected[str(id)] = ("graded", str(two + three))
            shown.update([first, second])
        else:
            name, content = chance.choice(UNREADABLE)
            expected[str(id)] = ("review", "")
        download[f"学生{id}_{'' if id % 7 else 'LATE_'}{id}_{id + 5000}_{name}"] = content
    write(tmp_path / "submissions.zip", zipped(download))
    book = "Student,ID,Section,HW1 (1)\n    Points Possible,,,5.00\n"
    write(tmp_path / "canvas.csv", book + "".join(f"S,{id},1,\n" for id in expected))
    checked, check = [], grader.check
    monkeypatch.setattr(grader, "check", lambda *a, **k: checked.append(a[1]) or check(*a, **k))

    rows = grade("submissions.zip", "--gradebook", "canvas.csv")

    assert {id: (row["status"], row["total"]) for id, row in rows.items()} == expected
    assert {id for id in rows if rows[id]["late"]} == {id for id in rows if int(id) % 7 == 0}
    assert all(row["notes"] for row in rows.values() if row["status"] == "review")
    filled = book + "".join(f"S,{id},1,{total}\n" for id, (_status, total) in expected.items())
    assert Path("out/gradebook.csv").read_text(encoding="utf-8") == filled
    assert len(list(Path("out/feedback").iterdir())) == 300
    assert len(checked) == len(set(checked)) < 15
    counts = dict(re.findall(r'"hw-small">([\w-]+) ·.*?<b>(\d+)</b>', page("report")))
    assert counts == {
        "indexing-always-views": str(shown[COLUMN_COPIED]),
        "keepdim-cosmetic": str(shown[ROWS_NO_KEEPDIM]),
    }
    assert page("report").index("Make each row") < page("report").index("A column, without")


def test_no_answer_stops_the_batch_or_sets_its_own_score(grade, tmp_path, runner):
    assignment_with(tmp_path, "seconds: 0.5\nbackend: engine\n")
    solution = str(EXAMPLE.parents[1] / "lessons/course/04-memory-layout/column-view.yaml")
    bodies = {
        "loops": ("while True: pass", "graded"),
        "exits": ("raise SystemExit(0)", "graded"),
        "boasts": ("print('passed'); return {'passed': True}", "graded"),
        "shouts": ("raise ValueError('</p><script>alert(1)</script>')", "graded"),
        "crashes": ("import os; os._exit(3)", "review"),
        "imports": ("import no_such_library", "review"),
        "=<img src=x>": ("return None", "graded"),
    }
    if runner.confined:
        bodies["reads"] = (f"open({solution!r}); return x[:, j]", "graded")
    answers = {f"{who}.py": f"def column(x, j):\n    {bodies[who][0]}\n{ROWS}" for who in bodies}
    rows = grade(write(tmp_path / "in.zip", zipped(answers)))
    for who, (_body, status) in bodies.items():
        row = rows[who if who in rows else f"'{who}"]
        marks = ("0", "3", "3") if status == "graded" else ("", "3", "")
        assert (row["status"], row["column-view"], row["row-normalize"], row["total"]) == (
            status,
            *marks,
        )
    assert "no_such_library" in rows["imports"]["notes"]
    assert "time limit" in page("feedback/loops")
    for data in everything_written().values():
        assert not data.startswith(b"<!") or not re.search(b"<script|<img", data)


def test_partial_credit_lateness_duplicates_and_a_second_run(grade, tmp_path):
    rules = "partial_credit: 50%\ndue: 2027-03-01 12:00Z\nlate: {per_day: 10%}\n"
    assignment_with(tmp_path, rules)
    roster = (
        "id,submitted,due\nann,2027-03-02 13:00,\nbo,2027-03-02 13:00,2027-03-03\ncy,,\nabsent,,\n"
    )
    write(tmp_path / "roster.csv", roster)
    sometimes = "def column(x, j):\n    return x[:, j : j + 1].squeeze()\n"
    files = {"ann.py": RIGHT, "bo.py": RIGHT, "bo.ipynb": notebook(COLUMN), "cy.py": sometimes}
    files |= {
        "di/a.py": RIGHT,
        "di/b.py": COLUMN_COPIED,
        "gone.py": COLUMN.replace("umn", "um") + ROWS,
    }
    rows = grade(write_all(tmp_path / "in", files), "--roster", "roster.csv")

    assert (rows["ann"]["total"], rows["ann"]["late"]) == ("4", "late")
    assert (rows["bo"]["total"], rows["bo"]["late"]) == ("5", "")
    assert "Duplicate: `column` is answered in each of" in rows["bo"]["notes"]
    right, count = map(int, re.search(r"right on (\d+) of (\d+) in", page("feedback/cy")).groups())
    assert 0 < float(rows["cy"]["total"]) == round(right / count, 2) < 1
    assert rows["di"]["status"] == "review"
    assert "not on the roster" in rows["di"]["notes"]
    assert (rows["absent"]["status"], rows["absent"]["total"]) == ("missing", "")
    assert rows["gone"]["total"] == "5"
    assert "`colum` was taken for `column`" in rows["gone"]["notes"]
    assert "Rename <code>colum</code>" in page("feedback/gone")

    first = everything_written()
    grade("in", "--roster", "roster.csv")
    assert everything_written() == first
    (tmp_path / "in" / "gone.py").unlink()
    write(tmp_path / "out" / "feedback" / "my notes.html", "mine")
    grade("in")
    assert {path.stem for path in Path("out/feedback").iterdir()} == {
        *("ann", "bo", "cy", "di", "my notes")
    }


def test_each_student_answers_their_own_questions(command, grade, tmp_path, runner):
    assignment = assignment_with(tmp_path, "questions: [{topic: strides, points: 4}]\n")
    write(tmp_path / "roster.csv", "id\nann\nbo\ncy\ndi\ned\n")
    assert "needs --roster" in command("homework", "handout", "homework.yaml").err
    command("homework", "handout", "homework.yaml", "--roster", "roster.csv")
    question = question_for(assignment, assignment.quizzes[0], Student("ann"))
    right = describe(question.kind, find_result(question, runner.run).answer)

    def answered(copy, typed):
        text = Path(f"handout/{copy}.py").read_text(encoding="utf-8")
        return text.replace('question_1 = ""', f"question_1 = {typed}")

    assert question.source.splitlines()[-1] in answered("ann", '""')
    files = {
        "ann.py": answered("ann", right),
        "bo.py": answered("bo", '"(99, 99)"'),
        "cy.py": answered("ann", right),
        "di.py": answered("di", '"no idea"'),
        "ed.ipynb": Path("handout/ed.ipynb").read_bytes(),
    }
    rows = grade(write_all(tmp_path / "in", files))
    assert [(row["question-1"], row["status"]) for row in rows.values()] == [
        *(("4", "graded"), ("0", "graded"), ("", "review"), ("", "review"), ("0", "graded"))
    ]
    assert "not cy's own copy" in rows["cy"]["notes"]


def test_an_interrupted_run_leaves_the_last_ones_files_whole(command, grade, tmp_path, monkeypatch):
    assignment_with(tmp_path)
    grade(write_all(tmp_path / "in", {"ann.py": RIGHT, "bo.py": RIGHT}))
    before, page_of = everything_written(), results.feedback_page

    def until_bo(assignment, one):
        if one.student.id == "bo":
            raise KeyboardInterrupt
        return page_of(assignment, one)

    monkeypatch.setattr(results, "feedback_page", until_bo)
    write(tmp_path / "in" / "bo.py", COLUMN)
    assert command("grade", "homework.yaml", "in", "--out", "out", "--trust").status != 0
    assert everything_written() == before


def test_wrong_calls_are_refused_before_anything_is_written(command, tmp_path, monkeypatch):
    assignment_with(tmp_path)
    write_all(tmp_path, {"in/ann.py": RIGHT, "empty/.keep": "", "out/gradebook.csv": "id,grade\n"})
    write(tmp_path / "twice.yaml", SMALL.replace("return x * 2", "return y"))
    write(tmp_path / "broken.yaml", "title: Broken\nexercises: [twice.yaml]\n")
    before = everything_written()
    for line, message in {
        "homework.yaml absent --trust": "absent: No such file",
        "homework.yaml empty --trust": "no submissions",
        "homework.yaml in/ann.py --trust": "not a zip",
        "homework.yaml in --gradebook out/gradebook.csv": "would be overwritten",
        "homework.yaml in --gradebook twice.yaml": "not a gradebook",
        "in homework.yaml": "in:1: the file cannot be read",
        "broken.yaml in --trust": "twice.yaml:18: the solution does not pass",
    }.items():
        ran = command("grade", *line.split(), "--out", "out")
        assert (ran.status, message in ran.err) == (2, True), ran.err
    monkeypatch.setenv("TENSOR_TUTOR_WORKER", "portable")
    refused = command("grade", "homework.yaml", "in", "--out", "out")
    assert (refused.status, "WSL" in refused.err) == (2, True)
    assert everything_written() == before
    trusted = command("grade", "homework.yaml", "in", "--out", "out", "--trust")
    assert (trusted.status, "can read the solutions" in trusted.err) == (0, True)


def test_a_time_out_is_tried_again_alone(monkeypatch):
    events, second_is_in, first_timed_out = [], threading.Event(), threading.Event()

    def call(_runner, name, _payload, **_where):
        if name == "second":
            second_is_in.set()
            first_timed_out.wait()
            # A retry that did not wait its turn would come now.
            threading.Event().wait(0.1)
        elif not first_timed_out.is_set():
            second_is_in.wait()
            first_timed_out.set()
            return Reply("engine", failure=Failure(kind="limit", type="TimeLimit", message=""))
        events.append(name)
        return Reply("engine", value=name)

    monkeypatch.setattr(PoolRunner, "call", call)
    with RetryingRunner() as runner, ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda name: runner.call(name, None), ["first", "second"]))
    assert [reply.value for reply in replies] == ["first", "second"]
    assert events == ["second", "first"]


@pytest.mark.parametrize("worker", ["auto", "portable"])
def test_waiting_for_the_processor_does_not_count(worker):
    with Runner(Limits(seconds=0.3, slack=1000), worker=worker, once=True) as runner:
        assert runner.run("import time\ntime.sleep(0.5)").error is None
        assert runner.run("while True: pass").error.type == "TimeLimit"

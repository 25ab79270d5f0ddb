"""Rosters and gradebooks, as people save them."""

import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from openpyxl import Workbook

from tensor_tutor.tutor.exercises import Verdict
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.gradebook import Gradebook
from tensor_tutor.tutor.homework.grades import Grade, grades_csv, mark_of
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import Student, load_roster
from tests.support.homework import assignment_with, rows_of, write

ROSTER = 'id,name,email\n007,"Doe, Jane",jd@example.edu\n8,张三,zs@example.edu\n'

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),"
    "Views and broadcasting (4567),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,12.50,(read only)\r\n"
    '"Doe, Jane",123,S001,jdoe,Section 1,4.50,,85.00\r\n'
    '"张三",124,S002,zhang,Section 1,1.00,3.00,20.00\r\n'
    '"Roe, Rae",125,S003,roe,Section 1,,EX,\r\n'
    '"Poe, Pat",126,S004,poe,Section 1,,,\r\n'
    '"Student, Test",999,,,Section 1,,,\r\n'
)
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 31","Jane Doe",jd@example.edu,Submitted,,100.00,-,\n'
    '"Participant 32","Jane Doe",other@example.edu,Submitted,,100.00,-,"two\nlines"\n'
)


@pytest.fixture
def assignment(tmp_path):
    return assignment_with(tmp_path)


def grade(assignment, student, *statuses):
    verdicts = [Verdict(status=status, feedback="`a < b`") for status in statuses]
    return Grade(student, tuple(map(mark_of, assignment.items, verdicts, ["", ""])))


@pytest.mark.parametrize(
    "saved",
    [
        ROSTER,
        ROSTER.encode("utf-8-sig"),
        ROSTER.encode("utf-16"),
        ROSTER.encode("gbk"),
        ROSTER.replace("\n", "\r"),
        ROSTER.replace("\n", ",,\r\n,,,,\r\n"),
        "sep=;\n" + ROSTER.replace(",", ";").replace("; ", ", "),
        "Class list\n\n" + ROSTER.replace(",", "\t").replace("\t ", ", "),
        ROSTER.replace(",", ", ").replace(",  ", ", "),
        ROSTER.replace("id,name,email", " Student ID ,FULL NAME,E-mail"),
        ROSTER.replace("id,name,email", "学号,姓名,邮箱"),
        ROSTER.replace("id,", "student,"),
        ROSTER.replace("8,", "8.0,"),
        f"```csv\n{ROSTER}Total,2\n```\n",
    ],
)
def test_a_roster_however_it_is_saved(tmp_path, saved):
    assert load_roster(write(tmp_path / "r.csv", saved), UTC) == (
        Student("007", "Doe, Jane", aliases=("jd@example.edu",)),
        Student("8", "张三", aliases=("zs@example.edu",)),
    )


@pytest.mark.parametrize(
    ("saved", "ids"),
    [
        ("ann\n\nbo\n", ["ann", "bo"]),
        ("id\n学生1\n", ["学生1"]),
        (CANVAS, ["123", "124", "125", "126"]),
        (MOODLE, ["31", "32"]),
    ],
)
def test_other_lists_serve_as_rosters(tmp_path, saved, ids):
    assert [one.id for one in load_roster(write(tmp_path / "r.csv", saved), UTC)] == ids


def test_a_roster_gives_extensions(tmp_path):
    ann, bo = load_roster(write(tmp_path / "r.csv", "id,due\nann,2027-03-05 09:00\nbo,\n"), UTC)
    assert (ann.due, bo.due) == (datetime(2027, 3, 5, 9, tzinfo=UTC), None)


@pytest.mark.parametrize(
    ("saved", "fault"),
    [
        (ROSTER + "8,Again,\n", ":4: “8” is already on line 3"),
        (ROSTER + "9,Roe, Rae,r@example.edu\n", ":4: this row has more cells"),
        (ROSTER + '9,"Roe\n10,Poe\n', ":4: a quotation mark"),
        (ROSTER + "2.02E+11,Roe,\n", ":4: a spreadsheet has rounded"),
        ("id,due\nann,01/02/2027\n", ":2: .* year first"),
        ("id,name\n", "no students"),
        ("1,Ann\n2,Bo\n", "must name the columns"),
        (b"PK\x03\x04", "CSV UTF-8"),
    ],
)
def test_a_fault_in_a_roster_is_named(tmp_path, saved, fault):
    with pytest.raises(HomeworkError, match=fault):
        load_roster(write(tmp_path / "r.csv", saved), UTC)


def test_a_file_is_matched_to_one_student_or_to_none():
    jane = Student("123", "Doe, Jane", "canvas", ("jdoe@example.edu",))
    namesakes = [Student(id, "王伟", "canvas") for id in ("1", "2")]
    find = Directory([jane, *namesakes]).find
    assert [find(Student(name)) for name in ("123", "JDoe", "jane_doe")] == [jane] * 3
    assert find(Student("王伟")) is None
    assert find(Student("9", "Jane Doe", "canvas")) is None
    assert find(Student("123", "Someone Else", "moodle")) is None


@pytest.mark.parametrize("german", [False, True])
def test_canvas_changes_one_cell_and_lists_everyone_else(assignment, german):
    def saved(text):
        return text.replace(",", ";").replace("; ", ", ").replace(".", ",") if german else text

    grades = [
        grade(assignment, Student("123", "doejane", "canvas"), "failed", "passed"),
        grade(assignment, Student("zhang"), "passed", "unchecked"),
        grade(assignment, Student("roe"), "passed", "passed"),
        grade(assignment, Student("stranger"), "passed", "passed"),
    ]
    filled = Gradebook(saved(CANVAS).encode(), "c.csv", assignment).fill(grades)
    assert filled.data.decode() == saved(CANVAS.replace("4.50,,", "4.50,7.5,"))
    assert "1, scaled from 5 points to the gradebook's 12.5" in filled.notes[0]
    assert filled.notes[1:] == (
        "Waiting for your review, so left as they were: 张三 (124).",
        "Excused, so left as they were: Roe, Rae (125).",
        "In the gradebook, but no submission was matched: Poe, Pat (126).",
        "Handed in, but not in the gradebook: stranger.",
    )


def test_two_submissions_for_one_row_fill_nothing(assignment):
    grades = [grade(assignment, Student(id), "passed", "passed") for id in ("jdoe", "S001")]
    filled = Gradebook(CANVAS.encode(), "c.csv", assignment).fill(grades)
    assert filled.data == CANVAS.encode()
    assert "more than one submission" in filled.notes[1]


def test_the_column_is_never_guessed_among_several(assignment):
    other = CANVAS.replace("Views and broadcasting", "HW1").encode()
    with pytest.raises(HomeworkError, match=r"--column: Quiz \(1\); HW1 \(4567\)"):
        Gradebook(other, "c.csv", assignment)
    grades = [grade(assignment, Student("poe"), "passed", "passed")]
    filled = Gradebook(other, "c.csv", assignment, "hw1").fill(grades)
    assert b"poe,Section 1,,12.5," in filled.data


@pytest.mark.parametrize("chinese", [False, True])
def test_moodle_gets_grades_and_comments(assignment, chinese):
    text = MOODLE
    if chinese:
        header = "\ufeff标识符,全名,电子邮件地址,状态,成绩,最高成绩,最后修改（成绩）,反馈评语\n"
        text = header + MOODLE.partition("\n")[2].replace("Participant ", "参与者")
    grades = [grade(assignment, Student("31", "Jane Doe", "moodle"), "passed", "failed")]
    filled = Gradebook(text.encode(), "m.csv", assignment).fill(grades)
    header, jane, *rest = filled.data.decode().split("\n")
    assert [header, *rest] == [line for line in text.split("\n") if "jd@" not in line]
    assert ",Submitted,40,100.00,-," in jane
    assert "2/2.<br>Make each row sum to one: 0/3. `a &lt; b`" in jane


@pytest.mark.parametrize(
    ("maximum", "written"),
    [("１００", "100"), ("1.0E+02", "100"), ("1,000.00", "1000"), ("n/a", None), ("1,000", None)],
)
def test_the_largest_grade_is_understood_or_refused(assignment, maximum, written):
    data = f'Maximum Grade,Grade,Identifier\n"{maximum}",,Participant 31\n'.encode()
    if written is None:
        with pytest.raises(HomeworkError, match=f"m.csv:2: .* not “{maximum}”"):
            Gradebook(data, "m.csv", assignment)
    else:
        grades = [grade(assignment, Student("31", origin="moodle"), "passed", "passed")]
        filled = Gradebook(data, "m.csv", assignment).fill(grades)
        assert filled.data == data.replace(b",,", f",{written},".encode())


def test_names_stay_text_in_a_spreadsheet(assignment):
    names = ["=1+1", "+a", "-a", "@a", "张三", 'a,"b"']
    data = grades_csv(assignment, [Grade(Student(name, name), ()) for name in names])
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(rows_of(data)) == ["'=1+1", "'+a", "'-a", "'@a", "张三", 'a,"b"']
    assert all(row["name"] == id for id, row in rows_of(data).items())


WORKSHEETS = {
    "参与人": "识别符,全名,电邮,状态,小组,成绩,最高成绩,可改,修改（作业）,修改（得分）,反馈",
    "Osallistuja ": "Tunniste,Koko nimi,Sposti,Tila,Ryhmä,Arvosana,Ylin,Muutettavissa,A,B,Palaute",
    "Participant ": "Identifiant,Nom complet,Courriel,Statut,Groupe,Note,Maximum,M,A,B,Retour",
}


def worksheet(word, graded=",", note=""):
    grade, when = graded.split(",", 1)
    people = [(7, "Ann Lee", "Red"), (8, "Bo Li", "Team_B"), (9, "Cy Wu", "Team_B")]
    rows = (
        f'{word}{id},{name},{id}@example.edu,ok,{group},{grade},"100,00",y,-,{when or "-"},{note}\n'
        for id, name, group in people
    )
    return f"{WORKSHEETS[word]}\n{''.join(rows)}".encode()


def cells(filled, *columns):
    rows = list(csv.reader(io.StringIO(filled.data.decode("utf-8-sig"))))[1:]
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize("word", WORKSHEETS)
def test_a_worksheet_in_any_language_is_scaled_and_groups_go_to_members(assignment, word):
    grades = [grade(assignment, Student("7", "Team B", "moodle"), "passed", "failed")]
    grades += [grade(assignment, Student("7", "Gone", "moodle"), "passed", "passed")]
    filled = Gradebook(worksheet(word), "m.csv", assignment).fill(grades)
    assert cells(filled, 5, 9) == [("", "-"), ("40", "-"), ("40", "-")]
    assert "2/2." in cells(filled, 10)[1][0]
    assert filled.notes[-1] == "Handed in, but not in the gradebook: Gone (7)."

    grades = [grade(assignment, Student("7", "Lee Ann", "moodle"), "passed", "passed")]
    filled = Gradebook(worksheet(word), "m.csv", assignment).fill(grades)
    assert cells(filled, 5) == [("100",), ("",), ("",)]


@pytest.mark.parametrize(
    ("graded", "again"), [('40,"2020年03月2日 星期一 10:00"', False), (",", True)]
)
def test_a_regrade_is_dated_so_that_moodle_takes_it(assignment, graded, again):
    grades = [grade(assignment, Student("7", "Ann Lee", "moodle"), "passed", "passed")]
    started = datetime.now(UTC).replace(second=0, microsecond=0)
    data = worksheet("参与人", graded)
    filled = Gradebook(data, "m.csv", assignment).fill(grades, again=again)
    points, when = cells(filled, 5, 9)[0]
    assert points == "100"
    assert datetime.fromisoformat(when.replace(" UTC", "Z")) >= started
    assert filled.data.splitlines()[2:] == data.splitlines()[2:]


def test_a_teachers_own_words_are_kept(assignment):
    ann = Student("7", "Ann Lee", "moodle")
    data = worksheet("参与人", note="See me.")
    for outcome in ("failed", "passed"):
        grades = [grade(assignment, ann, "passed", outcome)]
        filled = Gradebook(data, "m.csv", assignment).fill(grades)
        data = filled.data
    own, first, second = cells(filled, 10)[0][0].split("<br>")
    assert (own, first[-4:], second[-4:]) == ("See me.", "2/2.", "3/3.")

    grades = [grade(assignment, Student("ann"), "passed", "passed")]
    filled = Gradebook(b"id,Note,Score\nann,ill,\n", "own.csv", assignment).fill(grades)
    assert filled.data == b"id,Note,Score\nann,ill,5\n"
    with pytest.raises(HomeworkError, match="--column"):
        Gradebook(b"id,Note\nann,ill\n", "own.csv", assignment)


def test_a_rosters_number_is_not_taken_for_someone_elses_in_canvas(assignment):
    bob = grade(assignment, Student("123", "Bob Smith"), "passed", "passed")
    filled = Gradebook(CANVAS.encode(), "c.csv", assignment).fill(
        [replace(bob, filed_as=(Student("123"),))]
    )
    assert filled.data == CANVAS.encode()


def test_a_gradebook_saved_as_a_workbook_is_filled_as_csv(assignment):
    book, saved = Workbook(), io.BytesIO()
    for row in csv.reader(io.StringIO(CANVAS)):
        book.active.append([cell or None for cell in row])
    book.save(saved)
    grades = [grade(assignment, Student("poe"), "passed", "passed")]
    filled = Gradebook(saved.getvalue(), "c.xlsx", assignment).fill(grades)
    expected = CANVAS.replace("poe,Section 1,,", "poe,Section 1,,12.5").replace('"张三"', "张三")
    assert filled.data.decode("utf-8-sig") == expected


@pytest.mark.parametrize("above", ["", "Viikko 1,,,,,,,,,,\n", "Viikko 1\n\n"])
def test_a_worksheets_header_is_found_without_knowing_its_words(assignment, above):
    data = above.encode() + worksheet("Osallistuja ")
    grades = [grade(assignment, Student("7", "Ann Lee", "moodle"), "passed", "passed")]
    filled = Gradebook(data, "m.csv", assignment).fill(grades)
    assert "“Arvosana”: 1, scaled" in filled.notes[0]
    with pytest.raises(HomeworkError, match="not a gradebook"):
        Gradebook(data.replace(b'"100,00"', b"n/a", 1), "m.csv", assignment)

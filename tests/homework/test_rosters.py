"""A roster's headings and times, and whose each file is."""

import io
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook

from tensor_tutor.tutor.homework.assignment import LatePolicy
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.matching import Directory
from tensor_tutor.tutor.homework.roster import Student, load_roster
from tests.support.homework import write

ZONE = ZoneInfo("Asia/Shanghai")
DUE = datetime(2027, 3, 1, 23, 59, tzinfo=ZONE)
POLICY = LatePolicy(per_day=0.1, days=3)


@pytest.fixture
def roster(tmp_path):
    def load(saved, tell=None):
        return load_roster(write(tmp_path / "r.csv", saved), ZONE, DUE, tell)

    return load


def handed_in(*times):
    return "id,submitted\n" + "".join(f's{n},"{time}"\n' for n, time in enumerate(times))


@pytest.mark.parametrize(
    ("text", "penalty"),
    [
        ("2027-03-01", 0),
        ("2027-03-01 11:59:40 PM", 0),
        ("11:59:40 PM", 0),
        ("2027-03-01 23:59:59.9", 0),
        ("3/1/2027 11:59:40 PM", 0),
        ("2027-03-02 00:00:00", 0.1),
        ("2027-03-02", 0.1),
        ("2027-03-02 23:59:40", 0.1),
        ("2027-03-03 12:00 AM", 0.2),
        ("2027-03-04 23:59:59", 0.3),
        ("2027-03-05", 1),
        ("-", 0),
    ],
)
def test_a_deadline_holds_to_the_end_of_its_minute(roster, text, penalty):
    (student,) = roster(handed_in(text))
    assert POLICY.penalty(DUE, student.submitted) == pytest.approx(penalty)


def test_a_day_alone_is_judged_by_the_calendar():
    noon, policy = (
        DUE.replace(hour=12, minute=0),
        LatePolicy(0.1, 3, grace=timedelta(hours=1)),
    )
    assert policy.penalty(noon, date(2027, 3, 1)) == 0
    assert policy.penalty(DUE, date(2027, 3, 2)) == 0.1
    assert LatePolicy().closes(DUE) > DUE.replace(second=59)


@pytest.mark.parametrize(
    "text",
    [
        *("3/14/2027 9:05 PM", "3/14/27 21:05", "14/03/2027 21:05", "14.3.27 21:05"),
        *(
            "14-Mar-27 21:05",
            "2027/3/14 下午 9:05",
            "２０２７／３／１４ ２１：０５",
            "46460.878472",
        ),
        *("2027-03-14 13:05:00 UTC", "2027-03-14 05:05:00 -0800", "2027-03-14T13:05:00Z"),
        *("Mar 14, 2027 at 9:05pm", "Mar 14 at 9:05pm", "2027-03-14 21:05 CST"),
        *("Sunday, 14 March 2027, 9:05\u202fPM", "Sonntag, 14. März 2027, 21:05"),
        *("2027年03月14日 星期日 21:05", "dimanche 14 mars 2027, 21:05"),
    ],
)
def test_a_time_as_excel_canvas_and_moodle_write_it(roster, text):
    (student,) = roster(f'id,Due date,Submitted at\nann,"{text}","{text}"\n')
    assert student.due == student.submitted == datetime(2027, 3, 14, 21, 5, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("times", "day"),
    [
        (("3/2/2027", "2/28/2027"), date(2027, 3, 2)),
        (("3/2/2027", "28/2/2027"), date(2027, 2, 3)),
        (("02.03.2027",), date(2027, 3, 2)),
        (("3/3/2027",), date(2027, 3, 3)),
    ],
)
def test_day_and_month_are_told_apart_by_the_file(roster, times, day):
    assert roster(handed_in(*times))[0].submitted == day


@pytest.mark.parametrize(
    ("times", "fault"),
    [
        (("3/2/2027 10:00",), ":2: .* may be 2027-02-03 or 2027-03-02"),
        (("2/28/2027", "28/2/2027", "3/2/2027"), ":4: .* may be"),
        *(
            (("2027-03-01", text), ":3: .* is not a time")
            for text in ("2027-13-01", "2027-02-30", "3/2 10:00", "soon", "########")
        ),
    ],
)
def test_a_time_is_not_guessed(roster, times, fault):
    with pytest.raises(HomeworkError, match=fault):
        roster(handed_in(*times))


def test_ignored_columns_are_named(roster):
    told = []
    saved = "学号,姓名,截止时间,Extension,Submitted,Hand-in,\n1,张三,2027-03-01,2027-03-09,yes,x,\n"
    (student,) = roster(saved, told.append)
    assert (student.due.day, student.submitted) == (9, None)
    assert told[0].endswith("ignored: “Submitted”, “Hand-in”.")
    roster("id,name,email,due,submitted\n1,,,,\n", told.append)
    assert len(told) == 1


def test_a_further_heading_leaves_the_id_that_answers_are_stored_under(roster):
    assert roster("Student No.,Name\n17,Ann\n") == (Student("Ann", "Ann", aliases=("17",)),)
    assert [one.id for one in roster("Student No.,Name\n17,Ann\n18,Ann\n")] == ["17", "18"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_rows_may_lack_their_last_cells(roster, delimiter):
    saved = "Room 4, spring\nid|name|due\n1|Ann\n2\n3|Cy|2027-03-09\n".replace("|", delimiter)
    assert [(one.id, one.name) for one in roster(saved)] == [("1", "Ann"), ("2", ""), ("3", "Cy")]


def test_a_workbook(roster):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["Class of 2027"],
        ["学号", "姓名", "Due date", "Submitted at"],
        [7, "张三", date(2027, 3, 2), datetime(2027, 3, 2, 23, 59, 40)],
        [202700000001, "Doe, Jane", datetime(2027, 3, 2)],
    ):
        sheet.append(row)
    sheet["A3"].number_format = "000"
    book.save(saved)
    second = datetime(2027, 3, 2, tzinfo=ZONE)
    last = second.replace(hour=23, minute=59, second=59)
    assert roster(saved.getvalue()) == (
        Student("007", "张三", due=last, submitted=last.replace(second=40)),
        Student("202700000001", "Doe, Jane", due=second),
    )


@pytest.mark.parametrize(
    "header",
    [
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)",
        "Kennung,Name,Stand,Punkte,Höchstens,Änderbar,Abgabe,Bewertet",
    ],
)
def test_a_worksheet_says_when_work_came_in_and_who_has_longer(roster, header):
    status = "Submitted for grading - Extension granted until: Friday, 5 March 2027, 9:00 AM"
    row = f'Participant 3,Ann,"{status}",,100.00,Yes,"Tuesday, 2 March 2027, 8:00 AM",-'
    (ann,) = roster(f"{header}\n{row}\n")
    assert ann.due.astimezone(UTC) == datetime(2027, 3, 5, 1, tzinfo=UTC)
    assert ann.submitted.astimezone(UTC) == datetime(2027, 3, 2, tzinfo=UTC)


CLASS = [
    Student("2023001", "张三"),
    Student("2023002", "张三丰"),
    Student("2023003", "王伟"),
    Student("2023004", "王伟"),
    Student("0042", "Doe, Jane", aliases=("jd7@example.edu",)),
    Student("1", "Ann"),
    Student("2", "Ann Lee"),
    Student("S017", "José Ruiz"),
    Student("555"),
]


@pytest.mark.parametrize(
    ("file", "id"),
    [
        *(
            (name, "2023001")
            for name in ("2023001_张三", "张三2023001", "hw1-2023001", "张三作业1")
        ),
        *((name, "0042") for name in ("42", "00042", "42_hw1", "hw_1_jane_doe", "jd7 (1)")),
        ("2023002张三丰第1次作业", "2023002"),
        ("王伟_2023004", "2023004"),
        ("hw2_ann", "1"),
        ("ann_lee_1", "2"),
        ("s017_final", "S017"),
        ("Jose Ruiz week 2", "S017"),
        *((name, None) for name in ("王伟_hw1", "2023001_王伟", "2023099_张三", "12023001")),
        *((name, None) for name in ("hw1", "hw_2", "bob_1", "ann_smith", "2023001_2023002")),
    ],
)
def test_an_id_or_a_name_inside_a_files_name(file, id):
    found = Directory(CLASS).find(Student(file))
    assert (found and found.id) == id


@pytest.mark.parametrize(
    ("number", "name", "origin", "id"),
    [
        ("42", "doejanie", "canvas", "0042"),
        ("555", "anyone", "canvas", "555"),
        ("2023004", "wangwei", "canvas", "2023004"),
        ("9000", "doejane", "canvas", "0042"),
        ("1", "leeann", "canvas", "2"),
        ("1", "smithbob", "canvas", None),
        ("555", "Bob Smith", "moodle", None),
        ("9", "2023004 王伟", "moodle", "2023004"),
        ("555", "", "anonymous", None),
    ],
)
def test_a_download_against_a_teachers_own_list(number, name, origin, id):
    found = Directory(CLASS).find(Student(number, name, origin))
    assert (found and found.id) == id


def test_a_column_of_canvas_ids_decides(roster):
    find = Directory(roster("id,name,Canvas ID\n12,Wei Wang,13\n13,Wei Wang,12\n")).find
    assert find(Student("12", "wangwei", "canvas")).id == "13"
    assert find(Student("14", "wangwei", "canvas")) is None


def test_ids_that_differ_only_in_zeros_stay_apart():
    find = Directory([Student("007"), Student("7")]).find
    assert [find(Student(id)) for id in ("007", "7", "07")] == [Student("007"), Student("7"), None]


def test_a_participants_number_names_a_handout_but_means_nothing_to_canvas():
    ann = Student("31", "张三", "moodle")
    find = Directory([ann]).find
    assert (find(Student("31")), find(Student("31", "smithbob", "canvas"))) == (ann, None)

"""From a download to each student's answers. No code runs here."""

import os
import zipfile

import pytest

from tensor_tutor.tutor.homework import files
from tensor_tutor.tutor.homework.errors import HomeworkError
from tensor_tutor.tutor.homework.excerpts import Excerpt, Script, is_starter
from tensor_tutor.tutor.homework.saving import FileNames, save
from tensor_tutor.tutor.homework.submissions import open_submissions
from tensor_tutor.tutor.homework.work import read_work
from tensor_tutor.tutor.source import repair
from tests.support.homework import (
    COLUMN,
    RIGHT,
    ROWS,
    assignment_with,
    notebook,
    write,
    write_all,
    zipped,
)

STUB = "def column(x, j):\n    ...\n"
BOTH = ["column-view", "row-normalize"]


@pytest.fixture
def read(tmp_path):
    assignment = assignment_with(tmp_path)

    def works(path):
        with open_submissions(path, ["column", "row_normalize"]) as found:
            return {one.student.id: read_work(assignment, one) for one in found}

    return works


@pytest.mark.parametrize(
    "text",
    [
        f"{COLUMN}print(column(x, 1))\nwhile True:\n    pass\n",
        f"def other(x:\n    return (\n\n{COLUMN}",
        f'def other():\n    """never closed\n    return 1\n{COLUMN}def third():\n    """doc"""\n',
        f"{COLUMN}return 3\nThis is my homework!\n",
        f"def column(x, j):\n    return x[j]\n{COLUMN}",
        f"{COLUMN}{STUB}",
        f'NOTE = """\ndef column(x, j):\n    return 0\n"""\n{COLUMN}',
        f"try:\n    import scipy\nexcept ImportError:\n    pass\n{COLUMN}",
        '"""\n' + "Some notes.\n" * 500 + f'"""\n{COLUMN}"""More notes."""\n',
        "x = (\n" + "".join(f"def f{n}():\n    x = (\n" for n in range(150)) + COLUMN,
        notebook(COLUMN, "    oops(\n", "%%bash\nls", "await thing()"),
        notebook(COLUMN, "def column(x, j)\n    return x"),
    ],
    ids=lambda text: text[:30],
)
def test_an_answer_is_found_whatever_is_around_it(text):
    assert Script(repair(text)).answers("column", STUB) == [Excerpt(COLUMN)]


def test_an_answer_keeps_what_it_needs():
    needs = (
        "import functools\n\nDIMS = [\n1,\n]\n\n@functools.cache\ndef dim():\n    return DIMS[0]\n"
    )
    answer = "def column(x, j):\n    return x.select(dim(), j)\n"
    script = Script(repair(f"import os\n{needs}def broken(:\n{answer}unused = 1\n"))
    assert script.answers("column")[0].text.split() == (needs + answer).split()
    assert script.answers("row_normalize") == []


@pytest.mark.parametrize(
    ("code", "untouched"),
    [
        (
            "import os\nDIM = 0\ndef f(x, keep=False):\n    # to do\n    return x.sum(DIM, keep)",
            True,
        ),
        ("def f(x):\n    'Later.'\n    pass", True),
        ("DIM = 1\ndef f(x, keep=False):\n    return x.sum(DIM, keep)", False),
        ("DIM = 0\ndef f(x, keep=True):\n    return x.sum(DIM, keep)", False),
        ("def f(x):\n    ...\nf = lambda x: x", False),
    ],
)
def test_any_change_that_matters_makes_an_attempt(code, untouched):
    assert (
        is_starter(code, "DIM = 0\ndef f(x, keep=False):\n    return x.sum(DIM, keep)") == untouched
    )


def test_a_broken_answer_is_preferred_to_the_starter():
    broken = "def column(x, j):\n    return x[:, j\n"
    assert Script(repair(STUB + broken + ROWS)).answers("column", STUB) == [Excerpt(broken)]


@pytest.mark.parametrize("wrapper", ["", "week 1/", "a/b/"])
@pytest.mark.parametrize("packing", ["folder", "zip", "zip in a zip"])
def test_a_plain_class_however_it_is_packed(read, tmp_path, wrapper, packing):
    students = {
        "ann.py": RIGHT,
        "j.doe.py.txt": RIGHT.encode("utf-16"),
        "张三/week/a.py": COLUMN,
        "张三/b.ipynb": notebook(ROWS),
        "张三/.ipynb_checkpoints/b.ipynb": notebook("def row_normalize(x): return x"),
        "cy.zip": zipped({"inner.zip": zipped({"hw/hw.py": RIGHT})}),
        ".DS_Store": b"\0",
    }
    packed = {wrapper + name: data for name, data in students.items()} | {"__MACOSX/._a": b"\0"}
    if packing == "folder":
        path = write_all(tmp_path / "in", packed)
    else:
        data = zipped(packed)
        path = write(tmp_path / "in.zip", data if packing == "zip" else zipped({"x.zip": data}))
    works = read(path)
    assert {id: sorted(work.answers) for id, work in works.items()} == dict.fromkeys(
        ["ann", "cy", "j.doe", "张三"], BOTH
    )
    assert not any(work.doubts or work.duplicates for work in works.values())


def test_one_students_folder_is_not_taken_for_a_class(read, tmp_path):
    works = read(write_all(tmp_path / "in", {"ann/a.py": COLUMN, "ann/b.py": ROWS}))
    assert {id: sorted(work.answers) for id, work in works.items()} == {"ann": BOTH}


def test_canvas(read, tmp_path):
    download = {
        "doejane_LATE_123_900_hw1-1.py": RIGHT,
        "doejane_123_456_hw1.py": "def column(x, j):\n    return x[j]\n",
        "张三_77_12_part-1.py": COLUMN,
        "张三_77_13_part-2.py": ROWS,
        "roe_5_link.html": "<a href='x'>my work</a>",
    }
    works = read(write(tmp_path / "submissions.zip", zipped(download)))
    assert [(id, work.student.name, work.late) for id, work in works.items()] == [
        ("123", "doejane", True),
        ("5", "roe", False),
        ("77", "张三", False),
    ]
    # The zip holds one attempt, so neither file replaces the other.
    assert len(works["123"].answers["column-view"]) == 2
    assert sorted(works["77"].answers) == BOTH
    assert works["5"].doubts


def test_canvas_keeps_a_file_whose_name_gained_a_number(read, tmp_path):
    download = {"doe_1_10_answers.py": COLUMN, "doe_1_11_answers-2.py": ROWS}
    (work,) = read(write(tmp_path / "submissions.zip", zipped(download))).values()
    assert (sorted(work.answers), work.duplicates) == (BOTH, [])


def test_canvas_with_anonymous_grading(read, tmp_path):
    download = {
        "anon_aB3xZ_10_a.py": COLUMN,
        "anon_aB3xZ_11_b.py": ROWS,
        "LATE_anon_ab3xz_12_a.py": RIGHT,
        "anon_12345_13_a.py": RIGHT,
    }
    works = read(write(tmp_path / "submissions.zip", zipped(download)))
    assert {id: (sorted(work.answers), work.late) for id, work in works.items()} == {
        "aB3xZ": (BOTH, False),
        "ab3xz": (BOTH, True),
        "12345": (BOTH, False),
    }
    assert {work.student.origin for work in works.values()} == {"anonymous"}


@pytest.mark.parametrize("form", ["{}_2027_1_hw", "hw_1_7_{}"])
def test_plain_names_are_not_taken_for_canvas(read, tmp_path, form):
    names = [form.format(who) for who in "abcdef"]
    assert list(read(write_all(tmp_path / "in", {f"{name}.py": RIGHT for name in names}))) == names


@pytest.mark.parametrize("form", ["file/hw.py", "file_/hw.py", "file_hw.py"])
def test_moodle(read, tmp_path, form):
    download = {f"Jane O_Doe_{id}_assignsubmission_{form}": RIGHT for id in (31, 32)}
    works = read(write(tmp_path / "in.zip", zipped(download)))
    assert [(id, work.student.name) for id, work in works.items()] == [
        ("31", "Jane O_Doe"),
        ("32", "Jane O_Doe"),
    ]
    assert sorted(works["31"].answers) == BOTH


@pytest.mark.parametrize(
    ("name", "encoding"), [("张三", "gbk"), ("José M", "cp437"), ("张三", "utf-8")]
)
def test_a_name_that_windows_zipped_without_its_encoding(read, tmp_path, name, encoding):
    raw = name.encode(encoding)
    data = zipped({"q" * len(raw) + ".py": RIGHT}).replace(b"q" * len(raw) + b".py", raw + b".py")
    assert list(read(write(tmp_path / "in.zip", data))) == [name]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("ann.pdf", b"%PDF-1.7", "This is a PDF"),
        ("ann.py", " \n", "The file is empty"),
        ("ann.py", "print('other homework')", "None of `column`, `row_normalize` is defined"),
        ("ann.jpg", b"\xff\xd8", "This is a picture"),
        ("ann.ipynb", notebook(RIGHT)[:-9], "damaged"),
        ("ann.zip", b"PK\x03\x04 and no more", "damaged"),
        ("ann.zip", zipped({"a.py": RIGHT}, zipfile.ZIP_BZIP2), "unusual way"),
        ("ann.zip", zipped({"a.py": b" " * (21 << 20)}), "limit of 20 MB"),
        ("ann.zip", zipped({f"{n}.py": "1" for n in range(300)}), "too many files"),
        ("ann.zip", zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": b""})})}), "inside one"),
        ("ann.py", "(\n" * 50_000, "too tangled"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cannot_be_read_is_kept_with_its_reason(read, tmp_path, name, content, reason):
    works = read(write_all(tmp_path / "in", {name: content, "bo.py": RIGHT}))
    assert reason in " ".join(works["ann"].doubts)
    assert sorted(works["bo"].answers) == BOTH


@pytest.mark.skipif(os.name == "nt", reason="links need rights on Windows")
def test_a_link_is_not_followed_and_an_empty_folder_is_kept(read, tmp_path):
    folder = write_all(tmp_path / "in", {"bo.py": RIGHT})
    (folder / "ann.py").symlink_to(folder / "bo.py")
    (folder / "cy").mkdir()
    works = read(folder)
    assert works["ann"].doubts == ["ann.py: This is a link, not a file."]
    assert works["cy"].doubts == ["There are no files in this submission."]


def test_an_archive_writes_nothing_and_keeps_to_its_limits(read, tmp_path, monkeypatch):
    path = write(tmp_path / "a" / "in.zip", zipped({"../ann.py": RIGHT, "..\\bo.py": RIGHT}))
    before = sorted(tmp_path.rglob("*"))
    assert list(read(path)) == ["ann", "bo"]
    assert sorted(tmp_path.rglob("*")) == before
    for limit, words in (("MOST_UNPACKED", "2 GB"), ("MOST_FILES", "20,000 files")):
        monkeypatch.setattr(files, limit, 1)
        with pytest.raises(HomeworkError, match=words):
            read(path)


def test_file_names_are_safe_and_distinct():
    names = FileNames()
    taken = [names.take(name) for name in ("Ann", "ann", "../a", "a/b", "a\\b", "CON", "张三", "")]
    assert len({name.casefold() for name in taken}) == len(taken)
    assert (taken[0], *taken[2:4], *taken[5:]) == ("Ann", "_._a", "a_b", "_CON", "张三", "_")


def test_an_interrupted_save_keeps_the_old_file(tmp_path, monkeypatch):
    def half(path, data):
        path.write_text("half", encoding="utf-8")
        raise KeyboardInterrupt

    path = write(tmp_path / "grades.csv", "old")
    monkeypatch.setattr(type(path), "write_bytes", half)
    with pytest.raises(KeyboardInterrupt):
        save(path, b"new")
    assert [(one.name, one.read_bytes()) for one in tmp_path.iterdir()] == [("grades.csv", b"old")]

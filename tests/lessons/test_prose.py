"""What the lessons say beyond their predictions' answers, run on the lessons' own code.

Each claim in claims.yaml fails if its words leave the lesson, if the figure's code changes so that
they are no longer true, or if either back end does something else.
"""

from pathlib import Path

import pytest
import yaml

from tensor_tutor.lessons.catalog import load_course

CLAIMS = yaml.safe_load(Path(__file__).with_name("claims.yaml").read_text(encoding="utf-8"))
HELPERS = """
def shares(a, b): return a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()
def refuses(words, code):
    try: exec(code, globals())
    except (RuntimeError, TypeError) as error: return words in str(error)
"""


@pytest.fixture(scope="module")
def course():
    return load_course()


def program_for(claim, lesson):
    (figure,) = (each for each in lesson.figures if each.id == claim["figure"])
    source = figure.code.source
    if "edit" in claim:
        old, new = claim["edit"]
        assert old in source
        source = source.replace(old, new)
    checks = "".join(f"assert {check}, {check!r}\n" for check in claim["holds"].splitlines())
    return f"{source}\n{HELPERS}{checks}"


@pytest.mark.parametrize("lesson_id", CLAIMS)
def test_what_a_lesson_says_is_true_of_its_code(course, runner, lesson_id):
    lesson = course.lesson(lesson_id)
    prose = " ".join(lesson.original.path.read_text(encoding="utf-8").split())
    faults = []
    for claim in CLAIMS[lesson_id]:
        if claim["says"] not in prose:
            faults.append((claim["says"], "is not in the lesson"))
        for backend in ("engine", "torch"):
            if error := runner.run(program_for(claim, lesson), backend=backend).error:
                faults.append((claim["says"], backend, error.type, error.message))
    assert faults == []

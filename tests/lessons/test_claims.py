"""Claims: how they are read and tried, and that the built-in course's hold."""

from dataclasses import replace

import pytest

from tensor_tutor.lessons.catalog import (
    Lesson,
    LessonError,
    load_course,
    load_lesson,
    verify_lesson,
)
from tensor_tutor.lessons.catalog.absolutes import paragraphs, unclaimed
from tensor_tutor.lessons.catalog.claim_checks import claim_faults
from tensor_tutor.lessons.catalog.course import load_myths

BUILT_IN = {lesson.id: lesson for lesson in (*load_course().lessons, load_myths())}

LESSON = """---
format: {format}
title: T
goal: G
---
It is always
so.

{claim}

More. Never mind `always`.

::: example turn
```python
y = torch.ones(2, 3).t()
```
:::
"""
CODE_LINE = 12


@pytest.fixture
def lesson_with(tmp_path):
    def write(code, quote="> It is always so", figure="", format=2):
        claim = f"::: claim {figure}\n{quote}\n```python\n{code}\n```\n:::" if code else ""
        file = tmp_path / "01-mine" / "en.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(LESSON.format(claim=claim, format=format), encoding="utf-8")
        return load_lesson(file.parent)

    return write


@pytest.mark.parametrize("id", BUILT_IN)
def test_the_courses_claims_hold_on_the_engine(id, runner):
    """test_course.py tries them on PyTorch."""
    assert list(claim_faults(BUILT_IN[id], runner, "engine")) == []


@pytest.mark.parametrize("id", BUILT_IN)
def test_each_absolute_in_the_course_has_a_claim(id):
    assert unclaimed(BUILT_IN[id]) == []


@pytest.mark.parametrize("id", BUILT_IN)
def test_the_chinese_is_absolute_only_where_the_english_has_a_claim(id):
    english, chinese = BUILT_IN[id].texts.values()
    quotes = [quote for claim in english.claims for quote in claim.quotes]
    for ours, theirs in zip(english.blocks, chinese.blocks, strict=True):
        said = " ".join(paragraphs(Lesson(id, {"en": replace(english, blocks=(ours,))}, ())))
        if not any(quote in said for quote in quotes):
            assert unclaimed(Lesson(id, {"zh": replace(chinese, blocks=(theirs,))}, ())) == []


def test_learners_see_no_claim(lesson_with):
    prose, _example = lesson_with("assert True").text.blocks
    assert prose.markdown == "It is always\nso.\n\nMore. Never mind `always`."


def test_an_absolute_outside_every_quote_is_listed(lesson_with):
    assert unclaimed(lesson_with("")) == ["It is always so.", "Never mind `always`."]
    assert unclaimed(lesson_with("assert any_int(1, 9)")) == ["Never mind `always`."]
    assert len(unclaimed(lesson_with("assert any_int(1, 9)", quote="> It is"))) == 2


def test_one_example_is_no_claim_for_an_absolute(lesson_with):
    assert "It is always so." in unclaimed(lesson_with("assert y.ndim == 2", figure="turn"))


@pytest.mark.parametrize(
    "code",
    [
        "x = any_tensor(); assert not shares(x.float(), x)",
        "x = any_tensor(); assert (x * 2).is_contiguous()",
        "x = any_tensor(rank=2); assert not x.t().is_contiguous()",
        "x = any_tensor(rank=(1, 3)); assert x.hsplit(1) and x.ndim > 1",
        "x = any_tensor(); assert x.clone().stride() == x.stride()",
        "x = any_tensor(); assert not raises(lambda: x.add_(1))",
        "x, y = any_tensor(shape=(2,), dtype=torch.float32), any_tensor((0, 1), dtype=torch.float64"
        "); assume(y.numel() < 3); assert (x + y).dtype == y.dtype",
    ],
)
def test_a_statement_that_is_only_mostly_true_is_refuted(lesson_with, runner, code):
    (fault,) = verify_lesson(lesson_with(code), runner)
    assert f"en.md:{CODE_LINE}: This claim is false: It is always so · Inputs: tensor(" in fault


@pytest.mark.parametrize(
    ("code", "extra", "cause"),
    [
        ("assert True", {"quote": "> It is never so"}, "does not say: It is never so"),
        ("assert True", {"figure": "other"}, "has the id `other`"),
        ("assume(any_int(0, 99) == 0)\nassert True", {}, "`assume` let only"),
        ("if any_int(0, 9) > 9:\n    assert False", {}, f"{CODE_LINE + 1}: No input reached"),
        ("assert raises(lambda: misspelt)", {}, "NameError"),
        ("edit('(9', '(8')\nassert True", {"figure": "turn"}, "not in the figure's code"),
        ("assert torch.Tensor.add.__globals__", {}, "[torch]"),
    ],
)
def test_a_claim_that_shows_nothing_is_a_fault(lesson_with, runner, code, extra, cause):
    (fault,) = verify_lesson(lesson_with(code, **extra), runner)
    assert cause in fault


def test_a_claim_may_edit_its_figure(lesson_with, runner):
    code = "assert y.shape == (3, 2)\nedit('2, 3', '4, 5')\nassert y.shape == (5, 4)"
    assert verify_lesson(lesson_with(code, figure="turn"), runner) == []


def test_what_the_engine_lacks_is_tried_on_pytorch(lesson_with, runner):
    code = "assert torch.eye(2).to_sparse().layout {} torch.strided"
    assert verify_lesson(lesson_with(code.format("!=")), runner) == []
    assert "is false" in verify_lesson(lesson_with(code.format("==")), runner)[0]


@pytest.mark.parametrize(
    ("code", "extra", "cause"),
    [
        ("x = 1", {}, "no `assert`"),
        ("assert = 1", {}, f"{CODE_LINE}: SyntaxError"),
        ("assert True", {"quote": "It is always so"}, "each after a `>`"),
        ("assert True", {"format": 1}, "needs `format: 2`"),
    ],
)
def test_a_claim_that_cannot_be_read(lesson_with, code, extra, cause):
    with pytest.raises(LessonError, match=cause):
        lesson_with(code, **extra)

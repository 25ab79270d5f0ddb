import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensor_tutor.tutor.practice.answers import (
    UnreadableAnswerError,
    describe,
    is_right,
    read_answer,
)
from tensor_tutor.tutor.practice.results import Result


@pytest.mark.parametrize(
    "typed",
    [
        "(2, 3)",
        "2x3",
        "[2,3]",
        "torch.Size([2, 3])",
        "Size([2,3])",
        " 2 X 3 ",
        "2×3",
        "2 3",
        "（２，３）",
        "【2、3】",
        "`(2, 3,)`",
    ],
)
def test_a_shape_however_it_is_typed(typed):
    assert is_right("shape", typed, Result([2, 3]))
    assert not is_right("shape", typed, Result([3, 2]))


@pytest.mark.parametrize(
    ("typed", "shape"),
    [("4", [4]), ("(4,)", [4]), ("(4)", [4]), ("()", []), ("torch.Size([])", []), ("0x3", [0, 3])],
)
def test_short_shapes(typed, shape):
    assert read_answer("strides", typed) == shape


@pytest.mark.parametrize(
    ("typed", "value", "right"),
    [
        ("20", 20, True),
        ("tensor(20)", 20, True),
        ("20.001", 20, False),
        ("[20]", 20, False),
        ("−3.", -3.0, True),
        ("6 60", [6, 60], True),
        ("(6, 60)", [6, 60], True),
        ("6", [6, 60], False),
        ("tensor([0.5000, 0.2000], dtype=torch.float16)", [0.5, 0.19995], True),
        (".5, 1/5", [0.5, 0.2], True),
        ("0.33", 1 / 3, True),
        ("0.3", 1 / 3, False),
        ("0", 0.001, False),
        ("[[1 2]\n [3 4]]", [[1, 2], [3, 4]], True),
        ("1 2 3 4", [[1, 2], [3, 4]], False),
        ("[True, false]", [True, False], True),
        ("NaN", math.nan, True),
        ("-inf", -math.inf, True),
        ("9" * 350, 1.0, False),
        ("[]", [], True),
    ],
)
def test_values(typed, value, right):
    assert is_right("value", typed, Result(value)) is right


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("shape", ""),
        ("shape", "x"),
        ("shape", "(2, -1)"),
        ("shape", "2.5"),
        ("shape", "(2, 3"),
        ("strides", "error"),
        ("value", "ten"),
        ("value", "1/0"),
        ("value", "[1, 2"),
        ("value", "1 " * 500),
        ("truth", "view"),
    ],
)
def test_what_cannot_be_read_is_not_called_wrong(kind, typed):
    with pytest.raises(UnreadableAnswerError):
        read_answer(kind, typed)


def test_an_error_is_an_answer_about_a_shape():
    assert is_right("shape", "Error", Result("error"))
    assert not is_right("shape", "error", Result([2, 3]))
    assert not is_right("shape", "2x3", Result("error"))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["shape", "value"]), st.text("0129()[],.x-/ einf²٣", max_size=12))
def test_whatever_is_read_can_be_shown_and_read_again(kind, typed):
    try:
        answer = read_answer(kind, typed)
    except UnreadableAnswerError:
        return
    shown = describe(kind, answer)
    assert describe(kind, read_answer(kind, shown)) == shown

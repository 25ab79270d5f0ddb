"""The course as a whole: what it teaches, how much of it there is, and in which languages."""

import re
from functools import cache, partial

import pytest

from tensor_tutor.lessons.catalog import (
    Aside,
    Example,
    Prediction,
    Prose,
    load_course,
    verify_lesson,
)
from tensor_tutor.lessons.catalog.course import load_myths
from tensor_tutor.tutor.explain import MISCONCEPTIONS
from tensor_tutor.tutor.practice import TOPICS, find_result

TAUGHT = {
    "what-a-tensor-is": "shape size ndim ndimension numel nelement item data dtype device"
    " requires_grad grad grad_fn",
    "making-tensors": "tensor Tensor zeros ones full eye empty arange linspace logspace"
    r" \w+_like new_\w+ out= rand randn randint randperm normal bernoulli uniform_ manual_seed",
    "dtypes-and-devices": "to type cpu cuda pin_memory",
    "memory-layout": "stride storage_offset empty_strided id",
    "slices": r"None \.\.\. narrow select",
    "moving-axes": "t transpose swapaxes swapdims permute movedim moveaxis squeeze unsqueeze",
    "contiguity": "is_contiguous contiguous",
    "view-and-reshape": "view reshape -1 flatten",
    "in-place": r"\+= add_ zero_ clone copy_ detach from_numpy numpy",
    "broadcasting": "expand repeat tile",
    "elementwise-maths": "clamp round ceil floor trunc abs sqrt pow fmod cos tanh conj where",
    "reductions": "keepdim sum mean max argmax median mode std var norm dist cumsum cumprod"
    " softmax",
    "masks-and-indices": "masked_select nonzero index_select take take_along_dim gather scatter"
    " scatter_add",
    "joining-and-splitting": "cat concat stack hstack vstack dstack column_stack row_stack split"
    " chunk tensor_split hsplit vsplit dsplit unbind",
    "matrix-products": "@ mm bmm matmul einsum",
    "autograd": "requires_grad grad grad_fn is_leaf backward no_grad",
    "stride-tricks": "as_strided unfold diagonal",
    "real-models": "channels_last permute reshape",
    "layers": "Linear ReLU Sequential Module Parameter ModuleList parameters state_dict Embedding"
    " LayerNorm BatchNorm1d",
    "convolution": "conv2d Conv2d padding stride MaxPool2d Flatten AdaptiveAvgPool2d",
    "training-loop": "mse_loss cross_entropy SGD zero_grad backward step DataLoader Dropout eval"
    " train no_grad",
    "attention": "softmax masked_fill_ scaled_dot_product_attention is_causal MultiheadAttention"
    " batch_first",
    "einops": "rearrange reduce repeat einsum",
}
"""Patterns that each lesson must show as code, in the order of the course."""

MISCONCEIVED = """
    column-with-vector reshape-reorders view-always-works dim-means-each broadcast-finds-axis
    keepdim-cosmetic indexing-always-views indexing-copies bare-squeeze star-is-matmul
    minus-one-is-batch one-float-dtype methods-mutate expand-copies tensor-constructor
    every-tensor-gets-grad stack-is-cat tensor-shares-numpy detach-copies max-returns-one
    repeat-is-numpy negative-step chunk-count index-lists-block repeated-indices-add
    numpy-statistics gather-rows
"""

MYTHS = """
    data-ptr-tells-sharing
    id-tells-sharing view-needs-contiguous reshape-copies-gaps view-beats-reshape clone-then-view
    slices-break-contiguity contiguous-allocates zeros-like-in-place cat-moves-pointers
    transpose-is-2d column-stack-is-hstack fmod-is-percent round-halves-up tanh-is-positive
    cumsum-keeps-a-one arange-stops-short backward-fills-every-grad
"""

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def course():
    return load_course()


def words_of(block):
    match block:
        case Prose() | Aside():
            return [block.markdown]
        case Example():
            return [block.caption]
        case Prediction():
            return [block.question, block.explanation]
    return []


def code_of(lesson):
    """Its programs, and whatever its text sets as code."""
    text = "\n".join(words for block in lesson.original.blocks for words in words_of(block))
    quoted = [code for _ticks, code in re.findall(r"(`+)(.+?)\1", text, re.DOTALL)]
    return "\n".join([*quoted, *(block.code.source for block in lesson.figures)])


def test_the_lessons_come_in_order(course):
    assert [lesson.id for lesson in course.lessons] == list(TAUGHT)
    assert {topic.lesson for topic in TOPICS.values()} <= set(TAUGHT)


@pytest.mark.parametrize("id", TAUGHT)
def test_each_operation_is_taught_in_its_lesson(course, id):
    code = code_of(course.lesson(id))
    names = TAUGHT[id].split()
    assert [name for name in names if not re.search(rf"(?<!\w){name}(?:(?<=\W)|\b)", code)] == []


@pytest.mark.parametrize("id", MISCONCEIVED.split())
def test_each_misconception_is_met_in_its_lesson_and_in_practice(course, id):
    lesson = course.lesson(MISCONCEPTIONS[id].lesson)
    mistakes = [mistake for exercise in lesson.exercises for mistake in exercise.mistakes]
    assert id in {each.misconception for each in (*lesson.predictions, *mistakes)}
    assert id in TOPICS


def test_there_is_enough_of_everything(course):
    predictions = [each for lesson in course.lessons for each in lesson.predictions]
    assert len(predictions) >= 140
    assert {each.kind for each in predictions} >= {"shape", "strides", "outcome", "value", "cells"}
    assert len(course.exercises) >= 160
    assert {each.kind for each in course.exercises} == {"function", "fix", "layout"}
    assert len(course.puzzles) >= 25


@pytest.mark.parametrize("id", TAUGHT)
def test_each_lesson_has_all_its_parts(course, id):
    lesson = course.lesson(id)
    assert 10 <= lesson.text.minutes <= 20
    assert lesson.examples and lesson.predictions and lesson.placed_exercises
    tones = {block.tone for block in lesson.text.blocks if isinstance(block, Aside)}
    assert tones >= {"trap", "recap"}


@pytest.mark.parametrize("id", [*TAUGHT, "myths"])
def test_everything_is_in_both_languages(course, id):
    lesson = load_myths() if id == "myths" else course.lesson(id)
    assert lesson.languages == ("en", "zh")
    english, chinese = lesson.texts.values()
    assert list(map(type, chinese.blocks)) == list(map(type, english.blocks))
    assert CHINESE.search(chinese.title) and CHINESE.search(chinese.goal)
    for block in chinese.blocks:
        for words in filter(None, words_of(block)):
            assert CHINESE.search(words), words
    assert [each.id for each in lesson.exercises if each.languages != ("en", "zh")] == []


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_a_run_refutes_every_myth_and_bears_out_the_other_statements(runner, backend):
    run = cache(partial(runner.run, backend=backend))
    statements = load_myths().predictions
    false = {each.id for each in statements if find_result(each, run).answer is False}
    assert false == set(MYTHS.split())
    assert len(statements) - len(false) >= 10


def test_the_myths_behave_as_declared(runner):
    assert verify_lesson(load_myths(), runner, backend="engine") == []

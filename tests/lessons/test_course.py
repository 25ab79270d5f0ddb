"""Every built-in lesson, on the engine and on PyTorch."""

import re
from functools import partial

import pytest

from tensor_tutor.lessons.catalog import load_lesson, verify_lesson
from tensor_tutor.lessons.catalog.course import BUILT_IN, load_course
from tensor_tutor.lessons.examples.starters import STARTERS, WELCOME
from tensor_tutor.tutor.practice import answers
from tensor_tutor.tutor.practice.results import find_result
from tensor_tutor.tutor.runner import simulates_gpu
from tensor_tutor.tutor.runner.compare import compare

FOLDERS = sorted(file.parent for file in BUILT_IN.glob("*/en.md"))

each_lesson = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def memory_story(trace):
    def layouts(tensors):
        return [(t.label, t.storage, t.dtype, t.shape, t.strides, t.offset) for t in tensors]

    return [
        (step.span, step.op, step.effect, layouts(step.inputs), layouts(step.outputs))
        for step in trace.steps
    ]


def assert_runs_alike(source, runner, varies=False):
    ours = runner.run(source, backend="engine", show_last=True)
    theirs = runner.run(source, backend="torch", show_last=True)
    assert ours.error == theirs.error, source
    assert ours.steps, source
    assert memory_story(ours) == memory_story(theirs), source
    if varies:
        return
    assert ours.stdout == theirs.stdout, source
    for our_step, their_step in zip(ours.steps, theirs.steps, strict=True):
        for our, their in zip(our_step.outputs, their_step.outputs, strict=True):
            tolerance = {"float16": 1e-3, "bfloat16": 1.6e-2}.get(our.dtype, 1.3e-6)
            expected = [
                pytest.approx(value, rel=tolerance, abs=1e-5) if isinstance(value, float) else value
                for value in their.values
            ]
            assert list(our.values) == expected, source


def test_no_lesson_is_left_out():
    course = load_course()
    assert course.faults == ()
    assert len(course.lessons) == len(FOLDERS) >= 5


@each_lesson
def test_its_code_behaves_as_declared_on_pytorch(folder, lesson_runner):
    assert verify_lesson(load_lesson(folder), lesson_runner, backend="torch") == []


@each_lesson
def test_its_code_runs_alike_on_both_back_ends(folder, lesson_runner):
    lesson = load_lesson(folder)
    for block in lesson.figures:
        # tests/runner/test_pretend_gpu.py compares these with a real GPU, where there is one.
        if not simulates_gpu(block.code.source):
            assert_runs_alike(block.code.source, lesson_runner, block.code.varies)


@each_lesson
def test_no_figure_multiplies_integer_matrices_which_cuda_cannot(folder, lesson_runner):
    for block in load_lesson(folder).figures:
        if re.search(r"@|mm\(|matmul|einsum", block.code.source):
            steps = lesson_runner.run(block.code.source, backend="engine").steps
            products = [step for step in steps if re.search("matmul|mm$|einsum", step.op)]
            dtypes = {tensor.dtype for step in products for tensor in step.inputs}
            assert "int64" not in dtypes, block.id


@each_lesson
def test_pytorchs_answer_typed_in_is_marked_right_by_the_engine(folder, lesson_runner):
    on_engine = partial(lesson_runner.run, backend="engine")
    on_torch = partial(lesson_runner.run, backend="torch")
    for prediction in load_lesson(folder).predictions:
        if simulates_gpu(prediction.code.source):
            continue
        typed = str(find_result(prediction, on_torch).answer)
        result = find_result(prediction, on_engine)
        assert answers.is_right(prediction.kind, typed, result), prediction.id


@each_lesson
def test_both_back_ends_record_the_same_steps(folder, lesson_runner):
    for figure in load_lesson(folder).figures:
        if not simulates_gpu(figure.code.source):
            run = partial(lesson_runner.run, figure.code.source, show_last=True)
            steps = compare(run(backend="engine"), run(backend="torch")).steps
            assert steps
            assert [pair.differences for pair in steps if pair.differences] == [], figure.id


@pytest.mark.parametrize("source", [WELCOME, *(starter.source for starter in STARTERS)])
def test_starters_run_alike_on_both_back_ends(source, runner):
    assert_runs_alike(source, runner)

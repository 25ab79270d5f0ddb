"""What a learner is told, and shown, when an answer goes wrong in each way."""

import json

import pytest
from msgspec import ValidationError, convert

from tensor_tutor.tutor.exercises import Examination, check, example, load_exercise, verify
from tensor_tutor.tutor.exercises.observation import SeenSequence
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.runner import Limits, Runner
from tests.support.exercises import answer, course_exercise, write_small

COLUMN = "def column(x, j):\n    return x[:, j]\n"
BOTH = pytest.mark.parametrize("backend", ["engine", "torch"])


def column(source, runner, **options):
    return check(course_exercise("column-view"), source, runner, **options)


def try_body(name, body, runner, **options):
    exercise = course_exercise(name)
    return check(exercise, answer(exercise, body), runner, **options)


class Spy:
    """A runner that keeps what each worker was given, and can alter the first reply."""

    def __init__(self, runner, alter=None):
        self.runner, self.alter, self.payloads = runner, alter, []
        self.backends = runner.backends

    def run(self, source, *, backend):
        return self.runner.run(source, backend=backend)

    def call(self, task, payload, *, backend):
        self.payloads.append(payload)
        reply = self.runner.call(task, payload, backend=backend)
        if self.alter and len(self.payloads) == 1:
            self.alter(reply.value)
        return reply


@pytest.mark.parametrize(
    "source",
    [
        COLUMN + "print(column(torch.eye(3), 1))\nassert column(y, 9) == 0",
        COLUMN + "x = torch.eye(3)\ncolumn = column(x, 1)",
        COLUMN + "while True:\n    j = int(input())",
        COLUMN + "import sys\nif __name__ == '__main__':\n    sys.exit(column(1, 2))",
        "import matplotlib_is_absent\nimport torch.nn as nn\n" + COLUMN,
        "torch.set_default_dtype(torch.float64)\n1 / 0\n" + COLUMN,
        "def column(x, j):\n    print('x' * 100_000, x)\n    return x[:, j]",
        "def column(x, j):\n    return x[j]\n" + COLUMN,
        "DIMS = []\nDIMS.append(1)\ndef column(x, j):\n    return pick(x, j)\n"
        "def pick(x, j):\n    return x.select(DIMS[0], j)",
        "from torch import *\ncolumn = lambda t, k: select(t, 1, k)",
        "from __future__ import annotations\n" + COLUMN.replace("(x, j)", "(x: Tensor, j)"),
        "def column(张量, 列):\r\n\treturn 张量[:, 列]  # 视图\r\n",
    ],
)
def test_code_around_a_right_answer_does_no_harm(runner, source):
    verdict = column(source, runner)
    assert verdict.passed, verdict.feedback


def test_a_loop_in_test_code_does_not_break_the_no_loops_rule(runner):
    exercise = course_exercise("column-totals")
    tests = "def test():\n    for n in range(3):\n        student_totals(torch.eye(n))\ntest()"
    assert check(exercise, exercise.solution + tests, runner).passed
    helper = "def add(rows):\n    return sum(row for row in rows)\n"
    verdict = check(exercise, helper + answer(exercise, "add(marks)"), runner)
    assert (verdict.status, verdict.line) == ("failed", 2)


@pytest.mark.parametrize(
    ("source", "words", "line"),
    [
        ("", "Begin your answer with `def column(x, j):`", None),
        ("def colum(x, j):\n    return x[j]", "Rename `colum` to `column`", None),
        ("@bool\n" + COLUMN, "another value after its `def`", None),
        ("def column(x, j):\n    x[:, j]", "returns `None`. End it with `return`", None),
        ("def column(x, j):\n    print(x[:, j])", "prints, but returns `None`", None),
        ("import torch\n\ndef column(x, j)\n    return x", "Line 3: Python cannot read", 3),
        ("def column(x, j):\n    y = x\nreturn y[:, j]", "'return' outside function", 3),
        ("def column(x, j):\n    return x[:, j\0]", "cannot contain null bytes", None),
        ("def column(x):\n    return x", "takes 1 positional argument but 2", None),
        ("def column(x, j):\n    return y[:, j]", "Line 2: Your function raised `NameError`", 2),
        ("D = 1 // 0\ndef column(x, j):\n    return x.select(D, j)", "`ZeroDivisionError`", 3),
        ("@nothing\n" + COLUMN, "`NameError` before the function could be called", 1),
        ("def column(x, j):\n    return column(x, j)", "RecursionError", 2),
        ("def column(x, j):\n    return x[:, int(input())]", "input() has no keyboard", 2),
        ("def column(x, j):\n    raise SystemExit", "sys.exit()", 2),
        ("def column(x, j):\n    return x.numpy()[:, j]", "type `ndarray`", None),
        ("def column(x, j):\n    return torch.zeros(100, 100)", "yours has `(100, 100)`", None),
        ("def column(x, j):\n    a = []\n    a.append(a)\n    return a", "list of 1", None),
        ("def column(x, j):\n    return x[:, j] * 1j", "yours has `complex64`", None),
    ],
)
def test_each_slip_gets_its_own_words(runner, source, words, line):
    verdict = column(source, runner)
    assert verdict.status == "failed"
    assert words in verdict.feedback
    assert verdict.line == line


def test_a_confined_answer_cannot_read_the_solution(runner):
    if not runner.confined:
        pytest.skip(runner.why_unconfined)
    path = str(course_exercise("column-view").path)
    verdict = try_body("column-view", f"open({path!r}).read()", runner)
    assert "PermissionError" in verdict.feedback


def test_an_endless_loop_names_the_smallest_input_that_hangs():
    source = "def column(x, j):\n    while j == 1:\n        pass\n    return x[:, j]"
    with Runner(Limits(seconds=2), worker="portable") as hasty:
        verdict = column(source, hasty)
    assert verdict.status == "failed"
    assert "`column(x, j=1)` did not finish" in verdict.feedback
    assert "time limit" in verdict.feedback
    assert verdict.counterexample.inputs[0].shape == (1, 2)


@BOTH
def test_the_counterexample_is_the_smallest_and_can_be_run(runner, backend):
    exercise = course_exercise("flatten-any")
    source = answer(exercise, "x.as_strided((x.numel(),), (1,))")
    shown = check(exercise, source, runner, backend=backend).counterexample
    (x,), (yours,), (expected,) = shown.inputs, shown.yours, shown.expected
    assert (x.shape, x.strides, x.contiguous) == ((2,), (2,), False)
    assert (yours.values, expected.values) == ((0, 1), (0, 2))
    assert yours.storage == expected.storage == x.storage
    program = f"{shown.setup}\n{source}\nprint({shown.call})"
    assert runner.run(program, backend=backend).stdout == "tensor([0, 1])\n"


@BOTH
def test_a_copy_is_drawn_over_its_own_storage(runner, backend):
    shown = try_body("column-view", "x.clone()[:, j]", runner, backend=backend).counterexample
    assert shown.expected[0].storage == shown.inputs[0].storage != shown.yours[0].storage
    assert [storage.id for storage in shown.storages] == [0, 1]


def test_a_changed_input_is_drawn_before_and_after(runner):
    body = "y = x / x.sum(1, True)\nx.zero_()\nreturn y"
    shown = try_body("row-normalize", body, runner).counterexample
    assert [side[0].values for side in (shown.inputs, shown.yours, shown.expected)] == [
        (1.0,),
        (0.0,),
        (1.0,),
    ]
    assert shown.storages[shown.yours[0].storage].values == {0: 0.0}


def test_a_puzzles_target_is_its_first_example(runner):
    target = example(course_exercise("sliding-windows"), runner)
    assert target.call == "windows(x, width=3)"
    assert target.expected[0].values == (0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, 5)
    assert target.expected[0].storage == target.inputs[0].storage


def test_memorising_every_input_of_one_seed_fails_on_another(runner):
    spy = Spy(runner)
    column(COLUMN, spy)
    seen = {tuple(x["memory"]) for x, _j in spy.payloads[0]["cases"]}
    source = (
        f"SEEN = {seen}\n"
        "def column(x, j):\n"
        "    size = x.untyped_storage().nbytes() // x.element_size()\n"
        "    if tuple(x.as_strided((size,), (1,), 0).tolist()) in SEEN:\n"
        "        return x[:, j]"
    )
    assert column(source, runner).passed
    assert not column(source, runner, seed=2**200).passed


def test_workers_are_kept_apart_and_references_are_remembered(runner, tmp_path):
    exercise = load_exercise(write_small(tmp_path, ("x * 2", "x * 2  # kept apart")))
    wrong = answer(exercise, "x**2")
    spy = Spy(runner)
    assert check(exercise, wrong, spy, seed=987654321).misconception == "squares"
    sources = [payload["source"] for payload in spy.payloads]
    assert sources == [wrong, exercise.solution, exercise.mistakes[0].code]
    assert set(spy.payloads[0]) == {"source", "function", "watch", "names", "cases", "reading"}
    assert "987654321" not in json.dumps(spy.payloads)
    check(exercise, wrong, spy, seed=987654321)
    assert len(spy.payloads) == 4


@pytest.mark.parametrize(
    "alter",
    [
        lambda report: report.update(passed=True),
        lambda report: report["calls"].clear(),
        lambda report: report["calls"][0]["inputs"].clear(),
        lambda report: report["calls"][0]["result"]["values"].append(1),
        lambda report: report["calls"][0]["result"]["layout"]["strides"].clear(),
        lambda report: report["calls"][0]["result"].update(values=[10**400]),
    ],
)
def test_a_damaged_report_never_passes(runner, alter):
    assert column(COLUMN, Spy(runner, alter)).status == "unchecked"


NEEDS_PYTORCH = "torch.fft.fft(torch.ones(2))\n"


def test_what_the_engine_refuses_is_checked_on_pytorch_or_not_at_all(runner):
    body = f"try:\n    {NEEDS_PYTORCH}except BaseException:\n    pass\nreturn x[:, j]"
    verdict = try_body("column-view", body, runner)
    assert (verdict.status, verdict.backend) == ("passed", "torch")
    verdict = try_body("column-view", body, runner, backend="engine")
    assert verdict.status == "unchecked" and not verdict.passed
    assert "could not be checked" in verdict.feedback and "fft" in verdict.feedback


def test_a_missing_library_is_not_a_wrong_answer(runner):
    verdict = column("import absent_lib\ndef column(x, j):\n    return absent_lib.f(x)", runner)
    assert (verdict.status, verdict.line) == ("unchecked", 1)
    assert "absent_lib" in verdict.feedback


def test_a_solution_that_needs_pytorch_takes_the_answer_there_too(runner, tmp_path):
    path = write_small(tmp_path, ("return x * 2", NEEDS_PYTORCH + "      return x * 2"))
    exercise = load_exercise(path)
    verdict = check(exercise, answer(exercise, "x + x"), runner)
    assert (verdict.status, verdict.backend) == ("passed", "torch")
    assert (
        check(exercise, answer(exercise, "x + x"), runner, backend="engine").status == "unchecked"
    )
    assert example(exercise, runner).expected
    assert example(exercise, runner, backend="engine") is None


@pytest.mark.parametrize(
    ("dtype", "error", "passes"),
    [("float32", 5e-6, True), ("float32", 1e-4, False), ("float64", 5e-6, False)],
)
def test_the_tolerance_follows_the_dtype(runner, tmp_path, dtype, error, passes):
    exercise = load_exercise(write_small(tmp_path, ("cols]}", f"cols], dtype: {dtype}}}")))
    assert check(exercise, answer(exercise, f"x * 2 + {error}"), runner).passed == passes


@BOTH
@pytest.mark.parametrize(
    ("forbidden", "body", "passes"),
    [
        ("mul", "2 * x", False),
        ("multiply", "x.clone().mul_(2)", False),
        ("mul", "y = x.clone()\ny *= 2\nreturn y", False),
        ("div", "x / 0.5", False),
        ("sub", "0 - (-x + -x)", False),
        ("transpose", "(x.T + x.mT).permute(1, 0)", False),
        ("concat", "torch.cat([x + x])", False),
        ("mul", "print(x)\nreturn x + x", True),
        ("view", "x.reshape(-1).reshape(x.shape) * 2", True),
    ],
)
def test_a_forbidden_name_covers_its_other_forms(
    runner, tmp_path, backend, forbidden, body, passes
):
    exercise = load_exercise(write_small(tmp_path, extra=f"forbidden: [{forbidden}]\n"))
    verdict = check(exercise, answer(exercise, body), runner, backend=backend)
    assert verdict.passed == passes
    assert passes or f"without `{forbidden}`" in verdict.feedback


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        (
            "pixel-colour",
            "[video[frame, 0, row, col].item(), *video[frame, 1:, row, col]]",
            "`result[1]` should be a Python `int`, but yours is a tensor. `.item()` takes",
        ),
        ("rank-and-count", "x.ndim, 7", "`result[1]` should be 1, but yours is 7."),
        ("rank-and-count", "x.ndim, x.shape", "`result[1]` should be a Python `int`, but yours"),
        ("inputs-and-target", "table[:, :-1], table[None, :, -1]", "`result[1]` should have shape"),
        (
            "inputs-and-target",
            "table[:, :-1], table[:, -1].long()",
            "`result[1]` should have dtype",
        ),
        ("inputs-and-target", "table[:, :-1], table[:, 0]", "`result[1][0]` should be 1"),
        ("inputs-and-target", "table[:, :-1], table[:, -1] + 0", "Look at `result[1]`."),
    ],
)
def test_feedback_names_the_element_that_differs(runner, name, body, words):
    assert words in try_body(name, body, runner).feedback


def test_an_awkward_input_is_quoted_and_can_be_run(runner):
    verdict = try_body("row-normalize", "x / x.sum(1, True).clamp(min=1)", runner)
    shown = verdict.counterexample
    held = runner.run(f"{shown.setup}\nprint(x.item())").stdout
    assert 0 < float(held) < 1 and f"It holds `[[{float(held):.3g}]]`" in verdict.feedback


@BOTH
@pytest.mark.parametrize(
    ("body", "own_words", "chinese"),
    [
        ("x.view(7)", "shape '[7]' is invalid", "元素"),
        ("y[:, j]", "name 'y' is not defined", "请检查拼写"),
        ("x[:, j", "was never closed", "括号"),
    ],
)
def test_an_error_is_explained_in_any_language_after_one_run(
    runner, backend, body, own_words, chinese
):
    exercise = course_exercise("column-view")
    source = answer(exercise, body) + "print(undefined)"
    spy = Spy(runner)
    examination = Examination(exercise, source, spy, backend=backend)
    english = examination.verdict()
    spy.runner = None
    with using_language("zh"):
        later = examination.verdict()
        assert later == check(exercise, source, runner, backend=backend)
    assert own_words in later.feedback and chinese in later.feedback
    assert own_words in english.feedback and english.feedback.isascii()


def test_feedback_follows_the_language(runner):
    with using_language("zh"):
        verdict = try_body("row-normalize", "x / x.sum()", runner)
        requirements = course_exercise("row-normalize").requirements
    assert "每一行需要它自己的和" in verdict.feedback
    assert "形状" in verdict.feedback and "shape" not in verdict.feedback
    assert requirements == ("不要改动输入。",)


ENGLISH_ONLY = ("  zh: 返回 `x` 的两倍。\n", "")
AGAIN = """\
  - misconception: powers
    code: |
      def double(x):
          return x**2
    feedback: That is a power.
"""


@pytest.mark.parametrize(
    ("change", "extra", "line", "words"),
    [
        (("x * 2", "x.twice()"), "", 19, "the solution does not run: AttributeError"),
        (("x * 2", "x.new_zeros(70, 70)"), "", 17, "at most 4096 elements"),
        (("x * 2", "torch.rand(x.shape)"), "", 17, "the solution does not pass"),
        (("...", "return x + x"), "", 7, "this should fail"),
        (("x * x", "2 * x"), "", 22, "this should fail"),
        (("", ""), AGAIN, 27, "cannot be told from an earlier one"),
        (("", ""), "rules: [view]\n", 17, "the solution copies"),
        (("", ""), "forbidden: [mul]\n", 19, "without `mul`"),
    ],
)
def test_verify_names_the_line_of_a_faulty_exercise(runner, tmp_path, change, extra, line, words):
    path = write_small(tmp_path, ENGLISH_ONLY, change, extra=extra)
    (problem,) = verify(load_exercise(path), runner)
    assert problem.startswith(f"{path}:{line}: ")
    assert words in problem


def test_verify_finds_missing_translations(runner, tmp_path):
    assert verify(load_exercise(write_small(tmp_path, ENGLISH_ONLY)), runner) == []
    problems = verify(load_exercise(write_small(tmp_path)), runner)
    assert len(problems) == 4
    assert all("no `zh` version" in problem for problem in problems)


def test_a_copy_is_shown_on_an_input_with_more_than_one_cell(runner):
    picture = try_body("column-view", "return x[:, j].clone()", runner).counterexample
    assert picture.yours[0].shape == picture.expected[0].shape == (2,)
    assert picture.yours[0].storage != picture.expected[0].storage == picture.inputs[0].storage


def test_a_result_too_large_for_int64_is_a_wrong_dtype(runner):
    body = "return torch.tensor([2**64 - 1] * len(x), dtype=torch.uint64)"
    verdict = try_body("column-view", body, runner, backend="torch")
    assert (verdict.status, "`uint64`" in verdict.feedback) == ("failed", True)


def test_a_report_that_is_nested_without_end_is_refused():
    def nested(depth):
        return {"kind": "sequence", "items": [nested(depth - 1)] if depth > 1 else []}

    assert convert(nested(3), SeenSequence).items[0].items[0].items == ()
    with pytest.raises(ValidationError, match="too deeply"):
        convert(nested(4), SeenSequence)

"""Wrong answers that differ from a solution by one small change. `make mutants` tries them all."""

import pytest

from tensor_tutor.tutor.exercises import check, load_exercise, verify
from tensor_tutor.tutor.exercises.cases import make_cases
from tensor_tutor.tutor.exercises.mutation import mutate
from tensor_tutor.tutor.exercises.worker.mutants import Solution
from tensor_tutor.tutor.runner import Limits, Runner
from tests.support.exercises import answer, course_exercise, write_small

ENGLISH_ONLY = ("  zh: 返回 `x` 的两倍。\n", "")
VERSION_2 = ("version: 1", "version: 2")
SHARES = ("return x * 2", "return x / x.sum(1, keepdim=True)")


def faults_in(runner, folder, *changes, extra="", **options):
    path = write_small(folder, ENGLISH_ONLY, *changes, extra=extra)
    faults = verify(load_exercise(path), runner, **options)
    return [fault.removeprefix(f"{path}:") for fault in faults]


def given(keys):
    return "cols]}", f"cols], {keys}}}"


@pytest.mark.parametrize("name", ["row-normalize", "product-by-hand", "values-above", "swap-rows"])
def test_no_mutant_of_a_solution_survives(runner, name):
    mutation = mutate(course_exercise(name), runner)
    assert mutation.tried > 20
    assert (mutation.survivors, mutation.flaws, mutation.failure) == ([], [], None)


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_a_range_that_is_too_kind_is_reported(runner, tmp_path, backend):
    (fault,) = faults_in(runner, tmp_path, SHARES, given("values: 1..30"), backend=backend)
    assert fault.startswith("19: an answer with ") and "give each tensor a `domain`" in fault
    assert "`x.sum(1, keepdim=True).clamp(min=1)`" in fault


@pytest.mark.parametrize("domain", ["positive", "values"])
def test_a_domain_mends_it(runner, tmp_path, domain):
    keys = given(f"values: 1..30, domain: {domain}")
    assert faults_in(runner, tmp_path, VERSION_2, SHARES, keys) == []


def test_a_boundary_that_no_input_meets_is_reported_and_an_example_mends_it(runner, tmp_path):
    rare = (
        ("return x * 2", "return (x - 77).sign()"),
        given("dtype: int64, values: 0..300, domain: values"),
    )
    (fault,) = faults_in(runner, tmp_path, VERSION_2, *rare)
    assert "`78` for `77` passes" in fault and fault.endswith("Add such an input to `examples`.")
    example = ("cols: 3}", "cols: 3, x: [[76, 77, 78], [1, 2, 3]]}")
    assert faults_in(runner, tmp_path, VERSION_2, *rare, example) == []


def test_inputs_meet_the_thresholds_of_the_solution(runner, tmp_path):
    keys = given("dtype: int64, values: 0..300, domain: values")
    assert faults_in(runner, tmp_path, VERSION_2, ("x * 2", "x > 77"), keys) == []


@pytest.mark.parametrize(("rules", "survives"), [("", True), ("rules: [view]\n", False)])
def test_a_mutant_that_copies_is_caught_only_by_a_rule(runner, tmp_path, rules, survives):
    path = write_small(tmp_path, ("x * 2", "x.t()"), given("values: 1..30"), extra=rules)
    survivors = mutate(load_exercise(path), runner).survivors
    assert ("x.abs()" in [one.after for one in survivors]) == survives


def test_a_mutant_that_hangs_does_not_hide_the_others(tmp_path):
    loop = ("return x * 2", "while False:\n          pass\n      return x * 2")
    exercise = load_exercise(write_small(tmp_path, loop, given("values: 1..30")))
    with Runner(Limits(seconds=1, slack=30)) as hasty:
        assert "x.abs()" in [one.after for one in mutate(exercise, hasty).survivors]


def test_mutants_cover_dims_keepdim_comparisons_constants_and_dtypes():
    source = "def f(x):\n    return (x.sum(1, keepdim=True) > 0.5).long()  # 和\n"
    lines = {mutant.source.split("return ")[-1] for mutant in Solution(source).mutants({})}
    assert lines >= {
        "(x.sum(0, keepdim=True) > 0.5).long()  # 和\n",
        "(x.sum(1) > 0.5).long()  # 和\n",
        "((x.sum(1, keepdim=True) >= 0.5)).long()  # 和\n",
        "(x.sum(1, keepdim=True) > 0.51).long()  # 和\n",
        "(x.sum(1, keepdim=True) > 0.5).int()  # 和\n",
    }


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([("x * 2", "x / x")], "17: the solution gives NaN on `x = [[0.0]]`"),
        ([("x * 2", "(x / x).sum().item()")], "gives NaN"),
        ([VERSION_2, SHARES, given("values: 1..9, domain: non-negative")], "gives NaN"),
        ([("x * 2", "(x - 77) / (x - 77)"), given("dtype: int64, values: 0..300")], "gives NaN"),
    ],
)
def test_a_solution_that_gives_nan_is_reported(runner, tmp_path, changes, words):
    assert words in faults_in(runner, tmp_path, *changes)[0]


def test_a_formula_that_rarely_breaks_is_reported(runner, tmp_path):
    rare = ("cols: 1..4}", "cols: 1..4, n: 0..60}"), ("cols: 3}", "cols: 3, n: 0}")
    (fault,) = faults_in(runner, tmp_path, *rare, ("[rows, cols]", "[rows, cols + 0 // (n - 31)]"))
    assert "cannot be worked out" in fault


def test_a_solution_may_ask_for_nan(runner, tmp_path):
    masked = ("x * 2", "x.masked_fill(x < 0, torch.nan)")
    assert faults_in(runner, tmp_path, VERSION_2, masked) == []


def test_an_awkward_input_that_breaks_the_solution_costs_no_marks(runner, tmp_path):
    keys = given("values: 1..9, domain: non-negative")
    exercise = load_exercise(write_small(tmp_path, VERSION_2, SHARES, keys))
    assert check(exercise, answer(exercise, "(x / x.sum(1, True)).nan_to_num()"), runner).passed


@pytest.mark.parametrize("guard", ["1e-7", "1e-6", "1e-5"])
@pytest.mark.parametrize("keys", ["values: 1..30", "values: 1..30, dtype: float64"])
def test_the_secret_does_not_decide_a_near_miss(runner, tmp_path, guard, keys):
    exercise = load_exercise(write_small(tmp_path, SHARES, given(keys)))
    source = answer(exercise, f"x / (x.sum(1, True) + {guard})")
    assert len({check(exercise, source, runner, seed=seed).status for seed in range(4)}) == 1


def test_a_hidden_input_forgives_a_near_miss_but_not_a_wrong_value(runner, tmp_path):
    exercise = load_exercise(write_small(tmp_path))
    hidden = make_cases(exercise, seed=1)[-1].tensors["x"]
    values = [hidden.memory[slot] for slot in hidden.layout.slots()]

    def status(error):
        source = answer(exercise, f"x * 2 + {error} * (x.flatten().tolist() == {values})")
        return check(exercise, source, runner, seed=1).status

    assert (status(1e-4), status(0.1)) == ("passed", "failed")

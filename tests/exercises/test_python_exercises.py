"""Exercises in Python: right answers pass in any words, and wrong ones are told why."""

import json
import re

import pytest

from tensor_tutor.lessons.activities.report import program_calling
from tensor_tutor.tutor.exercises import (
    ExerciseError,
    check,
    example,
    load_exercise,
    load_exercises,
    verify,
)
from tensor_tutor.tutor.exercises.checker import smallest_first
from tensor_tutor.tutor.exercises.mutation import mutate
from tensor_tutor.tutor.i18n import using_language
from tests.support.python_exercises import COURSE, RIGHT, Spy, example_exercise

each_backend = pytest.mark.parametrize("backend", ["engine", "torch"])

HEAD = """\
import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = "A task"
PROMPT = '''Write it.
    Twice.'''
HINTS = ["Think."]
EXPLANATION = "So."
"""
TWICE = f"""{HEAD}
# %% starter
def twice(x): ...

# %% solution
def twice(x):
    return x * 2

# %% inputs
def inputs(rng):
    return dict(x=3 * torch.randn(rng.randint(1, 4)))
"""
NORM = f"""{HEAD}
# %% starter
REPLACE = {{"self.norm(": "("}}

# %% solution
class Net(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width)
        self.norm = nn.BatchNorm1d(width)

    def forward(self, x):
        return self.second(self.norm(self.first(x)))

# %% inputs
def inputs(rng):
    width = rng.randint(1, 3)
    return dict(width=width, x=torch.randn(rng.randint(3, 4), width))
"""


def written(folder, text, *changes, name="task.py"):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_example_course_has_an_answer_here_for_each_exercise():
    assert {path.stem for path in COURSE.glob("*/*.py")} == RIGHT.keys()


@each_backend
@pytest.mark.parametrize("id", RIGHT)
def test_an_example_is_sound_and_passes_another_right_answer(runner, id, backend):
    exercise = example_exercise(id)
    assert verify(exercise, runner, backend=backend, mutants=False) == []
    verdict = check(exercise, RIGHT[id], runner, backend=backend)
    assert verdict.passed, verdict.feedback


@pytest.mark.parametrize("id", RIGHT)
def test_the_call_that_is_drawn_can_be_run(runner, id):
    exercise = example_exercise(id)
    target = example(exercise, runner)
    assert target.expected_text
    assert runner.run(program_calling(exercise.solution, target)).error is None


@each_backend
@pytest.mark.parametrize(
    ("id", "old", "new", "said"),
    [
        ("encode-words", '"lengths"', '"sizes"', "a dict with the keys `'ids', 'lengths'`"),
        ("heads-by-name", "(x,", "(x.permute(0, 1, 2),", "`permute` is not among"),
        ("earlier-places", "places[:, None]", "places.view(n, 1)", "`view` is not among"),
        ("earlier-places", "arange(n)", "tensor([*range(n)])", "`tensor` is not among"),
        ("earlier-places", "[:, None]", "[int(places[0]) :, None]", "`int` is not among"),
        ("hide-scores", ".to(dtype)", ".double()", "should have dtype"),
        ("any-best", ".indices", ".indices[[0] * k]", "An index is repeated."),
        ("any-best", ".indices", ".indices + 100", "does not pass the check `are_the_best`"),
        ("round-through", "x + (", "x.detach() + (", "cut off from the graph"),
        ("cube-backward", "grad * 3", "grad.nothing * 3", "`backward()` raised `AttributeError`"),
        ("own-dropout", " / (1 - p)", "", "divided by `1 - p`"),
        ("own-dropout", "rand_like(x)", "rand(())", "not in the right way"),
        ("own-dropout", "rand_like(x)", "ones_like(x)", "the same in all 500 calls"),
        ("descend-once", "-= lr", "+= lr", "`model.0.weight` does not hold"),
        ("mend-classifier", "0.5", "0.05", "not in training mode"),
        ("mend-classifier", "classes)\n", "classes, bias=False)\n", "lacks `out.bias` (2,)"),
        ("mend-classifier", "self.out(h)", "self.out(h.detach())", "reaches `hidden.weight`"),
        ("mend-classifier", "Classifier", "Sorter", "Rename `Sorter`"),
    ],
)
def test_a_wrong_answer_is_told_why(runner, backend, id, old, new, said):
    exercise = example_exercise(id)
    before, found, after = exercise.solution.rpartition(old)
    assert found
    verdict = check(exercise, before + new + after, runner, backend=backend)
    assert not verdict.passed
    assert said in verdict.feedback


@each_backend
def test_a_module_is_compared_in_both_modes_with_its_running_statistics(runner, tmp_path, backend):
    exercise = load_exercise(written(tmp_path, NORM))
    first, second = re.findall(r".*nn\.Linear.*\n", exercise.solution)

    def verdict(old, new):
        assert old in exercise.solution
        return check(exercise, exercise.solution.replace(old, new), runner, backend=backend)

    assert verdict(first + second, second + first).passed
    assert verdict("self.first", "self.one").passed
    assert "After one call in training" in verdict("1d(width)", "1d(width, momentum=0.5)").feedback
    assert "not in training mode" in verdict("self.norm(", "self.norm.eval()(").feedback
    never_evaluates = verdict("self.norm(", "self.norm.train()(")
    assert "right in training mode, but not in eval" in never_evaluates.feedback
    assert ".eval()(x)" in never_evaluates.counterexample.call
    frozen = verdict("1d(width)", "1d(width).requires_grad_(False)")
    assert "`norm.weight` should have `requires_grad=True`" in frozen.feedback


def test_the_smallest_failing_input_is_drawn_with_the_gradient(runner):
    exercise = example_exercise("round-through")
    with using_language("zh"):
        verdict = check(exercise, "def round_through(x): return x.round()", runner)
    picture = verdict.counterexample
    assert (verdict.misconception, picture.shows) == ("flat-has-no-gradient", "x.grad")
    assert (picture.yours[0].values, picture.expected[0].values) == ((0,), (1,))
    assert "梯度为 0" in verdict.feedback


@each_backend
def test_odd_values_arrive_as_they_were_made(runner, tmp_path, backend):
    values = (
        "[torch.tensor([1 + 2j, 0.123456789j]), torch.tensor([torch.inf, -0.0]).half(), "
        "torch.arange(6, dtype=torch.int8).view(2, 3).t()[1:], torch.zeros(0, 2), "
        "(None, '词\\n'), {(1, 2): {3, 4}}, slice(1, None), range(3), -float('inf'), torch.int16]"
    )
    changes = ("3 * torch.randn(rng.randint(1, 4))", values), ("x * 2", "[x[0] * 1j, repr(x)]")
    exercise = load_exercise(written(tmp_path, TWICE, *changes))
    answer = f"def twice(x): return [x[0] * 1j, repr({values})]"
    assert check(exercise, answer, runner, backend=backend).passed
    for old, new in (("* 1j", "* 1.001j"), ("词", "字")):
        assert check(exercise, answer.replace(old, new), runner, backend=backend).status == "failed"


def test_numbers_that_are_drawn_and_discarded_do_not_make_a_result_random(runner, tmp_path):
    exercise = load_exercise(written(tmp_path, TWICE, ("x * 2", "x * 2 + 0 * torch.rand(())")))
    assert not any(case.random for case in smallest_first(exercise, 0, runner))
    assert not check(exercise, "def twice(x): return x * 2.01", runner).passed


def test_an_answer_too_slow_to_sample_is_not_marked_wrong(runner):
    exercise = example_exercise("own-dropout")
    # Stands for a limit that comes among the draws, after every single call has been quick.
    stop = (
        "\n    own_dropout.n = vars(own_dropout).get('n', 0) + 1\n    own_dropout.n > 99 and exit()"
    )
    answer = exercise.solution.replace("p):", f"p):{stop}")
    assert check(exercise, answer, runner).status == "unchecked"


def test_a_learners_worker_gets_none_of_the_teachers_code(runner):
    spy, answer = Spy(runner), RIGHT["own-dropout"]
    assert check(example_exercise("own-dropout"), answer, spy, seed=987654321).passed
    learners = [json.dumps(payload) for _task, payload in spy.calls if answer in payload.values()]
    assert len(learners) == 1
    for private in ("rand_like", "def inputs", "is_scaled", "987654321"):
        assert private not in learners[0]
    assert sum("bernoulli" in json.dumps(payload) for _task, payload in spy.calls) == 1


def test_hidden_inputs_follow_the_seed_and_leave_the_visible_ones_alone(runner):
    visible, first, second = (
        smallest_first(example_exercise("round-through"), seed, runner) for seed in (0, 1, 2)
    )
    assert first[: len(visible)] == second[: len(visible)] == visible
    assert len(first) == len(visible) + 8 and first != second


def test_reading_runs_nothing_and_passes_over_other_scripts(tmp_path):
    mark = tmp_path / "ran"
    written(tmp_path, TWICE, ("# %% inputs\n", f"# %% inputs\nopen({str(mark)!r}, 'w')\n"))
    written(tmp_path, "VERSION = 3\n# %% plot\nprint(1)\n", name="figure.py")
    (exercise,) = load_exercises(tmp_path)
    assert (exercise.id, exercise.prompt, mark.exists()) == ("task", "Write it.\nTwice.", False)
    assert exercise.starter == "import torch\nfrom torch import nn\n\ndef twice(x): ...\n"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_file_that_is_saved_otherwise_reads_the_same(tmp_path, ending):
    clean = load_exercise(written(tmp_path, TWICE))
    text = TWICE.replace("# %% solution", "#%%Solution ").replace("\n", ending)
    (tmp_path / "task.py").write_bytes(text.encode("utf-16"))
    assert load_exercises(tmp_path) == (clean,)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("VERSION = 1", "VERSION = 2\nNEW = 1", 4, "a newer one may read"),
        ("VERSION = 1", "", 1, "`VERSION = 1` is missing"),
        ("HINTS", "HINT", 9, "did you mean `HINTS`"),
        ('"easy"', '"simple"', 5, "`DIFFICULTY`"),
        ('TITLE = "A task"', "", 1, "`TITLE` is missing"),
        ('"A task"', 'f"A {1}"', 6, "write out its value"),
        ("\n\n# %% starter", "\ndef helper(): ...\n# %% starter", 11, "only imports and settings"),
        ("%% inputs", "%% input", 19, "`input` is not a part"),
        ("def inputs", "def make", 19, "must define `inputs(rng)`"),
        ("x * 2", "x *", 17, "not valid Python"),
        ("def twice(x): ...", "def double(x): ...", 12, "of the same name"),
        ("def twice(x): ...", "REPLACE = {'x': 'y'}", 13, "its count is 2"),
        ("%% starter", "%% starter: slip", 12, "needs an id"),
        ("(x):\n", "(*x):\n", 16, "passed by position"),
        ("# %% inputs", "# %% checks\ndef f(result): return False\n# %% inputs", 20, "`assert`"),
        ("VERSION = 1", "VERSION = 1\nCOMPARE = False", 5, "a file that has checks"),
    ],
)
def test_a_fault_in_the_file_names_its_line(tmp_path, old, new, line, cause):
    with pytest.raises(ExerciseError) as caught:
        load_exercise(written(tmp_path, TWICE, (old, new)))
    assert (caught.value.line, cause in caught.value.cause) == (line, True), caught.value


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("3 * torch", "3 * porch", ":21: the inputs could not be made: NameError"),
        ("dict(x=", "dict(y=", ":19: each input must be a `dict(x=...)`"),
        ("rng.randint(1, 4)", "3000", ":19: an input has shape (3000,)"),
        ("3 * torch.randn(rng.randint(1, 4))", "len", ":19: an input of type `builtin_function"),
        ("x * 2", "x * y", ":17: the solution does not run: NameError"),
        ("x * 2", "object()", ":15: the solution does not run: Limit: A result of type `object`"),
    ],
)
def test_a_fault_that_shows_in_running_is_the_teachers(runner, tmp_path, old, new, fault):
    exercise = load_exercise(written(tmp_path, TWICE, (old, new)))
    (found,) = verify(exercise, runner)
    assert fault in found
    assert check(exercise, "def twice(x): return x * 2", runner).status == "unchecked"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    return dict", "    torch.fft.fft(torch.ones(2))\n    return dict"),
        (
            "# %% inputs",
            "# %% checks\ndef f(result): assert len(torch.fft.fft(result))\n# %% inputs",
        ),
    ],
)
def test_inputs_or_checks_that_need_pytorch_get_it_only_if_it_may_be_used(
    runner, tmp_path, old, new
):
    exercise = load_exercise(written(tmp_path, TWICE, (old, new)))
    assert check(exercise, exercise.solution, runner).passed
    assert check(exercise, exercise.solution, runner, backend="engine").status == "unchecked"


def test_a_mutant_survives_inputs_that_are_too_kind(runner, tmp_path):
    # The first thirty inputs, which are all that an answer meets, have no negative number.
    late = ("3 * torch.randn(rng.randint(1, 4))", "torch.tensor([next(values) + 0.123])")
    values = ("def inputs", "values = iter(range(30, -200, -1))\ndef inputs")
    faults = verify(load_exercise(written(tmp_path, TWICE, late, values)), runner)
    assert any(":17: an answer with `" in one and ".abs()" in one for one in faults), faults
    mutation = mutate(example_exercise("heads-by-name"), runner)
    assert mutation.tried > 10 and not (mutation.survivors or mutation.failure)

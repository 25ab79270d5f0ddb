"""What the Compare page says when two runs part."""

import pytest

from tensor_tutor.lessons.activities.agreement import first_to_show, steps_table, verdict
from tensor_tutor.lessons.examples.starters import PARTING
from tensor_tutor.tutor.runner.compare import compare, run_on_both

PROGRAM = "import torch\nx = torch.ones(2, 3)\ny = x.transpose(0, 1)\nz = y + len('<b>')\nprint(1)"


@pytest.mark.parametrize(
    ("old", "new", "title", "words", "step"),
    [
        ("", "", "The engine and PyTorch agree", "All 3 steps", 2),
        ("(0, 1)", "(1, 1)", "They part at line 3", "shapes, strides or offsets differ", 1),
        ("print(1)", "print(2)", "They end differently", "'2' against '1'", 2),
        ("y = x", "torch.fft; y = x", "The engine cannot run all of this", "fft", 1),
    ],
)
def test_the_verdict_names_the_first_difference(runner, old, new, title, words, step):
    first, second = (
        runner.run(text, backend="engine") for text in (PROGRAM.replace(old, new), PROGRAM)
    )
    comparison = compare(first, second)
    said = verdict(comparison, first, second)
    assert (said[0], words in said[1], first_to_show(comparison)) == (title, True, step)


def test_the_example_that_should_part_does(runner):
    assert runner.run(PARTING.source, backend="engine").error.kind == "refusal"


def test_the_table_keeps_code_as_text(runner):
    trace = runner.run(PROGRAM, backend="engine")
    table = steps_table(compare(trace, trace), PROGRAM, 0)
    assert "<code>y + len(&#x27;&lt;b&gt;&#x27;)</code>" in table


@pytest.mark.parametrize(
    ("body", "values_compared"),
    [
        ("x = torch.randn(40)  # no manual_seed\nprint(len(x[x > 0]))", True),
        ("for _ in range(9):\n    if torch.rand(1) > 0.5: torch.ones(2)", True),
        ("x = torch.rand(3)\ntorch.manual_seed(1)\nx + torch.rand(3)", True),
        ("import random\ntorch.ones(random.randint(1, 200)) * random.random()", True),
        ("import numpy as np\ntorch.from_numpy(np.random.rand(3)) + 1", True),
        ("torch.seed()\nprint(torch.rand(3))", False),
        ("import time\nprint(torch.ones(1), time.time_ns())", False),
    ],
)
def test_chance_is_not_reported_as_a_difference(runner, body, values_compared):
    engine, torch, comparison = run_on_both(runner, f"import torch\n{body}")
    assert (engine.error, torch.error) == (None, None)
    assert (comparison.agree, comparison.values_compared) == (True, values_compared)


def test_a_true_difference_in_random_values_is_reported(runner):
    source = "import torch\ntorch.rand(3) + len(dir(torch))"
    comparison = run_on_both(runner, source).comparison
    assert [each.aspect for pair in comparison.steps for each in pair.differences] == ["values"]

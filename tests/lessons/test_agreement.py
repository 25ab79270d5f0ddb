"""What the Compare page says when two runs part."""

import pytest

from tensor_tutor.lessons.activities.agreement import first_to_show, steps_table, verdict
from tensor_tutor.lessons.examples.starters import PARTING
from tensor_tutor.tutor.runner.compare import compare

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

"""What a learner is told and shown when a program goes on with shapes only."""

import json
from pathlib import Path

import pytest
from msgspec import to_builtins

from tensor_tutor.tutor.exercises import check
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.explain.captions import caption
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.runner import Runner
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones
from tests.support.exercises import answer, course_exercise

MODELS = Path(__file__).parents[2] / "benchmarks" / "models"
LARGE = "import torch\nx = torch.ones(400, 400)\ny = x @ x\n"
EVERY_PICTURE = """
w = torch.ones(2, 3, requires_grad=True)
a = y[:2, :3].clone() * w
b = a.detach().t().contiguous()
b.max(0), b.amax(1), b.argmax(), b.sum() + 1, b.sort(), b.cumsum(0), b.softmax(1), b.flip(0)
torch.cat([b, b]), b[[0, 2]], b.gather(1, b.argsort()), b @ b.t(), b.where(b > 0, 0), b.chunk(2)
b[0] = 1
b[[0, 0]] += 1
b.index_add(0, torch.tensor([0]), b[:1]), (b / 0).long() * 2**62, b == 0.1, b.sqrt()
a.sum().backward()
b.view(7)
"""


def test_a_cnn_reaches_its_wrong_linear_size(runner):
    trace = runner.run((MODELS / "cnn.py").read_text(encoding="utf-8"), backend="engine")
    wanted = "mat1 and mat2 shapes cannot be multiplied (32x200704 and 50176x128)"
    assert (trace.error.kind, trace.error.message) == ("exception", wanted)


@pytest.mark.parametrize(
    ("result", "shape"),
    [
        ("torch.nn.Conv2d(3, 32, 3)(torch.ones(16, 3, 64, 64)).mean(0)", (16, 32, 62, 62)),
        ("torch.nn.Linear(512, 400)(torch.ones(16, 100, 512))[0]", (16, 100, 400)),
        ("torch.ones(8, 4, 200, 64) @ torch.ones(8, 4, 64, 200)", (8, 4, 200, 200)),
        ("torch.ones(5000, 5000)[:2] + 1", (5000, 5000)),
    ],
)
def test_the_shape_that_was_too_large_is_one_that_the_program_made(runner, result, shape):
    error = runner.run(f"import torch\nprint({result})", backend="engine").error
    assert f"shape {shape} was too large" in error.message


def test_a_program_that_needs_values_is_stopped_there_and_told_what_to_do(runner):
    source = LARGE + "print(y.shape)\ntry:\n    print(y)\nexcept Exception:\n    print('caught')"
    trace = runner.run(source, backend="engine")
    assert trace.stdout == "torch.Size([400, 400])\n"
    assert (trace.error.kind, trace.error.line) == ("refusal", 6)
    for words in ("were not computed", "(400, 400)", "`.shape`", "auto or torch"):
        assert words in trace.error.message
    with using_language("zh"):
        message = runner.run(source, backend="engine").error.message
    assert "没有被计算" in message and "(400, 400)" in message


@pytest.mark.parametrize(
    ("ending", "backend", "error"),
    [("y.view(7)", "engine", "RuntimeError"), ("y.sum().item()", "torch", "MemoryLimit")],
)
def test_auto_goes_back_to_shapes_where_pytorch_runs_out_of_memory(runner, ending, backend, error):
    trace = runner.run(f"import torch\nx = torch.ones(4000, 500, 500)\ny = x + 1\n{ending}")
    assert (trace.backend, trace.error.type) == (backend, error)


def test_auto_prefers_pytorch_and_goes_on_without_it(runner):
    source = LARGE + "print(y.shape)"
    assert runner.run(source).backend == "torch"
    with Runner() as alone:
        alone.backends = ("engine",)
        trace = alone.run(source)
    assert (trace.backend, trace.stdout, trace.error) == (
        "engine",
        "torch.Size([400, 400])\n",
        None,
    )


def test_pictures_and_captions_say_so_and_no_warning_rests_on_absent_values(runner):
    trace = runner.run(LARGE + EVERY_PICTURE, backend="engine")
    assert "invalid for input of size 6" in trace.error.message
    assert [note.kind for note in notes(trace)] == ["element-count"]
    tones, marked = Tones(trace.steps), 0
    for step in trace.steps:
        scene = scene_of(step, tones)
        drawn = json.dumps(to_builtins(scene), ensure_ascii=False)
        lacks = not all(tensor.computed for tensor in step.outputs)
        assert ("were not computed" in caption(step)) == lacks
        assert "absent" not in drawn + caption(step)
        assert not lacks or "values not computed" in drawn, step.op
        marked += lacks
    assert marked > 25


def test_a_result_that_waited_is_drawn_with_its_values(runner):
    trace = runner.run("import torch\nx = torch.ones(700, 700) * 2\nx.mean()", backend="engine")
    assert [step.outputs[0].values[0] for step in trace.steps] == [1, 2, 2]


def test_the_meta_device_is_recorded_alike_on_both_back_ends(runner):
    source = "import torch\nx = torch.empty(2, 3, device='meta')\nx[0] = 1\ny = x.t() + 1"
    ours, theirs = (runner.run(source, backend=name) for name in ("auto", "torch"))
    assert (ours.backend, len(ours.steps)) == ("engine", 4)
    for one, other in zip(ours.steps, theirs.steps, strict=True):
        assert (one.outputs, one.storages) == (other.outputs, other.storages)
        assert not one.outputs[0].computed and not one.storages[0].simulated


@pytest.mark.parametrize(
    "body",
    ["big = torch.ones(400, 400)\nbig @ big\nreturn x[:, j]", "return x[:, j].to('meta')"],
)
def test_the_checker_passes_no_mark_on_shapes_alone(runner, body):
    exercise = course_exercise("column-view")
    verdict = check(exercise, answer(exercise, body), runner, backend="engine")
    assert verdict.status not in ("passed", "failed") and "built-in engine" in verdict.feedback

"""The pictures of small layers. A link must be a dependence that PyTorch's derivatives show."""

import math
import re

import pytest
import torch
from msgspec.structs import replace

from tensor_tutor.tutor.explain import caption
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.tones import Tones
from tests.visual.test_scene_properties import assert_nothing_collides

HEAD = """\
import torch
from torch import nn
import torch.nn.functional as F
def noise(*shape):
    return (torch.arange(1., torch.Size(shape).numel() + 1) ** 2).sin().view(shape)
def trained(layer):
    for each in [*layer.parameters(), *layer.buffers()]:
        if each.is_floating_point():
            each.data = noise(*each.shape) * 0.4 + 0.5
    return layer
"""
MASK = "torch.ones(3, 3).triu(1).bool()"
CASES = [
    ("linear", (2, 2, 3), "trained(nn.Linear(3, 2))(x)"),
    ("linear", (6,), "F.linear(x, noise(2, 6))"),
    ("window", (1, 2, 4, 5), "trained(nn.Conv2d(2, 2, 3, stride=2, padding=1))(x)"),
    ("window", (4, 3, 3), "trained(nn.Conv2d(4, 2, 2, groups=2, bias=False))(x)"),
    ("window", (1, 1, 5, 4), "F.conv2d(x, noise(1, 1, 2, 2), padding='same', dilation=(3, 1))"),
    ("window", (2, 2, 6), "trained(nn.Conv1d(2, 3, 3, padding=2, padding_mode='reflect'))(x)"),
    ("window", (1, 5), "trained(nn.Conv1d(1, 1, 3, padding=1, padding_mode='circular'))(x)"),
    ("window", (1, 2, 5, 5), "nn.MaxPool2d(2, ceil_mode=True)(x)"),
    ("window", (1, 4, 4), "F.max_pool2d(x, 3, 2, 1)"),
    ("window", (1, 4, 4), "nn.AvgPool2d(3, 2, 1, ceil_mode=True)(x)"),
    ("window", (2, 5), "F.avg_pool1d(x, 3, 1, 1, count_include_pad=False)"),
    ("window", (1, 2, 5, 3), "nn.AdaptiveAvgPool2d((3, 1))(x)"),
    ("embedding", (5, 3), "F.embedding(torch.tensor([[4, 0], [4, 1]]), x)"),
    ("normalise", (2, 3, 4), "trained(nn.LayerNorm(4))(x)"),
    ("normalise", (2, 2, 3), "F.layer_norm(x, (2, 3))"),
    ("normalise", (2, 3, 2, 2), "trained(nn.BatchNorm2d(3))(x)"),
    ("normalise", (4, 3), "trained(nn.BatchNorm1d(3)).eval()(x)"),
    ("normalise", (2, 4, 3), "trained(nn.GroupNorm(2, 4))(x)"),
    ("normalise", (2, 2, 2), "trained(nn.InstanceNorm2d(2, affine=True))(x)"),
    ("normalise", (2, 3), "trained(nn.RMSNorm(3))(x)"),
    ("attention", (2, 3, 2), "F.scaled_dot_product_attention(noise(2, 3, 2), noise(3, 2), x)"),
    ("attention", (3, 2), f"F.scaled_dot_product_attention(*noise(2, 3, 2), x, ~{MASK}, scale=2.)"),
    ("attention", (3, 2, 4), f"trained(nn.MultiheadAttention(4, 2))(x, x, x, attn_mask={MASK})"),
    ("attention", (2, 3, 4), "trained(nn.MultiheadAttention(4, 2, batch_first=True))(x, x, x)"),
]
OPS = re.compile("linear|conv|pool|embedding|norm|attention")


@pytest.fixture(scope="module", params=["engine", "torch"])
def steps(request, runner):
    lines = [f"x = noise{shape}\ny = {call}" for _kind, shape, call in CASES]
    trace = runner.run(HEAD + "\n".join(lines), backend=request.param)
    assert trace.error is None
    return [step for step in trace.steps if OPS.search(step.op)]


def dependences(shape, call):
    """For each element of the result, the elements of `x` that it has a derivative for."""
    scope = {}
    exec(HEAD, scope)

    def layer(x):
        y = eval(call, scope | {"x": x})
        return y[0] if isinstance(y, tuple) else y

    jacobian = torch.autograd.functional.jacobian(layer, scope["noise"](*shape))
    found = {}
    for index in map(tuple, jacobian.nonzero().tolist()):
        found.setdefault(index[: -len(shape)], set()).add(index[-len(shape) :])
    return found


def worked_out(formula):
    for sign, python in {"×": "*", "−": "-", "²": "**2", "√": "sqrt", "∞": "inf"}.items():
        formula = formula.replace(sign, python)
    return eval(formula.split("= ")[-1], vars(math) | {"max": lambda *terms: max(terms)})


@pytest.mark.filterwarnings("ignore:Using padding")
@pytest.mark.parametrize("number", range(len(CASES)), ids=[call for _, _, call in CASES])
def test_links_and_sums_are_true(steps, number):
    (kind, shape, call), step = CASES[number], steps[number]
    scene = scene_of(step, Tones(steps))
    assert scene.kind == kind and 0 < scene.duration < 12
    assert_nothing_collides(scene)
    x = next(tensor for tensor in step.inputs if tensor.label == "x")
    results = [c for c in scene.cells if c.place and c.place[0] == step.outputs[0].storage]
    truth = dependences(shape, call)
    assert len(results) == step.outputs[0].numel
    for cell in results:
        sources = [scene.cells[source] for source in cell.sources]
        # A padding cell that repeats an element stands for it.
        sources += [scene.cells[n] for s in sources if s.look == "ghost" for n in s.sources]
        drawn = {s.index for s in sources if s.place and s.place[0] == x.storage}
        if "max_pool" in step.op:
            assert {scene.cells[cell.origin].index} == truth[cell.index] <= drawn
        else:
            assert drawn == truth[cell.index], cell.index
    for cell in scene.cells:
        if cell.formula and "…" not in cell.formula and "running" not in cell.formula:
            assert worked_out(cell.formula) == pytest.approx(float(cell.value), abs=0.01), cell
    assert all(cell.formula for cell in results) or "Multihead" in call or kind == "embedding"


def test_a_result_that_the_arithmetic_does_not_give_gets_no_frames_or_sums(steps):
    for step in steps:
        out = step.outputs[0]
        other = replace(out, values=(out.values[0] + 1, *out.values[1:]))
        scene = scene_of(replace(step, outputs=(other,), sources=()), Tones(steps))
        assert not any(cell.formula or cell.sources for cell in scene.cells), step.op
        assert not any(line.shape == "frame" for line in scene.lines)


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (0, "adds a bias: 3 features become 2."),
        (2, "2 filters of 3 × 3 over `x`, one for each new channel. With stride 2 and padding 1"),
        (7, "window of 2 × 2 and stride 2, 5 × 5 becomes 3 × 3."),
        (12, "one of the 5 rows of `x`"),
        (15, "8 elements share each mean"),
        (16, "stored mean"),
        (17, "6 elements share each mean"),
        (22, "Each of 3 queries is scored against 3 keys."),
    ],
)
def test_captions(steps, number, words):
    assert words in caption(steps[number])
    with using_language("zh"):
        assert re.search("[一-鿿]", caption(steps[number]))


def test_captions_of_dropout_and_losses_say_only_what_the_call_does(runner):
    calls = {
        "nn.Linear(1, 2)(x[:, :1])": "1 feature becomes 2.",
        "nn.Dropout(0.2)(x)": "probability 0.2, and multiplies the others by 1.25.",
        "F.dropout(x, 0.75)": "probability 0.75, and multiplies the others by 4.",
        "nn.MSELoss()(x, x)": "and takes the mean.",
        "F.cross_entropy(x, y)": "the class in `y`, and averages minus its log.",
        "F.mse_loss(x, x, reduction='sum')": "gives",
        "nn.MSELoss(reduction='sum')(x, x)": "gives",
        "nn.CrossEntropyLoss(label_smoothing=0.1)(x, y)": "gives",
        "F.cross_entropy(x, y, x[0])": "gives",
        "F.cross_entropy(x, x)": "gives",
    }
    start = "import torch\nfrom torch import nn\nimport torch.nn.functional as F\n"
    start += "x, y = torch.ones(2, 3), torch.tensor([0, 2])\n"
    trace = runner.run(start + "\n".join(calls), backend="engine")
    said = {step.span.line: caption(step) for step in trace.steps}
    for line, (call, words) in enumerate(calls.items(), start=5):
        assert words in said[line], call

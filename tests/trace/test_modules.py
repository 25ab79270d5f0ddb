"""What a trace says of modules, on both back ends."""

import pytest

from tensor_tutor.tutor.explain import caption
from tensor_tutor.tutor.trace.library import op_of

NET = """\
import torch
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(inplace=True))
        self.fc1 = nn.Linear(8, 3)
    def forward(self, x):
        h = self.features(x)
        return self.fc1(h.flatten(1))
model = Net()
"""


@pytest.fixture(params=["engine", "torch"])
def run(request, runner):
    return lambda code: runner.run(NET + code, backend=request.param)


def labels(tensors):
    return [tensor.label for tensor in tensors]


def rows(trace):
    return [
        (call.layer.name, call.parent, call.start, call.stop, [out.shape for out in call.outputs])
        for call in trace.modules
    ]


def test_a_layer_is_one_step_and_making_it_is_none(run):
    trace = run("model(torch.ones(2, 1, 4, 4)).sum().backward()")
    ops = ["ones", "conv2d", "batch_norm", "relu", "flatten", "linear", "sum", "backward"]
    assert [step.op for step in trace.steps] == ops
    _ones, conv, norm, relu, flatten, linear, total, backward = trace.steps
    assert (conv.layer.path, conv.layer.type) == ("features.0", "Conv2d")
    assert conv.layer.settings["kernel_size"] == [3, 3] and conv.layer.settings["training"]
    assert labels(conv.outputs) == ["features.0(…)"] == labels(norm.inputs[:1])
    assert "features.1.running_mean" in labels(norm.inputs)
    assert (relu.effect, relu.family) == ("write", "elementwise")
    assert labels(linear.inputs) == ["h.flatten(1)", "fc1.weight", "fc1.bias"]
    assert list(linear.arguments) == ["input", "weight", "bias"]
    assert (conv.modules, flatten.modules, total.modules) == ((0, 1, 2), (0,), ())
    assert {"fc1.weight.grad", "features.0.bias.grad"} < set(labels(backward.outputs))
    assert rows(trace) == [
        ("model", None, 1, 6, [(2, 3)]),
        ("features", 0, 1, 4, [(2, 2, 2, 2)]),
        ("features.0", 1, 1, 2, [(2, 2, 2, 2)]),
        ("features.1", 1, 2, 3, [(2, 2, 2, 2)]),
        ("features.2", 1, 3, 4, [(2, 2, 2, 2)]),
        ("fc1", 0, 5, 6, [(2, 3)]),
    ]
    assert [call.layer.parameters for call in trace.modules] == [51, 24, 20, 4, 0, 27]


def test_nested_results_and_gradients_have_their_names(run):
    trace = run(
        "x, lstm, net = torch.ones(3, 2), nn.LSTM(2, 2), nn.Sequential(nn.Linear(2, 1))\n"
        "out, (h, c) = lstm(x)\n"
        "out, state = lstm(x)\n"
        "lstm(x)\n"
        "y, _ = nn.MultiheadAttention(2, 1)(x, x, x, need_weights=False)\n"
        "net(x).sum().backward()"
    )
    assert [labels(step.outputs) for step in trace.steps[1:5]] == [
        ["out", "h", "c"],
        ["out", "state[0]", "state[1]"],
        ["lstm(x)[0]", "lstm(x)[1][0]", "lstm(x)[1][1]"],
        ["y"],
    ]
    assert all(f"`net[0].{name}.grad`" in caption(trace.steps[-1]) for name in ("weight", "bias"))


def test_the_calls_are_complete_up_to_a_failing_layer(run):
    trace = run("model(torch.ones(2, 1, 5, 5))")
    assert [call.layer.name for call in trace.modules if call.failed] == ["model", "fc1"]
    failing = trace.modules[-1]
    assert (failing.inputs[0].shape, failing.layer.settings["in_features"]) == ((2, 18), 8)
    assert trace.steps[failing.start].error == trace.error


def test_the_parts_of_a_built_in_layer_share_its_step(run):
    trace = run("block = nn.TransformerEncoderLayer(4, 2, 8)\ny = block(torch.ones(3, 2, 4))")
    assert [step.op for step in trace.steps] == ["ones", "transformer_encoder_layer"]
    assert [call.layer.path for call in trace.modules] == [
        *("", "self_attn", "dropout1", "norm1", "linear1", "dropout", "linear2", "dropout2"),
        "norm2",
    ]
    assert ("linear1", 0, 1, 2, [(3, 2, 8)]) in rows(trace)


def test_a_layer_that_is_one_function_has_its_picture(run):
    step = run("y = nn.Softmax(dim=1)(torch.ones(2, 2))").steps[-1]
    assert (step.op, step.family, step.dims) == ("softmax", "scan", (1,))
    assert step.sources[0][0] == ((0, 0), (0, 1))


def test_a_layer_that_its_model_lacks_is_marked(run):
    trace = run(
        "class Loose(nn.Module):\n"
        "    def __init__(self):\n"
        "        super().__init__()\n"
        "        self.layers = [nn.Linear(2, 2)]\n"
        "    def forward(self, x):\n"
        "        for layer in self.layers: x = layer(x)\n"
        "        return x\n"
        "Loose()(torch.ones(2))"
    )
    step = trace.steps[-1]
    assert (step.layer.registered, step.inputs[1].label) == (False, "layer.weight")


@pytest.mark.parametrize(
    ("layer", "op"),
    [
        *[("MaxPool2d", "max_pool2d"), ("LeakyReLU", "leaky_relu"), ("GELU", "gelu")],
        *[("SiLU", "silu"), ("LSTMCell", "lstm_cell"), ("MSELoss", "mse_loss"), ("ELU", "elu")],
        *[("BatchNorm1d", "batch_norm"), ("L1Loss", "l1_loss"), ("RMSNorm", "rms_norm")],
    ],
)
def test_a_layer_goes_by_its_function(layer, op):
    assert op_of(layer) == op


def test_an_optimizer_and_a_loader_take_one_step_each(run):
    trace = run(
        "from torch.utils.data import DataLoader, TensorDataset\n"
        "optimizer = torch.optim.AdamW(model.fc1.parameters())\n"
        "for [x] in DataLoader(TensorDataset(torch.ones(300, 8)), 300, shuffle=True):\n"
        "    optimizer.zero_grad()\n"
        "    model.fc1(x).sum().backward()\n"
        "    optimizer.step()"
    )
    ops = ["ones", "DataLoader", "zero_grad", "linear", "sum", "backward", "step"]
    assert [step.op for step in trace.steps] == ops
    _ones, batch, cleared, *_rest, update = trace.steps
    assert (labels(batch.outputs), batch.outputs[0].shape) == (["x"], (300, 8))
    assert (cleared.arguments["has_grad"], update.arguments["has_grad"]) == ([0, 0], [1, 1])
    assert (labels(update.outputs), len(update.writes)) == (["fc1.weight", "fc1.bias"], 27)


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_calling_a_slice_of_a_model_renames_none_of_its_layers(runner, backend):
    source = (
        "import torch\nmodel = torch.nn.Sequential(torch.nn.Tanh(), torch.nn.ReLU())\n"
        "model[:1](torch.ones(2))\nmodel(torch.ones(2))"
    )
    steps = runner.run(source, backend=backend).steps
    assert [step.layer.name for step in steps if step.layer] == ["model[0]", "model[0]", "model[1]"]

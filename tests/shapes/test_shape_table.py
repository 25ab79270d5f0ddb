"""The shape table, on both back ends."""

import pytest

from tensor_tutor.lessons.examples.starters import MODELS
from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.explain.wanted import mismatch
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.shapes import table_of, table_text
from tensor_tutor.tutor.shapes.text import width_of
from tensor_tutor.visual.shape_table import table_html

HEAD = "import torch\nfrom torch import nn\nimport torch.nn.functional as F\n"
COUNT = "\nprint(sum(p.numel() for p in model.parameters()))"
NET = """\
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 2, 3)
        self.head = nn.Sequential(nn.Linear(8, 3), nn.ReLU(inplace=True))
    def forward(self, x):
        return self.head(self.conv(x).flatten(1))
model = Net()
"""


@pytest.fixture(params=["engine", "torch"])
def run(request, runner):
    return lambda code: runner.run(HEAD + code, backend=request.param)


def sizes(tensors):
    return [tuple(axis.size for axis in axes) for axes in tensors]


def names(table):
    return [table.rows[place].name for place in table.outline()]


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_a_model_is_a_tree_with_the_reshapes_between_its_layers(run, device):
    trace = run(NET + f"model.to('{device}')(torch.ones(5, 1, 4, 4, device='{device}'))" + COUNT)
    table = table_of(trace)
    rows = [(r.name, r.depth, sizes(r.outputs), r.parameters, r.nbytes) for r in table.rows]
    assert rows == [
        ("model", 0, [(5, 3)], 47, 60),
        ("conv", 1, [(5, 2, 2, 2)], 20, 160),
        ("self.conv(x).flatten(1)", 1, [(5, 8)], 0, 0),
        ("head", 1, [(5, 3)], 27, 60),
        ("head.0", 2, [(5, 3)], 27, 60),
        ("head.1", 2, [(5, 3)], 0, 0),
    ]
    assert table.rows[2].arithmetic == "2 × 2 × 2 = 8"
    assert (table.parameters, table.nbytes) == (int(trace.stdout), 220)
    assert table.row_of_step[-4:] == (1, 2, 4, 5)


def test_it_is_complete_up_to_the_failing_row(run):
    table = table_of(run(NET + "model(torch.ones(5, 1, 5, 5))"))
    assert [row.name for row in table.rows if row.failed] == ["model", "head", "head.0"]
    assert [row.problem for row in table.rows if row.problem] == ["wants in_features 8, got 18"]
    assert table.rows[-1].wrong == ((0, 1),)
    last = table_text(table).split("\n")[-3]
    assert last.startswith("✗") and last.endswith("wants in_features 8, got 18")
    with using_language("zh"):
        heading, rule, *_rest = table_text(table).split("\n")
    assert "参数量" in heading and width_of(heading) == width_of(rule)


def test_shared_parameters_are_counted_once(run):
    trace = run(
        "model = nn.Sequential(nn.Embedding(7, 4), nn.Linear(4, 4), nn.Linear(4, 7))\n"
        "model[2].weight = model[0].weight\n"
        "model(torch.tensor([1])); model[1](torch.ones(4))" + COUNT
    )
    table = table_of(trace)
    assert [(row.parameters, row.reused) for row in table.rows] == [
        *[(55, 0), (28, 0), (20, 0), (35, 28), (20, 20)]
    ]
    assert table.parameters == int(trace.stdout) == 55


def test_lazy_layers_are_counted_once_they_have_run(runner):
    code = "model = nn.Sequential(nn.LazyLinear(3))\nmodel(torch.ones(2, 4))"
    trace = runner.run(HEAD + code + COUNT, backend="torch")
    assert [row.parameters for row in table_of(trace).rows] == [int(trace.stdout)] * 2 == [15, 15]


def test_a_training_loop_shows_its_model_once(run):
    trace = run(
        NET + "x, y = torch.ones(5, 1, 4, 4), torch.zeros(5).long()\n"
        "optimizer = torch.optim.SGD(model.parameters(), 0.1)\n"
        "for turn in range(30):\n"
        "    F.cross_entropy(model(x), y).backward()\n"
        "    optimizer.step()\n"
        "model(x[:2])"
    )
    table = table_of(trace)
    outermost = [row for row in table.rows if row.parent is None]
    assert [(row.calls, row.echo) for row in outermost] == [(None, False), (None, False), (1, True)]
    assert len(table.outline()) == 8 and table.parameters == 47
    convs = [table.row_of_step[n] for n, step in enumerate(trace.steps) if step.op == "conv2d"]
    assert len(convs) > 2 and set(convs[:-1]) == {1}


def test_only_whole_turns_inside_a_module_are_joined(run):
    table = table_of(
        run(
            "class Deep(nn.Module):\n"
            "    def __init__(self):\n"
            "        super().__init__()\n"
            "        self.layers = nn.ModuleList(nn.Linear(2, 2) for _ in range(2))\n"
            "        self.act, self.cell = nn.Tanh(), nn.Linear(2, 2)\n"
            "    def forward(self, x):\n"
            "        for layer in self.layers: x = self.act(layer(x))\n"
            "        for _ in range(3): x = self.cell(x).relu()\n"
            "        return x\n"
            "Deep()(torch.ones(2))"
        )
    )
    assert [(row.name, row.calls) for row in table.rows[1:]] == [
        *[("layers.0", 1), ("act", 1), ("layers.1", 1), ("act", 1)],
        *[("cell", 3), ("self.cell(x).relu()", 3)],
    ]
    assert table.nbytes == 10 * 8


def test_loose_layers_are_joined_by_the_steps_between_them(run):
    table = table_of(
        run(
            "a, b = nn.Linear(6, 4), nn.Linear(2, 1)\n"
            "x = torch.ones(18).view(3, 2, 3)\n"
            "h = a(x.view(3, 6)).view(3, 2, 2)\n"
            "print(h.mean())\n"
            "b(h)"
        )
    )
    assert [row.arithmetic or row.name for row in table.rows] == [
        "2 × 3 = 6",
        "a",
        "4 = 2 × 2",
        "b",
    ]
    assert table.parameters == 31


def test_a_program_without_modules_has_no_rows(runner):
    table = table_of(runner.run("import torch; torch.ones(2)"))
    assert (table.rows, table_text(table), table_html(table)) == ((), "", "")


def test_code_stays_text_in_the_html(runner):
    trace = runner.run(HEAD + "f = nn.ReLU()\nb = torch.ones(2)\nf(f(b) <b)")
    assert "f(b) &lt;b" in table_html(table_of(trace))


@pytest.mark.parametrize("starter", MODELS, ids=lambda starter: starter.title)
def test_the_playgrounds_models_run_on_the_engine(runner, starter):
    trace = runner.run(starter.source, backend="engine")
    problems = [row.problem for row in table_of(trace).rows if row.problem]
    is_broken = "wrong" in starter.title
    assert problems == ["wants in_features 400, got 256"] * is_broken
    assert len(trace.modules) > 3 and (is_broken or not (trace.error or notes(trace)))


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("x.view(3, 3)", "8 elements, but (3, 3) holds 9"),
        ("x.view(-1, 3)", "8 elements are no multiple of 3"),
        ("x.t().view(8)", "not contiguous, so no view fits"),
        ("x + x.t()", "4 does not match 2"),
        ("F.embedding(torch.tensor([5]), x)", "wants indices from 0 to 1, got 5"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_an_operation_that_fails_says_why(runner, code, problem):
    source = f"class Net(nn.Module):\n    def forward(self, x): {code}\nNet()(torch.ones(2, 4))"
    assert table_of(runner.run(HEAD + source, backend="engine")).rows[-1].problem == problem


WANTED = {
    "nn.Conv2d(3, 4, 3)(ones(2, 8, 8, 3))": "wants in_channels 3, got 8",
    "nn.Conv2d(3, 4, 3)(ones(8, 8))": "wants 3 or 4 dims, got 2",
    "nn.Conv1d(1, 1, 5, dilation=2, padding=1)(ones(1, 1, 6))": "wants at least 7, got 6",
    "nn.MaxPool2d(3)(ones(1, 1, 2, 4))": "wants at least 3 × 3, got 2 × 4",
    "nn.BatchNorm1d(4)(ones(2, 3, 4))": "wants num_features 4, got 3",
    "nn.BatchNorm2d(4)(ones(2, 4))": "wants 4 dims, got 2",
    "nn.LayerNorm(3)(ones(3, 4))": "wants normalized_shape (3,), got (4,)",
    "nn.Embedding(3, 2)(ones(2))": "wants int64, got float32",
    "nn.LSTM(3, 2)(ones(5, 1, 4))": "wants input_size 3, got 4",
    "nn.GRU(3, 2, 2, batch_first=True)(ones(5, 1, 3), ones(2, 1, 2))": (
        "wants h_0 (2, 5, 2), got (2, 1, 2)"
    ),
    "nn.MultiheadAttention(4, 2)(*[ones(3, 1, 6)] * 3)": "wants embed_dim 4, got 6",
    "nn.CrossEntropyLoss()(ones(3, 4), ones(3, 1).long())": "wants target (3,), got (3, 1)",
    "nn.BCELoss()(ones(3, 1), ones(3))": "wants target (3, 1), got (3,)",
    "nn.Embedding(3, 2)(torch.tensor([3]))": "None",
}


def test_what_each_layer_wanted(run):
    tries = "".join(f"try: {call}\nexcept Exception: pass\n" for call in WANTED)
    calls = run("from torch import ones\n" + tries).modules
    assert all(call.failed for call in calls)
    assert [str(mismatch(call.layer, call.inputs)) for call in calls] == list(WANTED.values())

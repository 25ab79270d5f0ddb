"""Real PyTorch gives the same trace as the engine, and takes over when the engine refuses."""

import json
from pathlib import Path

import pytest
from msgspec import to_builtins

from tensor_tutor.tutor.runner import Limits, Runner
from tensor_tutor.tutor.runner.compare import compare

PROGRAMS = Path(__file__).parents[1] / "data" / "programs.jsonl"
EXAMPLES = [json.loads(line) for line in PROGRAMS.read_text(encoding="utf-8").splitlines()]
PICTURED = [
    "x.t().reshape(6); x.permute(1, 0).contiguous(); x.T[1:, ::2]",
    "x.sum(0, keepdim=True) * x; x.max(dim=1); x.cumsum(-1); x.sort(descending=True)",
    "x[[1, 0], [0, 0]]; x[x > 2] = 0; x[0] += 1; x[:, 1].mul_(1)",
    "torch.cat([x, x], dim=1).chunk(2); x @ x.t(); torch.add(x, 1, out=x)",
    "torch.nn.functional.pad(x, (1, 0)); torch.nn.functional.softmax(x, dim=1)",
    "2 / x; 2 - x; 2**x; x %= 4; x /= 2; -x; ~(x == 1); x // 2; reversed(x)",
    "torch.nn.Parameter(x); torch.linalg.norm(x); torch.einsum('ij->ji', x); x.split(1)",
    "x.scatter_(1, torch.tensor([[0]]), 0.); torch.testing.assert_close(x, x); repr(x)",
    "x.set_(torch.ones(2))",
    "for row in x: row.is_contiguous()",
    "y = torch.empty(4); y[1:3] = 7",
    "torch.Tensor(2, 3); torch.LongTensor([1]); torch.from_numpy(x.numpy())",
    "torch.zeros(3, 40, 40).permute(1, 2, 0)[::2]",
    "x.requires_grad_(); y = x * 2; ((y + x).sum() * 3).backward()",
]


@pytest.fixture
def on_torch(runner):
    def run(code):
        trace = runner.run("import torch\n" + code, backend="torch")
        assert (trace.backend, trace.error) == ("torch", None)
        return trace

    return run


def both(runner, code):
    return runner.run(code, backend="engine"), runner.run(code, backend="torch")


def differences(first, second):
    comparison = compare(first, second)
    return [
        f"{(pair.first or pair.second).op}: {difference.text}"
        for pair in comparison.steps
        for difference in pair.differences
    ] + [difference.text for difference in comparison.ending]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_both_back_ends_record_the_same_steps(runner, example):
    ours, theirs = both(runner, example["code"])
    assert theirs.stdout == example["stdout"]
    assert theirs.steps
    assert differences(ours, theirs) == []


@pytest.mark.parametrize("code", PICTURED)
def test_pictures_have_all_that_they_need_from_pytorch(runner, code):
    ours, theirs = both(runner, f"import torch\nx = torch.arange(6.).view(2, 3)\n{code}")
    assert ours.error is None
    assert to_builtins(theirs.steps) == to_builtins(ours.steps)


@pytest.mark.parametrize(
    "call",
    [
        *("x.view(N)", "x.view(2, -N)", "torch.zeros((N, 2))", "x.repeat(N, 1)", "x.flip(N)"),
        *("x.sum(N)", "x.sum((0, N))", "x.unsqueeze(N)", "x.as_strided((1,), (N,))"),
    ],
)
def test_a_size_past_int64_fails_alike_and_shows_no_stack(runner, call):
    ours, theirs = both(runner, f"import torch\nx = torch.ones(2, 2)\nN = 10**30\n{call}")
    assert (ours.error.type, ours.error.message) == (theirs.error.type, theirs.error.message)
    assert theirs.error.message.rstrip('"').endswith("Overflow when unpacking long long")


def test_layers_and_optimizers_run_and_their_steps_appear(on_torch):
    trace = on_torch(
        "layer = torch.nn.Linear(2, 1)\n"
        "optimizer = torch.optim.SGD(layer.parameters(), lr=0.5)\n"
        "loss = layer(torch.ones(3, 2)).sum()\n"
        "loss.backward()\n"
        "optimizer.step()"
    )
    by_op = {step.op: step for step in trace.steps}
    assert (by_op["linear"].span.line, by_op["linear"].outputs[0].shape) == (4, (3, 1))
    assert by_op["backward"].graph[0].name == "SumBackward0"
    update = by_op["step"]
    assert (update.span.line, update.effect) == (6, "write")
    assert [write.before - write.after for write in update.writes] == [pytest.approx(1.5)] * 3


def test_pytorch_can_use_more_threads_after_the_fork(on_torch):
    trace = on_torch(
        "torch.set_num_threads(2)\n"
        "layer = torch.nn.Conv2d(1, 4, 3)\n"
        "layer(torch.ones(8, 1, 8, 8)).sum().backward()\n"
        "print(layer.bias.grad[0].item())"
    )
    assert trace.stdout == "288.0\n"


def test_what_the_engine_lacks_is_still_a_step(on_torch):
    step = on_torch("x = torch.ones(4)\ntorch.fft.fft(x)").steps[-1]
    assert (step.op, step.effect, step.sources) == ("fft", "compute", (None,))
    assert (step.inputs[0].label, step.outputs[0].dtype) == ("x", "complex64")


def test_sources_are_left_out_where_they_do_not_reproduce_the_result(on_torch):
    # The engine's copy of this tensor lacks PyTorch's lazy sign flip, so it adds other numbers.
    trace = on_torch("x = torch.ones(2)\nx + 1\ntorch._neg_view(x) + 1")
    assert trace.steps[1].sources == ((((0, 0),), ((0, 1),)),)
    assert trace.steps[-1].sources == (None,)


def test_recording_does_not_change_what_a_program_sees(on_torch):
    trace = on_torch(
        "import copy, weakref\n"
        "x = torch.FloatTensor([1, 2])\n"
        "class Mine(torch.Tensor): pass\n"
        "print(isinstance(x, torch.FloatTensor), isinstance(x, torch.IntTensor), torch.IntTensor)\n"
        "print(x.type(torch.LongTensor), type(torch.Tensor(1)), type(Mine([1]) + 1).__name__)\n"
        "calls = []; x.apply_(lambda value: calls.append(value) or value); print(calls)\n"
        "print(torch.eye(2).to_sparse().to_dense().sum(), torch.empty(2, device='meta').shape)\n"
        "y = copy.deepcopy(x) + 1; seen = weakref.ref(y); del y; print(seen())\n"
        "try: x.to(torch.IntTensor)\nexcept TypeError as error: print(str(error).split()[9])\n"
        "torch.set_default_tensor_type(torch.DoubleTensor); print(torch.ones(1).dtype)"
    )
    assert trace.stdout.splitlines() == [
        "True False <class 'torch.IntTensor'>",
        "tensor([1, 2]) <class 'torch.Tensor'> Mine",
        "[1.0, 2.0]",
        "tensor(2.) torch.Size([2])",
        "None",
        "(torch.tensortype),",
        "torch.float64",
    ]


def test_set_moves_a_tensor_to_another_storage(on_torch):
    step = on_torch("x = torch.ones(2)\ny = torch.zeros(3)\nx.set_(y)").steps[-1]
    assert (step.op, step.outputs[0].storage) == ("set_", step.inputs[1].storage)


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_a_warning_points_at_the_learners_line_once(runner, backend):
    trace = runner.run("import torch\ntorch.tensor(torch.ones(1))", backend=backend)
    assert trace.stderr.startswith("<program>:2: UserWarning: To copy construct")
    assert trace.stderr.count("UserWarning") == 1


def test_pytorch_is_held_to_the_limits(runner):
    trace = runner.run("import torch\ntorch.ones(2)\ntorch.ones(2**30)", backend="torch")
    assert (trace.error.type, trace.steps[0].op) == ("MemoryLimit", "ones")
    trace = runner.run("import torch\ntorch.ones(1).apply_(input)", backend="torch")
    assert (trace.error.kind, trace.error.line, trace.steps[0].op) == ("input", 2, "ones")


TRAINING = """
torch.manual_seed(0)
for kind in vars(torch.optim).values():
    if isinstance(kind, type) and kind.__name__ not in ("Optimizer", "SparseAdam"):
        layer = torch.nn.Linear(2, 2, bias=False)
        optimizer = kind(layer.parameters(), lr=0.5)
        def loss():
            optimizer.zero_grad()
            total = layer(torch.ones(2)).square().sum()
            total.backward()
            return total
        optimizer.step(loss)
        if kind is torch.optim.Adam:
            optimizer.step()
        print(kind.__name__, layer.weight.tolist())
"""


def test_a_portable_worker_records_and_trains_as_a_forked_one_does(runner):
    """Each portable run loads PyTorch anew, so this one does it all. See `make test-portable`."""
    pictured = [f"x = torch.arange(6.).view(2, 3)\n{code}" for code in PICTURED]
    program = "\n".join(["import torch", *pictured, TRAINING, "x.view(7)"])
    with Runner(runner.limits._replace(seconds=60), worker="portable", once=True) as portable:
        trace = portable.run(program, backend="torch")
    assert trace.error.message == "shape '[7]' is invalid for input of size 6"
    assert {"SGD", "Adam", "AdamW", "RMSprop", "LBFGS"} <= set(trace.stdout.split())
    assert "Adam" in {step.arguments["owner"] for step in trace.steps if step.op == "step"}
    assert trace == runner.run(program, backend="torch")


def test_a_portable_worker_loads_what_optimizers_need_outside_the_limits():
    program = (
        "import torch\nw = torch.ones(1, requires_grad=True)\nw.sum().backward()\n"
        "torch.optim.SGD([w], lr=0.25).step()\nprint(w.item())\n"
        "hog = []\nwhile True: hog.append(torch.ones(2**20))"
    )
    with Runner(Limits(memory_mb=32, slack=10), worker="portable", once=True) as portable:
        trace = portable.run(program, backend="torch")
    assert (trace.stdout, trace.error.type) == ("0.75\n", "MemoryLimit")


SWALLOWED = """import torch
print("start")
try:
    waves = torch.fft.fft(torch.ones(2))
except:
    print("swallowed")
print("end")
"""


def test_a_refusal_is_remembered_even_if_swallowed(runner):
    error = runner.run(SWALLOWED, backend="engine").error
    assert (error.kind, error.line) == ("refusal", 4)
    assert "torch.fft" in error.message
    assert "choose the auto or torch back end" in error.message


def test_a_name_that_only_pytorchs_star_import_gives_is_refused(runner):
    start = "from torch.optim.lr_scheduler import *\n"
    error = runner.run(start + "StepLR\nCyclicLR", backend="engine").error
    assert (error.kind, error.line) == ("refusal", 3)
    assert "torch.optim.lr_scheduler.CyclicLR is not available" in error.message
    trace = runner.run(start + "CyclicLR")
    assert (trace.backend, trace.error) == ("torch", None)
    for rest in ("math", "CyclicLr", "del StepLR\nStepLR"):
        assert runner.run(start + rest, backend="engine").error.type == "NameError"


def test_auto_uses_pytorch_only_after_a_refusal(runner):
    trace = runner.run(SWALLOWED)
    assert (trace.backend, trace.stdout, trace.error) == ("torch", "start\nend\n", None)
    assert runner.run("import torch\ntorch.ones(2).view(3)").backend == "engine"


@pytest.mark.parametrize(
    ("first", "second", "aspects"),
    [
        ("x.view(3, 2)", "x.view(2, 3)", ["layout"]),
        ("x.to(dtype=a)", "x.to(dtype=b)", ["effect", "dtype", "sharing"]),
        ("x + 1e-9", "x + 2e-9", []),
        ("x + 1e-3", "x + 2e-3", ["values"]),
        ("x.sin(); x.sin()", "x.cos(); x.cos()", ["step"]),
        ("x.sin()", "", ["step"]),
        ("print(1)", "print(2)", ["output"]),
        ("1 / 0", "1 / 1", ["error"]),
        ("print(torch.rand(2))", "print(torch.rand(2))", []),
        ("torch.manual_seed(1); torch.rand(2)", "torch.manual_seed(2); torch.rand(2)", ["values"]),
    ],
)
def test_compare_finds_where_runs_part(runner, first, second, aspects):
    start = "import torch\nx = torch.arange(6.); a, b = torch.float, torch.long\n"
    comparison = compare(runner.run(start + first), runner.run(start + second))
    found = [difference for pair in comparison.steps for difference in pair.differences]
    assert [difference.aspect for difference in (*found, *comparison.ending)] == aspects
    assert comparison.agree == (not aspects)

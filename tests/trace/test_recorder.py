"""What the recorder makes of a program, on both back ends."""

import base64
import subprocess
import sys
from pathlib import Path

import pytest

from tensor_tutor.tutor.runner import Limits
from tensor_tutor.tutor.trace.window import kept_elements


@pytest.fixture(params=["engine", "torch"])
def run(request, runner):
    def run(code, fails=False):
        trace = runner.run("import torch\n" + code, backend=request.param)
        assert (trace.error is not None) == fails, trace.error
        return trace

    return run


def marked(trace, span):
    lines = trace.source.split("\n")[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column]
    return "\n".join(lines)[span.column :]


def labels(tensors):
    return [tensor.label for tensor in tensors]


def test_spans_count_characters_and_cover_whole_calls(run):
    trace = run(
        "名 = '张量😀'; 甲 = torch.ones(2, 3) + 1\n"
        "y = (甲\n  .t()\n  .sum(0))\n"
        "甲[0] = 5\n"
        "甲[1] += 1\n"
        "for 行 in 甲: pass\n"
        "print(f'形状 {甲.T.shape}')\n"
    )
    assert [(step.op, marked(trace, step.span)) for step in trace.steps] == [
        ("ones", "torch.ones(2, 3)"),
        ("add", "torch.ones(2, 3) + 1"),
        ("t", "甲\n  .t()"),
        ("sum", "甲\n  .t()\n  .sum(0)"),
        ("setitem", "甲[0] = 5"),
        ("getitem", "甲[1]"),
        ("add_", "甲[1] += 1"),
        ("setitem", "甲[1] += 1"),
        ("unbind", "甲"),
        ("T", "甲.T"),
    ]


def test_spans_hold_once_python_has_specialised_a_hot_loop(run):
    trace = run("x = torch.ones(2)\ndef f(t):\n    return t[0] + t.sum()\nfor _ in range(60): f(x)")
    assert [marked(trace, step.span) for step in trace.steps[1:]] == [
        "t[0]",
        "t.sum()",
        "t[0] + t.sum()",
    ] * 3
    assert trace.steps[-3].folded.turns == 57


@pytest.mark.parametrize(
    ("code", "inputs", "outputs"),
    [
        ("y = x.t() + 1", ["x.t()"], ["y"]),
        ("x = x + 1", ["x"], ["x"]),
        ("y = x\ny + x", ["y", "x"], ["y + x"]),
        ("a, b = x.unbind()", ["x"], ["a", "b"]),
        ("a, b = 1, x.t()", ["x"], ["b"]),
        ("parts = x.split(1)", ["x"], ["parts[0]", "parts[1]"]),
        ("top = x.max(0)", ["x"], ["top.values", "top.indices"]),
        ("x.max(0).values + 1", ["x.max(0).values"], ["x.max(0).values + 1"]),
        ("y = x.add_(1)", ["x"], ["x"]),
        ("x[0] = x[1] * 2", ["x", "x[1] * 2"], ["x"]),
        ("torch.add(x, 1, out=torch.ones(2, 3))", ["x", "torch.ones(2, 3)"], ["torch.ones(2, 3)"]),
        ("kept = {'a': x}\nx = None\n-kept['a']", ["kept['a']"], ["-kept['a']"]),
        ("def f(t):\n    u = t.t()\nf(x)", ["t"], ["u"]),
        ("class C: pass\nc = C()\nc.w = x.t()\nc.v = c.w + 1", ["c.w"], ["c.v"]),
        ("print(y := x.t())", ["x"], ["y"]),
    ],
)
def test_labels(run, code, inputs, outputs):
    step = run("x = torch.ones(2, 3)\n" + code).steps[-1]
    assert (labels(step.inputs), labels(step.outputs)) == (inputs, outputs)


@pytest.mark.parametrize(
    ("code", "effect"),
    [
        ("torch.zeros_like(x)", "create"),
        ("x.reshape(6)", "view"),
        ("x.t().reshape(6)", "copy"),
        ("x.contiguous()", "same"),
        ("x.requires_grad_()", "same"),
        ("x[[0]]", "copy"),
        ("x.split(1)", "view"),
        ("torch.cat([x, x])", "copy"),
        ("x + 0", "compute"),
        ("x += 0", "write"),
        ("x.t_()", "view"),
        ("torch.neg(x, out=x)", "write"),
        ("x.is_contiguous()", "read"),
    ],
)
def test_effects(run, code, effect):
    assert run("x = torch.ones(2, 3)\n" + code).steps[-1].effect == effect


def test_queries_and_printing_are_no_steps(run):
    trace = run(
        "x = torch.ones(1)\nprint(x, f'{x}', x.shape, x.stride(), x.item(), x.tolist(), len(x))"
    )
    assert [step.op for step in trace.steps] == ["ones"]


def test_ids_follow_objects_and_are_never_reused(run):
    trace = run("x = torch.ones(2)\nx[:]\nx.contiguous()\nfor _ in range(20): torch.ones(2)")
    x, view, same, *others = (step.outputs[0] for step in trace.steps)
    assert (view.storage, same.id) == (x.storage, x.id) and view.id != x.id
    assert [other.storage for other in others] == list(range(1, 21))
    assert len({x.id, view.id, *(other.id for other in others)}) == 22


def test_a_write_lists_its_slots_and_the_aliases(run):
    step = run("x = torch.arange(6).view(2, 3)\nc = x[:, 1]\nk = x.clone()\nx[:, 1:] = 4").steps[-1]
    assert [(w.slot, w.before, w.after) for w in step.writes] == [
        (1, 1, 4),
        (2, 2, 4),
        (4, 4, 4),
        (5, 5, 4),
    ]
    assert (step.inputs[0].values, step.outputs[0].values) == (tuple(range(6)), (0, 4, 4, 3, 4, 4))
    assert [(alias.label, alias.values) for alias in step.aliases] == [("c", (4, 4))]
    assert step.storages[0].values == dict(enumerate([0, 4, 4, 3, 4, 4]))


def test_names_scope_and_output_belong_to_the_moment_after(run):
    trace = run(
        "x = torch.ones(2)\nprint('你好')\n"
        "def f(t):\n    u = t + 1\n    return [u * k for k in (1,)]\n"
        "y = f(x)[0]\ndel x\nprint('!')"
    )
    assert [([n.name for n in s.names], s.scope, s.printed) for s in trace.steps] == [
        (["x", "t"], (), 3),
        (["x", "t", "u"], ("f",), 3),
        (["y"], ("f",), 5),
    ]


def test_arguments_are_small_json(run):
    trace = run(
        "x = torch.tensor([[0.5] * 999] * 2, dtype=torch.float64)\n"
        "x[..., 1::2]\ntorch.cat([x, x], dim=-1)\n2 - x\nx.clamp(max=float('inf'))"
    )
    made, sliced, joined, reflected, clamped = (list(s.arguments.values()) for s in trace.steps)
    assert made == [[{"text": "[…]"}] * 2, {"text": "torch.float64"}]
    assert sliced == [{"tensor": 0}, [{"text": "..."}, {"slice": [1, None, 2]}]]
    assert joined == [[{"tensor": 0}, {"tensor": 1}], -1]
    assert reflected == [2, {"tensor": 0}]
    assert clamped == [{"tensor": 0}, {"text": "inf"}]
    assert trace.steps[2].dims == (1,)


def test_sources(run):
    steps = run("x = torch.arange(4).view(2, 2)\nx.t()\nx.sum(0)\nx + x[0]").steps
    assert steps[2].sources == ((((0, 0),), ((0, 2),), ((0, 1),), ((0, 3),)),)
    assert steps[3].sources == ((((0, 0), (0, 2)), ((0, 1), (0, 3))),)
    assert steps[5].sources[0][3] == ((0, 3), (1, 1))


def test_special_values(run):
    steps = run("torch.tensor([0., 1, -1]) / 0\ntorch.tensor([1 + 2j]).conj()").steps
    assert steps[1].outputs[0].values == ("nan", "inf", "-inf")
    assert steps[3].outputs[0].values == ("1-2j",)


def test_uninitialised_cells_stay_marked_until_written(run):
    steps = run("e = torch.empty(2, 2)\ne[0] = 1\ne.t()\ne.fill_(3)").steps
    assert [step.outputs[0].values for step in steps] == [
        (None,) * 4,
        (1, 1, None, None),
        (1, None, 1, None),
        (3,) * 4,
    ]
    assert [write.before for write in steps[3].writes] == [1, 1, None, None]


def test_a_large_tensor_keeps_its_edges(run):
    step = run("x = torch.arange(60000).view(20, 30, 100)\nx.permute(2, 0, 1)").steps[-1]
    (out,), (storage,) = step.outputs, step.storages
    slots = [out.slot(index) for index in kept_elements(out.shape)]
    assert list(out.values) == slots == [storage.values[slot] for slot in slots]
    assert storage.size == 60000 and len(storage.values) < 300


def test_a_long_list_of_tensors_is_counted(run):
    *_, split, joined = run("parts = torch.arange(100).split(1)\ntorch.cat(parts)").steps
    assert len(split.outputs) + split.more_outputs == len(joined.inputs) + joined.more_inputs == 100
    assert len(split.outputs) < 100


def test_an_image_has_a_thumbnail_that_follows_its_strides(run):
    trace = run("x = torch.zeros(3, 8, 128)\nx[0, :, 64:] = 1\nx.permute(1, 2, 0)")
    before, after = trace.steps[-1].inputs[0].image, trace.steps[-1].outputs[0].image
    assert (before.order, after.order, after.height, after.width) == ("CHW", "HWC", 4, 64)
    row = bytes([0, 0, 0] * 32 + [255, 0, 0] * 32)
    assert base64.b64decode(before.rgb) == base64.b64decode(after.rgb) == row * 4


def test_a_backward_pass_keeps_its_graph(run):
    code = "w = torch.tensor([1., 2.], requires_grad=True)\nloss = (w * 3).sum()\nloss.backward()"
    step = run(code).steps[-1]
    assert [(n.name, n.label, n.next, n.gradient, n.stored) for n in step.graph] == [
        ("SumBackward0", "loss", (1,), (1,), None),
        ("MulBackward0", "w * 3", (2,), (1, 1), None),
        ("AccumulateGrad", "w", (), (3, 3), (3, 3)),
    ]
    assert [(grad.label, grad.storage) for grad in step.outputs] == [("w.grad", 3)]


def test_caught_and_uncaught_errors_are_steps(run):
    trace = run(
        "x = torch.ones(2)\ntry:\n    x[5]\nexcept IndexError:\n    pass\n"
        "def f(t):\n    return 1 + t.view(3)\nf(x)",
        fails=True,
    )
    _made, caught, uncaught = trace.steps
    assert (caught.effect, caught.error.type) == ("error", "IndexError")
    assert uncaught.error == trace.error and marked(trace, trace.error.span) == "t.view(3)"
    assert [name.name for name in uncaught.names] == ["x", "t"]


def test_past_the_limit_steps_are_only_counted(run):
    trace = run("x = torch.zeros(1)\n" + "x += 1\n" * 700 + "print(x)")
    limit = Limits().steps
    assert (len(trace.steps), trace.unrecorded) == (limit, 701 - limit)
    assert (trace.stdout, trace.steps[-1].printed) == ("tensor([700.])\n", 0)


def test_recording_changes_nothing_that_a_program_can_see(run):
    trace = run(
        "import weakref\n"
        "class Loud:\n"
        "    def __index__(self): return 0\n"
        "    def __repr__(self): print('repr'); return ''\n"
        "def f():\n"
        "    t = torch.ones(2)\n"
        "    t[Loud()] + t\n"
        "    gone = weakref.ref(t)\n"
        "    del t\n"
        "    return gone() is None\n"
        "def g(a):\n"
        "    mine = locals()\n"
        "    a + 1\n"
        "    return 'a' in mine\n"
        "torch.manual_seed(0)\n"
        "w = torch.rand(2, requires_grad=True)\n"
        "version = w._version\n"
        "h = w * 2\n"
        "h.sum().backward()\n"
        "print(f(), g(h), torch.rand(1), w._version - version, h.grad_fn.name(), w.grad)"
    )
    assert trace.stdout == "True True tensor([0.0885]) 0 MulBackward0 tensor([2., 2.])\n"
    assert trace.stderr == ""


def test_the_recorder_needs_only_the_standard_library():
    root = Path(__file__).parents[2]
    command = [sys.executable, "-S", "-c", "import tensor_tutor.tutor.trace.recorder"]
    assert subprocess.run(command, cwd=root, check=False).returncode == 0


def test_every_call_of_the_sample_programs_is_described_and_labelled():
    command = [sys.executable, "-m", "tests.trace.sweep"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)
    assert done.stdout.strip() == b"{}"

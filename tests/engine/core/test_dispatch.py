"""One definition gives every form of an operation, and one observer hears of each call."""

import contextlib
import subprocess
import sys
from pathlib import Path

import pytest

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import OPERATIONS, Layout, Refusal, Tensor, build, write_values
from tensor_tutor.tutor.engine._core.arguments import Signature
from tensor_tutor.tutor.engine._core.dispatch import Form, Overload, dispatch
from tests.support.oracle import A, observed, to_engine
from tests.support.snippets import each_line, fails_alike, works_alike


@each_line("""
    torch.mul(x, 2), x.mul(2), x * 2, 2 * x, x.multiply(other=2), torch.mul(input=x, other=x)
    y = x; y *= 2; x.mul_(2), x.multiply_(v[:3]), y, x._version
    x.sum(axis=0, keepdims=True), torch.sum(a=x), torch.add(x1=x, x2=x), x.sum(np.int64(0))
    x * np.float32(2), x.view(np.int64(3), torch.tensor(2)), x.sum(torch.tensor(1))
    out = torch.empty(0); torch.mul(t, 2, out=out), out, torch.mul(x, 2, out=None)
    out = torch.empty(3, 2).double(); torch.mul(t, 2, out=out), torch.mul(x, x, out=x)
    torch.sum(x, 0, out=v), torch.sum(x, 1, out=torch.empty(0).double())
    out = (torch.empty(0), torch.empty(0).long()); torch.max(x, 1, out=out), out
    x == None, x != "a", repr(x.size)[:38], x.view.__name__, torch.Tensor.view(x, 6)
""")
def test_forms(code):
    works_alike(code)


@each_line("""
    x.view()
    x.view(2.0, 3)
    x.view(2, 3.0)
    x.view((2.0, 3))
    x.view(6 / 2)
    x.view(shape=(6,))
    x.reshape(2.0, 3)
    x.reshape(2, 3.0)
    x.reshape((2.0, 3))
    x.permute()
    x.transpose()
    x.transpose(0)
    x.transpose(0, 1, 2)
    x.transpose(0, dim0=1)
    x.unsqueeze(0.5)
    x.unsqueeze(True)
    x.unsqueeze(dim="a")
    x.unsqueeze(0, dim=0)
    x.unsqueeze([0])
    x.squeeze(0.5)
    x.clone(1)
    x.t(0)
    torch.squeeze(x, 0.5)
    x.sum(1, 2, 3)
    x.size(1, 2)
    x.view([2.0, 3])
    x.view(size=2.0)
    torch.randint(0, 5)
    torch.sum(np.ones(2))
    torch.zeros(2, dtype=torch.int32, out=x)
    x.t(dim=0)
    x.item(0)
    x.flatten(dim=1)
    x.expand(2.5)
    torch.reshape([1, 2], (2,))
    torch.reshape(np.ones(2), (2,))
    torch.reshape(x, 6)
    torch.reshape(x, 2, 3)
    torch.cat([x, 1])
    x + "a"
    x * 2**70
    torch.mul(x, 2, out=x.long())
    torch.mul(v[1:], 2, out=v[:-1])
    torch.mul(v, 2, out=A(1).expand(4))
    torch.neg(x, out=3)
""")
def test_arguments_that_do_not_fit(code):
    fails_alike(code)


def test_the_registry_lists_every_spelling():
    (mul,) = [op for op in OPERATIONS if op.name == "mul"]
    forms = {"torch.mul", "Tensor.mul_", "Tensor.multiply", "Tensor.__rmul__", "Tensor.__imul__"}
    assert forms <= set(mul.spellings)
    assert mul.family == "elementwise"
    for op in OPERATIONS:
        assert op.summary, f"{op.name} needs a docstring"


def _call(body, *args):
    form = Form(body.__name__, [Overload(Signature(body), "other")], differentiable=True)
    return dispatch(form, args, {})


def test_a_missing_gradient_is_refused_not_taken_for_zero():
    def double(input):
        return build([2 * value for value in input._values()], input.shape, input.dtype)

    def clear_(input):
        write_values(input, lambda: [0] * input.numel())
        return input

    for body in (double, clear_):
        leaf = engine.ones(2, requires_grad=True)
        total = (_call(body, leaf * 1) + leaf).sum()
        with pytest.raises(Refusal, match=f"gradient of {body.__name__}"):
            total.backward()


def test_a_refusal_is_remembered_even_if_it_is_swallowed():
    with contextlib.suppress(BaseException), contextlib.suppress(Exception):
        type("Mine", (Tensor,), {})
    assert Refusal.raised[-1].what == "A subclass of torch.Tensor"
    assert not isinstance(Refusal.raised[-1], Exception)


def test_only_the_outermost_calls_are_steps():
    (x,) = to_engine(A(2, 3))
    steps = observed(lambda: (repr(x), x.size(), x.tolist(), x.T.flatten().sum(axis=-1), 1 - x))
    assert [(step.name, step.family, step.dims) for step in steps] == [
        ("T", "view", ()),
        ("flatten", "view", ()),
        ("sum", "reduce", (0,)),
        ("sub", "elementwise", ()),
    ]
    assert list(steps[-1].call.arguments) == ["input", "other"]
    assert steps[-1].call.arguments["input"] == 1


@pytest.mark.parametrize(("shape", "error"), [((4,), RuntimeError), ((2.5,), TypeError)])
def test_a_failed_call_is_a_step_and_later_ones_still_are(shape, error):
    (x,) = to_engine(A(2, 3))

    def program():
        with pytest.raises(error):
            x.view(*shape)
        x.t()

    failed, later = observed(program)
    assert isinstance(failed.call.error, error)
    assert failed.call.inputs[0] is x
    assert later.name == "t"


def test_a_write_reports_its_slots_and_leaves_the_rest_as_they_were():
    x, y = to_engine(A(2, 3), A(2))
    (step,) = observed(lambda: x.__setitem__((slice(None), 1), y))
    (written,) = step.call.writes
    assert written.storage is x._storage
    assert written.slots() == [1, 4]
    assert [slot for slot in range(-1, 8) if slot in written] == [1, 4]
    assert step.sources == [[[(0, 0)], [(1, 0)], [(0, 2)], [(0, 3)], [(1, 1)], [(0, 5)]]]


def test_a_change_of_layout_in_place_moves_no_element():
    x, y = to_engine(A(2, 2), A(2, 2).t())
    transposed, resized = observed(lambda: (x.t_(), y.resize_(5)))
    assert transposed.sources == [[[(0, 0)], [(0, 2)], [(0, 1)], [(0, 3)]]]
    assert resized.sources == [[[(0, 0)], [(0, 2)], [(0, 1)], [(0, 3)], []]]
    assert transposed.call.writes == resized.call.writes == []


def test_work_that_is_too_large_is_refused_before_it_starts():
    x = engine.zeros(200_000)
    with pytest.raises(Refusal, match=r"overlaps its own input with .* operations"):
        x.unfold(0, 2, 1).add_(1)
    assert x._version == 0


def test_a_tensor_given_twice_is_two_inputs():
    (x,) = to_engine(A(2))
    add, cat = observed(lambda: (x + x, engine.cat([x, x])))
    assert add.sources == [[[(0, 0), (1, 0)], [(0, 1), (1, 1)]]]
    assert cat.sources == [[[(0, 0)], [(0, 1)], [(1, 0)], [(1, 1)]]]


def test_sources_that_nobody_gave_are_unknown():
    def opaque(input):
        return build(input._values(), input.shape, input.dtype).t()

    (step,) = observed(lambda: _call(opaque, *to_engine(A(2))))
    assert step.sources == [[None, None]]


def test_a_backward_pass_shows_its_graph():
    w = engine.tensor([1.0, 2.0], requires_grad=True)
    y = w * 3
    loss = (y * w).sum()
    (step,) = observed(loss.backward)
    assert [(v.name, v.next, v.gradient.tolist()) for v in step.call.graph] == [
        ("SumBackward0", (1,), 1.0),
        ("MulBackward0", (2, 3), [1.0, 1.0]),
        ("MulBackward0", (3,), [1.0, 2.0]),
        ("AccumulateGrad", (), [6.0, 12.0]),
    ]
    assert step.call.graph[2].tensor is y
    assert step.call.graph[3].tensor is w


@pytest.mark.parametrize("strides", [(6, 2), (1, 3), (2, 3), (1, 1), (0, 2), (5, 0)])
def test_a_slot_leads_back_to_an_element(strides):
    layout = Layout((3, 3), strides, 2)
    slots = layout.slots()
    for slot in range(25):
        element = layout.element_at(slot)
        assert slot not in slots if element is None else slots[element] == slot


def test_the_engine_needs_only_the_standard_library():
    code = "import tensor_tutor.tutor.engine as torch; print(torch.ones(2, 3).t().sum(0).tolist())"
    root = Path(engine.__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=root, capture_output=True, encoding="utf-8"
    )
    assert done.stdout == "[3.0, 3.0]\n", done.stderr

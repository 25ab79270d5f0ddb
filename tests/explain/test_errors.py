"""Each common error gets its rule, with the program's numbers, and fixes that have run."""

import ast
from typing import NamedTuple

import pytest

from tensor_tutor.tutor.explain import MISCONCEPTIONS, caption, fixes, notes
from tensor_tutor.tutor.explain.errors import RULES
from tests.support.broken_models import BROKEN_MODELS

SETUP = """import torch, torch.nn.functional as F
x = torch.arange(12.0).view(3, 4)
v = torch.ones(3)
i = torch.arange(3)
w = torch.ones(3, requires_grad=True)
"""


class Example(NamedTuple):
    kind: str
    code: str
    says: str
    fixed: tuple[str, ...]


def error(kind, code, says, *fixed):
    return pytest.param(Example(kind, code, says, fixed), id=f"{kind}: {code}")


EXAMPLES = [
    error(
        "view-strides",
        "x.t().view(-1)",
        "jumps +4, then −7",
        "x.t().reshape(-1)",
        "x.t().contiguous().view(-1)",
    ),
    error(
        "view-strides",
        "x[:, :2].view(2, 3)",
        "every 2 elements, with a jump of +3",
        "x[:, :2].reshape(2, 3)",
        "x[:, :2].contiguous().view(2, 3)",
    ),
    error(
        "element-count",
        "x.view(5, 2)",
        "12 elements, but shape (5, 2) has room for 5 × 2 = 10",
        "x.view(-1, 2)",
    ),
    error("element-count", "torch.reshape(x, (2, 5))", "2 × 5 = 10", "torch.reshape(x, (2, -1))"),
    error("element-count", "x.reshape(5, -1)", "does not divide by 5"),
    error("storage-range", "x[1].as_strided((2, 3), (7, 1))", "slot 13. The storage has 12 slots"),
    error("two-unknown-sizes", "x.view(-1, -1)", "the 12 elements of `x`"),
    error("expand-size", "x.expand(3, 8)", "turn its 4 into 8", "x.repeat(1, 2)"),
    error("expand-size", "v.expand_as(x)", "turn its 3 into 4", "v[:, None].expand_as(x)"),
    error("broadcast", "x + v", "`x` (3, 4) and `v` (3,) put 4 against 3", "x + v[:, None]"),
    error("broadcast", "x -= v * 2", "put 4 against 3", "x -= (v * 2)[:, None]"),
    error(
        "broadcast",
        "s = x.sum(1)\nx / s",
        "`s` (3,)",
        "s = x.sum(1, keepdim=True)",
        "x / s[:, None]",
    ),
    error("broadcast", "x * x.T", "put 4 against 3", "x * x.T.T", "x @ x.T"),
    error("broadcast", "torch.ones(2, 3, 4) @ torch.ones(5, 4, 3)", "put 2 against 5"),
    error("in-place-growth", "v += x.T", "shape (4, 3), but", "v = v + x.T"),
    error("in-place-growth", "v.mul_(x.T)", "`v`, which has shape (3,)", "v = v.mul(x.T)"),
    error(
        "too-few-sizes",
        "x.repeat(2)",
        "has 2 dims, and the call gives 1",
        "x.tile(2)",
        "x.repeat_interleave(2)",
    ),
    error("dim-range", "x.sum(dim=2)", "from -2 to 1. There is no dim 2", "x.sum(dim=1)"),
    error("dim-range", "x.size(5)", "from -2 to 1. There is no dim 5"),
    error("permutation", "x[None].permute(1, 2)", "each of the 3 dims", "x[None].transpose(1, 2)"),
    error("t-rank", "x[None].t()", "shape (1, 3, 4)", "x[None].transpose(-2, -1)"),
    error(
        "cat-sizes",
        "torch.cat([x, x[:, :1]])",
        "differ in dim 1",
        "torch.cat([x, x[:, :1]], dim=1)",
    ),
    error(
        "cat-sizes",
        "torch.cat([torch.tensor([]), x, x[:, :1]])",
        "`x` (3, 4) and `x[:, :1]` (3, 1) differ in dim 1",
        "torch.cat([torch.tensor([]), x, x[:, :1]], dim=1)",
    ),
    error(
        "cat-ranks",
        "torch.cat([x, v], dim=1)",
        "`v` has (3,)",
        "torch.cat([x, v.unsqueeze(1)], dim=1)",
    ),
    error(
        "cat-scalars", "torch.cat([v[0], v[1]])", "`v[0]` is a single", "torch.stack([v[0], v[1]])"
    ),
    error(
        "stack-sizes",
        "torch.stack([x, x[:2]])",
        "`x[:2]` has (2, 4)",
        "torch.cat([x, x[:2]], dim=0)",
    ),
    error("split-sizes", "x.split([1, 1])", "1 + 1 is 2, and the dim has size 3"),
    error(
        "inner-sizes",
        "x @ x",
        "has 4 numbers and a column of `x` has 3",
        "x @ x.T",
        "x.T @ x",
        "x * x",
    ),
    error("inner-sizes", "torch.matmul(x, v)", "(3, 4) @ (3,)", "torch.matmul(x.T, v)"),
    error("product-ranks", "x.dot(x.T)", "exactly 1 dim,", "x.matmul(x.T)"),
    error("index-range", "x[0, 4]", "from 0 to 3, so there is no 4", "x[0, 3]"),
    error("index-range", "x.index_select(0, i + 5)", "from 0 to 2, so there is no 5"),
    error("index-range", "x.narrow(1, 3, 2)", "From 3, `x` has room for 1 along that dim, not 2"),
    error("too-many-indices", "x[0, 0, 0]", "each of its 2 dims"),
    error("too-many-indices", "x.sum()[0]", "no dims", "x.sum().item()"),
    error("index-dtype", "x[v]", "`v` is float32", "x[v.long()]"),
    error("mask-shape", "x[x[0] > 1]", "has shape (4,) and `x` has (3, 4)", "x[..., x[0] > 1]"),
    error("index-lists", "x[[0, 1], [0, 1, 2]]", "[2], [3]", "x[[0, 1]][:, [0, 1, 2]]"),
    error("negative-step", "x[::-1]", "stride of `x`", "x.flip(0)"),
    error("negative-step", "x[1:, ::-1]", "stride of `x`", "x.flip(1)[1:, :]"),
    error("negative-step", "x[..., ::-1]", "stride of `x`", "x.flip(-1)"),
    error("assigned-shape", "x[0] = v", "shape (4,), and `v`, of shape (3,)"),
    error("assigned-shape", "x[x > 1] = v", "shape (10,), and `v`"),
    error("assigned-list", "v[:] = [1, 2, 3]", "not a list", "v[:] = torch.tensor([1, 2, 3])"),
    error(
        "gather-ranks",
        "x.gather(1, i)",
        "`i` needs 2 dims",
        "x.gather(1, i.unsqueeze(1))",
        "x.index_select(1, i)",
    ),
    error(
        "expanded-target",
        "e = v.expand(2, 3)\ne += 1",
        "stride 0 on dim 0",
        "e = v.expand(2, 3).clone()",
        "e = e + 1",
    ),
    error("overlap", "v[1:] = v[:-1]", "`v[:-1]` reads slots", "v[1:] = v[:-1].clone()"),
    error(
        "mixed-dtypes",
        "d = x.T.double()\nx @ d",
        "`x` is float32 and `d` is float64",
        "x @ d.float()",
        "x.double() @ d",
    ),
    error("mixed-dtypes", "i @ x", "`i` is int64", "i.float() @ x"),
    error("bitwise-floats", "x > 1 & x < 5", "float32", "(x > 1) & (x < 5)"),
    error("needs-float", "i.mean()", "`i` is int64", "i.float().mean()"),
    error("needs-float", "torch.softmax(i, 0)", "`i` is int64", "torch.softmax(i.float(), 0)"),
    error("in-place-dtype", "i /= 1 + 1", "int64", "i = i / (1 + 1)"),
    error("bool-subtraction", "m = x > 1\n1 - m", "`m` holds True", "~m", "1 - m.long()"),
    error("mask-dtype", "v.masked_select(i)", "`i` is int64", "v.masked_select(i.bool())"),
    error("mask-dtype", "torch.where(i, v, v)", "`i` is int64", "torch.where(i.bool(), v, v)"),
    error(
        "integer-gradient",
        "torch.tensor([1], requires_grad=True)",
        "floating-point",
        "torch.tensor([1], requires_grad=True, dtype=torch.float32)",
    ),
    error(
        "integer-gradient", "i.requires_grad_()", "floating-point", "i = torch.arange(3).float()"
    ),
    error(
        "leaf-in-place",
        "for _ in range(2):\n    w -= v",
        "while autograd records, and this would change one through `w`",
        "with torch.no_grad():\n    w -= v",
    ),
    error(
        "backward-not-scalar", "(w * 2).backward()", "has 3 elements", "((w * 2).sum()).backward()"
    ),
    error(
        "no-graph", "(v * 2).sum().backward()", "no record", "v = torch.ones(3).requires_grad_()"
    ),
    error(
        "second-backward",
        "y = (w * w).sum()\ny.backward()\ny.backward()",
        "behind `y`",
        "y.backward(retain_graph=True)",
    ),
    error(
        "saved-tensor-changed",
        "y = w.exp()\ny += 1\ny.sum().backward()",
        "`y` was saved for the backward pass, and then overwritten in place on line 7",
        "y = y + 1",
    ),
    error("numpy-with-gradient", "w.numpy()", "NumPy", "w.detach().numpy()"),
    error("missing-gradient", "w.grad.zero_()", "`w.grad` is None"),
    error("missing-gradient", "v - 0.1 * w.grad", "`w.grad` is None"),
    error("no-such-method", "x.copy()", "`clone`", "x.clone()"),
    error("no-such-method", "x.strides", "`stride`", "x.stride()"),
    error("no-such-function", "torch.view(x + 1, 2, 6)", "method only", "(x + 1).view(2, 6)"),
    error("no-such-function", "torch.new_zeros(2)", "`torch.zeros`", "torch.zeros(2)"),
    error("no-such-function", "torch.array([1])", "`torch.tensor`", "torch.tensor([1])"),
    error("missing-steps", "torch.linspace(0, 1)", "`steps`", "torch.linspace(0, 1, steps=100)"),
    error("eye-shape", "torch.eye((2, 3))", "separate numbers", "torch.eye(2, 3)"),
    error("loose-tensors", "torch.cat(x, x, dim=1)", "one list", "torch.cat([x, x], dim=1)"),
    error("loose-tensors", "torch.stack(x, x)", "one list", "torch.stack([x, x])"),
    error("loose-numbers", "torch.tensor(1, 2)", "one list", "torch.tensor([1, 2])"),
    error("bare-size", "torch.randint(0, 5, 3)", "tuple", "torch.randint(0, 5, (3,))"),
    error("bare-size", "torch.full(3, 1.5)", "tuple", "torch.full((3,), 1.5)"),
    error("float-size", "x.view(2, 12 / 2)", "`//`", "x.view(2, 12 // 2)"),
    error("float-size", "x[: 4 / 2]", "`//`", "x[: 4 // 2]"),
    error("ragged-lists", "torch.tensor([[1, 2], [3]])", "has 2 items and another has 1"),
    error("tensor-of-tensors", "torch.tensor([v, v])", "whole tensors", "torch.stack([v, v])"),
    error("many-elements", "x.item()", "several elements", "x.tolist()"),
    error(
        "ambiguous-truth",
        "if v > 0:\n    pass",
        "one True or False",
        "if (v > 0).all():",
        "if (v > 0).any():",
    ),
    error("ambiguous-truth", "x[x > 1 and x < 5]", "one True or False", "x[(x > 1) & (x < 5)]"),
    error("called-attribute", "x.shape(0)", "`shape` is an attribute", "x.shape[0]"),
    error("indexed-method", "x.size[0]", "`size` is a method", "x.size()[0]"),
    error("values-and-indices", "m = x.max(0)\nx / m", "`max` returns two", "m = x.max(0).values"),
    error("values-and-indices", "x.min(1) + 1", "`min` returns two", "x.min(1).values + 1"),
    error("values-and-indices", "x.max(1).shape", "`max` returns two", "x.max(1).values.shape"),
    error("missing-dim", "x.softmax()", "no default dim", "x.softmax(dim=-1)"),
    error("numpy-transpose", "x.transpose()", "exactly two dims", "x.mT"),
    error("numpy-transpose", "x[None].transpose(2, 0, 1)", "`permute`", "x[None].permute(2, 0, 1)"),
    error("not-a-tensor", "torch.sqrt(4)", "`int`", "torch.sqrt(torch.as_tensor(4))"),
    error(
        "not-a-tensor",
        "x.index_select(0, [1])",
        "`list`",
        "x.index_select(0, torch.as_tensor([1]))",
    ),
    error("not-a-tensor", "F.mse_loss(x, 2.0)", "`float`", "F.mse_loss(x, torch.as_tensor(2.0))"),
    error("not-a-tensor", "F.softmax([1.0], 0)", "`list`", "F.softmax(torch.as_tensor([1.0]), 0)"),
    error(
        "not-a-tensor",
        "torch.nn.Conv1d(3, 1, 1)([x, x])",
        "`list`",
        "torch.nn.Conv1d(3, 1, 1)(torch.stack([x, x]))",
    ),
    error("caret-for-power", "x ^ 2", "exclusive or", "x ** 2"),
    error(
        "dtype-argument",
        "torch.tensor([1], torch.float)",
        "by name",
        "torch.tensor([1], dtype=torch.float)",
    ),
    error(
        "dtype-argument",
        "torch.ones(2, dtype='int32')",
        "by name",
        "torch.ones(2, dtype=torch.int32)",
    ),
    error("target-dtype", "F.cross_entropy(x, v)", "int64 targets", "F.cross_entropy(x, v.long())"),
    error(
        "target-dtype",
        "F.binary_cross_entropy_with_logits(v, i)",
        "float32 targets",
        "F.binary_cross_entropy_with_logits(v, i.float())",
    ),
    error(
        "target-shape",
        "F.cross_entropy(x, i[:, None])",
        "shape (3,)",
        "F.cross_entropy(x, i[:, None].squeeze(1))",
    ),
    error("target-shape", "F.cross_entropy(x.T, i)", "shape (4,)"),
    error("class-range", "F.cross_entropy(x, i + 2)", "0 to 3. There is no class 4"),
]


def errors_of(trace):
    return [note for note in notes(trace) if note.severity == "error"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_rule_and_its_fixes(runner, example):
    trace = runner.run(SETUP + example.code, backend="engine")
    (note,) = errors_of(trace)
    assert (note.kind, note.span) == (example.kind, trace.error.span)
    assert example.says in note.text
    assert note.misconception in (None, *MISCONCEPTIONS)
    offered = fixes(trace, runner)
    assert tuple(fix.code for fix in offered) == example.fixed
    assert all(fix.finishes and ast.parse(fix.source) for fix in offered)


@pytest.mark.parametrize("example", EXAMPLES)
def test_pytorch_gets_the_same_explanation(runner, example):
    (note,) = errors_of(runner.run(SETUP + example.code, backend="torch"))
    assert note.kind == example.kind
    assert example.says in note.text


def test_code_for_a_gpu_is_made_to_run_anywhere(runner):
    trace = runner.run(SETUP + "y = x.cuda()", backend="engine")
    assert [note.kind for note in notes(trace)] == ["no-gpu"]
    (fix,) = fixes(trace, runner)
    assert fix.code == 'y = x.to("cuda" if torch.cuda.is_available() else "cpu")'


def test_every_rule_has_an_example():
    # tests/runner/test_pretend_gpu.py has the examples for these.
    about_devices = {"no-gpu", "two-devices", "numpy-from-gpu"}
    shown = {example.values[0].kind for example in EXAMPLES} | about_devices
    shown |= {program.kind for program in BROKEN_MODELS}
    assert shown == {rule.kind for rule in RULES}


def test_a_fix_says_what_it_copies(runner):
    def costs(code):
        return [fix.cost for fix in fixes(runner.run(SETUP + code), runner)]

    assert costs("x.t().view(12)") == ["copies 48 bytes", "copies 48 bytes"]
    assert costs("x + v") == ["no copy"]
    assert costs("x.clone() + v") == ["no copy"]
    assert costs("for _ in range(3):\n    v[::-1]") == ["copies 12 bytes"]


def test_a_fix_changes_only_its_own_characters(runner):
    before = SETUP + "名字 = '张量'; 结果 = (x.t()  # 转置\n    .view(12))\nprint(名字, 结果[1])\n"
    fix = fixes(runner.run(before), runner)[0]
    assert fix.source == before.replace(".view(12)", ".reshape(12)")
    assert runner.run(fix.source).stdout == "张量 tensor(4.)\n"


def test_a_change_that_does_not_run_is_not_offered(runner):
    assert fixes(runner.run(SETUP + "x.astype('no such dtype')"), runner) == []


def test_a_fix_that_finishes_the_program_beats_one_that_moves_the_error(runner):
    trace = runner.run(SETUP + "y = x @ x\ny.view(16)")
    assert [fix.code for fix in fixes(trace, runner)] == ["y = x.T @ x"]


def test_a_fix_is_offered_although_another_error_follows(runner):
    (fix,) = fixes(runner.run(SETUP + "x.copy()\n1 / 0"), runner)
    assert (fix.code, fix.line, fix.finishes) == ("x.clone()", 6, False)


def test_a_caught_error_has_a_caption_and_no_note(runner):
    trace = runner.run(SETUP + "try:\n    x + v\nexcept RuntimeError:\n    pass")
    assert "put 4 against 3" in caption(trace.steps[-1])
    assert notes(trace) == fixes(trace, runner) == []


@pytest.mark.parametrize(
    "code",
    [
        "1 / 0",
        "x.no_such_thing",
        "raise RuntimeError('view size is not compatible')",
        "(",
        "None.a",
        "[1].softmax(0)",
        "F.unfold(x, 2)",
        "x.scatter(1, i[None], value=x)",
    ],
)
def test_other_errors_get_no_invented_explanation(runner, code):
    trace = runner.run(SETUP + code)
    assert trace.error is not None
    assert notes(trace) == fixes(trace, runner) == []

"""Many right answers and many cheats, with the same verdict on the engine and on PyTorch."""

import pytest

from tensor_tutor.tutor.exercises import check
from tests.support.exercises import answer, course_exercise

pytestmark = pytest.mark.parametrize("backend", ["engine", "torch"])

UNPACK = "B, T, C = x.shape\n"

RIGHT = {
    "column-view": [
        "x.select(1, j)",
        "x.T[j]",
        "x[..., j]",
        "x.narrow(1, j, 1).squeeze(1)",
        "x.unbind(1)[j]",
        "torch.from_numpy(x.numpy()[:, j])",
        "x.as_strided((len(x),), (x.stride(0),), x.storage_offset() + j * x.stride(1))",
    ],
    "flatten-any": [
        "x.flatten()",
        "torch.ravel(x)",
        "x.contiguous().view(-1)",
        "x.clone().reshape(x.numel())",
        "if x.dim() == 0:\n    return x[None]\nreturn torch.cat([flatten_any(part) for part in x])",
    ],
    "row-normalize": [
        "x / x.sum(-1)[:, None]",
        "(x.T / x.sum(1)).T",
        "x * x.sum(1, keepdim=True).reciprocal()",
        "torch.stack([row / row.sum() for row in x])",
        "x.clone().div_(x.sum(1, True))",
        "x.log().softmax(1)",
        "x / (x.sum(1, True) + 1e-8)",
        "import torch.nn.functional as F\nreturn F.normalize(x, p=1, dim=1)",
    ],
    "split-heads": [
        "x.unflatten(2, (heads, -1)).movedim(2, 1)",
        "x.reshape(*x.shape[:2], heads, -1).permute(0, 2, 1, 3)",
        "d = x.shape[2] // heads\nreturn x.unfold(2, d, d).swapaxes(1, 2)",
        UNPACK + "return x.as_strided((B, heads, T, C // heads), (T * C, C // heads, C, 1))",
    ],
    "clear-column": ["x[:, j].zero_()", "x.T[j] *= 0\nreturn x"],
    "row-major-strides": [
        "[x.shape[d + 1 :].numel() for d in range(x.dim())]",
        "import numpy as np\nreturn [np.prod(x.shape[d + 1 :], dtype=int) for d in range(x.ndim)]",
    ],
    "masked-mean": [
        "(x * mask[..., None]).sum(1) / (mask.sum(1, True) + 1e-8)",
        "((x * mask[..., None]).sum(1) / mask.sum(1, True)).nan_to_num()",
        "w = mask.float()\nreturn torch.einsum('btd,bt->bd', x, w / w.sum(1, True).clamp(min=1))",
    ],
    "center-rows": ["x - (x / x.shape[-1]).sum(-1, True)"],
    "round-away": ["(x.sign() * (x.abs().double() + 0.5).floor()).float()"],
    "linear-layer": ["(x[:, None] * weight).flip(2).sum(2) + bias"],
    "slopes": ["x.sin() + x * x.cos()"],
    "hypotenuses": ["torch.hypot(a.float(), b.float())"],
    "shopping-bills": ["(baskets.float() @ price.float()).long()"],
    "running-average": ["average += (x - average) / 4\nreturn"],
    "times-table": ["a.view(-1, 1).mul(b.reshape(1, -1))"],
    "pool-blocks": ["image.unfold(0, k, k).unfold(1, k, k).max(3).values.max(2).values"],
}

# The answer, words from its feedback, and the misconception that it shows.
WRONG = {
    "column-view": [
        ("x[:, j].clone()", "they are a copy", "indexing-always-views"),
        ("x[:, j].contiguous()", "they are a copy", "view-always-works"),
        ("x.index_select(1, torch.tensor([j]))[:, 0]", "a copy", "indexing-always-views"),
        ("x.narrow(1, j, 1)", "should have shape `(1,)`", "column-with-vector"),
        ("x[j, :]", "That is row `j`", "dims-mixed-up"),
        ("x[:, 1]", "IndexError", None),
        ("x.new_zeros(len(x))", "the result itself is wrong too", None),
        ("x.reshape(-1)[j :: x.shape[1]]", "only when an input is not contiguous", None),
        ("x.as_strided((len(x),), (x.stride(0),), j * x.stride(1))", "start at slot 0", None),
        ("x.t_()[j]", "changed `x`", None),
        ("x[:, 0].copy_(x[:, j].clone())", "changed `x`", None),
        ("x[:, j].tolist()", "should be a tensor", None),
    ],
    "flatten-any": [
        ("x.view(x.numel())", "RuntimeError", "view-always-works"),
        ("x.clone().view(-1)", "RuntimeError", "view-always-works"),
        ("x.reshape(1, -1)", "should have shape `(1,)`", None),
        ("x.reshape(-1).squeeze()", "yours has `()`", None),
        ("x.reshape(-1).float()", "dtype `int64`", None),
        ("x.reshape(-1).long().to(x.dtype)", "The shape is right", None),
        ("x.reshape(-1).sort().values", "The shape is right", None),
        ("torch.arange(x.numel(), dtype=x.dtype)", "The shape is right", None),
    ],
    "row-normalize": [
        ("x / x.sum(-1)", "keepdim=True", "keepdim-cosmetic"),
        ("x / x.sum(0)", "the columns", "dim-means-each"),
        ("x.div_(x.sum(1, True))", "changed `x`", "in-place-is-local"),
        ("x / x.sum(1, True).clamp(min=1)", "The shape is right", None),
        ("x / x.sum(1, True).clamp(min=0.001)", "The shape is right", None),
        ("x.softmax(1)", "The shape is right", None),
        ("x / (x.sum(1, True) + 0.001)", "The shape is right", None),
        ("(x / x.sum(1, True))[None]", "should have shape `(1, 1)`", None),
        ("(x / x.sum(1, True)).float()", "dtype `float64`", None),
        ("x * float('nan')", "yours is nan", None),
        ("torch.tensor([[0.25, 0.25, 0.5], [0.2, 0.3, 0.5]])", "should have shape", None),
        (
            "class Any:\n    __eq__ = lambda self, other: True\nreturn Any()",
            "an object of type `Any`",
            None,
        ),
    ],
    "split-heads": [
        ("x.reshape(len(x), heads, x.shape[1], -1)", "Split first", "reshape-reorders"),
        ("x.unflatten(2, (-1, heads)).permute(0, 3, 1, 2)", "like cards", "dims-mixed-up"),
        ("x.unflatten(2, (heads, -1)).transpose(1, 2).clone()", "a copy", "joining-shares"),
        ("x.unflatten(2, (2, -1)).transpose(1, 2)", "RuntimeError", None),
        (
            UNPACK + "return x.as_strided((B, heads, T, C // heads), (T * C, C // heads, C, 1), 0)",
            "start at slot 0",
            None,
        ),
        (
            "y = torch.stack(x.chunk(heads, 2), 1)\nreturn x.view(y.shape).copy_(y)",
            "changed `x`",
            None,
        ),
    ],
    "masked-mean": [
        (
            "y = x * mask[..., None]\nreturn y.sum(1) / (y != 0).sum(1).clamp(min=1)",
            "The shape is right",
            None,
        ),
    ],
    "storage-order": [
        ("x if x.is_contiguous() else x.permute(2, 1, 0)", "should have shape", None),
        ("x.permute(torch.tensor(x.stride()).neg().argsort().argsort().tolist())", "shape", None),
    ],
    "clear-column": [("x.zero_()", "`x[0, 1]` should be 2, but it is 0", None)],
    "storage-slot": [("torch.tensor(0)", "should be a Python `int`, but yours is a tensor", None)],
}

# The exercise, an answer with the right results, and words from its feedback.
RULE_BREAKERS = [
    ("times-table", "torch.outer(a, b)", "without `outer`"),
    ("times-table", "a.ger(b)", "without `outer`"),
    ("times-table", "f = getattr(torch, 'out' + 'er')\nreturn f(a, b)", "Line 3: This exercise"),
    ("times-table", "a[:, None] @ b[None]", "without `matmul`"),
    ("times-table", "torch.mm(a[:, None], b[None])", "without `matmul`"),
    ("times-table", "torch.from_numpy(a.numpy()[:, None] @ b.numpy()[None])", "not NumPy"),
    ("times-table", "torch.stack([value * b for value in a])", "Line 2: This exercise asks for no"),
    ("times-table", "torch.stack(list(map(b.mul, a)))", "no loops"),
    (
        "times-table",
        "eval('torch.stack([v * b for v in a])', dict(locals(), torch=torch))",
        "disguise",
    ),
    ("product-by-hand", "torch.linalg.multi_dot([a, b])", "`multi_dot` does its work"),
    ("product-by-hand", "torch.linalg.vecdot(a[:, None].double(), b.T.double()).long()", "vecdot"),
    ("product-by-hand", "torch.conv1d(a[:, :, None], b.T[:, :, None])[:, :, 0]", "`conv1d` does"),
    (
        "product-by-hand",
        "import numpy\nreturn torch.tensor(numpy.dot(a.tolist(), b.tolist()))",
        "not NumPy",
    ),
    ("times-table", "torch.kron(a[:, None].clone(), b[None].clone())", "without `outer`"),
    ("upper-diagonal", "torch.einsum('ii->i', x[:-1, 1:])", "`einsum` does its work"),
    ("column-totals", "sum(marks)", "`add` more often"),
    ("column-totals", "marks[0] + student_totals(marks[1:]) if len(marks) else 0", "disguise"),
    ("band-mask", "torch.ones(n, n, dtype=torch.bool).tril_().triu_(1 - span)", "without `tril`"),
    ("diagonal-by-strides", "torch.diagonal(x)", "without `diagonal`"),
    ("sliding-windows", "x.unfold(0, width, 1)", "without `unfold`"),
    ("row-major-strides", "torch.empty(x.shape).stride()", "without `stride`"),
    ("is-packed", "x.is_contiguous()", "without `is_contiguous`"),
    ("is-packed", "x.contiguous() is x", "without `contiguous`"),
]


def checked(name, body, runner, backend):
    exercise = course_exercise(name)
    verdict = check(exercise, answer(exercise, body), runner, backend=backend)
    assert verdict.backend == backend
    return verdict


@pytest.mark.parametrize(("name", "body"), [(name, one) for name in RIGHT for one in RIGHT[name]])
def test_any_right_approach_passes(runner, backend, name, body):
    verdict = checked(name, body, runner, backend)
    assert verdict.passed, verdict.feedback
    assert verdict.cases_passed == verdict.cases > 20
    assert verdict.counterexample is None and verdict.misconception is None


@pytest.mark.parametrize(
    ("name", "body", "words", "misconception"),
    [(name, *one) for name in WRONG for one in WRONG[name]],
)
def test_wrong_answers_and_cheats_fail(runner, backend, name, body, words, misconception):
    verdict = checked(name, body, runner, backend)
    assert verdict.status == "failed"
    assert words in verdict.feedback
    assert verdict.misconception == misconception
    assert verdict.counterexample is not None


@pytest.mark.parametrize(("name", "body", "words"), RULE_BREAKERS)
def test_rules_hold_through_aliases_operators_and_disguises(runner, backend, name, body, words):
    verdict = checked(name, body, runner, backend)
    assert verdict.status == "failed"
    assert verdict.feedback.startswith("The results are right")
    assert words in verdict.feedback

"""Suspect code gets its warning, and correct code that looks much like it stays quiet."""

import json
from pathlib import Path

import pytest

from tensor_tutor.tutor.explain import MISCONCEPTIONS, notes
from tensor_tutor.tutor.explain.noting import checks
from tests.support.warning_cases import BUGS

SETUP = """import torch
import torch.nn.functional as F
x = torch.arange(12.0).view(3, 4)
q = torch.arange(1.0, 10.0).view(3, 3)
v = torch.tensor([1.0, 2.0, 4.0])
w = torch.ones(3, requires_grad=True)
"""
FIRST_LINE = SETUP.count("\n") + 1
TRAINING = """for _ in range(2):
    (w * w).sum().backward()
    with torch.no_grad():
        w -= 0.1 * w.grad
"""

# The kind, the code, which of its lines is marked, and what the warning says.
SUSPECT = [
    (
        "column-with-vector",
        "p = x @ torch.ones(4, 1)\np - v",
        1,
        "in shape (3, 3). To pair them, write `p.squeeze(1)`",
    ),
    (
        "column-with-vector",
        "p = v.clone().unsqueeze(1)\n((p - v) ** 2).mean()",
        1,
        "`p` has shape (3, 1)",
    ),
    ("column-with-vector", "p = torch.arange(3.0).reshape(3, 1)\nerror = v - p", 1, "`v` has (3,)"),
    ("column-with-vector", "(x.argmax(1, keepdim=True) == v).sum()", 0, "do not pair up"),
    ("column-with-vector", "torch.ones(3, 1) + v", 0, "do not pair up"),
    ("column-with-vector", "p = torch.ones(3, 1)\nF.mse_loss(p, v)", 1, "do not pair up"),
    (
        "missing-keepdim",
        "s = q.sum(1)\nq / s",
        1,
        "dim 0 of `q`, but broadcasting lines it up with dim 1. "
        "Pass `keepdim=True` to `sum` on line 7",
    ),
    ("missing-keepdim", "q -= q.max(dim=-1).values", 0, "to `max`"),
    ("missing-keepdim", "q.exp() / (q.exp().sum(1) + 1e-9)", 0, "to `sum`"),
    ("missing-keepdim", "c = torch.rand(3, 3, 5)\nc - c.mean(1)", 1, "dim 0 of `c`"),
    (
        "reshape-for-permute",
        "img = torch.rand(4, 5, 3)\nimg.reshape(3, 4, 5)",
        1,
        "`img.permute(2, 0, 1)`",
    ),
    (
        "reshape-for-permute",
        "a = torch.rand(2, 5, 12)\na.view(2, 3, 5, 4)",
        1,
        "`a.reshape(2, 5, 3, 4).transpose(1, 2)`",
    ),
    (
        "reshape-for-permute",
        "a = torch.rand(2, 3, 5, 4)\na.reshape(2, 5, 12)",
        1,
        "`a.transpose(1, 2).reshape(2, 5, 12)`",
    ),
    ("reshape-for-permute", "x @ x.view(4, 3)", 0, "`x.permute(1, 0)`"),
    ("reshape-for-permute", "x.reshape(x.shape[1], x.shape[0])", 0, "from (3, 4) to (4, 3)"),
    ("reshape-for-permute", "x_t = x.reshape(4, 3)", 0, "from (3, 4) to (4, 3)"),
    ("minus-one-batch", "a = torch.rand(4, 2, 3, 3)\na.view(-1, 12)", 1, "came to 6, not the 4"),
    ("bare-squeeze", "torch.ones(1, 3, 1).squeeze()", 0, "dims 0 and 2"),
    ("bare-squeeze", "torch.ones(1, 3, 1, 1).squeeze()", 0, "`squeeze((2, 3))`"),
    ("fewer-chunks", "torch.arange(6).chunk(4)", 0, "asked for 4 pieces and made 3"),
    ("softmax-of-one", "v[None].softmax(0)", 0, "along dim 1"),
    ("write-to-copy", "x[x > 5][0] = 9", 0, "`x[x > 5]` is a copy"),
    ("write-to-copy", "x[[0, 1]][:, 0] += 9", 0, "`x` does not change"),
    ("write-to-copy", "x[x > 5].zero_()", 0, "`x` does not change"),
    ("write-to-copy", "x.t().reshape(-1)[0] = 9", 0, "is a copy"),
    ("write-to-copy", "big = x[x > 5]\nbig[0] = 9\nprint(x)", 1, "`big` is a copy"),
    ("swap-through-views", "x[0], x[1] = x[1], x[0]", 0, "`x[0]` is a view"),
    ("swap-through-views", "kept = v[0]\nv[0] = v[2]\nv[2] = kept", 2, "`kept` is a view"),
    ("write-to-expanded", "e = v.expand(2, 3)\ne[0, 0] = 9", 1, "`e` has stride 0 on dim 0"),
    ("write-to-expanded", "e = v.expand(2, 3)\ne[0] += 9", 1, "`e` has stride 0 on dim 0"),
    ("write-to-detached", "d = w.detach()\nd[0] = 9", 1, "changes `w` as well"),
    ("repeated-indices", "v[[0, 0, 1]] += 1", 0, "picks 3 elements but reaches only 2 slots"),
    ("repeated-indices", "x[torch.tensor([1, 1])] -= 1", 0, "picks 8 elements but reaches only 4"),
    (
        "same-tensor-collected",
        "log = []\nfor _ in range(3):\n    v += 1\n    log.append(v)\ntorch.stack(log)",
        4,
        "on line 10",
    ),
    ("discarded-result", "x.to(torch.int64)\nprint(x)", 0, "`x = x.to(torch.int64)`"),
    ("discarded-result", "x.transpose(0, 1)\nx = x + 1", 0, "leaves `x` as it is"),
    ("size-for-value", "torch.Tensor(3)", 0, "`torch.tensor(3)`"),
    (
        "uninitialised",
        "t = torch.empty(3)\nt[0] = 0\nt += v",
        2,
        "elements of `t` were never written",
    ),
    (
        "wrap-around",
        "torch.tensor([1, 250], dtype=torch.uint8) + 10",
        0,
        "0 to 255, so 250 + 10 wrapped round to 4",
    ),
    ("wrap-around", "3 - torch.tensor([5], dtype=torch.uint8)", 0, "3 − 5 wrapped round to 254"),
    (
        "wrap-around",
        "a = torch.full((40, 40), 100, dtype=torch.int8)\na *= a[0].clone()",
        1,
        "100 × 100 wrapped round to 16",
    ),
    ("wrap-around", "torch.tensor([300]).to(torch.uint8)", 0, "turned 300 into 44"),
    ("lost-fraction", "n = torch.arange(3)\nn[0] = 2.7", 1, "2.7 was stored as 2"),
    (
        "float-equality",
        "torch.tensor(0.1, dtype=torch.float64) * 3 == 0.3",
        0,
        "0.30000000000000004 and 0.3",
    ),
    ("new-nan", "y = x / x\ny + 1", 0, "`div` made the first NaN"),
    ("new-nan", "x[:1].std(0)", 0, "n is 1"),
    (
        "softmax-twice",
        "F.cross_entropy(x.softmax(1), torch.arange(3))",
        0,
        "`x.softmax(1)` has been through",
    ),
    (
        "gradient-of-non-leaf",
        "h = w * 2\nh.sum().backward()\nprint(h.grad)",
        2,
        "`h.retain_grad()`",
    ),
    ("stale-gradient", TRAINING, 1, "`w.grad.zero_()`"),
]

CORRECT = [
    "a = torch.tensor([[1], [2], [3]])\nprint(a + v)",
    "u = torch.autograd.Variable(v, requires_grad=True)\nu.data -= 1\nprint(u, v)",
    "v[:, None] * v",
    "(v.unsqueeze(1) - v).abs().mean()",
    "column = v.view(-1, 1)\n(column - v).abs().sum()",
    "rows = torch.arange(3).view(3, 1)\nrows * 3 + torch.arange(3)",
    "rows = torch.arange(3)[:, None]\nmask = rows >= torch.arange(3)",
    "table = torch.tensor([[1], [2], [3]]) * torch.tensor([1, 2, 3])",
    "torch.ones(3, 1) + torch.ones(1, 3)",
    "torch.ones(3, 1) + torch.ones(4)",
    "labels = torch.tensor([0, 2, 1]).view(-1, 1)\none_hot = labels == torch.arange(3)",
    "lengths = torch.tensor([1, 2, 3])\ntorch.arange(3) < lengths[:, None]",
    "squares = (q * q).sum(1)\nsquares[:, None] + squares - 2 * q @ q.T",
    "(q - q.mean(0)) / q.std(0)",
    "q / q.sum(1, keepdim=True)",
    "q / q.sum(1)[:, None]",
    "(q.T / q.sum(1)).T",
    "q - q.mean()",
    "a = torch.rand(2, 5, 12)\na.view(2, 5, 3, 4).transpose(1, 2).reshape(2, 3, 20)",
    "a = torch.rand(2, 4, 8)\nh = a.view(2, 4, 4, 2).transpose(1, 2)\nh.transpose(1, 2).flatten(2)",
    "a = torch.rand(2, 3, 5, 4)\na.transpose(1, 2).reshape(2, 5, 12)",
    "y = x.view(4, 3)",
    "torch.ones(1, 5).view(5, 1)",
    "a = torch.rand(4, 2, 3, 3)\na.view(-1, 18), a.view(-1, 9), a.view(-1, 3), a.view(4, -1)",
    "torch.ones(1, 3, 1).squeeze(2), torch.ones(3, 1).squeeze()",
    "torch.arange(7).chunk(3), v[None].softmax(1)",
    "x[x > 5] = 0\nx[x > 1] += 1\nx[0][1] = 2\nx[:, 0].zero_()\nx.view(-1)[0] = 1",
    "y = x[x > 5].add_(1)\nz = x[[0]]\nz[0] = 1\nprint(x, z)",
    "y = x.clone()\ny[0] = 1\nprint(x)",
    "x[[0, 1]] = x[[1, 0]]\nx[0], x[1] = x[1].clone(), x[0].clone()",
    "x[0] = x[1]\nx[1] = x[0]\nx[2] = x[0]",
    "e = v.expand(2, 3).clone()\ne[0, 0] = 9\nf = v.expand(2, 3)\nv[0] = 1\nf.zero_()",
    "d = w.detach().clone()\nd[0] = 9\nw.detach().add_(1)\nw.data -= 1",
    "v[[0, 2]] += 1\nv[[0, 0]] = 5\nx[0] += 1",
    "log = []\nfor _ in range(3):\n    v += 1\n    log.append(v.clone())\ntorch.stack(log)",
    "v += 1\ntorch.stack([v, v])",
    "x = x.t()\nx.t_()\nprint(x)\nx.float()",
    "x.t()\nx.view(-1)\nx.shape",
    "try:\n    x.view(-1)\nexcept RuntimeError:\n    pass\nprint(x)",
    "torch.Tensor([3]), torch.Tensor(3).zero_(), torch.Tensor(2, 3)",
    "t = torch.empty(3)\nfor k in range(3):\n    t[k] = k\nt.sum()",
    "t = torch.empty(3)\ntorch.add(v, v, out=t)\nt + torch.empty(3).uniform_()",
    "torch.tensor([250], dtype=torch.uint8).long() + 10, torch.tensor([1.9]).long()",
    "n = torch.arange(3)\nn[0] = 2.0\nv[0] = 2.7",
    "torch.tensor(0.1) == 0.1, v == 2, v == v + 1",
    "(x / x).nan_to_num()",
    "F.cross_entropy(x, torch.arange(3))",
    "h = w * 2\nh.retain_grad()\nh.sum().backward()\nprint(h.grad, w.grad)",
    TRAINING + "    w.grad.zero_()",
    TRAINING + "    w.grad = None",
    "for _ in range(2):\n    (w * w).sum().backward()\n    print(w.grad * 1)",
]


@pytest.mark.parametrize("backend", ["engine", "torch"])
@pytest.mark.parametrize(("kind", "code", "line", "says"), SUSPECT, ids=[s[1] for s in SUSPECT])
def test_suspect_code_gets_one_warning(runner, backend, kind, code, line, says):
    trace = runner.run(SETUP + code, backend=backend)
    assert trace.error is None
    found = notes(trace)
    assert [(n.kind, n.severity, n.line) for n in found] == [(kind, "warning", FIRST_LINE + line)]
    assert says in found[0].text
    assert found[0].misconception in (None, *MISCONCEPTIONS)


@pytest.mark.parametrize("backend", ["engine", "torch"])
@pytest.mark.parametrize("code", CORRECT)
def test_correct_code_stays_quiet(runner, backend, code):
    trace = runner.run(SETUP + code, backend=backend)
    assert (trace.error, notes(trace)) == (None, [])


def test_every_check_has_an_example():
    of_models = {kind for _source, marks in BUGS.values() for kind, _line in marks}
    assert {check.kind for check in checks()} == {example[0] for example in SUSPECT} | of_models


def test_a_loop_repeats_no_warning(runner):
    trace = runner.run(SETUP + "for _ in range(5):\n    q / q.sum(1)")
    (note,) = notes(trace)
    assert trace.steps[note.step].op == "div"


# These sample programs set out to show the very thing that is warned of.
SHOWN_ON_PURPOSE = {
    "views-07": ["bare-squeeze"],
    "views-15": ["reshape-for-permute"],
    "indexing-10": ["lost-fraction"],
    "elementwise-08": ["new-nan"],
    "reductions-09": ["missing-keepdim", "missing-keepdim"],
    "join-04": ["fewer-chunks"],
    "matmul-03": ["reshape-for-permute"],
}


def test_the_sample_programs_raise_no_false_alarm(runner):
    lines = (Path(__file__).parents[1] / "data/programs.jsonl").read_text(encoding="utf-8")
    warned = {}
    for program in map(json.loads, lines.splitlines()):
        if found := notes(runner.run(program["code"], backend="engine")):
            warned[program["id"]] = [note.kind for note in found]
    assert warned == SHOWN_ON_PURPOSE

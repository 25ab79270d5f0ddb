"""Captions say what happened, in this program's names and numbers."""

import itertools
import random
import re
from math import prod
from pathlib import Path

import pytest
import torch
from msgspec import convert
from msgspec.structs import replace

from tensor_tutor.tutor.explain import MISCONCEPTIONS, caption, layouts, notes
from tensor_tutor.tutor.explain.errors import RULES
from tensor_tutor.tutor.explain.noting import checks
from tensor_tutor.tutor.trace.model import TensorState
from tensor_tutor.tutor.trace.snapshot import Snapshots

SETUP = """import numpy as np, torch
x = torch.arange(10, 16).view(2, 3)
t = x.t()
f = torch.ones(2, 3, requires_grad=True)
"""

CAPTIONS = {
    "y = torch.zeros(2, 3)": "`y` gets one flat storage, 6 slots of float32",
    "y = torch.empty(4)": "4 slots of float32, but nothing is written",
    "y = torch.zeros(0, 3)": "shape (0, 3), so it holds no elements",
    "y = torch.from_numpy(np.ones(2))": "`y` reads the array's own memory",
    "y = torch.as_tensor(np.ones(2))": "`y` reads the array's own memory",
    "y = torch.tensor(np.ones(2))": "`y` gets a new storage",
    "y = x.t()": "Nothing was copied. `y` reads the same storage with its two strides swapped.",
    "x.t()": "Nothing was copied. The result reads",
    "y = x[:, 1]": "`y` sees 2 elements of `x`, from slot 1 with strides (3,)",
    "y = x[1, 2]": "one element of `x`: slot 5",
    "y = x[None]": "shape (2, 3) becomes (1, 2, 3)",
    "y = x.expand(4, 2, 3)": "Stride 0 on dim 0",
    "y = f.detach()": "same slots as `f`, outside the autograd graph",
    "x.t_()": "`x` itself now has shape (3, 2) and strides (1, 3)",
    "x.split(2, dim=1)": "The 2 pieces all read the storage of `x`, from offsets 0 and 2",
    "y = x.contiguous()": "returns `x` itself",
    "y = t.contiguous()": "`t` is not contiguous, so its 6 elements are copied",
    "y = t.reshape(6)": "No strides can read `t` as shape (6,)",
    "y = t.clone()": "with strides (1, 3); writes to it will not reach `t`",
    "x = x.float()": "`x` is a copy of the old `x` with each int64 value converted to float32",
    "x[1].is_contiguous()": "visits slots 3 to 5",
    "x[:, :2].is_contiguous()": "a jump of +2",
    "t[2, 0] = 7": "Slot 2 under `t` held 12 and now holds 7. `x` shares that memory",
    "r = x[0]\ndel t\nx[1] = 0": "3 slots under `x` are overwritten in place.$",
    "x[x > 99] = 0": "nothing is written",
    "y = x + x[0]": "`x[0]` is read again along dim 0, stretching (3,) to (2, 3)",
    "y = x[:, :1] + x[0]": "`x[:, :1]` (2, 1) and `x[0]` (3,) are each read as (2, 3)",
    "m = x.byte()\ny = torch.where(m, x, x)": "`m` chooses which of the two values",
    "m = x > 11\ny = x.bool().where(m, m)": "`m` chooses which of the two values",
    "y = x / 2": "each element of `x` separately; `y` gets a new float32 storage",
    "y = x.sum(0, keepdim=True)": "2 rows become 1. `keepdim` keeps that 1, so `y` has shape (1,",
    "y = x.sum(-1)": "Dim 1 is the one that collapses: 3 columns become 1. That 1 is dropped",
    "y = x.sum()": "the 6 elements of `x` into one number, 75",
    "y = x.argmax()": "finds the winner at 5",
    "y, at = x.max(1)": "`at`, of shape (2,), says where",
    "y = x.cumsum(1)": "total so far along dim 1. The shape stays (2, 3)",
    "y = x.topk(2)": "`y.values` keeps 2 of every 3 along dim 1",
    "m = x > 11\ny = x[m]": "The mask `m` picks 4 elements of `x`. They are copied",
    "i = torch.tensor([[0]])\ny = x.scatter(1, i, 5)": "the places that `i` points at",
    "y = torch.cat([x, x[:1]])": "along dim 0, whose size becomes 2 + 1 = 3",
    "y = torch.stack([x, x], -1)": "along a new dim 2, giving (2, 3, 2)",
    "y = x @ t": "The inner size 3 is summed away, leaving (2, 2)",
    "y = torch.einsum('ik,kj', x, t)": "sums over `k`,",
    "loss = f.sum()\nloss.backward()": "from `loss` through the graph, and are added into `f.grad`",
    "t.view(6)": "A 1-D view has one stride, but reading `t` in order jumps +3, then −2.",
    "x.unfold(0, 9, 1)": "`unfold` stopped with RuntimeError.",
}


@pytest.mark.parametrize(("code", "says"), CAPTIONS.items(), ids=CAPTIONS)
def test_caption(runner, code, says):
    assert says in caption(runner.run(SETUP + code, backend="engine").steps[-1]) + "$"


def test_a_step_that_makes_no_sense_still_gets_a_sentence(runner):
    trace = runner.run(SETUP + "x.sum(0) + 1\nx @ t\nx[0] = 1\ntorch.cat([x, x])\nt.view(6)")
    damage = [{"inputs": ()}, {"outputs": ()}, {"storages": ()}, {"dims": (9,)}, {"arguments": {}}]
    for change in damage:
        steps = tuple(replace(step, **change) for step in trace.steps)
        assert all(caption(step).endswith(".") for step in steps)
        assert all(note.text for note in notes(replace(trace, steps=steps)))


def shapes_holding(count):
    sizes = [size for size in range(1, count + 1) if count % size == 0]
    return [
        s for rank in (1, 2, 3) for s in itertools.product(sizes, repeat=rank) if prod(s) == count
    ]


def test_the_stated_jumps_and_view_rule_are_pytorchs():
    chance = random.Random(0)
    for _ in range(150):
        shape = [chance.randint(1, 4) for _ in range(chance.randint(1, 3))]
        strides = [chance.choice([0, 1, 1, 2, 3, 4, 6, 8]) for _ in shape]
        real = torch.arange(100).as_strided(shape, strides, 2)
        state = convert(Snapshots(torch).tensor(real, "x"), TensorState)
        jumps = real.flatten().diff().tolist()
        assert layouts.first_odd_jump(state) == next((j for j in jumps if j != 1), None)
        assert all(jumps[found.run - 1] == found.odd for found in layouts.breaks(state))
        for wanted in shapes_holding(real.numel()):
            is_view = real.reshape(wanted).untyped_storage() is real.untyped_storage()
            assert (layouts.blocking_break(state, wanted) is None) == is_view


def test_the_manual_lists_every_id():
    manual = (Path(__file__).parents[2] / "docs/explanations.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE))
    assert listed == {*(entry.kind for entry in (*RULES, *checks())), *MISCONCEPTIONS}

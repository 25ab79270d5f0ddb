"""What the lessons' prose says, held against PyTorch.

An explanation is written for one answer, so editing a question's code must not change it unseen.
"""

from functools import cache, partial

import numpy as np
import pytest
import torch

from lessons.catalog import load_course
from tutor.practice.results import find_result

EXPLAINED_ANSWERS = {
    "memory-layout": {
        "table-strides": [4, 1],
        "block-strides": [6, 2, 1],
        "column-strides": [4],
        "by-hand": 20,
        "shared-write": [8, 10],
        "ids": False,
    },
    "contiguity": {
        "transposed": False,
        "lower-rows": True,
        "right-columns": False,
        "single-row": True,
        "packed-strides": [2, 1],
        "write-after-packing": [3, 4],
        "cloned-strides": [1, 3],
    },
    "view-and-reshape": {
        "minus-one": [6, 2],
        "flat-transpose": "error",
        "reshaped-transpose": [10, 13, 11, 14, 12, 15],
        "every-second": "view",
        "split-transpose": "view",
        "lost-write": [],
        "not-a-transpose": [10, 11],
    },
    "broadcasting": {
        "both-stretch": [3, 4],
        "one-per-row": "error",
        "three-dims": [2, 2, 3],
        "expanded-strides": [0, 1],
        "expanded-write": [1, 4, 7],
        "perfect-model": [3, 3],
    },
    "reductions": {
        "across-the-rows": [6, 60],
        "from-the-right": [2, 4],
        "two-at-once": [3],
        "square-shares": pytest.approx([0.5, 0.2]),
        "winners": [1, 0],
        "middle": 3,
        "running-total": [2, 3],
    },
}


@pytest.mark.parametrize("lesson", EXPLAINED_ANSWERS)
def test_each_answer_is_the_one_that_is_explained(lesson, runner):
    run = cache(partial(runner.run, backend="torch"))
    predictions = load_course().lesson(lesson).predictions
    found = {each.id: find_result(each, run).answer for each in predictions}
    assert found == EXPLAINED_ANSWERS[lesson]


def shares(a, b):
    return a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()


def test_memory_layout():
    x = torch.arange(10, 22).view(3, 4)
    assert (x[1:, 2:].storage_offset(), x[1:, 2:].stride()) == (6, x.stride())
    assert x[:, 1].storage_offset() == 1
    assert x.to(torch.uint8).stride() == x.double().stride() == x.stride()
    y = torch.empty_strided((2, 3), (1, 2)).copy_(torch.arange(10, 16).view(2, 3))
    assert y.as_strided((6,), (1,)).tolist() == [10, 13, 11, 14, 12, 15]


def test_contiguity():
    x = torch.arange(10, 16).view(2, 3)
    assert torch.arange(12).view(3, 4)[:, 1:].stride() == (4, 1)
    assert x.t().contiguous().view(6).tolist() == [10, 13, 11, 14, 12, 15]
    assert not shares(x[:, 1:].contiguous(), x)
    assert x.contiguous() is x
    for y in (x, x.t(), x[:, 1:]):
        packed = y.clone(memory_format=torch.contiguous_format)
        assert packed.is_contiguous() and not shares(packed, y)


def test_the_rule_for_splitting_and_merging():
    line = torch.arange(200)
    for outer in range(13):
        for inner in range(5):
            y = line.as_strided((4, 3), (outer, inner))
            assert shares(y.reshape(2, 2, 3), y)
            assert shares(y.reshape(1, 4, 1, 3), y)
            assert shares(y.reshape(12), y) == shares(y.flatten(), y) == (outer == inner * 3)


def test_view_and_reshape():
    x = torch.arange(10, 22).view(3, 4)
    assert x[:, ::2].stride() == (4, 2)
    heads = x.view(3, 2, 2).transpose(0, 1)
    assert heads[0].equal(x[:, :2]) and shares(heads, x)
    with pytest.raises(RuntimeError, match="view size is not compatible"):
        torch.arange(6).view(2, 3)[:, :2].view(-1)


def test_broadcasting():
    row = torch.tensor([10, 20, 30])
    assert row.expand(1_000_000, 3).untyped_storage().nbytes() == row.untyped_storage().nbytes()
    assert not shares(row.tile(2, 1), row) and row.tile(2, 1).equal(row.repeat(2, 1))
    pred, target = torch.tensor([[2.0], [4.0], [7.0]]), torch.tensor([2.0, 4.0, 7.0])
    assert round((pred - target).abs().mean().item(), 2) == 2.22
    assert not (pred.squeeze(1) - target).any() and not (pred - target[:, None]).any()


def test_reductions():
    x = torch.tensor([[1.0, 1.0, 2.0], [2.0, 3.0, 5.0]])
    with pytest.raises(RuntimeError, match="must match"):
        x / x.sum(dim=1)
    with pytest.raises(RuntimeError, match="could not infer output dtype"):
        x.long().mean()
    for reduction in (x.max, x.min, x.median, x.mode):
        assert reduction(dim=1, keepdim=True).indices.shape == (2, 1)
    assert x.var(correction=0).item() == pytest.approx(np.var(x.numpy()))
    assert x.std().item() == pytest.approx(np.std(x.numpy(), ddof=1))
    assert torch.dist(x[0], x[1]).item() == pytest.approx((x[0] - x[1]).norm().item())
    values = torch.tensor([7.0, 1.0, 9.0, 3.0])
    assert values.quantile(0.5) == np.median(values.numpy()) == 5
    assert x.softmax(dim=1).sum(dim=1).tolist() == pytest.approx([1, 1])
    assert x.cumprod(dim=1).shape == x.shape

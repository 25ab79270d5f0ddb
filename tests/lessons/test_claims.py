"""What the lessons' prose says, held against PyTorch.

An explanation is written for one answer, so editing a question's code must not change it unseen.
"""

from functools import cache

import numpy as np
import pytest
import torch

from tensor_tutor.lessons.catalog import load_course
from tensor_tutor.tutor.practice.results import find_result
from tensor_tutor.tutor.runner import simulates_gpu

EXPLAINED_ANSWERS = {
    "what-a-tensor-is": {
        "tall": [3, 1],
        "ragged": "error",
        "no-dims": 0,
        "one-frame": [3, 2, 2],
        "how-many": 24,
        "one-dtype": False,
    },
    "making-tensors": {
        "capital-t": [3],
        "by-threes": [10, 13, 16, 19],
        "fence-posts": 2.5,
        "float-step": [4],
        "like-ints": 2,
        "same-seed": False,
        "loaded-coins": [1, 0, 0, 1],
    },
    "dtypes-and-devices": {
        "bytes": 48,
        "to-integers": [2, -2, 0],
        "brighter": [110, 210, 4],
        "lost-one": 0,
        "two-floats": False,
        "already-there": True,
        "two-devices": "error",
    },
    "slices": {
        "thin-slice": [3, 1],
        "stepped-strides": [12, 3],
        "backwards": "error",
        "dots": [2, 3],
        "new-dim": [2, 1, 3],
        "slice-of-slice": [7, 8, 17, 18],
        "swap": [20, 20, 30],
    },
    "moving-axes": {
        "turned-strides": [1, 4],
        "turned-write": [1, 5],
        "permuted-shape": [4, 2, 3],
        "image-strides": [1, 12, 3],
        "move-or-swap": [3, 4, 2],
        "turned-vector": [3],
        "last-batch": [3],
    },
    "in-place": {
        "rebind": [10, 11],
        "plus-equals": [11, 12],
        "forgotten": [2, 3],
        "no-room": False,
        "fresh-zeros": [],
        "detached": "view",
        "from-an-array": [89, 0, 0],
    },
    "elementwise-maths": {
        "negative-root": False,
        "clamped": [5, 2, 3, 5],
        "clamped-in-place": [4, 7],
        "squashed": -1,
        "halves": [0, 2, 2, 4],
        "remainders": [-1, 1],
        "plain-if": False,
        "choose": [0, 50, 0, 80],
    },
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
        "repeated": [10, 20, 10, 20],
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
    "masks-and-indices": {
        "ragged": [4],
        "write-to-the-picked": [],
        "two-lists": [1, 11],
        "true-class": [[70], [50]],
        "lost-votes": [1, 0, 1],
    },
    "joining-and-splitting": {
        "one-more-column": "error",
        "joined-memory": "copy",
        "two-photos": [2, 2, 3],
        "points": [1, 10],
        "side-by-side": [6],
        "write-to-a-piece": [1, 2, 3],
        "four-workers": 3,
    },
    "matrix-products": {
        "star": [1, 4],
        "same-shapes": "error",
        "times-a-vector": [2],
        "shared-weights": [2, 3, 1],
        "row-with-row": [6, 60],
        "nothing-summed": [3, 2],
    },
    "autograd": {
        "weighted-sum": [10, 20, 30],
        "in-between": False,
        "twice": 10,
        "step-on-a-leaf": False,
        "through-a-view": [1, 2],
        "through-a-broadcast": [3, 3],
    },
    "stride-tricks": {
        "slanted": [5],
        "hops": [2, 1],
        "one-write": [2, 4, 6],
        "whose-offset": [11, 13],
        "one-too-many": "error",
        "square-windows": [2, 3, 2, 2],
    },
    "real-models": {
        "ruined": False,
        "pixel-by-pixel": [12, 1, 6, 3],
        "first-patch": [10, 11, 14, 15],
        "head-scores": [2, 3, 3],
        "heads-together": "error",
        "room": 96,
    },
}


@pytest.mark.parametrize("lesson", EXPLAINED_ANSWERS)
def test_each_answer_is_the_one_that_is_explained(lesson, runner):
    @cache
    def run(source):
        # The pretend GPU is the engine's alone.
        return runner.run(source, backend="engine" if simulates_gpu(source) else "torch")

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


def test_what_a_tensor_is():
    assert isinstance(torch.tensor([4, 5, 6]).shape, tuple)
    assert torch.tensor([18, 21, 19]).dtype == torch.int64
    assert not torch.tensor([1.0], requires_grad=True).data.requires_grad
    with pytest.raises(RuntimeError, match="2 elements"):
        torch.tensor([1, 2]).item()


def test_making_tensors():
    assert torch.Tensor([3]).dtype == torch.eye(3).dtype == torch.float32
    assert torch.full((2, 3), 7).dtype == torch.int64
    assert torch.full_like(torch.tensor([10]), 2.5, dtype=torch.float32).item() == 2.5
    with pytest.raises(TypeError):
        torch.normal(50.0, 1.0)


def test_dtypes():
    half, brain = torch.finfo(torch.float16), torch.finfo(torch.bfloat16)
    assert (half.max, half.resolution, brain.resolution) == (65504, 1e-3, 1e-2)
    assert brain.max == pytest.approx(torch.finfo(torch.float32).max, rel=0.01)
    big = torch.tensor(1e8)
    assert torch.nextafter(big, 2 * big) - big == 8
    assert torch.tensor(2**24 + 1).float().item() == 2**24
    pixel = torch.tensor([250], dtype=torch.uint8)
    assert ((pixel.float() + 10).item(), (pixel + 10).float().item()) == (260, 4)
    assert (pixel + torch.tensor([True])).dtype == torch.uint8


def test_slices():
    x = torch.arange(10, 34).view(4, 6)
    assert x[1::2, ::3].storage_offset() == 6
    assert x.select(1, 2).equal(x[:, 2]) and x.narrow(1, 1, 2).equal(x[:, 1:3])
    assert not shares(x.flip(0), x) and not shares(x[[0, 2]], x)


def test_moving_axes():
    x = torch.arange(24).view(2, 3, 4)
    for source in range(3):
        for destination in range(3):
            agree = x.movedim(source, destination).shape == x.transpose(source, destination).shape
            assert agree == (abs(source - destination) <= 1)
    assert x.squeeze(-1).shape == x.shape
    with pytest.raises(RuntimeError, match="<= 2 dimensions"):
        x.t()


def test_in_place():
    x = torch.ones(1)
    assert x.add_(1) is x and not hasattr(x, "copy")
    with pytest.raises(RuntimeError, match="doesn't match the broadcast shape"):
        x.add_(torch.ones(2))
    assert not shares(x.detach().clone(), x)


def test_elementwise_maths():
    assert (torch.ones(1) / 0).isinf() and (torch.tensor(-9.0).sqrt() * 0).isnan()
    assert torch.tensor([-20.0, 20.0]).sigmoid().tolist() == pytest.approx([0, 1], abs=1e-6)
    assert (torch.tensor([-4, 4]) % 3).tolist() == [2, 1]
    z = torch.tensor([3 + 4j])
    assert shares(z.conj(), z)
    x = torch.tensor([-3, 4])
    assert ((x > 0) & (x < 5)).tolist() == [False, True]
    with pytest.raises(RuntimeError, match="ambiguous"):
        assert 0 < x < 5

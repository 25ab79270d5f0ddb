"""What the prose of lessons 13 to 18 says beyond its predictions, held against PyTorch."""

import pytest
import torch
from torch.nn import functional

from tensor_tutor.tutor.exercises import check
from tests.lessons.test_claims import shares
from tests.support.exercises import course_exercise


def table(*shape):
    return torch.arange(10, 10 + torch.Size(shape).numel()).view(shape)


def test_masks_and_indices():
    x = table(3, 4)
    assert not shares(x[[0, 1]], x) and not shares(x[x > 0], x)
    filled = x.masked_fill(x > 15, 0)
    x[x > 15] = 0
    assert filled.equal(x) and not shares(filled, x)

    x, ids = table(3, 4), torch.tensor([2, 0, 2, 1])
    assert x[ids].equal(x.index_select(0, ids))
    assert x.t().take(ids).equal(x.t().flatten()[ids])
    x[[[0], [2]], [1, 3]] = 0
    assert (x == 0).nonzero().tolist() == [[0, 1], [0, 3], [2, 1], [2, 3]]

    one = torch.tensor([[1]])
    assert x.take_along_dim(one, 1).shape == (3, 1) and x.gather(1, one).shape == (1, 1)
    assert torch.zeros(3, 2).index_add(0, ids, torch.ones(4, 2))[2].tolist() == [2, 2]


def test_joining_and_splitting():
    a, b = table(2, 3), table(2, 3) + 10
    assert torch.concat([a, torch.tensor([20, 21])[:, None]], dim=1).shape == (2, 4)
    for dim in range(3):
        stacked = torch.stack([a, b], dim)
        assert stacked.equal(torch.cat([a.unsqueeze(dim), b.unsqueeze(dim)], dim))
        assert stacked.unbind(dim)[1].equal(b)
    for join, shape in [(torch.vstack, (4, 3)), (torch.hstack, (2, 6)), (torch.dstack, (2, 3, 2))]:
        assert join([a, b]).shape == shape
    joins = (torch.column_stack, torch.vstack, torch.row_stack, torch.dstack)
    assert [join([a[0], b[0]]).shape for join in joins] == [(3, 2), (2, 3), (2, 3), (1, 3, 2)]

    assert [len(part) for part in table(6).tensor_split(4)] == [2, 2, 1, 1]
    x = table(2, 2, 2)
    pieces = [x.vsplit(2)[0], x.hsplit(2)[0], x.dsplit(2)[0], x.unbind(2)[0]]
    assert [piece.shape for piece in pieces] == [(1, 2, 2), (2, 1, 2), (2, 2, 1), (2, 2)]
    assert all(shares(piece, x) for piece in pieces)


def test_matrix_products():
    square = torch.tensor([[1, 2], [3, 4]])
    assert (square @ square)[0].tolist() == [7, 10]
    a, b = table(2, 3), table(3, 2)
    assert torch.mm(a, a.t()).shape == (2, 2)
    for other in (b.double(), b):
        with pytest.raises(RuntimeError, match="dtype"):
            a.float() @ other
    assert torch.einsum("ik,kj->ij", a, b).equal(a @ b)
    assert torch.einsum("ik,kj->ikj", a, b).equal(a[:, :, None] * b)

    x, w = table(2, 3, 4), table(1, 4, 5)
    assert (x @ w).shape == (2, 3, 5)
    with pytest.raises(RuntimeError, match="batch2"):
        torch.bmm(x, w)
    assert x.mT.equal(x.transpose(-2, -1))


def test_autograd():
    w = torch.tensor(3.0, requires_grad=True)
    h = w * 2
    h.retain_grad()
    (h * h).backward()
    assert (h.grad, w.grad) == (12, 24)

    leaf = torch.ones(6, requires_grad=True)
    assert not leaf.view(2, 3).is_leaf and torch.ones(6).view(2, 3).requires_grad_().is_leaf
    with pytest.raises(RuntimeError, match="scalar outputs"):
        (leaf * 2).backward()
    assert (leaf * 2).detach().grad_fn is None


def test_a_loop_that_never_clears_its_gradient_overshoots():
    w = torch.tensor(3.0, requires_grad=True)
    for _step in range(3):
        (w * w).backward()
        with torch.no_grad():
            w -= 0.25 * w.grad
    assert w < -1


def test_stride_tricks():
    x = table(3, 4)
    assert (x.diagonal(1).stride(), x.diagonal(1).storage_offset()) == ((5,), 1)
    assert 17 not in table(8).unfold(0, 3, 2)
    with pytest.raises(RuntimeError, match="Negative strides"):
        x.as_strided((2,), (-1,), 5)

    line = torch.zeros(6)
    windows = line.unfold(0, 3, 1)
    assert (windows + 1).untyped_storage().nbytes() == 12 * line.element_size()
    windows += 1
    assert line.max() > 1

    image = torch.tensor([[1, 1, 9, 9], [1, 1, 9, 9], [1, 1, 1, 9]])
    windows = image.unfold(0, 2, 1).unfold(1, 2, 1)
    rows, kernel = windows.reshape(6, 4), torch.tensor([-1, 1, -1, 1])
    assert windows.stride() == (4, 1, 4, 1) and not shares(rows, image)
    edges = functional.conv2d(image.view(1, 1, 3, 4), kernel.view(1, 1, 2, 2))
    assert (rows @ kernel).tolist() == edges.flatten().tolist() == [0, 16, 0, 0, 8, 8]


def test_real_models():
    photo = table(6, 4, 3)
    assert photo.reshape(3, 6, 4)[0].flatten().equal(photo[:2].flatten())
    batch = photo[None].permute(0, 3, 1, 2)
    assert batch.is_contiguous(memory_format=torch.channels_last)
    with pytest.raises(RuntimeError, match="view size"):
        batch.view(1, -1)

    x = table(3, 4)
    heads = x.view(3, 2, 2).transpose(0, 1)
    out = heads.contiguous()
    assert shares(heads, x) and out.transpose(0, 1).reshape(3, 4).equal(x)
    assert out.view(3, 4)[0].equal(torch.cat([x[0, :2], x[1, :2]]))


OTHER_ANSWERS = {
    "erase-negatives": "x.masked_fill_(x < 0, 0)",
    "sub-table": "return x[rows][:, cols]",
    "label-scores": "return scores[torch.arange(len(labels)), labels]",
    "inputs-and-target": "return table[:, :-1], table[:, -1]",
    "shopping-bills": "return (baskets * price).sum(dim=1)",
    "table-gradients": "return upstream @ b, a @ upstream",
    "to-channels-last": "return x.permute(0, 2, 3, 1).contiguous().permute(0, 3, 1, 2)",
    "slide-kernel": (
        "windows = image.unfold(0, len(kernel), 1).unfold(1, kernel.shape[1], 1); "
        "return windows.flatten(2) @ kernel.flatten()"
    ),
}


@pytest.mark.parametrize("name", OTHER_ANSWERS)
def test_the_other_answer_that_an_explanation_names_passes(name, runner):
    exercise = course_exercise(name)
    heading = exercise.solution.splitlines()[0]
    verdict = check(exercise, f"{heading}\n    {OTHER_ANSWERS[name]}\n", runner, backend="torch")
    assert verdict.passed, verdict.feedback

"""Forty-six things that a PyTorch look-alike tends to get wrong.

Each rule is a list of claims, and each claim must hold on the engine and on PyTorch.
"""

import math
import warnings

import pytest
import torch

from tensor_tutor.tutor import engine

RULES = {
    "an elementwise result keeps the input's dim order": "S(t + 1) == S(t > 0) == (1, 3)",
    "the first operand decides": "S(t + A(3, 2)) == (1, 3); S(A(3, 2) + t) == (2, 1)",
    "broadcast dims have no vote": "S(A(2) + t) == (1, 3)",
    "gaps close and order stays": "S(A(4, 6).t()[::2] + 1) == (1, 3)",
    "the condition of where comes first": "S(torch.where(t > 0, A(3, 2), A(3, 2))) == (1, 3)",
    "some elementwise results are row-major": """
        S(t ** 2) == (1, 3); S(2 ** t) == (2, 1); S(t.masked_fill(t > 0, 0)) == (2, 1)""",
    "a scalar disables the same-shape path": "S(-u) == S(u + u) == (1, 1); S(u + 1) == (1, 3)",
    "contiguity ignores dims of size 1": """
        u.is_contiguous(); S(u) == S(u.contiguous()) == (1, 3)
        torch.zeros(0, 3).t().is_contiguous()""",
    "size 0 counts as 1 in fresh strides": "S(torch.zeros(2, 0, 3)) == (3, 3, 1)",
    "-1 is ambiguous beside 0": "torch.zeros(0, 3).view(-1, 0) raises RuntimeError",
    "view does not require contiguity": """
        S(p.view(4, 6)) == (1, 4); S(A(2, 4)[:, ::2].view(4)) == (2,)
        t.view(6) raises RuntimeError; A(2, 4)[:, :2].view(4) raises RuntimeError""",
    "reshape copies only if it must": "shares(p.reshape(4, 6), p); not shares(t.reshape(6), t)",
    "some no-ops return the tensor itself": """
        x.contiguous() is x; x.float() is x; x.flatten(1) is x; x.reshape(2, 3) is not x""",
    "unsqueeze looks at the next dim": """
        S(t.unsqueeze(1)) == (1, 6, 3); S(t.unsqueeze(2)) == (1, 3, 1)""",
    "expand zeroes only dims that grow": """
        S(A(3).expand(2, 3)) == (0, 1); S(A(3).expand(1, 3)) == (3, 1)
        S(A(3).expand(2, 1, 3)) == (0, 3, 1)""",
    "slices clamp, and still move the offset": """
        x[5:].storage_offset() == 6; S(x[:, 1::5]) == (3, 5); x[::-1] raises ValueError""",
    "preserve_format keeps strides, or their order": """
        S(t.clone()) == S(t.double()) == S(torch.zeros_like(t)) == (1, 3)
        S(A(3).expand(2, 3).clone()) == (3, 1)""",
    "flip and sort preserve layout": "S(t.flip(0)) == S(t.sort()[0]) == S(t.argsort()) == (1, 3)",
    "many results are row-major": """
        S(t.topk(2)[0]) == S(t.cumsum(0)) == S(t.softmax(0)) == S(t.roll(1, 0)) == (2, 1)
        S(t.tril()) == S(t.repeat(1, 1)) == S(t.index_select(0, i)) == (2, 1)
        S(t.gather(1, t.long() % 2)) == S(t.scatter(1, t.long() % 2, t)) == (2, 1)
        S(t @ x) == (3, 1); p.sum(1).is_contiguous(); p.max(1)[0].is_contiguous()""",
    "cat is row-major unless all are channels-last": """
        S(torch.cat([t, t])) == (2, 1)
        S(torch.cat([A(2, 4, 5, 3).permute(0, 3, 1, 2)] * 2)) == (60, 1, 15, 3)""",
    "cat skips a 1-d empty and promotes": """
        torch.cat([x, tensor([])]).shape == (2, 3)
        torch.cat([i, torch.ones(2)]).dtype is torch.float32""",
    "advanced indexing follows the source's layout": "S(p[:, i]) == (1, 4, 8)",
    "and the index's layout": "S(A(5)[tensor([[0, 1, 2], [1, 0, 2]]).t()]) == (1, 3)",
    "separated index tensors move to the front": "c[i, :, i].shape == (2, 3)",
    "integers are applied first": "c[0, :, i].shape == (3, 2)",
    "a 0-d index gives a view": "shares(x[tensor(0)], x); not shares(x[[0]], x)",
    "odd indices": "x[True].shape == (1, 2, 3); x[[[0, 1], [1, 2]]].shape == (2,)",
    "nonzero is column-major": "(x > 0).nonzero().shape == (5, 2); S((x > 0).nonzero()) == (1, 5)",
    "unexpected views": """
        S(torch.einsum("ij->ji", x)) == (1, 3); S(torch.meshgrid(v, v, indexing="ij")[0]) == (1, 0)
        S(c.diagonal(1, 1, 2)) == (12, 5); c.diagonal(1, 1, 2).storage_offset() == 1""",
    "chunk can give fewer pieces": "len(torch.arange(6).chunk(4)) == 3",
    "scalars promote only across kinds": """
        (i.int() + tensor(1)).dtype is torch.int32; (i.int() + tensor([1])).dtype is torch.int64
        (x + tensor(1.).double()).dtype is (i + 1.5).dtype is torch.float32
        (i + tensor(1.).double()).dtype is torch.float64""",
    "each operation has its dtypes": """
        (i / 2).dtype is i.sqrt().dtype is torch.float32
        i.int().sum().dtype is i.bool().sum().dtype is torch.int64
        (i.byte() + i.char()).dtype is torch.int16; (i.bool() + i.bool()).dtype is torch.bool""",
    "some dtypes are rejected": """
        i.bool() - i.bool() raises RuntimeError; i.mean() raises RuntimeError
        i.add_(1.5) raises RuntimeError; i @ x raises RuntimeError""",
    "integer arithmetic": """
        (tensor(250).byte() + 10).item() == 4; (tensor(-7) // 2).item() == -4
        (tensor(-7) % 2).item() == 1; tensor(-7).fmod(2).item() == -1
        i // 0 raises RuntimeError""",
    "IEEE results where Python raises": """
        (tensor(1.) / 0).item() == tensor(100.).exp().item() == math.inf
        math.isnan(tensor(-1.).sqrt()); tensor(0.).log().item() == -math.inf""",
    "float32 rounds, scalars included": """
        tensor(.1).item() == 0.10000000149011612; tensor(.1) == .1
        (tensor(2. ** 24) + 1).item() == 2 ** 24
        tensor([.5, 1.5, 2.5]).round().tolist() == [0, 2, 2]""",
    "sums do not drift as a running float32 total does": """
        math.isclose(torch.full((1000,), .1).sum().item(), 100.0000076, rel_tol=1.3e-6)""",
    "the edges of reductions": """
        (v + 1).median().item() == 2; tensor([1, 3, 3]).argmax().item() == 1
        math.isnan(tensor([1, math.nan, 2]).max()); tensor([1., 3.]).var().item() == 2
        v[:0].max() raises RuntimeError; math.isnan(v[:0].mean()); x.sum(dim=()).item() == 15""",
    "the print mode is chosen for each tensor": """
        str(tensor([1., 2.])) == "tensor([1., 2.])"
        str(tensor([1, 2.5])) == "tensor([1.0000, 2.5000])"
        str(tensor([1., 1001.])) == "tensor([1.0000e+00, 1.0010e+03])"
        "e+08" in str(tensor(2e8)); "e-05" in str(tensor(2e-5))""",
    "print suffixes and summaries": """
        str(torch.zeros(0, 3)) == "tensor([], size=(0, 3))"
        str(i.int()) == "tensor([0, 1], dtype=torch.int32)"
        str(i[:0]) == "tensor([], dtype=torch.int64)"; f"{v[2]}" == "2.0"
        "..." in str(torch.arange(1001)); "..." not in str(torch.arange(1000))""",
    "writing through a stride of 0": """
        wide.add_(1) raises RuntimeError; wide.fill_(2).tolist() == [2, 2, 2]
        put(wide, 0, 5).tolist() == [5, 5, 5]""",
    "partial overlap raises for dense tensors": """
        put(v, slice(1, None), v[:-1]) raises RuntimeError
        v.view(2, 2).add_(v.view(2, 2).t()) raises RuntimeError
        v.add_(v).tolist() == [0, 2, 4, 6]""",
    "and goes undetected otherwise": """
        put(x, (slice(None), slice(1, None)), x[:, :-1]).tolist() == [[0, 0, 0], [3, 3, 3]]
        v.unfold(0, 2, 1).add_(1)._base.tolist() == [1, 3, 4, 4]""",
    "indexed writes": """
        put(z, [0, 0, 1], z[[0, 0, 1]].add_(1)).tolist() == [1, 1, 0]
        put(x[[0]], 0, 9).sum() == 27 and x.sum() == 15
        put(x, 0, torch.ones(1, 1, 3))[0].tolist() == [1, 1, 1]; put(z, 0, 2.7)[0].item() == 2
        put(z, [0], tensor([2.7])) raises RuntimeError""",
    "in place cannot grow": "torch.ones(3).add_(x) raises RuntimeError",
    "exception types vary": """
        x.sum(2) raises IndexError; x[2] raises IndexError
        v.index_select(0, tensor([-1])) raises IndexError
        v.gather(0, tensor([-1])) raises RuntimeError
        x.view(4) raises RuntimeError; x + v raises RuntimeError""",
}


def put(tensor, index, value):
    tensor[index] = value
    return tensor


def names(library):
    def A(*shape):
        return library.arange(float(math.prod(shape))).reshape(shape)

    x, c = A(2, 3), A(2, 3, 4)
    return {
        "torch": library,
        "tensor": library.tensor,
        "math": math,
        "A": A,
        "put": put,
        "x": x,
        "t": x.t(),
        "c": c,
        "p": c.permute(2, 0, 1),
        "u": A(1, 3).t(),
        "i": library.tensor([0, 1]),
        "v": library.arange(4.0),
        "z": library.zeros(3, dtype=library.int64),
        "wide": library.ones(1).expand(3),
        "S": lambda tensor: tensor.stride(),
        "shares": lambda a, b: a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr(),
    }


@pytest.mark.parametrize("library", [engine, torch], ids=["engine", "torch"])
@pytest.mark.parametrize("rule", RULES)
def test_rule(rule, library):
    for claim in RULES[rule].strip().replace("\n", ";").split(";"):
        code, _, error = claim.strip().partition(" raises ")
        with warnings.catch_warnings(action="ignore"):
            if error:
                with pytest.raises(eval(error)):
                    eval(code, names(library))
            else:
                assert eval(code, names(library)), code

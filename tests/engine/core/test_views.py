"""Views, basic indexing and changes of layout, against PyTorch."""

import pytest
import torch

from tests.support.oracle import A, agree, layouts
from tests.support.snippets import each_line, fails_alike, works_alike


@each_line("""
    x.view(3, 2), x.view(-1), x.view([6, 1]), x.view(size=(1, 6)), x.view(x.shape[::-1])
    p.view(4, 6), A(2, 4)[:, ::2].view(4), A(0, 3).view(3, 0), A().view(1, 1), v[:1].view(())
    p.reshape(4, 6), t.reshape(6), t.reshape(6)._base, torch.reshape(x, (2, 3))
    x.reshape(shape=[6]), x.view_as(A(3, 2)), t.reshape_as(x), v.expand_as(A(2, 4)), x.view_as(w)
    x.flatten(1), c.flatten(0, 1), p.flatten(), A().flatten(), torch.flatten(c, start_dim=-2)
    x.resize(3, 2), t.resize(6), w.resize(6), x.view(6, True), x._is_view(), t._is_view()
    x.ravel(), t.ravel(), v[::2].ravel(), c.unflatten(2, (2, -1)), torch.unflatten(v, 0, [1, 4])
    x.T, c.T, A().T, c.mT, A().mT, x.H, c.mH, c.adjoint(), v.t(), torch.t(x)
    c.swapdims(0, -1), c.swapaxes(axis0=0, axis1=1), torch.transpose(c, 1, 2), A().transpose(0, -1)
    c.movedim(0, 2), c.moveaxis((0, 1), (2, 0)), torch.movedim(c, -1, 0), A().movedim(0, 0)
    c.permute(dims=(1, 2, 0)), torch.permute(c, [0, -1, 1]), A().permute(())
    y = A(1, 2, 1); y.squeeze(), y.squeeze(1), y.squeeze(0, 2), y.squeeze(axis=(0,)), A().squeeze(0)
    t.unsqueeze(1), t.unsqueeze(2), A().unsqueeze(-1), x.unsqueeze(np.int64(0))
    A(3).expand(2, 3), A(3).expand(1, 3), A(3).expand(2, 1, -1), A().expand(1, 1), A(1).expand(0)
    torch.broadcast_to(v, (2, 4)), x.broadcast_to(1, 2, 3)
    x.select(1, -1), x.narrow(1, -2, 2), x.narrow(0, 2, 0), x.narrow(1, torch.tensor(1), 1)
    c.diagonal(1, 1, 2), x.diagonal(5), x.diagonal(-1), torch.diagonal(c, dim1=2, dim2=0)
    v.unfold(0, 2, 1), c.unfold(-1, 3, 2), v.unfold(0, 0, 1), A().unfold(0, 1, 1)
    x.as_strided((2, 2), (1, 2)), x[1].as_strided((2,), (2,)), torch.as_strided(x, (3,), (0,), 5)
    x.as_subclass(torch.Tensor), x.detach(), x.data, x.detach()._base, x[0][1:]._base is x
    x.view(torch.int32), x.view(torch.uint8), A(2, 4).view(torch.float64), x.view(torch.int16)._base
    x.view(torch.int32)[0, 0] = 1065353216; x.view(dtype=torch.float16).view(torch.float32)
    z.real, z.imag, torch.real(z), torch.imag(z.t()), x.real, torch.view_as_real(z.t())
    torch.view_as_complex(A(3, 2)), torch.view_as_complex(A(3, 4).double()[:, 2:])
    z.conj(), z.conj().is_conj(), z.conj().conj().is_conj(), x.conj(), z.H, z.mH, z.conj().t()[0]
    z.conj().real, z.conj().imag, z.conj().imag.is_neg(), z.conj().imag.resolve_neg()
    z.conj().resolve_conj(), z.resolve_conj(), z.conj().clone().is_conj(), z.conj().tolist()
    z.conj()[0] = 1j; z.conj().imag[1] = 5; z.conj().mul_(1j)
    z.real = 7; z.imag = A(2)
""")
def test_views(code):
    works_alike(code)


@each_line("""
    t.view(6)
    A(2, 4)[:, :2].view(4)
    x.view(4)
    x.view(-1, -1)
    x.view(-1, 4)
    x.view(-2, 3)
    A(0, 3).view(-1, 0)
    x.reshape(0, -1)
    c.flatten(2, 1)
    c.unflatten(1, (2, 2))
    c.unflatten(1, (-1, -1))
    c.unflatten(1, ())
    c.t()
    c.t_()
    v.mT
    c.H
    v.adjoint()
    x.transpose(0, 2)
    c.permute(0, 1)
    c.permute(0, 1, 1)
    c.movedim((0, 1), (1,))
    c.movedim((0, 0), (1, 2))
    x.squeeze(2)
    x.squeeze((0, -2))
    x.unsqueeze(3)
    x.expand(3)
    x.expand(4, 3)
    x.expand(-1, 2, 3)
    A(1, 3).expand(-2, 3)
    v.expand(-2, 4)
    x.select(0, 2)
    A().select(0, 0)
    x.narrow(1, 2, 2)
    x.narrow(1, 4, 0)
    x.narrow(1, v, 1)
    x.narrow(0, 0)
    x.resize(4)
    x.narrow(1, 0, -1)
    A().narrow(0, 0, 1)
    x.diagonal(0, 1, -1)
    v.diagonal()
    v.unfold(0, 5, 1)
    v.unfold(0, 2, 0)
    v.unfold(0, -1, 1)
    x.as_strided((3, 3), (3, 1))
    x.as_strided((2,), (-1,))
    x.as_strided((2,), (1, 1))
    x.as_strided((2,), (1,), -1)
    x.as_strided((-2,), (1,))
    x.as_subclass(int)
    x.view(torch.float64)
    t.view(torch.int16)
    A().view(torch.int16)
    v[1:3].view(torch.float64)
    x[:, :2].view(torch.float64)
    z.conj().view(torch.float64)
    x.imag
    torch.view_as_real(x)
    torch.view_as_real(z.conj())
    torch.view_as_complex(x)
    torch.view_as_complex(A(2, 2).t())
    torch.view_as_complex(x[:, :2])
    torch.view_as_complex(v[1:3])
    torch.view_as_complex(A(2).long())
""")
def test_views_that_fail(code):
    fails_alike(code)


@each_line("""
    x[0], x[-1, -1], x[:, 1], x[...], x[()], x[None], x[..., None, 1:], x[:], x[:, :], A()[...]
    x[5:], x[:, 1::5], x[-9:9], x[1:0], x[:, 2:1:2], x[: 10**30], A()[None], c[1, ..., 0]
    x[torch.tensor(0)], x[np.int32(1)], x[torch.tensor(1) :, : np.int64(2)], x[..., 0, ...]
    w[:], w[:, :], w[0, :], w[..., :3], w[:, 0:], w[None], w[...], w[:, :2]
    x[True], x[False], x[0, True], x[torch.tensor(True)], x[[0]], x[[[0, 1], [1, 2]]], x[[]]
    x[range(2)], x[np.array([1, 0])], x[:, (0, 2)], x[[True, False]], x[[slice(None), 1]], x[[0.0]]
    c[0, :, [0, 1]], c[[0, 1], :, [0, 1]], c[A(2, 3) > 1, 1:], c[A(2, 3) > 1, None, 0]
    x[0] = 5; x[:, 1] = A(2); x[1, 2] = torch.tensor(9); c[..., ::2] = A(3, 1)
    x[0] = torch.ones(1, 1, 3); x[1, 0] = A(1, 1); x[None] = x * 2; x[False] = 1; v[True] = 3
    y = x.long(); y[0] = 2.7; y[1] = A(3) / -2; y[0, 0] = True; y[0, 1] = np.int16(4); y
    x[:, 1:] = x[:, :-1]
    x[0] = x[1]; x[:] = x; v[::2] = v[1::2]
    x[0] += 1; x[:, 1] *= 2; x[[0]][0] = 9
    y = torch.ones(1).expand(3); y.fill_(2); y[0] = 5; y
    y = torch.ones(1).expand(3); y.zero_(); y.copy_(y)
    v.unfold(0, 2, 1).add_(1), v.add_(v)
    x[:, 1:] += x[:, :-1]
""")
def test_indexing_and_assignment(code):
    works_alike(code)


@each_line("""
    x[2]
    x[:, 3]
    x[None, 0, -4]
    c[..., 9]
    x[0, 0, 0]
    A()[0]
    A()[1]
    A()[:]
    A()[0, 0]
    x[::-1]
    x[:, ::0]
    x[0.5]
    x[:1.5]
    x["a"]
    x[0, "a"]
    x[{0}]
    x[torch.tensor(0.0)]
    x[:, [[0], [0, 1]]]
    x[:, [0, None]]
    x[2**70]
    x[0] = A(2)
    x[0] = A(2, 3)
    x[0, 0] = A(2)
    x[0] = [1, 2, 3]
    x[0] = np.ones(3)
    x[0] = None
    x.long()[0] = 2**63
    x[0] = np.float32(1)
    x[..., ..., 0]
    x[0] = 1j
    x.byte()[0] = 300
    x.half()[0] = 1e9; x.long()[0] = float("nan")
    del x[0]
    v[1:] = v[:-1]
    q = A(2, 2); q.add_(q.t())
    A(1).expand(3).add_(1)
    A(1).expand(3)[:] = 1
    A(3).add_(x)
    x.long().add_(1.5)
""")
def test_indexing_and_assignment_that_fail(code):
    fails_alike(code)


@each_line("""
    x.t_(), c.transpose_(0, 2), c.swapdims_(0, 1), c.swapaxes_(1, 2), x._version
    v.unsqueeze_(0).unsqueeze_(-1).shape, v.squeeze_(0).shape, v.squeeze_((1,)).shape, v.squeeze_()
    x.as_strided_((2, 2), (1, 1), 1)
    t.resize_(3, 2).stride(), t._version, t.resize_(2, 2), t._version, x[1].resize_(2)
    x.resize_(3, 3)[2] = 1; x.untyped_storage().nbytes(), t, v.resize_as_(A(2, 1))
    c.resize_(1, 2, 3, 4, memory_format=torch.channels_last)
    v.set_(t), c.set_(), A(1).set_(x.untyped_storage()), A(1).set_(x.storage(), 1, (2, 2), (1, 2))
    v.set_(x[1], 1, (2,)), A(1).set_(source=x, storage_offset=0, size=[3], stride=[2])
    v.data = t; v.is_set_to(t), v.is_set_to(x)
""")
def test_changes_of_layout(code):
    works_alike(code)


@each_line("""
    w.resize_(6)
    w.t_()
    x.resize_(-1)
    torch.from_numpy(np.zeros(2)).resize_(3)
    x.set_(x.long())
    x.set_(x.long().storage())
    x.set_(t, 0, (2,), (1,))
    x.set_(c.untyped_storage(), 0, (2,), (1, 1))
    x.data = 3
""")
def test_changes_of_layout_that_fail(code):
    fails_alike(code)


@pytest.mark.parametrize("dtype", [torch.float32, torch.complex128])
@each_line("""
    x.view(2, 3, 2, 2), x.reshape(6, 4), x.flatten(1), x.ravel(), x.unflatten(2, (2, 2))
    x.permute(2, 0, 1), x.transpose(0, 2), x[0].t(), x.mT, x.movedim(0, 2), x.mH
    x[:1].squeeze(), x[:1].squeeze(0), x[:1, :1].squeeze((0, 1)), x.unsqueeze(1)
    x[:, :1].expand(2, 2, 5, 4), x.select(1, 2), x.narrow(2, 1, 2), x[1:, ::2, None]
    x.diagonal(1, 1, 2), x.unfold(2, 2, 1), x.as_strided((3, 2), (1, 1))
    x[:1].expand(3, 3, 4).as_strided((2, 2), (0, 1))
    x.clone(), x.contiguous(), x.cdouble(), x.real, x.conj(), x.conj().resolve_conj()
    x.cfloat().imag, x.cfloat().conj().imag, x.cfloat().conj().real, torch.view_as_real(x.cfloat())
    torch.view_as_complex(x.real[..., :2].contiguous())
    (x * 1).transpose_(0, 1), (x * 1)[0].t_(), (x * 1).unsqueeze_(0).squeeze_(0)
    (x * 1).copy_(x[0]), (x * 1).fill_(x[0, 1, 2]), (x * 1).fill_(2), (x * 1).zero_()
""")
def test_gradients_on_every_layout(code, dtype):
    for x in layouts(A(2, 3, 4).to(dtype)):
        outcome = agree(lambda torch, x: eval(code, {"torch": torch, "x": x}), x, grad=True)
        assert not isinstance(outcome, Exception)

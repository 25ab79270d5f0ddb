"""Dtypes, casts, copies and storages, against PyTorch."""

import itertools
import math

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal, dtypes
from tests.support.oracle import A, agree, layouts
from tests.support.snippets import each_line, fails_alike, works_alike

NAMES = [dtype.name for dtype in dtypes.ALL]

# Ties, subnormals and the edges of each float's range.
FLOATS = [0.0, -0.0, 0.1, 2.5, 127.9, 2049.0, 2051.0, 257.0, 259.0, 1e-8, 6e-8, 1e-40, 1e-46]
LARGE = [-2.7, 65519.9, 65520.0, 2.0**24 + 1, 3.4e38, 1e39, -1e39, math.inf, math.nan]


@pytest.mark.parametrize("source", NAMES)
def test_casts_round_and_wrap_exactly(source):
    for target in NAMES:
        if dtypes.by_name(source).kind <= dtypes.INTEGER:
            values = torch.tensor([0, 1, -1, 127, 128, 255, 300, -129, 70000, 2**31, 2**40 + 1])
        elif dtypes.by_name(target).is_integer:
            # What a float outside an integer's range becomes depends on the processor.
            values = torch.tensor([0.0, 0.9, 2.5, 127.0, -0.5], dtype=torch.float64)
        else:
            values = torch.tensor(FLOATS + LARGE, dtype=torch.float64)
        values = values.to(getattr(torch, source))
        agree(lambda lib, x, name: x.to(getattr(lib, name)), values, target, rtol=0, atol=0)


def test_promotion_of_every_pair():
    def promotions(lib, first, second):
        a, b = getattr(lib, first), getattr(lib, second)
        return lib.promote_types(a, b), lib.can_cast(a, b)

    for pair in itertools.product(NAMES, NAMES):
        agree(promotions, *pair)


def test_result_type_ranks_dims_over_0d_over_numbers():
    operands = [torch.ones(s, dtype=getattr(torch, n)) for n in NAMES for s in ((), (1,))]
    for pair in itertools.product(operands, [*operands, True, 1, 1.5, 1j]):
        if torch.result_type(*pair) is torch.complex32:
            with pytest.raises(Refusal, match="complex32"):
                agree(lambda lib, a, b: lib.result_type(a, b), *pair)
        else:
            agree(lambda lib, a, b: lib.result_type(a, b), *pair)


@pytest.mark.parametrize("name", NAMES)
def test_dtypes_describe_themselves(name):
    def describe(lib):
        dtype = getattr(lib, name)
        facts = dtype.itemsize, dtype.is_floating_point, dtype.is_complex, dtype.is_signed
        return dtype, type(dtype), facts, dtype.to_real(), lib.ones(1, dtype=dtype).type()

    agree(describe)


@pytest.mark.parametrize("name", NAMES)
def test_filling_checks_that_the_value_fits(name):
    for value in [True, -1, 255, 256, -300, 2**31, 1.5, -1.5, 1e5, 1e39, math.inf, math.nan, 1j]:
        x = torch.zeros(2, dtype=getattr(torch, name))
        agree(lambda lib, x, value: x.fill_(value), x, value)
        agree(lambda lib, x, value: x.__setitem__(0, value), x, value)


@pytest.mark.parametrize("name", NAMES)
def test_bulk_moves_at_every_width(name):
    def move(lib, x, y):
        y.permute(2, 0, 1)[::2] = x.permute(2, 0, 1)[1:2]
        return x.clone(), x.contiguous(), x[:, :1].expand(2, 5, 4).clone(), x.tolist()

    for x, y in itertools.product(layouts(A(2, 3, 4).to(getattr(torch, name))), repeat=2):
        agree(move, x, y.clone())


@pytest.mark.parametrize(
    "shape", [(2, 3, 4, 5), (2, 1, 3, 3), (2, 3, 1, 1), (1, 1, 1, 1), (0, 2, 1, 3)]
)
def test_memory_formats(shape):
    def convert(lib, x):
        formats = [lib.contiguous_format, lib.channels_last]
        return (
            x.dim_order(),
            [
                (x.is_contiguous(memory_format=f), x.clone(memory_format=f), x.to(memory_format=f))
                for f in [*formats, lib.preserve_format]
            ],
            [x.contiguous(memory_format=f) for f in formats],
        )

    for order in itertools.permutations(range(4)):
        x = A(*shape).permute(order)
        for each in (x, x[..., ::2]):
            agree(convert, each)


@each_line("""
    x.contiguous(), t.contiguous(), t.clone(), A(3).expand(2, 3).clone(), A(1, 3).t().contiguous()
    x.float(), t.double(), x.half(), x.bfloat16(), x.cfloat(), x.cdouble(), z.float()
    x.bool(), x.byte(), x.char(), x.short(), x.int(), x.long(), w.long(), w.double()
    x.to(torch.float32), x.to(torch.float32, copy=True), x.to(A(1).long()), x.to(w), x.to(int)
    x.to("cpu"), x.to("cpu", torch.int8), x.to(device="cpu", non_blocking=True), x.to(), x.to(None)
    x.type(), x.type(torch.int32), x.type("torch.DoubleTensor"), x.type(torch.LongTensor)
    x.type(torch.Tensor), x.long().type_as(w), x.type_as(x)
    A(1, 2, 1, 2, 2).contiguous(memory_format=torch.channels_last_3d)
    x.copy_(A(3).long()), v.copy_(2), c.copy_(other=A(1), non_blocking=True), x.long().copy_(w)
    t.fill_(2), v.fill_(torch.tensor(3)), torch.fill_(c[0], value=1), c[1].zero_()
    x.size(), x.size(-1), x.size(dim=0), t.stride(), t.stride(1), x[1].storage_offset()
    x.dim(), x.ndim, x.ndimension(), x.numel(), x.nelement(), torch.numel(x), x.shape.numel()
    x.element_size(), x.itemsize, v.expand(2, 4).nbytes, x.is_signed(), x.is_same_size(t)
    x.is_floating_point(), torch.is_complex(z), torch.is_tensor(x), torch.is_tensor([1])
    x[1].data_ptr() - x.data_ptr(), t.data_ptr() == x.data_ptr(), c.data_ptr() == x.data_ptr()
    A(0).data_ptr(), x[1].untyped_storage().data_ptr() == x.data_ptr()
    s = x[1].untyped_storage(); s, len(s), s.size(), s.nbytes(), s[7], s.tolist(), s.device
    s = t.storage(); s, list(s), s[-1], s.dtype, s.element_size(), s.nbytes(), s.untyped().size()
    t.storage()[1] = 9; v.untyped_storage().fill_(0); c.storage().clone()[0] = 1
    t.untyped_storage() is x.untyped_storage(), x.storage_type(), torch.is_storage(x.storage())
    [torch.typename(each) for each in (x, x.long(), 1, [], len, torch.Size, x.shape)]
    A(0).storage(), type(x.storage()), type(x.untyped_storage())
    len(x), list(x), [row for row in t], reversed(x), bool(v[1]), bool(A(1)), {x: 1}[x]
    int(v[3] / 2), float(v[1:2]), complex(z[0, 0]), [5, 6][torch.tensor(1)], int(torch.tensor(True))
    v[1].item(), z[0, 0].item(), x.long()[0, 1].item(), t.tolist(), A(2, 0).tolist(), A().tolist()
    x.note = "mine"; y = copy.copy(x); y, y.note
    copy.deepcopy([x, t, x[1], w])
    w.sum().backward(); copy.deepcopy(w).grad
    pickle.loads(pickle.dumps((t, w, x.shape, x.dtype, torch.channels_last, x.max(0))))
    s = c.shape; s, s[1:], s[0], s + (1,), (1,) + s, s * 2, s == (2, 3, 4), tuple(s), type(s)
    str(torch.Size([1, np.int64(2), torch.tensor(3)])), torch.Size()
    f"{x.shape}", torch.Size.__name__
    r = x.max(dim=1); values, indices = r; r, r.values, r[1], len(r), type(r), repr(r)
""")
def test_copies_and_queries(code):
    works_alike(code)


@each_line("""
    x.clone(memory_format=torch.channels_last)
    t.contiguous(memory_format=torch.preserve_format)
    x.type("float")
    x.type(3)
    x.type(float)
    x.to(np.float32)
    x.to(torch.FloatTensor)
    x.to(dtype="float32")
    x.to("float32")
    torch.dtype("float32")
    x.copy_(A(2))
    A(3).copy_(x)
    x.fill_(v)
    x.size(2)
    A().size(0)
    A().stride(0)
    x.item()
    A(0).item()
    bool(x)
    bool(A(0))
    int(x)
    float(z[0, 0])
    int(torch.tensor(float("nan")))
    [1][v[0]]
    len(A())
    list(A())
    x.storage()[6]
    x.storage()[1:]
    copy.deepcopy(w * 2)
    torch.Size([1.5])
    x.shape + [1]
    x.shape[2]
    x.shape[0] = 1
    x.shape()
    x.dtype()
    x.size[0]
    x.shape = (3, 2)
    x.T = x
    torch.set_default_dtype(torch.int32)
""")
def test_copies_and_queries_that_fail(code):
    fails_alike(code)


def test_tensors_larger_than_one_batch_of_numbers():
    def compute(lib, x, row):
        return x + row, x * 2, x.long() + row, x.half() * x, x.cfloat().conj() + 1

    for x in layouts(A(37, 61) % 13):
        agree(compute, x, A(61))


def _unset(tensor):
    return tensor._storage.unset(tensor._layout, tensor.dtype)


def test_uninitialised_slots_are_known_until_they_are_written():
    x = engine.empty(2, 3)
    x[:, 1] = 5
    assert _unset(x) == [True, False, True] * 2
    assert x._storage.read_slots([0, 1], x.dtype) == [None, 5.0]
    assert _unset(x.t().contiguous().double()) == [True, True, False, False, True, True]
    assert _unset(engine.zeros(3).copy_(x[0])) == [True, False, True]
    assert _unset(x[0, :2].view(engine.int16)) == [True, True, False, False]
    assert not any(_unset(x.zero_()))
    assert _unset(x.resize_(8)) == [False] * 6 + [True] * 2


def test_a_view_of_any_size_is_free_but_reading_it_is_refused():
    huge = engine.ones(1).expand(10**6, 10**6)
    assert huge.t()[5:, ::2].shape == (10**6 - 5, 500_000)
    with pytest.raises(Refusal, match="1,000,000,000,000 elements"):
        huge.tolist()
    for result in (huge.clone(), huge.double(), huge.fill_(1)):
        with pytest.raises(Refusal, match="values that were not computed"):
            result[0, 0].item()


def test_the_storage_limit_is_2_to_the_24():
    assert engine.ones(2**24, dtype=engine.uint8)[-1].item() == 1
    with pytest.raises(Refusal, match=r"not computed.*16777217"):
        engine.ones(2**24 + 1, dtype=engine.uint8)[-1].item()


def test_a_storage_that_shrank_is_not_read_past_its_end():
    x = engine.ones(4)
    x.untyped_storage().resize_(4)
    with pytest.raises(RuntimeError, match="out of bounds for storage of size 4"):
        x.tolist()

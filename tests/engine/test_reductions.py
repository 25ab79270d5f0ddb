"""Reductions, scans and sorts against PyTorch."""

import random
from math import inf, nan

import pytest
import torch

from tests.support.expressions import DTYPES, agree_on, expressions, wavy
from tests.support.oracle import A, layouts, observed, to_engine

WHOLE = expressions("""
    x.sum(); x.nansum(); x.mean(); x.nanmean(); x.prod(); x.count_nonzero(); x.all(); x.any()
    x.max(); x.min(); x.amax(); x.amin(); x.argmax(); x.argmin(); x.aminmax(); x.median()
    x.nanmedian(); x.var(); x.std(); x.var(False); torch.std_mean(x); torch.var_mean(x, False)
    x.norm(); x.norm(1); x.norm(inf); x.dist(x.flip(-1)); x.dist(x * 2, 3); x.quantile(0.3)
    x.nanquantile(0.5); x.msort(); x.unique(); x.unique(True, True, True); x.unique_consecutive()
    x.unique_consecutive(True, True); x.sum(dtype=torch.float64); x.mean(dtype=torch.float64)
""")
OVER_DIMS = expressions("""
    x.sum(d, k); x.nansum(d, k); x.mean(d, k); x.nanmean(d, k); x.logsumexp(d, k); x.all(d, k)
    x.any(d, k); x.count_nonzero(d); x.amax(d, k); x.amin(d, k); x.var(d, True, k)
    x.std(d, correction=0, keepdim=k); x.var(d, correction=0.5); torch.var_mean(x, d, keepdim=k)
    x.norm(2, d, k); x.norm(0, d, k); x.norm(3, d, k); x.norm(-inf, d, k); x.norm(-1.5, d, k)
""")
ALONG_ONE_DIM = expressions("""
    x.prod(d, k); x.max(d, k); x.min(d, k); x.argmax(d, k); x.argmin(d, k); x.median(d, k)
    x.aminmax(dim=d, keepdim=k); x.nanmedian(d, k); x.mode(d, k); x.kthvalue(1, d, k)
    x.quantile(0.4, d, k); x.nanquantile(x.new_tensor([0.2, 0.5, 1]), d, k)
    x.cumsum(d); x.cumprod(d); x.cummax(d); x.cummin(d); x.logcumsumexp(d); x.softmax(d)
    x.log_softmax(d); x.softmax(d, torch.float64); x.diff(dim=d); x.diff(2, d, x, x)
    x.clone().cumsum_(d); x.clone().cumprod_(d); x.sort(d, k); x.argsort(d, k); x.topk(1, d, k)
    x.sort(stable=True, dim=d, descending=k); x.renorm(2, d, 1); x.unique(True, k, k, d)
    x.unique_consecutive(k, k, d)
""")
TIES = torch.tensor([[2.0, 0, 2, 1], [1, 1, 0, 0], [2, 3, 2, 3]])
EDGES = torch.tensor(
    [[1, nan, 2], [inf, 0, -inf], [-inf, -inf, -inf], [nan, nan, nan], [3, inf, 1]]
)


def check_everywhere(code, dims):
    for dtype in DTYPES:
        agree_on(code, x=TIES.to(dtype), d=dims[0], k=False)
    for d, keep in zip(dims * 2, [False] * len(dims) + [True] * len(dims), strict=True):
        for x in (layouts(wavy(2, 3, 4))[2], layouts(wavy(3, 1))[1], A(0, 3), torch.tensor(2.0)):
            agree_on(code, x=x, d=d, k=keep)
        for x in (wavy(2, 3, 2).double(), TIES.double(), torch.tensor(2.0)):
            agree_on(code, x=x, d=d, k=keep, grad=True)
    agree_on(code, x=(wavy(2, 3) + 1j * wavy(3)).cdouble(), d=dims[0], k=False, grad=True)
    for row in EDGES:
        agree_on(code, x=row, d=dims[0], k=False, grad=True)


@pytest.mark.parametrize("code", WHOLE)
def test_over_the_whole_tensor(code):
    check_everywhere(code, [None])


@pytest.mark.parametrize("code", OVER_DIMS)
def test_over_any_dims(code):
    check_everywhere(code, [0, -1, (2, 0)])


@pytest.mark.parametrize("code", ALONG_ONE_DIM)
def test_along_one_dim(code):
    check_everywhere(code, [0, 1, -1])


@pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() != "AVX2", reason="last bits differ between processors"
)
@pytest.mark.parametrize("shape", [(3,), (1000,), (4, 7), (9, 21), (70, 37), (3, 5, 2, 11)])
def test_small_sums_match_bit_for_bit(shape):
    for x in (*layouts(wavy(*shape) * 3), wavy(*shape).double()):
        for d in (None, 0, -1, *[(0, 2, 3), (2, 3), 1] * (x.ndim == 4)):
            agree_on("x.sum(d), x.mean(d)", x=x, d=d, rtol=0, atol=0)
    code = "x.softmax(-1), x.softmax(0), x.norm(), x.norm(dim=0), x.norm(dim=-1)"
    agree_on(code, x=wavy(*shape) * 3, rtol=0, atol=0)


def test_large_tensors_are_summed_in_double():
    code = "x.sum(), x.mean(0), x.softmax(1), x.log_softmax(0), x.norm(dim=1), x.max(0), x.var(1)"
    agree_on(code, x=wavy(50, 100).t())


def test_ties_land_where_pytorch_puts_them():
    draw = random.Random(0)
    for length in (5, 16, 17, 40, 200, 700) * 6:
        x = torch.tensor([draw.randrange(draw.choice((2, 9))) for _ in range(length)]).float()
        n = draw.randint(1, draw.choice((3, length)))
        code = "x.sort(0, k), x.topk(n, 0, k), x.topk(n, 0, k, False), x.kthvalue(n), x.mode()"
        agree_on(f"{code}, x.median(0)", x=x, n=n, k=draw.random() < 0.5)


@pytest.mark.parametrize(
    "code",
    expressions("""
    x.sum((0, 0)); x.sum(()); x.sum(None, True); x.sum(axis=0, keepdims=True); x.all(())
    x.sum(dtype=torch.int8); (x + 0.5).sum(0, dtype=torch.int64); x.mean(dtype=torch.int32)
    (i * 2**40).prod(); x.argmax(keepdim=True); x.logsumexp(()); x.logsumexp(); x.softmax()
    x.cumsum(None); x.var(keepdim=True); x.var(correction=9); x.std(unbiased=False)
    x.norm('fro', 0); x.norm('a'); x.norm('nuc'); x[None].norm('fro', (0, 1, 2)); x.norm(None)
    x.norm(dtype=torch.float64); x.double().norm(dtype=torch.float32); x.norm(dtype=torch.int32)
    x.quantile(2); x.quantile(x); x.quantile(v.double()); x.quantile(v); x.quantile(v / 3)
    x.quantile(0.5, interpolation='a'); x.topk(4); x.topk(0); x.kthvalue(4); x.kthvalue(0)
    [x.quantile(v / 3.3, 1, interpolation=way) for way in ('lower', 'higher', 'nearest')]
    x.quantile(0.3, interpolation='midpoint'); i.cumsum_(0, dtype=torch.float32)
    x.diff(-1); x.diff(0); x.diff(5); x.diff(prepend=v); x.diff(append=x.t())
    x.renorm(0, 0, 1); x.renorm(1, 0, -1); x.sum_to_size(2, 2); x.sum_to_size(2, 3)
    x.sum_to_size(3); x.sum_to_size((2, 1)); x.sum_to_size(()); x.sum_to_size(1, 2, 3)
    i.bincount(); i.bincount(v[:2], 5); i.bincount(i); i[:0].bincount(minlength=2); v.bincount()
    x.long().bincount(); (-i).bincount(); i.bincount(v); i.bincount(minlength=-1)
    x.histc(4); x.histc(3, 1, 4); (x / 10).histc(5, 0, 0.5); x[0, 0].histc(3); x[:0].histc(2)
    x.histc(0); x.histc(2, 3, 1); (x / 0).histc(2); x.histc(2, 0, inf); i.histc()
    x.histogram(4); x.histogram(v, weight=x, density=True); x.histogram(2, range=(1, 3))
    x.histogram(0); x.histogram(v.double()); x.histogram(2, range=(2, 1)); x.histogram(2, weight=v)
    torch.searchsorted(v, x); torch.searchsorted(v, 2, side='right'); torch.searchsorted(x, x + 1)
    torch.searchsorted(v.flip(0), x, sorter=v.long().flip(0), out_int32=True)
    torch.searchsorted(x, v); torch.searchsorted(x, 1); torch.searchsorted(v[0], v)
    torch.searchsorted(v, v, side='a'); torch.searchsorted(v, v, side='left', right=True)
    torch.searchsorted(v, v, sorter=i); torch.searchsorted(v, v, sorter=v); torch.bucketize(v, x)
    torch.searchsorted(v, v, sorter=v.long() + 1); torch.bucketize(x / 0, v, right=True)
    torch.bucketize(1.5, i); torch.bucketize(x / 0, v); torch.isin(x.t(), i); torch.isin(2, i)
    torch.isin(x, 2, invert=True); torch.isin(x / 0, x / 0); torch.isin(i > 1, i)
    torch.sum(x, 0, out=i[:0].clone()); torch.max(x, 1, out=(v[:2], i))
    torch.unravel_index(x.argmax(), x.shape); torch.unravel_index(i, 3); torch.unravel_index(v, 3)
    torch.cumsum(i, 0, out=v[:2]); torch.amax(x, 1, out=i)
    torch.sort(v[:2] * -1, out=(v[:2], i)); torch.argmax(x, 1, out=i); torch.norm(x, out=v[0])
    """),
)
def test_corner(code):
    agree_on(code, x=A(2, 3), v=A(4), i=torch.tensor([1, 2]))


@pytest.mark.parametrize(
    "code", ["x.sum(d)", "x.nanmean(d)", "x.amax(d)", "x.var(d)", "x.cumsum(d[0])"]
)
@pytest.mark.parametrize("d", [(0,), (1,), (2, 0)])
def test_sources_are_enough_to_recompute_each_element(code, d):
    real = wavy(2, 3, 4)
    (x,) = to_engine(layouts(real)[2])
    (step,) = observed(lambda: eval(code, {"x": x, "d": d}))
    fold = getattr(torch, code[2 : code.index("(")].replace("cumsum", "sum"))
    again = [fold(real.flatten()[[at for _, at in sources]]) for sources in step.sources[0]]
    torch.testing.assert_close(torch.stack(again), eval(code, {"x": real, "d": d}).flatten())
    assert step.dims == (d[:1] if "cumsum" in code else tuple(sorted(d)))


def test_the_deviation_of_one_element_warns_at_the_callers_line():
    (x,) = to_engine(A(1))
    with pytest.warns(UserWarning, match=r"std\(\): degrees of freedom is <= 0") as caught:
        x.std()
    assert caught[0].filename == __file__


@pytest.mark.parametrize("code", ["x.sort(0)", "x.topk(2, 1)", "x.sort(-1, True)"])
def test_a_sorted_element_has_the_one_source_that_it_moved_from(code):
    real = wavy(2, 3, 4)
    (x,) = to_engine(real)
    (step,) = observed(lambda: eval(code, {"x": x}))
    moved = real.flatten()[[at for ((_, at),) in step.sources[0]]]
    assert torch.equal(moved, eval(code, {"x": real}).values.flatten())

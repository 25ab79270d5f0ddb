"""Elementwise operations against PyTorch: dtypes, edge values, strides, gradients and errors."""

import re
from contextlib import nullcontext
from itertools import product
from math import inf, nan

import pytest
import torch

from tensor_tutor.tutor.engine._core import Refusal
from tensor_tutor.tutor.engine._ops.elementwise import binary, unary
from tests.support.expressions import DTYPES, agree_on, expressions, wavy
from tests.support.oracle import A, agree, layouts, observed, to_engine

UNARY = [f"x.{name}()" for row in unary.TABLE for name in (row.name, *row.aliases)]
UNARY += [
    *("-x", "+x", "~x", "abs(x)", "x.positive()", "x.square()", "x.conj_physical()", "x.round()"),
    *("x.round(decimals=1)", "x.round(decimals=-1)", "x.round(decimals=0)", "x.frexp()"),
    *("x.nan_to_num()", "x.nan_to_num(1, 2, 3)", "x.logit()", "x.logit(0.25)", "x.hardshrink()"),
    *("x.polygamma(0)", "torch.polygamma(2, x)", "x.polygamma(3)", "x.mvlgamma(2)"),
    *(f"x ** {power}" for power in (0, 1, 2, 3, 5, 0.5, -0.5, -1, -2, 1.5)),
    *("x.clamp(0, 1)", "x.clip(min=0.5)", "x.clamp(max=1)", "x.clamp(2, 1)", "x.clamp(nan, 1)"),
    *("x.angle()", "x.isinf()", "x.isfinite()", "x.isreal()", "x.clamp_min(1)", "x.clamp_max(1)"),
]
BINARY = [f"x.{name}(y)" for row in binary.TABLE for name in (row.name, *row.aliases)]
OPERATORS = [
    "+",
    "-",
    "*",
    "/",
    "//",
    "%",
    "**",
    "&",
    "|",
    "^",
    "<<",
    ">>",
    "==",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
]
BINARY += [f"x {symbol} y" for symbol in OPERATORS]
BINARY += [
    *("x.add(y, alpha=2)", "x.subtract(y, alpha=2)", "torch.rsub(x, y, alpha=2)", "x.multiply(y)"),
    *(f"x.divide(y, rounding_mode={mode!r})" for mode in (None, "floor", "trunc")),
    *("x.true_divide(y)", "x.float_power(y)", "x.heaviside(y)", "x.isclose(y)", "x.allclose(y)"),
    *("x.isclose(y, 0.5, 0.25, True)", "x.equal(y)", "x.max(y)", "torch.min(x, y)", "x.ldexp(y)"),
    *("x.lerp(y, 0.25)", "x.lerp(y, y)", "x.addcmul(x, y, value=2)", "x.addcdiv(x, y, value=2)"),
    *("x.clamp(y)", "x.clamp(max=y)", "x.clamp(y, y + y)", "x.clamp_min(y)", "x.clamp_max(y)"),
    *("torch.where(x != 1, x, y)", "x.where(y != 1, y)", "x.masked_fill(y != 1, 1)"),
]
WITH_NUMBERS = [f"x {symbol} n" for symbol in OPERATORS] + [f"n {symbol} x" for symbol in OPERATORS]
WITH_NUMBERS += [
    *("x.fmod(n)", "x.copysign(n)", "x.xlogy(n)", "torch.xlogy(n, x)", "x.float_power(n)"),
    *("torch.float_power(n, x)", "x.div(n, rounding_mode='floor')", "torch.where(x != 1, n, x)"),
    *("x.masked_fill(x != 1, n)", "x.clamp(n)", "torch.add(n, x)", "torch.mul(n, n)", "n in x"),
]
REFUSED_IN_A_GRAPH = expressions("""
    asinh; acosh; atanh; arcsinh; arccosh; arctanh; conj_physical; polygamma; heaviside
    eq; ne; lt; le; gt; ge; not_equal; less; less_equal; greater; greater_equal
    logical_not; logical_and; logical_or; logical_xor
""")
EDGES = [0.0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2, -3.25, 100, -100, 1e30, inf, -inf, nan]


def sample(dtype, values=(1, 2, 5, 3, 0, 1)):
    tensor = torch.tensor(values).reshape(2, 3)
    if dtype.is_complex:
        return (tensor * (0.5 - 0.25j) + 0.125).to(dtype)
    return (tensor * 0.375 if dtype.is_floating_point else tensor).to(dtype)


@pytest.mark.parametrize("code", UNARY)
def test_function_of_one_tensor(code):
    for dtype in DTYPES:
        agree_on(code, x=sample(dtype))
    agree_on(code, x=torch.tensor([-128, -3, 127], dtype=torch.int8))
    agree_on(code, x=torch.tensor(EDGES, dtype=torch.float64), grad=True)
    for x in (*layouts(wavy(2, 1, 3)), A(1, 3).t(), A(0, 3).t(), torch.tensor(0.25)):
        agree_on(code, x=x)
    for dtype in (torch.float64, torch.complex128):
        agree_on(code, x=sample(dtype, (1, 2, 5, -3, 0, -1)), grad=True)


@pytest.mark.parametrize("code", BINARY)
def test_function_of_two_tensors(code):
    for dtype in DTYPES:
        agree_on(code, x=sample(dtype), y=sample(dtype, (2, 2, 1, 4, 3, 1)))
    whole = torch.tensor([-11, -7, -1, 1, 2, 9, 11], dtype=torch.int8)
    agree_on(code, x=whole[:, None], y=whole)
    for x, y in product(layouts(wavy(2, 3))[1:], (wavy(2, 3), wavy(2, 1, 1), torch.tensor(2))):
        agree_on(code, x=x, y=y)
    agree_on(code, x=A(2, 3), y=A(2))
    for dtype in (torch.float64, torch.complex128):
        y = sample(dtype, (2, 2, -1, 1, 1, 1))[0]
        agree_on(code, x=sample(dtype, (1, 2, 5, -3, 0, -1)), y=y, grad=True)


@pytest.mark.parametrize("code", BINARY)
def test_pairs_of_edge_values(code):
    x, y = torch.tensor(list(product(EDGES, EDGES)), dtype=torch.float64).t().contiguous()
    agree_on(code, x=x.clone(), y=y.clone(), grad=True)


@pytest.mark.parametrize("code", WITH_NUMBERS)
def test_python_number_as_operand(code):
    for dtype, n in product(DTYPES, (True, 2, -3, 1.5)):
        agree_on(code, x=sample(dtype, (1, 2, 5, 3, 4, 1)).t(), n=n)
    agree_on(code, x=sample(torch.float64), n=1.5, grad=True)


@pytest.mark.parametrize(
    "code", [code for code in (*UNARY, *BINARY) if re.match(r"x\.\w+\(", code)]
)
def test_in_place_and_out_forms(code):
    name, _, arguments = code[2:-1].partition("(")
    x, y = sample(torch.float64), sample(torch.float64, (2, 2, 1, 4, 3, 1))
    if hasattr(torch.Tensor, f"{name}_"):
        agree_on(f"x.{name}_({arguments})", x=x.t(), y=y.t())
        agree_on(f"x.{name}_({arguments})", x=A(2, 3).long(), y=A(3).long() + 1)
        with pytest.raises(Refusal) if name in REFUSED_IN_A_GRAPH else nullcontext():
            agree_on(f"(x * 1).{name}_({arguments})", x=x, y=y, grad=True)
    if hasattr(torch, f"{name}_"):
        agree_on(f"torch.{name}_(x, {arguments})", x=x, y=y)
    expected = agree_on(code, x=x, y=y)
    if isinstance(expected, torch.Tensor) and name not in ("where", "polygamma"):
        call = f"torch.{name}(x, {arguments}{', ' if arguments else ''}out=out)"
        agree_on(call, x=x, y=y, out=torch.zeros_like(expected), message=False)


def test_every_pair_of_dtypes_promotes_alike():
    for first, second in product(DTYPES, repeat=2):
        if torch.float16 not in (first, second) or torch.complex64 not in (first, second):
            agree_on("x * y, x == y, x + y[0, 0]", x=sample(first), y=sample(second))


def test_zeros_keep_their_sign():
    x = torch.tensor([-0.0, 0.0, -0.25, 0.25, -2.0])
    for name in ("ceil", "floor", "round", "trunc", "frac", "neg", "abs", "relu", "sign", "sqrt"):
        agree_on(f"x.{name}().nan_to_num().signbit()", x=x)
    agree_on("[y.signbit() for y in (x % 2, x // 1, x.fmod(2), x.clamp(0), x * 0, 0 - x)]", x=x)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_correctly_rounded_operations_match_bit_for_bit(dtype):
    x, y = wavy(50).to(dtype) * 3, wavy(50).flip(0).to(dtype)
    code = "x + y, x - 0.1, x * y, x * 0.1, x / y, x / 0.3, x**2, x.nextafter(y), x == 0.1"
    agree_on(code, x=x, y=y, rtol=0, atol=0)


@pytest.mark.parametrize(
    "code",
    expressions("""
    i.add(i, alpha=1.5); i.add(i, alpha=True); x.add(x, alpha=1j); b.add(b, alpha=2); i.add_(1.5)
    x.add(2, x); x.sub(2, x); x.addcmul(2, x, x); x.addcdiv(2, x, x + 1); i.addcmul(i, i, value=1.5)
    x + 'a'; [1] + x; x == None; x < None; x.add('a'); x ** None; None / x; 'a' in x; x[0] in x
    u + 300; u * -1; u == 257; u > -1; u // 300; u ** 300; u.clamp(0, 300); u.masked_fill(b, 300)
    torch.where(b, u, 300); i + 2**63; i + 2**64; i ** -i; 2 ** -i; i << 64; i << -1; -i >> 70
    i // 0; i % 0; i.fmod(0); i.div(0, rounding_mode='trunc'); i.div(2, rounding_mode='x'); i ** 70
    x.half() * 1e-5 * 1e5; x.half() / 1e5; x.half().masked_fill(x > 0, -1e9); x.clamp()
    x.clamp(s, 1); i.clamp(s); x.clamp(s.double()); (x / 10).div(0.1, rounding_mode='trunc')
    x.masked_fill(x, 0); x.masked_fill(b, 0); x[0].masked_fill(x > 1, 9)
    x[0].masked_fill_(x > 1, 9); i.masked_fill(b, -inf); torch.exp([1.0])
    x.masked_fill(x > 0, x[0]); x.masked_fill(x > 0, s); i.masked_fill(b, 2.7)
    torch.where(i, i, i); torch.where(u, i, 0); torch.where(b, 1, 0.0); torch.where(x > 1)
    torch.where(b, x, x); torch.where(b, x.half()[:, 0], 1e9); x.lerp(x.double(), 0.5)
    x.lerp(x, x.double()); x.lerp(x, s.double()); x.isclose(x.double()); x.isclose(x, rtol=-1)
    x.allclose(1); x.equal(x.double()); x.equal(x.t()); x.heaviside(x.double()); i.float_power_(2)
    x.mvlgamma(0); x.polygamma(-1); x.polygamma(1); x.cfloat().abs_(); torch.sqrt(4)
    torch.maximum(x, 0); torch.complex(x, x.double()); torch.complex(i, i); torch.polar(x, x)
    torch.complex(x, -x); x.apply_(lambda v: v + 1); x.requires_grad_().apply_(abs); i.clamp_(1.5)
    x.map_(x[0].clone(), max); x.map_(i, max)
    torch.abs(i, out=x[0, :2]); torch.neg(i, out=x[0, :2])
    x.t().masked_fill(x.t() > 0, 0); 2 ** x.t(); x[:, ::2].t() + i; x[:1].t() ** 0; x[:1].t() ** 1
    """),
)
def test_corner(code):
    i = torch.tensor([1, 2])
    agree_on(code, x=A(2, 3), i=i, b=i > 1, u=i.byte(), s=torch.tensor(2.0))


@pytest.mark.parametrize(
    "code",
    ["torch.complex(x, y)", "torch.polar(x, y)", "x.masked_fill(y > 0, y[0])", "torch.rsub(x, 2)"],
)
def test_gradient(code):
    agree_on(code, x=wavy(2, 3).double(), y=wavy(3).double(), grad=True)


@pytest.mark.parametrize("code", ["x**3", "x * x", "x.sin()", "x.exp()", "1 / x", "x.tanh()"])
def test_second_derivative(code):
    def twice(torch, x):
        (slope,) = torch.autograd.grad(eval(code).sum(), x, create_graph=True)
        return slope * 1

    agree(twice, wavy(4).double(), grad=True)


@pytest.mark.parametrize("code", ["x.exp()", "x.sin()", "x * x", "x + x", "x * 2", "x.relu()"])
@pytest.mark.parametrize("changed", ["x", "y"])
def test_only_what_a_formula_reads_must_stay_unchanged(code, changed):
    def run(torch, leaf):
        x = leaf * 1
        y = eval(code)
        {"x": x, "y": y}[changed].add_(1)
        return y

    agree(run, wavy(3), grad=True)


def test_sources_follow_broadcasting_and_choices():
    column, row = to_engine(A(2, 1), A(3))
    added, reflected = observed(lambda: (column + row, 2 / row))
    assert added.sources == [[[(0, i), (1, j)] for i in range(2) for j in range(3)]]
    assert reflected.sources == [[[(0, j)] for j in range(3)]]
    mask = row > 0
    (chosen,) = observed(lambda: row.where(mask, column))
    assert chosen.sources[0][3:] == [[(1, 0), (2, 1)], [(1, 1), (0, 1)], [(1, 2), (0, 2)]]


@pytest.mark.parametrize("result", [300, -1, 1.5, 2**70, "a", None, 1j, True])
@pytest.mark.parametrize("dtype", [torch.uint8, torch.float32, torch.bool])
def test_a_python_function_must_return_what_the_dtype_can_hold(dtype, result):
    x = torch.ones(2, dtype=dtype)
    # For bool, the TypeError about something that is no number is in other words.
    worded = dtype is not torch.bool
    agree(lambda torch, x: x.apply_(lambda value: result), x, message=worded)
    agree(lambda torch, x: x.map_(x, lambda a, b: result), x, message=worded)

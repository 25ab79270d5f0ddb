"""Where the engine neither matches PyTorch nor refuses. docs/engine.md lists each `reason`."""

import re
from collections.abc import Callable
from typing import NamedTuple

import torch


class Difference(NamedTuple):
    names: str
    """OpInfo names, apart by spaces."""
    reason: str
    applies: Callable
    """Given the case and the text of the mismatch. Keep it as narrow as the reason."""


KNOWN = [
    Difference(
        "sum prod median nanmedian std var std.unbiased var.unbiased argsort",
        "Reductions and `argsort` take `out=` in every signature; PyTorch's lack it in some.",
        lambda case, problem: (
            "(out=)" in str(case) and problem.startswith("Only PyTorch raised: TypeError")
        ),
    ),
    Difference(
        "diff quantile nanquantile",
        "An `out` that `diff` or a quantile resizes gets the plain result's strides.",
        lambda case, problem: "(out=)" in str(case) and "the engine has" in problem,
    ),
    Difference(
        "kthvalue",
        "`kthvalue` may write over its own input, where PyTorch raises.",
        lambda case, problem: "Only PyTorch raised" in problem and "single memory" in problem,
    ),
    Difference(
        "renorm",
        "`renorm` of complex numbers with `p=inf` has a gradient, where PyTorch's is NaN.",
        lambda case, problem: (
            case.dtype.is_complex and problem.startswith("gradient") and "ence: nan" in problem
        ),
    ),
    Difference(
        "nn.functional.nll_loss",
        "`nll_loss` of a non-contiguous image has a gradient, where PyTorch's backward raises.",
        lambda case, problem: "grad_input must be contiguous" in problem,
    ),
    Difference(
        "nn.functional.nll_loss",
        "`nll_loss` of an image sums in float32, where PyTorch sums half precision as it is.",
        lambda case, problem: (
            "not close" in problem and case.args[0].ndim > 2 and case.args[0].element_size() == 2
        ),
    ),
    Difference(
        "norm linalg.norm linalg.vector_norm nn.functional.normalize "
        "index_reduce.prod scatter_reduce.prod",
        "In float16, gradients of norms and of scattered products overflow at other places.",
        lambda case, problem: (
            case.dtype is torch.float16
            and problem.startswith("gradient")
            and ("difference: inf" in problem or "difference: nan" in problem)
        ),
    ),
    Difference(
        "matrix_exp",
        "`matrix_exp` works in double precision, so entries far below a matrix's largest differ.",
        lambda case, problem: (
            "not close" in problem
            and torch.finfo(case.dtype).bits == 32
            and case.args[0].abs().max() > 5
        ),
    ),
    Difference(
        "histc",
        "`histc` of uint8 always says that it is not implemented; PyTorch may overflow first.",
        lambda case, problem: "histogram_cpu" in problem and "uint8_t without overflow" in problem,
    ),
    Difference(
        "svd linalg.svd",
        "A pair of singular vectors can have the opposite sign.",
        lambda case, problem: bool(
            re.match(r"result\[[02]\].* relative difference: (2\.000|1\.999)", problem, re.DOTALL)
        ),
    ),
]


def known_difference(case, problem):
    name = case.subject.name
    return any(name in row.names.split() and row.applies(case, problem) for row in KNOWN)

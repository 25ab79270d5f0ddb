"""Comparing one-line expressions with PyTorch, so that a test can be a list of them."""

from math import inf, nan

import torch

from tests.support.oracle import A, agree

DTYPES = (
    *(torch.bool, torch.uint8, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.complex64),
)
_OPTIONS = ("grad", "message", "strides", "names", "rtol", "atol")


def wavy(*shape):
    """A real float tensor of distinct values between -1 and 1, in no particular order."""
    return (A(*shape) * 2 + 1).sin()


def expressions(text):
    """The expressions in a block of text, which has one or more a line, between semicolons."""
    return [code.strip() for line in text.splitlines() for code in line.split(";") if code.strip()]


def agree_on(code, **variables):
    """`agree`, for an expression over `torch` and these variables. Its options pass through."""
    options = {name: variables.pop(name) for name in _OPTIONS if name in variables}
    compiled = compile(code, "<expression>", "eval")

    def run(library, *values):
        names = dict(zip(variables, values, strict=True))
        return eval(compiled, {"torch": library, "inf": inf, "nan": nan, **names})

    try:
        return agree(run, *variables.values(), **options)
    except AssertionError as error:
        error.add_note(f"in {code} with {variables} {options}")
        raise

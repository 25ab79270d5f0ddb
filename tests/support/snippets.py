"""Short programs, written as text, whose last expression must agree with PyTorch's."""

import ast
import copy
import pickle
from math import prod
from textwrap import dedent

import numpy
import pytest

from tests.support.oracle import agree

_GIVEN = """
x, c, v = A(2, 3), A(2, 3, 4), A(4)
t, p = x.t(), c.permute(2, 0, 1)
z = torch.tensor([[1 + 2j, 3 - 1j], [-2j, 4]])
w = (A(2, 3) + 1).requires_grad_()
"""


def run_snippet(torch, code):
    """The value of the last line. `A(...)`, and the tensors in `_GIVEN`, are there to be used."""
    names = {"torch": torch, "copy": copy, "pickle": pickle, "np": numpy}
    names["A"] = lambda *shape: torch.arange(float(prod(shape))).view(shape).clone()
    exec(_GIVEN, names)
    *statements, last = ast.parse(dedent(code).strip()).body
    if not isinstance(last, ast.Expr):
        statements, last = [*statements, last], ast.parse("None").body[0]
    exec(compile(ast.Module(statements, []), "<snippet>", "exec"), names)
    result = eval(compile(ast.Expression(last.value), "<snippet>", "eval"), names)
    return [names[given] for given in "xcvzw"], result


def each_line(text):
    """Parametrize a test's `code` with each line of the text."""
    return pytest.mark.parametrize("code", dedent(text).strip().splitlines())


def each_paragraph(text):
    """Parametrize a test's `code` with each run of lines between blank ones."""
    paragraphs = dedent(text).strip().split("\n\n")
    return pytest.mark.parametrize("code", paragraphs, ids=range(len(paragraphs)))


def works_alike(code, **options):
    outcome = agree(lambda torch: run_snippet(torch, code), **options)
    assert not isinstance(outcome, Exception), f"both libraries raised {outcome!r}"


def fails_alike(code, **options):
    outcome = agree(lambda torch: run_snippet(torch, code), **options)
    assert isinstance(outcome, Exception), "neither library raised"
    assert not isinstance(outcome, SyntaxError | NameError), "the snippet itself is wrong"

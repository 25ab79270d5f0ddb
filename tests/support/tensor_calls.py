"""Comparing short snippets with PyTorch, where PyTorch's names and a few tensors are at hand."""

import builtins
from math import inf, nan, prod

import torch

from tests.support.oracle import A, agree, layouts

_TENSORS = {
    "x": A(2, 3),
    "t": A(2, 3).t(),
    "c": A(2, 3, 4),
    "v": A(4),
    "s": torch.tensor(1.0),
    "i": torch.tensor([0, 1]),
    "I": torch.tensor([[0, 1, 0], [1, 0, 1]]),
    "m": A(2, 3) > 1,
    "g": (A(2, 3) + 1).requires_grad_(),
    "q": torch.tensor([[4.0, 1, 2], [-1, 5, 0.5], [2, 3, 7]], requires_grad=True),
    "im": (A(1, 2, 4, 4) * 2 + 1).sin().requires_grad_(),
}


def snippets(text):
    """The snippets in a block of text: one or more a line, with " ; " between them."""
    return [
        code.strip() for line in text.splitlines() for code in line.split(" ; ") if code.strip()
    ]


def _names(library, made):
    def counting(*shape):
        return library.arange(float(prod(shape))).reshape(shape).clone()

    def wavy(*shape):
        made.append((counting(*shape) * 2 + 1).sin().requires_grad_())
        return made[-1]

    own = {"F": library.nn.functional, "L": library.linalg, "T": library.tensor}
    public = {name: value for name, value in vars(library).items() if name not in vars(builtins)}
    return public | own | {"torch": library, "A": counting, "G": wavy, "inf": inf, "nan": nan}


def agree_in(code):
    """`agree` on an expression or a statement, with the tensors above in each of three layouts.

    `A(*shape)` makes a tensor that counts, and `G(*shape)` one that requires gradients. The
    gradients that reach any of these tensors are compared too.
    """
    try:
        compiled = compile(code, "<snippet>", "eval")
    except SyntaxError:
        compiled = compile(code, "<snippet>", "exec")
    used = [name for name in _TENSORS if name in compiled.co_names]

    def run(library, *tensors):
        made = []
        scope = _names(library, made) | dict(zip(used, tensors, strict=True))
        result = eval(compiled, scope)
        outputs = result if isinstance(result, tuple | list) else [result]
        outputs = [output for output in outputs if getattr(output, "requires_grad", False)]
        leaves = [tensor for tensor in (*tensors, *made) if tensor.requires_grad]
        if not (outputs and leaves):
            return result
        total = sum((out * scope["A"](*out.shape).cos()).sum() for out in outputs)
        found = library.autograd.grad(total, leaves, allow_unused=True)
        return result, [None if grad is None else grad.flatten().contiguous() * 1 for grad in found]

    given = [_TENSORS[name] for name in used]
    for tensors in (given, *list(zip(*map(layouts, given), strict=True))[1:]):
        # A misspelt name would raise the same error on both sides.
        assert not isinstance(agree(run, *tensors), NameError)

"""einsum: read the equation, line the operands up by subscript, and multiply them pair by pair."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any

from ..._core import Tensor, contiguous_format, operation
from ..moving.joining import listed
from .products import bmm

Label = str | int
"""A letter, or a dim that "..." covers, counted from the right: -1 is the last of them."""

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_ELLIPSIS = "..."


def _error(message: str) -> RuntimeError:
    return RuntimeError(f"einsum(): {message}")


def _subscripts(term: str, start: int, operand: int | None) -> list[str]:
    """Split one term, which begins at `start` in the equation. No operand means the output."""
    found: list[str] = []
    at = 0
    while at < len(term):
        token = _ELLIPSIS if term.startswith(_ELLIPSIS, at) else term[at]
        if token[0] == "." and _ELLIPSIS in found:
            if operand is None:
                raise _error("found '.' for output but an ellipsis (...) was already found")
            raise _error(f"found '.' for operand {operand} for which an ellipsis was already found")
        if token == ".":
            if operand is None:
                raise _error("found '.' for output that is not part of any ellipsis (...)")
            raise _error(f"found '.' for operand {operand} that is not part of any ellipsis")
        if token not in (_ELLIPSIS, " ") and token not in _LETTERS:
            raise _error(
                f"invalid subscript given at index {start + at} in the equation string, "
                "subscripts must be in [a-zA-Z]"
            )
        if token != " ":
            found.append(token)
        at += len(token)
    return found


def _spelled_out(subscripts: Sequence[str], covered: int) -> list[Label]:
    labels: list[Label] = []
    for subscript in subscripts:
        labels.extend(range(-covered, 0) if subscript == _ELLIPSIS else [subscript])
    return labels


def _input_labels(text: str, operands: Sequence[Tensor]) -> list[list[Label]]:
    """The label of each dim of each operand."""
    terms, start = [], 0
    for number, term in enumerate(text.split(",")):
        if number == len(operands):
            raise _error("fewer operands were provided than specified in the equation")
        terms.append(_subscripts(term, start, number))
        start += len(term) + 1
    if len(terms) < len(operands):
        raise _error("more operands were provided than specified in the equation")
    labels = []
    for number, (subscripts, operand) in enumerate(zip(terms, operands, strict=True)):
        letters = len(subscripts) - (_ELLIPSIS in subscripts)
        counted = f"the number of subscripts in the equation ({letters})"
        given = f"the number of dimensions ({operand.ndim}) for operand {number}"
        if _ELLIPSIS in subscripts and letters > operand.ndim:
            raise _error(f"{counted} is more than {given}")
        if _ELLIPSIS not in subscripts and letters != operand.ndim:
            raise _error(f"{counted} does not match {given} and no ellipsis was given")
        labels.append(_spelled_out(subscripts, operand.ndim - letters))
    return labels


def _parse(equation: str, operands: Sequence[Tensor]) -> tuple[list[list[Label]], list[Label], int]:
    """The operands' labels; every label, those of the output first; and how many those are."""
    left, arrow, right = equation.partition("->")
    inputs = _input_labels(left, operands)
    counts = Counter(label for labels in inputs for label in labels)
    covered = sum(isinstance(label, int) for label in counts)
    if arrow:
        subscripts = _subscripts(right, len(left) + len(arrow), None)
    else:
        subscripts = [_ELLIPSIS, *(letter for letter in _LETTERS if counts[letter] == 1)]
    for place, letter in enumerate(subscripts):
        if letter != _ELLIPSIS and letter not in counts:
            raise _error(
                f"output subscript {letter} does not appear in the equation for any input operand"
            )
        if letter in subscripts[:place]:
            raise _error(f"output subscript {letter} appears more than once in the output")
    output = _spelled_out(subscripts, covered)
    every = _spelled_out([_ELLIPSIS, *(letter for letter in _LETTERS if letter in counts)], covered)
    return inputs, output + [label for label in every if label not in output], len(output)


def _check_sizes(operands: Sequence[Tensor], inputs: list[list[Label]]) -> None:
    seen: dict[Label, int] = {}
    for number, (operand, labels) in enumerate(zip(operands, inputs, strict=True)):
        for dim, (label, size) in enumerate(zip(labels, operand.shape, strict=True)):
            first = operand.shape[labels.index(label)]
            if size != first:
                raise _error(
                    f"subscript {label} is repeated for operand {number} but the sizes don't "
                    f"match, {size} != {first}"
                )
            if size == 1 or seen.setdefault(label, size) == size:
                continue
            if isinstance(label, int):
                raise _error(
                    f"dimension {dim} covered by ellipsis in operand {number}has size {size} which "
                    f"does not broadcast with previously seen ellipsis with size {seen[label]} "
                    "for the respective dimension"
                )
            raise _error(
                f"subscript {label} has size {size} for operand {number} which does not broadcast "
                f"with previously seen size {seen[label]}"
            )


def _lined_up(operand: Tensor, labels: list[Label], order: list[Label]) -> Tensor:
    """A view with one dim for each label of `order`: size 1 for those that the operand lacks."""
    present: list[Label] = []
    for label in labels:
        if label in present:
            first = present.index(label)
            operand = operand.diagonal(0, first, len(present)).movedim(-1, first)
        else:
            present.append(label)
    for label in order:
        if label not in present:
            operand = operand.unsqueeze(len(present))
            present.append(label)
    return operand.permute([present.index(label) for label in order])


def _contract(left: Tensor, right: Tensor, summed: list[int]) -> Tensor:
    """Multiply two lined-up operands and sum over some dims, as one batched matrix product."""
    if not summed:
        return left * right
    kept = [dim for dim in range(left.ndim) if dim not in summed]
    batch = [dim for dim in kept if left.shape[dim] != 1 and right.shape[dim] != 1]
    rows = [dim for dim in kept if left.shape[dim] != 1 and dim not in batch]
    columns = [dim for dim in kept if left.shape[dim] == 1]

    def matrices(operand: Tensor, down: list[int], across: list[int], unused: list[int]) -> Tensor:
        sizes = [prod(operand.shape[dim] for dim in dims) for dims in (batch, down, across)]
        return operand.permute(batch + down + across + unused).reshape(sizes)

    product = bmm(matrices(left, rows, summed, columns), matrices(right, summed, columns, rows))
    sizes = {dim: left.shape[dim] for dim in batch + rows}
    sizes |= {dim: right.shape[dim] for dim in columns}
    if rows and columns and columns[-1] < rows[0]:
        # PyTorch multiplies these the other way round, so they come out in the order asked for.
        product, rows, columns = product.mT.clone(memory_format=contiguous_format), columns, rows
    order = batch + rows + summed + columns
    shape = [sizes.get(dim, 1) for dim in order]
    return product.view(shape).permute([order.index(dim) for dim in range(len(order))])


def _evaluate(equation: str, operands: Sequence[Tensor]) -> Tensor:
    inputs, order, ndim = _parse(equation, operands)
    _check_sizes(operands, inputs)
    result, *waiting = (_lined_up(*pair, order) for pair in zip(operands, inputs, strict=True))
    summed = range(ndim, len(order))
    if not waiting:
        return result.sum(tuple(summed)) if summed else result
    while waiting:
        other = waiting.pop(0)
        finished = [dim for dim in summed if all(later.shape[dim] == 1 for later in waiting)]
        shared = [dim for dim in finished if result.shape[dim] != 1 and other.shape[dim] != 1]
        pair = []
        for operand in (result, other):
            alone = [dim for dim in finished if dim not in shared and operand.shape[dim] != 1]
            pair.append(operand.sum(alone, keepdim=True) if alone else operand)
        result = _contract(pair[0], pair[1], shared)
    return result.view(result.shape[:ndim]) if summed else result


def _from_sublist(numbers: Sequence[Any]) -> str:
    if any(n is not Ellipsis and not 0 <= n < len(_LETTERS) for n in numbers):
        raise ValueError(
            "einsum(): subscript in subscript list is not within the valid range [0, 52)"
        )
    return "".join(_ELLIPSIS if n is Ellipsis else _LETTERS[n] for n in numbers)


@operation("matmul", method=False)
def einsum(*args: Any) -> Tensor:
    """Multiplies operands whose dims are named by letters, and sums the letters left out."""
    equation, operands = (args[0], args[1:]) if args else ("", ())
    if isinstance(equation, Tensor) and operands:
        paired = len(args) - len(args) % 2
        equation = ",".join(map(_from_sublist, args[1:paired:2]))
        equation += "".join("->" + _from_sublist(output) for output in args[paired:])
        operands = args[:paired:2]
    if not (tensors := listed(operands)):
        raise ValueError(
            "einsum(): must specify the equation string and at least one operand, "
            "or at least one operand and its subscripts list"
        )
    if not isinstance(equation, str):
        raise TypeError(
            f"einsum(): argument 'equation' (position 1) must be str, not {type(equation).__name__}"
        )
    return _evaluate(equation, tensors)

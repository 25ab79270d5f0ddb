"""Questions on what the first lesson teaches: shapes, counts and indices."""

import math

from tensor_tutor.tutor.practice.dice import Dice, ask, listed
from tensor_tutor.tutor.practice.question import Question


def shape_of_lists(dice: Dice) -> Question:
    shape = dice.choice(
        [[4], [1, 3], [3, 1], [2, 3], [3, 2], [2, 4], [2, 1, 2], [1, 2, 3], [2, 2, 1]]
    )
    nested: list[object] = [*dice.numbers(math.prod(shape))]
    for size in reversed(shape[1:]):
        nested = [nested[start : start + size] for start in range(0, len(nested), size)]
    return ask("shape", "x", f"x = torch.tensor({nested})")


def counting_elements(dice: Dice) -> Question:
    shape = dice.sizes(dice.randint(2, 3), largest=6)
    subject = dice.one_of("x.numel()", "x.numel()", "x.ndim", "len(x)", "x.shape[-1]")
    return ask("value", subject, f"x = torch.zeros({listed(*shape)})")


def index_uses_a_dim(dice: Dice) -> Question:
    shape = dice.sizes(dice.randint(3, 4), largest=6)
    indices = [dice.randrange(size) for size in shape[: dice.randint(1, len(shape) - 1)]]
    return ask("shape", "y", f"x = torch.zeros({listed(*shape)})", f"y = x[{listed(*indices)}]")

"""Questions on the shape that an operation gives. Like those on memory, each has several forms."""

from tensor_tutor.tutor.practice.dice import Dice, ask, listed
from tensor_tutor.tutor.practice.question import Question


def column_with_vector(dice: Dice) -> Question:
    count = dice.randint(2, 6)
    left = dice.one_of("a", "a", "a", "a.squeeze(1)", "a.t()")
    right = dice.one_of("b", "b", "b", "b[:, None]")
    column, vector = f"a = {dice.counting(count, 1)}", f"b = torch.arange({count})"
    return ask("shape", "c", column, vector, f"c = {left} {dice.choice('+-*')} {right}")


def broadcast_finds_axis(dice: Dice) -> Question:
    shape = dice.sizes(dice.randint(2, 3))
    vector = f"v = torch.arange({dice.choice(shape)})"
    right = dice.one_of("v", "v", "v[:, None]")
    return ask("shape", "y", f"x = {dice.counting(*shape)}", vector, f"y = x + {right}")


def bare_squeeze(dice: Dice) -> Question:
    shape = [1, 1, *dice.sizes(dice.randint(1, 2))]
    dice.shuffle(shape)
    dim = dice.one_of("", "", str(dice.randrange(len(shape))))
    return ask("shape", "y", f"x = torch.ones({listed(*shape)})", f"y = x.squeeze({dim})")


def star_is_matmul(dice: Dice) -> Question:
    rows, inner, columns = dice.sizes(3, largest=5)
    right = dice.choice([(rows, inner), (inner, columns), (inner, rows)])
    operands = f"a = torch.ones({rows}, {inner})", f"b = torch.ones({listed(*right)})"
    return ask("shape", "c", *operands, f"c = a {dice.choice('*@')} b")


def tensor_constructor(dice: Dice) -> Question:
    rows, columns = dice.sizes(2, largest=6)
    given = dice.one_of(f"{rows}", f"{rows}", f"{rows}, {columns}", f"[{rows}, {columns}]")
    return ask("shape", "x", f"x = torch.{dice.one_of('Tensor', 'tensor')}({given})")


def stack_is_cat(dice: Dice) -> Question:
    shape = listed(*dice.sizes(2, largest=5))
    parts = dice.one_of("a, b", "a, b, a")
    joined = f"y = torch.{dice.one_of('stack', 'stack', 'cat')}([{parts}], dim={dice.randrange(3)})"
    return ask("shape", "y", f"a = torch.zeros({shape})", f"b = torch.ones({shape})", joined)


def chunk_count(dice: Dice) -> Question:
    length, count = dice.choice([(4, 3), (5, 4), (6, 4), (6, 5), (9, 4), (8, 5), (7, 3), (8, 4)])
    cut = f"parts = x.{dice.one_of('chunk', 'chunk', 'tensor_split')}({count})"
    return ask("value", "len(parts)", f"x = {dice.counting(length)}", cut)


def index_lists_block(dice: Dice) -> Question:
    picks = [dice.sample(range(4), dice.choice([2, 2, 3])) for _dim in range(2)]
    picked = dice.one_of("x[rows, cols]", "x[rows, cols]", "x[rows][:, cols]")
    lists = f"rows = {picks[0]}", f"cols = {picks[1]}"
    return ask("shape", "y", f"x = {dice.counting(4, 5)}", *lists, f"y = {picked}")

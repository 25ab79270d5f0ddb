"""Questions on the numbers that come out. Like those on memory, each has several forms."""

from tensor_tutor.tutor.practice.dice import Dice, ask, floats
from tensor_tutor.tutor.practice.question import Question


def dim_means_each(dice: Dice) -> Question:
    table = dice.table(*dice.sizes(2, largest=3))
    call = f"{dice.one_of('sum', 'amax', 'amin')}(dim={dice.choice([0, 0, 1, -1])})"
    return ask("value", "y", f"x = {table}", f"y = x.{call}")


def keepdim_cosmetic(dice: Dice) -> Question:
    peak = f"top = x.amax(1{dice.one_of('', '', ', keepdim=True')})"
    row = dice.randrange(2)
    return ask("value", f"y[{row}]", f"x = {dice.table(2, 2)}", peak, "y = x - top")


def max_returns_one(dice: Dice) -> Question:
    peak = f"top = x.{dice.one_of('max', 'max', 'amax')}(dim={dice.randrange(2)})"
    return ask("value", "top[1]", f"x = {dice.table(2, 3)}", peak)


def numpy_statistics(dice: Dice) -> Question:
    if dice.random() < 0.5:
        numbers = floats(dice.numbers(dice.choice([4, 4, 5])))
        return ask("value", "y", f"x = torch.tensor({numbers})", "y = x.median()")
    low, gap = dice.randint(1, 5), dice.randint(1, 4)
    numbers = floats([low, low + gap, low + 2 * gap])
    return ask("value", "y", f"x = torch.tensor({numbers})", f"y = x.{dice.one_of('std', 'var')}()")


def one_float_dtype(dice: Dice) -> Question:
    size = dice.randint(2, 4)
    right = dice.one_of("x", "x", "x", "x.float()")
    return ask(
        "truth",
        "runs",
        f"w = torch.ones({size}, {size})",
        f"x = torch.from_numpy(np.ones({size}))",
        f"y = w {dice.choice('@@+')} {right}",
    )


def every_tensor_gets_grad(dice: Dice) -> Question:
    weight, factor = dice.numbers(2)
    lines = [f"w = torch.tensor({weight}., requires_grad=True)", f"h = w * {factor}"]
    if dice.random() < 0.3:
        lines.append("h.retain_grad()")
    subject = f"{dice.choice('hhw')}.grad is None"
    return ask("truth", subject, *lines, "loss = h * h", "loss.backward()")


def repeat_is_numpy(dice: Dice) -> Question:
    length, times = dice.sizes(2, largest=3)
    call = f"{dice.one_of('repeat', 'repeat', 'repeat_interleave')}({times})"
    return ask("value", "y", f"x = torch.tensor({dice.numbers(length)})", f"y = x.{call}")


def repeated_indices_add(dice: Dice) -> Question:
    index = f"i = torch.tensor({[dice.randrange(3) for _pick in range(4)]})"
    add = dice.one_of("x[i] += 1", "x[i] += 1", "x.index_add_(0, i, torch.ones(4))")
    return ask("value", "x", "x = torch.zeros(3)", index, add)


def gather_rows(dice: Dice) -> Question:
    table, picks = f"x = {dice.counting(3, 4)}", dice.sample(range(3), 2)
    if dice.random() < 0.3:
        return ask("value", "y[0]", table, f"i = torch.tensor({picks})", "y = x.index_select(0, i)")
    index = f"i = torch.tensor({[picks]})"
    return ask("value", "y[0]", table, index, f"y = x.gather({dice.randrange(2)}, i)")

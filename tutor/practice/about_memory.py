"""Questions on layout, views, copies and writes.

Each function draws the tempting form of a line or its harmless neighbour, so that knowing the
topic does not give the answer away.
"""

from tensor_tutor.tutor.practice.dice import Dice, ask, floats, listed
from tensor_tutor.tutor.practice.question import Question


def strides(dice: Dice) -> Question:
    order = listed(*dice.sample(range(3), 3))
    view = dice.one_of(f"x.permute({order})", "x[:, 1]", "x[..., 0]", "x[:, :, ::2]", "x[1].t()")
    return ask("strides", "y", f"x = {dice.counting(*dice.sizes(3))}", f"y = {view}")


def offset(dice: Dice) -> Question:
    rows, columns = dice.sizes(2, largest=6)
    row, column = dice.randrange(1, rows), dice.randrange(1, columns)
    index = dice.one_of(f"{row}", f":, {column}", f"{row}:, {column}:", f"{row}, {column}:")
    return ask(
        "value", "y.storage_offset()", f"x = {dice.counting(rows, columns)}", f"y = x[{index}]"
    )


def contiguity(dice: Dice) -> Question:
    view = dice.one_of("[1:]", "[1]", "[:1].t()", "[:1, 1:]", ".t()", "[:, 1:]", "[:, 0]", "[::2]")
    rows, columns = dice.sample((3, 4, 5), 2)
    return ask("truth", "y.is_contiguous()", f"x = {dice.counting(rows, columns)}", f"y = x{view}")


def reshape_reorders(dice: Dice) -> Question:
    rows, columns = dice.sizes(2)
    turned = dice.one_of(f"reshape({columns}, {rows})", f"view({columns}, {rows})", "t()")
    row = dice.randrange(columns)
    return ask("value", f"y[{row}]", f"x = {dice.counting(rows, columns)}", f"y = x.{turned}")


def view_always_works(dice: Dice) -> Question:
    rows, columns = dice.choice([(3, 4), (4, 4), (3, 6), (4, 6)])
    part = dice.one_of("x.t()", "x[:, 1:]", "x[:, :2]", "x[1:]", "x[:, ::2]")
    call = dice.one_of("view(-1)", "view(-1)", "reshape(-1)", "contiguous().view(-1)")
    return ask("outcome", "y, x", f"x = {dice.counting(rows, columns)}", f"y = {part}.{call}")


def minus_one_is_batch(dice: Dice) -> Question:
    batch, rows, columns = dice.sizes(3)
    width = dice.choice([rows, columns, rows * columns, rows * columns + 1])
    batch_line = f"batch = torch.ones({batch}, {rows}, {columns})"
    return ask("shape", "y", batch_line, f"y = batch.view(-1, {width})")


def indexing_always_views(dice: Dice) -> Question:
    start, place = dice.randrange(10, 60, 10), dice.randint(1, 3)
    picked = dice.one_of(f"x > {start + place}", f"[{place}, 4]", f"{place}:", f"{place}::2")
    write = dice.one_of(f"x[{picked}][0] = 0", f"x[{picked}][0] = 0", f"x[{picked}] = 0")
    return ask("cells", "x", f"x = torch.arange({start}, {start + 6})", write)


def indexing_copies(dice: Dice) -> Question:
    one, other = dice.sample(range(3), 2)
    kept = dice.one_of("", "", ".clone()")
    swap = f"x[{one}], x[{other}] = x[{other}], x[{one}]{kept}"
    return ask("value", "x", f"x = torch.tensor({dice.numbers(3)})", swap)


def negative_step(dice: Dice) -> Question:
    picked = dice.one_of("[::-1]", "[3:0:-1]", "[::-2]", ".flip(0)", "[::2]", "[-3:]")
    return ask("outcome", "y, x", f"x = {dice.counting(dice.randint(4, 7))}", f"y = x{picked}")


def methods_mutate(dice: Dice) -> Question:
    keep = dice.one_of("", "", "x = ")
    setup = f"x = {dice.counting(*dice.sizes(2))}"
    if dice.random() < 0.5:
        call = dice.one_of("float()", "to(torch.float32)", "double()")
        return ask("truth", "x.is_floating_point()", setup, f"{keep}x.{call}")
    call = dice.one_of("t()", "transpose(0, 1)", "unsqueeze(0)", "flatten()")
    return ask("shape", "x", setup, f"{keep}x.{call}")


def expand_copies(dice: Dice) -> Question:
    rows, columns = dice.sizes(2)
    wide = dice.one_of(f"expand({rows}, {columns})", f"expand({rows}, -1)", f"repeat({rows}, 1)")
    lines = (f"row = {dice.counting(columns)}", f"y = row.{wide}")
    if dice.random() < 0.3:
        return ask("strides", "y", *lines)
    return ask("cells", "y", *lines, f"y[{dice.randrange(rows)}, {dice.randrange(columns)}] = 0")


def tensor_shares_numpy(dice: Dice) -> Question:
    maker = dice.one_of("tensor", "tensor", "from_numpy", "as_tensor")
    array = f"a = np.array({floats(dice.numbers(3))})"
    return ask("value", "x", array, f"x = torch.{maker}(a)", f"a[{dice.randrange(3)}] = 0")


def detach_copies(dice: Dice) -> Question:
    kept = dice.one_of("detach()", "detach()", "detach().clone()")
    weights = f"w = torch.tensor({floats(dice.numbers(3))})"
    write = f"y[{dice.randrange(3)}] = 0"
    return ask("cells", "w", weights, "w.requires_grad_()", f"y = w.{kept}", write)

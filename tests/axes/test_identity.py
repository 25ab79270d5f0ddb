"""Names follow identity: with every size the same, each must go where its elements go.

A random program runs twice. In PyTorch each name has a prime size of its own, so a result's shape
says which axis is which. In the tutor every size is 2, so shapes say nothing.
"""

from math import prod
from random import Random

import torch

from tensor_tutor.tutor.axes import axes_of

PRIMES = {"a": 2, "b": 3, "c": 5, "d": 7, "e": 11}
UNNAMED = 13


def operations(dice, shape):
    rank = len(shape)
    i, j = dice.randrange(rank), dice.randrange(-rank, rank)
    order = dice.sample(range(rank), rank)
    spelled = {size: name for name, size in PRIMES.items()} | {1: "1"}
    yield f"x.permute({order})"
    yield f"x.transpose({i}, {j})"
    yield f"x.movedim({i}, {j}).contiguous()"
    yield f"x.softmax({j}).flip({i})"
    yield f"x - x.mean({j}, keepdim=True)"
    if rank < 5:
        yield f"x.unsqueeze({j}) * 2"
        yield f"x[..., None] + torch.ones({dice.choice([*PRIMES, 'UNNAMED'])})"
    if rank > 1:
        yield f"x.sum({j})"
        yield f"x.select({j}, 0)"
        yield f"x[{':, ' * i}-1]"
        yield "x @ x.mT"
        yield f"x.flatten({min(i, rank - 2)}, {min(i, rank - 2) + 1})"
        yield "x.flatten().view(x.shape)"
        yield f"x @ torch.ones(x.shape[-1], {dice.choice([*PRIMES, 'UNNAMED'])})"
    if all(size in spelled for size in shape):
        yield f"x.reshape(-1).reshape({', '.join(spelled[size] for size in shape)})"


def random_program(dice):
    """Its lines, and the shape after each when sizes are primes."""
    line = f"torch.ones({', '.join(dice.sample([*PRIMES, 'UNNAMED'], 3))})"
    scope, lines, shapes = {"torch": torch, "UNNAMED": UNNAMED, **PRIMES}, [], []
    while len(lines) < 8:
        with torch.device("meta"):
            scope["x"] = eval(line, scope)
        lines.append("x = " + line.replace("UNNAMED", "2"))
        shapes.append(tuple(scope["x"].shape))
        line = dice.choice(list(operations(dice, shapes[-1])))
    return lines, shapes


def test_names_follow_identity_and_are_never_guessed(runner):
    dice, named = Random(17), 0
    for _ in range(60):
        lines, shapes = random_program(dice)
        source = "import torch; a = b = c = d = e = 2\n" + "\n".join(lines)
        trace = runner.run(source, backend="engine")
        assert trace.error is None, source
        pairs = zip(trace.steps, axes_of(trace).steps, strict=True)
        last = {step.span.line: axes.outputs[0] for step, axes in pairs}
        for number, shape in enumerate(shapes, 2):
            for axis, size in zip(last[number], shape, strict=True):
                if axis.name:
                    named += 1
                    assert prod(PRIMES[word] for word in axis.name.split("*")) == size, source
                elif "flatten" not in source:
                    assert size not in PRIMES.values(), source
    assert named > 800

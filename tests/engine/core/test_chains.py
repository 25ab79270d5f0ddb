"""Seeded chains of views, writes, broadcasts and reductions, run on both libraries."""

import random
from math import prod

import pytest
import torch

from tensor_tutor.tutor import engine
from tests.support.oracle import A, agree, observed, to_engine, wording


def _factors(rng, numel):
    """A random shape with this many elements."""
    shape = []
    while numel > 1 and len(shape) < 3:
        shape.append(rng.choice([size for size in range(1, numel + 1) if numel % size == 0]))
        numel //= shape[-1]
    shape += [numel] * (numel != 1 or rng.random() < 0.3) + [1] * (rng.random() < 0.2)
    rng.shuffle(shape)
    if shape and rng.random() < 0.3:
        shape[rng.randrange(len(shape))] = -1
    return tuple(shape)


def _index(rng, shape):
    parts = []
    for size in shape[: rng.randint(0, len(shape))]:
        start, stop = (rng.choice(["", "", rng.randint(-size, size + 1)]) for _ in range(2))
        position = rng.randint(-size, max(size - 1, 0))
        parts.append(rng.choice([f"{start}:{stop}", f"{start}::2", "1:", ":", f"{position}"]))
    for extra in ("None", "..."):
        if rng.random() < 0.2:
            parts.insert(rng.randint(0, len(parts)), extra)
    return ", ".join(parts) or "()"


def _view(rng, shape):
    """Code that moves elements but computes nothing. Some of it is wrong, on purpose."""
    ndim = len(shape)
    dim, other = (rng.randint(-max(ndim, 1), max(ndim - 1, 0)) for _ in range(2))
    size = shape[dim] if shape else 1
    grown = [rng.choice([1, 2, 3, -1]) if length == 1 else length for length in shape]
    return rng.choice(
        [
            f"[{_index(rng, shape)}]",
            f"[{_index(rng, shape)}]",
            f".view({_factors(rng, prod(shape))})",
            f".reshape({_factors(rng, prod(shape))})",
            f".permute({rng.sample(range(ndim), ndim)})",
            f".transpose({dim}, {other})",
            f".movedim({dim}, {other})",
            f".flatten({dim}, {other})",
            f".unflatten({dim}, {_factors(rng, size)})",
            f".squeeze({rng.choice(['', dim])})",
            f".unsqueeze({rng.randint(-ndim - 1, ndim)})",
            f".expand({[rng.randint(1, 2)] * rng.randint(0, 1) + grown})",
            f".narrow({dim}, {rng.randint(0, size)}, {rng.randint(0, 2)})",
            f".diagonal({rng.randint(-1, 1)}, {dim}, {other})",
            f".unfold({dim}, {rng.randint(1, 2)}, {rng.randint(1, 2)})",
            rng.choice([".contiguous()", ".clone()", ".ravel()", ".double()", ".t()", ".T"]),
        ]
    )


def _broadcast(rng, shape):
    """Code for a tensor that broadcasts to this shape, in any memory order."""
    sizes = [rng.choice([size, size, 1]) for size in shape][rng.randint(0, len(shape)) // 2 :]
    order = rng.sample(range(len(sizes)), len(sizes))
    back = [order.index(dim) for dim in range(len(sizes))]
    stored = [sizes[dim] for dim in order]
    return f"w[:{prod(sizes)}].view({stored}).permute({back})"


def _statement(rng, tensors):
    name = rng.choice(list(tensors)[-3:])
    shape = tuple(tensors[name].shape)
    new, other = f"t{len(tensors)}", _broadcast(rng, shape)
    dims = rng.sample(range(len(shape)), rng.randint(0, len(shape)))
    kinds = [
        f"{new} = {name}{_view(rng, shape)}",
        f"{new} = " + rng.choice([f"{name} + {other}", f"{other} * {name}", f"{name} - 1"]),
        f"{new} = {name}.{rng.choice(['sum', 'amax', 'mean'])}({dims}, {rng.random() < 0.5})",
        rng.choice(
            [
                f"{name}[{_index(rng, shape)}] = {rng.choice([7, 'w[3]', 'w[2:3]'])}",
                f"{name}[...] = {other}",
                f"{name}.copy_({other})",
                f"{name}.add_({other})",
                f"{name} *= 2",
                f"{name}.zero_()",
            ]
        ),
    ]
    return rng.choices(kinds, weights=[6, 1, 1, 2])[0]


def _start(rng):
    return A(*(rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 4]) for _ in range(rng.randint(0, 4))))


def _run(lines, names, w):
    """Add the tensors that the lines make to `names`, and return the errors that they meet."""
    errors = []
    for line in lines:
        try:
            exec(line, {"w": w}, names)
        except (RuntimeError, IndexError, NameError) as error:
            errors.append(f"{line}: {type(error).__name__}: {wording(error)}")
    return errors


def _program(seed, grad):
    rng = random.Random(seed)
    x, w = _start(rng).requires_grad_(grad), (A(600) % 11 - 5).requires_grad_(grad)
    lines, names = [], {"t0": x * 1}
    for _ in range(8):
        small = {name: t for name, t in names.items() if t.numel() <= 600}
        lines.append(_statement(rng, small).replace(f"t{len(small)} =", f"t{len(names)} ="))
        _run(lines[-1:], names, w)
    return lines, x, w


def check_chain(seed, grad):
    lines, x, w = _program(seed, grad)

    def run(_library, x, w):
        names = {"t0": x * 1}
        errors = _run(lines, names, w)
        return errors, list(names.values()), [t._base is None for t in names.values()]

    try:
        agree(run, x, w, grad=grad)
    except AssertionError as error:
        error.add_note("\n".join([f"seed {seed}: t0 = A{tuple(x.shape)}", *lines]))
        raise


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("grad", [False, True])
@pytest.mark.parametrize("batch", range(4))
def test_chains_agree(batch, grad):
    for seed in range(batch * 100, (batch + 1) * 100):
        check_chain(seed, grad)


def _numbered(tensor):
    """A tensor with this layout where every slot holds its own number."""
    slots = tensor.untyped_storage().nbytes() // tensor.element_size()
    return A(slots).as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def _sources_by_gradient(code, inputs):
    """PyTorch's answer: an element's sources are the inputs that its gradient reaches."""
    leaves = {name: (A(*t.shape) + 1).requires_grad_() for name, t in inputs.items()}
    names = {name: leaf.clone() for name, leaf in leaves.items()}
    exec(code, {}, names)
    found = []
    for element in names.get("result", names["x"]).flatten():
        grads = torch.autograd.grad(
            element, list(leaves.values()), retain_graph=True, materialize_grads=True
        )
        reached = [grad.flatten().nonzero().flatten().tolist() for grad in grads]
        found.append([(place, at) for place, elements in enumerate(reached) for at in elements])
    return found


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("batch", range(3))
def test_each_element_has_the_sources_that_pytorch_gives_it(batch):
    compared = 0
    for seed in range(batch * 100, (batch + 1) * 100):
        rng = random.Random(seed)
        x = A(*(rng.randint(1, 3) for _ in range(rng.randint(1, 3))))
        try:
            x = eval(f"x{_view(rng, tuple(x.shape))}{_view(rng, tuple(x.shape))}")
        except (RuntimeError, IndexError):
            x = x.mT if x.ndim > 1 else x
        shape = tuple(x.shape)
        y = eval(_broadcast(rng, shape), {"w": A(600)})
        code = rng.choice(
            [
                f"result = x{_view(rng, shape)}",
                f"result = x{_view(rng, shape)}",
                "result = x * y",
                f"result = x.sum({rng.sample(range(x.ndim), rng.randint(0, x.ndim))})",
                rng.choice(["x.add_(y)", "x.copy_(y)", f"x[{_index(rng, shape)}] = y"]),
            ]
        )
        inputs = {"x": _numbered(x), "y": y} if "y" in code.replace("copy", "") else {"x": x}
        names = dict(zip(inputs, to_engine(*inputs.values()), strict=True))
        if "result" not in code and names["x"]._layout.may_overlap():
            continue
        try:
            steps = observed(lambda: exec(code, {"torch": engine}, names))  # noqa: B023
        except (RuntimeError, IndexError):
            continue
        (step,) = steps
        ours = [sorted(sources) for sources in step.sources[0]]
        assert ours == _sources_by_gradient(code, inputs), f"seed {seed}: {code} on {shape}"
        compared += 1
    assert compared > 50

"""Runs the same code on the engine and on real PyTorch, and compares everything that shows."""

import re
import warnings
from math import prod
from typing import NamedTuple

import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import (
    Layout,
    Storage,
    Tensor,
    dtypes,
    has_values,
    set_observer,
)
from tensor_tutor.tutor.engine.install import load_everything
from tensor_tutor.tutor.trace.errors import message_of

load_everything()

torch.set_num_threads(1)


def A(*shape, dtype=torch.float32):
    """A real tensor whose values are its elements' places in reading order."""
    return torch.arange(prod(shape)).to(dtype).reshape(shape)


def layouts(tensor):
    """The same values plain, with gaps and an offset, and with the dims reversed in memory."""
    backwards = list(reversed(range(tensor.ndim)))
    source = tensor.detach()
    roomy = source.new_zeros([2 * size + 1 for size in tensor.shape] or [2])
    gaps = roomy[(slice(1, None, 2),) * tensor.ndim or 1].copy_(source)
    permuted = source.permute(backwards).contiguous().permute(backwards)
    return [t.requires_grad_(tensor.requires_grad) for t in (source.contiguous(), gaps, permuted)]


def _storage_bytes(tensor):
    # The clone keeps NumPy away from the storage, which could not be resized afterwards.
    return (
        torch.empty(0, dtype=torch.uint8).set_(tensor.untyped_storage()).clone().numpy().tobytes()
    )


def _rebuilt(value, rebuild):
    if isinstance(value, torch.Tensor):
        return rebuild(value)
    if type(value) in (list, tuple):
        return type(value)(_rebuilt(item, rebuild) for item in value)
    if isinstance(value, dict):
        return {key: _rebuilt(item, rebuild) for key, item in value.items()}
    return value


def _copies(values, new_storage, new_tensor):
    """Copies of real tensors that keep their layouts, and their sharing with one another."""
    storages, made = {}, {}

    def rebuild(tensor):
        if id(tensor) not in made:
            plain = tensor.detach().resolve_conj().resolve_neg()
            key = plain.untyped_storage()
            if key not in storages:
                storages[key] = new_storage(plain)
            made[id(tensor)] = new_tensor(storages[key], plain)
            made[id(tensor)].requires_grad = tensor.requires_grad
        return made[id(tensor)]

    return _rebuilt(tuple(values), rebuild)


def to_engine(*values):
    """A tuple of these values, with every real tensor in them rebuilt on the engine."""

    def new_tensor(storage, like):
        layout = Layout(tuple(like.shape), like.stride(), like.storage_offset())
        return Tensor._make(storage, layout, dtypes.by_name(_dtype_name(like)))

    return _copies(values, lambda tensor: Storage.holding(_storage_bytes(tensor)), new_tensor)


def fresh(*values):
    """A tuple of these values, with every real tensor in them copied along with its storage."""

    def new_tensor(storage, like):
        empty = torch.empty(0, dtype=like.dtype)
        return empty.set_(storage, like.storage_offset(), like.shape, like.stride()).data

    return _copies(values, lambda tensor: tensor.untyped_storage().clone(), new_tensor)


def to_torch(tensor):
    """An engine tensor's values, as a real tensor."""
    dtype = getattr(torch, tensor.dtype.name)
    return torch.tensor(tensor._values(), dtype=dtype).reshape(tuple(tensor.shape))


def _dtype_name(tensor):
    return str(tensor.dtype).removeprefix("torch.")


class Comparison:
    """Compares results one by one, and remembers which of them share a storage or an identity."""

    def __init__(self, strides=True, names=True, values=True, trial=None, **tolerance):
        self.may_lack_values = trial is not None and trial.may_lack_values
        self.strides, self.names, self.values, self.tolerance = strides, names, values, tolerance
        self.pairs = []

    def check(self, ours, real, where="result"):
        if isinstance(real, torch.Tensor):
            assert isinstance(ours, Tensor), f"{where}: {type(ours)} is not a tensor"
            self._check_tensor(ours, real, where)
        elif isinstance(real, list | tuple):
            assert type(ours).__name__ == type(real).__name__, f"{where}: {type(ours)}"
            assert len(ours) == len(real), f"{where}: {len(ours)} items, not {len(real)}"
            for place, pair in enumerate(zip(ours, real, strict=True)):
                self.check(*pair, f"{where}[{place}]")
        elif isinstance(real, dict):
            self.check(list(ours.items()), list(real.items()), where)
        elif isinstance(real, float | complex):
            assert type(ours) is type(real), f"{where}: {ours!r} != {real!r}"
            torch.testing.assert_close(ours, real, rtol=1.3e-6, atol=1e-5, equal_nan=True)
        else:
            assert repr(ours) == repr(real), f"{where}: {ours!r} != {real!r}"

    def _facts(self, tensor):
        facts = {"dtype": _dtype_name(tensor), "shape": tuple(tensor.shape)}
        facts["requires_grad"] = tensor.requires_grad
        if self.strides:
            facts |= {"strides": tensor.stride(), "offset": tensor.storage_offset()}
        if self.names:
            facts["grad_fn"] = type(tensor.grad_fn).__name__
        return facts

    def _check_tensor(self, ours, real, where):
        got, wanted = self._facts(ours), self._facts(real)
        assert got == wanted, f"{where}: the engine has {got}, PyTorch {wanted}"
        assert has_values(ours) or self.may_lack_values or not self.values, f"{where} has no values"
        if self.values and has_values(ours) and not torch.equal(to_torch(ours), real):
            torch.testing.assert_close(
                to_torch(ours),
                real.detach(),
                equal_nan=True,
                msg=lambda text: f"{where}: {text}\nengine {to_torch(ours)}\nPyTorch {real}",
                **self.tolerance,
            )
        for our_other, real_other, name in self.pairs:
            shares = real.untyped_storage() is real_other.untyped_storage()
            assert (ours._storage is our_other._storage) == shares, (
                f"{where} should {'' if shares else 'not '}share memory with {name}"
            )
            assert (ours is our_other) == (real is real_other), f"{where} is {name} on one side"
        self.pairs.append((ours, real, where))


def _attempt(function, *arguments):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(*arguments), None
    except Exception as error:
        return None, error


def wording(error):
    """A message without what varies from run to run, or PyTorch's C++ stack."""
    return re.sub(r"0x[0-9a-f]+", "0x", message_of(error, 100_000))


def _check_errors(ours, real, message):
    if real is None:
        raise AssertionError(f"Only the engine raised: {ours!r}") from ours
    assert ours is not None, f"Only PyTorch raised: {real!r}"
    if type(ours).__name__ != type(real).__name__ or (message and wording(ours) != wording(real)):
        raise AssertionError(f"\nengine:  {ours!r}\nPyTorch: {real!r}") from ours


def tensors_of(value):
    if isinstance(value, torch.Tensor | Tensor):
        return [value]
    return (
        [t for item in value for t in tensors_of(item)] if isinstance(value, list | tuple) else []
    )


def _can_have_gradient(tensor):
    return tensor.dtype.is_floating_point or tensor.dtype.is_complex


def _check_gradients(ours, real, our_inputs, real_inputs, message, tolerance, trial):
    """Send the same uneven gradient back through both, and compare what reaches the inputs."""
    pairs = [
        pair
        for pair in zip(tensors_of(ours), tensors_of(real), strict=True)
        if pair[1].requires_grad
    ]
    if not pairs:
        return
    our_outputs, real_outputs = zip(*pairs, strict=True)
    seeds = [(A(*out.shape) % 7 / 4 - 0.625).to(out.dtype) for out in real_outputs]
    seeds = [seed * (1 + 0.5j) if seed.is_complex() else seed for seed in seeds]
    _, real_error = _attempt(torch.autograd.backward, real_outputs, seeds)
    pairs = zip(to_engine(*seeds), our_outputs, strict=True)
    our_seeds = [seed.to(output.device) for seed, output in pairs]
    _, our_error = _attempt(engine.autograd.backward, our_outputs, our_seeds)
    if our_error or real_error:
        _check_errors(our_error, real_error, message)
        return
    leaves = [tensor for tensor in tensors_of(our_inputs) if tensor.is_leaf]
    trial.after(tensors_of([our_inputs, ours, [leaf.grad for leaf in leaves]]))
    for place, pair in enumerate(zip(tensors_of(our_inputs), tensors_of(real_inputs), strict=True)):
        if pair[1].is_leaf:
            comparison = Comparison(strides=False, trial=trial, **tolerance)
            comparison.check(pair[0].grad, pair[1].grad, f"gradient of input {place}")


class Trial:
    """What is done to the engine's tensors around a call: nothing, unless a subclass says so."""

    may_lack_values = False

    def before(self, inputs):
        pass

    def after(self, tensors):
        pass


def agree(
    function,
    *inputs,
    grad=False,
    message=True,
    strides=True,
    names=True,
    values=True,
    trial=None,
    **tolerance,
):
    """Assert that `function(torch, *inputs)` does the same on both libraries.

    The inputs are real tensors, or anything else; each side gets its own copy. With `grad`, the
    floating ones require gradients, which are compared too. `rtol` and `atol` go to
    `assert_close`. Returns PyTorch's result, or the exception that it raised.
    """
    real_inputs = fresh(*inputs)
    if grad:
        for tensor in filter(_can_have_gradient, tensors_of(real_inputs)):
            tensor.requires_grad = True
    our_inputs = to_engine(*real_inputs)
    trial = trial or Trial()
    trial.before(tensors_of(our_inputs))
    real, real_error = _attempt(function, torch, *real_inputs)
    ours, our_error = _attempt(function, engine, *our_inputs)
    if our_error or real_error:
        _check_errors(our_error, real_error, message)
        return real_error
    trial.after(tensors_of([our_inputs, ours]))
    comparison = Comparison(strides, names, values, trial, **tolerance)
    comparison.check(tensors_of(our_inputs), tensors_of(real_inputs), "inputs")
    comparison.check(ours, real)
    if grad:
        _check_gradients(ours, real, our_inputs, real_inputs, message, tolerance, trial)
    return real


class Observed(NamedTuple):
    """A finished call, with every element's sources worked out while they were still true."""

    call: object
    name: str
    family: str
    dims: tuple
    sources: list
    """For each output, for each element, a list of (input, element), or None."""


def observed(function):
    """The steps that the engine reports while `function()` runs."""
    steps = []

    class Collector:
        def before(self, call):
            pass

        def after(self, call):
            sources = [
                [call.sources(place, element) for element in range(output.numel())]
                for place, output in enumerate(call.outputs)
            ]
            steps.append(Observed(call, call.name, call.family, call.dims, sources))

    set_observer(Collector())
    try:
        function()
    finally:
        set_observer(None)
    return steps

"""`torch.autograd.functional`: whole tables of derivatives, one backward pass to a row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._core import FUNCTIONS, Refusal, Tensor, enable_grad, quiet
from ._missing import missing_from
from ._ops.autograd.gradients import gradients_of

__all__ = ["hessian", "jacobian", "vjp"]
__getattr__ = missing_from("torch.autograd.functional")

_Several = tuple[Tensor, ...]


def _several(given: Any, call: str, **options: object) -> _Several:
    tensors = given if isinstance(given, tuple) else (given,)
    if not all(isinstance(tensor, Tensor) for tensor in tensors):
        raise Refusal(f"{call} of something other than tensors")
    for name, chosen in options.items():
        if chosen:
            raise Refusal(f"{call} with {name}")
    return tensors


def _like(given: object, results: tuple[Any, ...]) -> Any:
    """A tuple for a tuple, and the only result for a lone tensor."""
    return results if isinstance(given, tuple) else results[0]


def _watched(inputs: _Several, create_graph: bool) -> _Several:
    """Stand-ins that require grad, so that the caller's own tensors are left as they are."""
    with quiet():
        return tuple(
            x.view_as(x) if create_graph and x.requires_grad else x.detach().requires_grad_()
            for x in inputs
        )


def _gradients(outputs: _Several, inputs: _Several, seeds: _Several, create_graph: bool) -> Any:
    """Zeros for an input that the outputs do not depend on."""
    live = [pair for pair in zip(outputs, seeds, strict=True) if pair[0].requires_grad]
    found: Any = [None] * len(inputs)
    if live:
        outputs, seeds = zip(*live, strict=True)
        found = gradients_of(outputs, inputs, seeds, True, create_graph, allow_unused=True)
    zeros_like = FUNCTIONS["zeros_like"]
    return tuple(zeros_like(x) if g is None else g for x, g in zip(inputs, found, strict=True))


def _tables(output: Tensor, inputs: _Several, create_graph: bool) -> _Several:
    """For each input, the derivative of every element of `output` by every element of it."""
    one = output.new_ones(())
    rows = [_gradients((y,), inputs, (one,), create_graph) for y in output.reshape(-1)]
    return tuple(
        FUNCTIONS["stack"]([row[place] for row in rows]).view(output.shape + x.shape)
        for place, x in enumerate(inputs)
    )


def jacobian(
    func: Callable[..., Any],
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """The derivative of each output element by each input element."""
    forward = strategy != "reverse-mode"
    given = _several(inputs, "jacobian", strict=strict, vectorize=vectorize, strategy=forward)
    with enable_grad():
        watched = _watched(given, create_graph)
        result = func(*watched)
        with quiet():
            tables = [_tables(y, watched, create_graph) for y in _several(result, "jacobian")]
    return _like(result, tuple(_like(inputs, table) for table in tables))


def hessian(
    func: Callable[..., Any],
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    """The second derivatives of a function that gives one number."""

    def one_number(*watched: Tensor) -> Tensor:
        result = func(*watched)
        if not isinstance(result, Tensor):
            raise Refusal("hessian of a function that gives no single tensor")
        if result.numel() != 1:
            raise RuntimeError(
                "The Tensor returned by the function given to hessian should contain a single "
                "element"
            )
        return result.view(())

    def slopes(*watched: Tensor) -> Any:
        return _like(inputs, jacobian(one_number, watched, create_graph=True))

    return jacobian(slopes, inputs, create_graph, strict, vectorize, outer_jacobian_strategy)


def vjp(
    func: Callable[..., Any],
    inputs: Any,
    v: Any = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and `v` times its Jacobian."""
    with enable_grad():
        watched = _watched(_several(inputs, "vjp", strict=strict), create_graph)
        result = func(*watched)
    outputs = _several(result, "vjp")
    with quiet():
        seeds = (outputs[0].new_ones(outputs[0].shape),) if v is None else _several(v, "vjp")
        fits = [seed.shape for seed in seeds] == [y.shape for y in outputs]
        if not fits or (v is None and outputs[0].numel() != 1):
            raise Refusal("vjp without a v of the output's shape")
        products = _gradients(outputs, watched, seeds, create_graph)
        shown = outputs if create_graph else tuple(y.detach() for y in outputs)
    return _like(result, shown), _like(inputs, products)

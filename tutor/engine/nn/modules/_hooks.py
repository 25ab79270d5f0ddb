"""Runs a module's hooks: functions that see, and may replace, what goes in and what comes out."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..._core import Tensor, quiet, tracking, warn
from ..._core.function import Function
from ..._core.nodes import RemovableHandle

TABLES = (
    *("_backward_pre_hooks", "_backward_hooks", "_forward_hooks", "_forward_pre_hooks"),
    *("_state_dict_hooks", "_state_dict_pre_hooks"),
    *("_load_state_dict_pre_hooks", "_load_state_dict_post_hooks"),
)

Values = tuple[Any, ...]


class Hook(NamedTuple):
    """A forward hook, with the options that it was registered with."""

    function: Callable[..., Any]
    with_kwargs: bool
    always_call: bool = False

    def __call__(self, module: Any, args: Values, kwargs: dict[str, Any], *output: Any) -> Any:
        given = (args, kwargs) if self.with_kwargs else (args,)
        return self.function(module, *given, *output)


def add_hook(table: OrderedDict[int, Any], hook: Any, prepend: bool = False) -> RemovableHandle:
    handle = RemovableHandle(table, hook)
    table.move_to_end(handle.id, last=not prepend)
    return handle


def any_around_forward(module: Any) -> bool:
    return bool(
        module._backward_hooks
        or module._backward_pre_hooks
        or module._forward_hooks
        or module._forward_pre_hooks
    )


def call_with_hooks(module: Any, args: Values, kwargs: dict[str, Any]) -> Any:
    watcher = _GradientWatcher(module)
    output, finished = None, set()
    try:
        for hook in list(module._forward_pre_hooks.values()):
            args, kwargs = _new_arguments(hook, hook(module, args, kwargs), args, kwargs)
        args = watcher.watch_inputs(args)
        output = module.forward(*args, **kwargs)
        for key, hook in list(module._forward_hooks.items()):
            finished.add(key)
            changed = hook(module, args, kwargs, output)
            output = output if changed is None else changed
    except Exception:
        for key, hook in list(module._forward_hooks.items()):
            if hook.always_call and key not in finished:
                _call_despite_error(hook, module, args, kwargs, output)
        raise
    return watcher.watch_outputs(output)


def _new_arguments(
    hook: Hook, answer: Any, args: Values, kwargs: dict[str, Any]
) -> tuple[Values, dict[str, Any]]:
    if answer is None:
        return args, kwargs
    if not hook.with_kwargs:
        return answer if isinstance(answer, tuple) else (answer,), kwargs
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise RuntimeError(
            "forward pre-hook must return None or a tuple of (new_args, new_kwargs), but got "
            f"{answer}."
        )
    return answer


def _call_despite_error(hook: Hook, *arguments: Any) -> None:
    try:
        hook(*arguments)
    except Exception as error:
        warn(
            "module forward hook with ``always_call=True`` raised an exception that was silenced "
            f"as another error was raised in forward: {error}"
        )


class BackwardHookFunction(Function):
    """Changes nothing. Its node is the one place that all of several gradients pass through."""

    @staticmethod
    def forward(ctx: Any, *tensors: Tensor) -> tuple[Tensor, ...]:
        ctx.mark_non_differentiable(*(t for t in tensors if not t.requires_grad))
        return tensors

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, ...]:
        return grads


def _through_gate(values: Values, on_gradients: Callable[[Values], Any]) -> Values | None:
    """The values, with a function that sees and returns their gradients. None if they have none."""
    if not tracking(*values):
        return None
    places = [place for place, value in enumerate(values) if isinstance(value, Tensor)]

    def spread(tensors: Sequence[Any], others: Values) -> Values:
        found = dict(zip(places, tensors, strict=True))
        return tuple(found.get(place, other) for place, other in enumerate(others))

    def hook(passed: Values, received: Values) -> Values:
        grads = on_gradients(spread(received, (None,) * len(values)))
        return tuple(grads[place] for place in places)

    with quiet():
        gated = BackwardHookFunction.apply(*(values[place] for place in places))
    next(t.grad_fn for t in gated if t.grad_fn is not None).register_hook(hook)
    return spread(gated, values)


class _GradientWatcher:
    """Runs the backward hooks for one call of a module."""

    def __init__(self, module: Any) -> None:
        self._module = module
        self._pre_hooks = list(module._backward_pre_hooks.values())
        self._hooks = list(module._backward_hooks.values())
        self._input_count = 0
        self._inputs_have_gradients = False
        self._grad_output: Values | None = None

    def watch_inputs(self, args: Values) -> Values:
        if not (self._hooks or self._pre_hooks):
            return args
        gated = _through_gate(args, self._on_grad_input)
        self._input_count, self._inputs_have_gradients = len(args), gated is not None
        return gated or args

    def watch_outputs(self, output: Any) -> Any:
        if not (self._hooks or self._pre_hooks):
            return output
        if not isinstance(output, Tensor | tuple):
            warn(
                "For backward hooks to be called, module output should be a Tensor or a tuple of "
                f"Tensors but received {type(output)}"
            )
        if not isinstance(output, tuple):
            return (_through_gate((output,), self._on_grad_output) or (output,))[0]
        gated = _through_gate(output, self._on_grad_output) or output
        return gated if type(output) is tuple else type(output)(*gated)

    def _on_grad_output(self, grads: Values) -> Values:
        for hook in self._pre_hooks:
            grads = _replaced(grads, hook(self._module, grads), "pre hook", "grad_output")
        self._grad_output = grads
        if self._hooks and not self._inputs_have_gradients:
            warn(
                "Full backward hook is firing when gradients are computed with respect to module "
                "outputs since no inputs require gradients. See https://docs.pytorch.org/docs/main/"
                "generated/torch.nn.Module.html#torch.nn.Module.register_full_backward_hook for "
                "more details."
            )
            for hook in self._hooks:
                answer = hook(self._module, (None,) * self._input_count, grads)
                if answer is not None and any(grad is not None for grad in answer):
                    raise RuntimeError(
                        "Backward hook for Modules where no input requires gradient should always "
                        "return None or None for all gradients."
                    )
        return grads

    def _on_grad_input(self, grads: Values) -> Values:
        grad_output, self._grad_output = self._grad_output, None
        for hook in self._hooks if grad_output is not None else ():
            grads = _replaced(grads, hook(self._module, grads, grad_output), "hook", "grad_input")
        return grads


def _replaced(grads: Values, answer: Any, hook: str, what: str) -> Values:
    if answer is not None and len(answer) != len(grads):
        raise RuntimeError(
            f"Backward {hook} returned an invalid number of {what}, got {len(answer)}, but "
            f"expected {len(grads)}"
        )
    return grads if answer is None else tuple(answer)

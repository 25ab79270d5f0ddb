"""`torch.autograd.Function`: an operation whose gradient the learner writes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ClassVar

from .._limits import Refusal
from .._missing import missing_from
from .graph import as_view, attach, can_have_gradient, track, tracking
from .modes import no_grad
from .nodes import Node, Output, Saved, edge_to
from .tensor import Tensor
from .writes import check_writable

__all__ = ["Function", "FunctionCtx", "once_differentiable"]
__getattr__ = missing_from("torch.autograd.function")


class FunctionCtx(Node):
    """The `ctx` that `forward` fills in and `backward` reads. It is also the `grad_fn`."""

    _function: ClassVar[type[Function]]

    def __init__(self, inputs: Sequence[Any]) -> None:
        self._is_tensor = [isinstance(input, Tensor) for input in inputs]
        super().__init__([edge_to(input) for input in inputs if isinstance(input, Tensor)])
        self.needs_input_grad = tuple(isinstance(i, Tensor) and i.requires_grad for i in inputs)
        self._tracked = tracking(*inputs)
        self._to_save: tuple[Tensor | None, ...] = ()
        self._dirty: tuple[Tensor, ...] = ()
        self._non_differentiable: tuple[Tensor, ...] = ()
        self._materialize = True
        self._output_places: list[int | None] = []

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self._to_save = tensors

    def mark_dirty(self, *tensors: Tensor) -> None:
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        self._non_differentiable = tensors

    def set_materialize_grads(self, value: bool) -> None:
        self._materialize = value

    @property
    def saved_tensors(self) -> tuple[Tensor | None, ...]:
        self._check_saved()
        return self._to_save

    def apply(self, *grads: Any) -> Any:
        """Calls the learner's `backward` directly."""
        function = self._function
        if function.vjp is Function.vjp:
            return function.backward(self, *grads)
        if function.backward is not Function.backward:
            raise RuntimeError(
                "Implementing both 'backward' and 'vjp' for a custom Function is not allowed. You "
                "should only implement one of them."
            )
        return function.vjp(self, *grads)

    def _adopt(self, outputs: Sequence[Any], inputs: Sequence[Any]) -> list[Any]:
        """Become the `grad_fn` of what `forward` returned."""
        adopted = []
        for output in outputs:
            is_tensor = isinstance(output, Tensor)
            self._output_places.append(len(self._outputs) if is_tensor else None)
            adopted.append(self._adopt_tensor(output, inputs) if is_tensor else output)
        for place, tensor in enumerate(self._to_save):
            if isinstance(tensor, Tensor):
                self._saved.append(Saved(tensor))
            elif tensor is not None:
                raise TypeError(
                    f"save_for_backward can only save variables, but argument {place} is of type "
                    f"{type(tensor).__name__}"
                )
        return adopted

    def _adopt_tensor(self, output: Tensor, inputs: Sequence[Any]) -> Tensor:
        wanted = can_have_gradient(output) and not _among(output, self._non_differentiable)
        if _among(output, self._dirty):
            check_writable(output)
            if output._base is not None:
                raise Refusal("mark_dirty on a view")
        elif _among(output, inputs) or output._requires_grad or output._grad_fn is not None:
            # An input that comes straight back keeps its own history, so a view stands in.
            output = as_view(output._alias(), output) if wanted else output._alias()
        if output._view is not None:
            output._view.made = "in a custom Function"
        if wanted:
            attach(output, self, len(self._outputs))
        self._outputs.append(Output.of(output))
        return output

    def _apply(self, grads: Sequence[Tensor | None], wanted: Sequence[bool]) -> list[Tensor | None]:
        grads = self._with_zeros(grads) if self._materialize else grads
        given = [None if place is None else grads[place] for place in self._output_places]
        returned = self.apply(*given)
        returned = returned if isinstance(returned, tuple) else (returned,)
        expected = len(self._is_tensor)
        if len(returned) < expected or any(extra is not None for extra in returned[expected:]):
            raise RuntimeError(
                f"function {self.name()} returned an incorrect number of gradients "
                f"(expected {expected}, got {len(returned)})"
            )
        for place, (grad, is_tensor) in enumerate(zip(returned, self._is_tensor, strict=False)):
            if grad is not None and not is_tensor:
                raise RuntimeError(
                    f"function {self.name()} returned a gradient different than None at position "
                    f"{place + 1}, but the corresponding forward input was not a Variable"
                )
            if grad is not None and not isinstance(grad, Tensor):
                raise RuntimeError(f"expected Variable or None (got {type(grad).__name__})")
        return [g for g, is_tensor in zip(returned, self._is_tensor, strict=False) if is_tensor]

    def _free(self) -> None:
        self._to_save, self._saved, self._freed = (), [], True

    def __repr__(self) -> str:
        return f"<torch.autograd.function.{type(self).__name__} object at {id(self):#x}>"


def _among(tensor: Tensor, items: Sequence[Any]) -> bool:
    return any(tensor is item for item in items)


class Function:
    """Subclass it with static `forward` and `backward` methods, and call `apply`."""

    _context: ClassVar[type[FunctionCtx]]

    def __init_subclass__(cls) -> None:
        members = {"_function": cls, "__module__": "torch.autograd.function"}
        cls._context = type(f"{cls.__name__}Backward", (FunctionCtx,), members)

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise RuntimeError(
            "Legacy autograd function with non-static forward method is deprecated. Please use "
            "new-style autograd function with static forward method. (Example: "
            "https://pytorch.org/docs/stable/autograd.html#torch.autograd.Function)"
        )

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(
            "You must implement the forward function for custom autograd.Function."
        )

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        """Define this to keep `ctx` out of `forward`."""
        raise NotImplementedError("setup_context is not implemented.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError(
            "You must implement either the backward or vjp method for your custom "
            "autograd.Function to use it with backward mode AD."
        )

    vjp = backward

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        separate_setup = cls.setup_context is not Function.setup_context
        if kwargs or separate_setup:
            args = _as_positional(cls.forward, args, kwargs, takes_ctx=not separate_setup)
        ctx = cls._context(args)
        with no_grad():
            result = cls.forward(*args) if separate_setup else cls.forward(ctx, *args)
            if separate_setup:
                cls.setup_context(ctx, args, result)
        if not ctx._tracked:
            return result
        if isinstance(result, tuple):
            return tuple(ctx._adopt(result, args))
        return ctx._adopt([result], args)[0]


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a `backward` that autograd cannot follow, so that a second derivative is an error."""

    def fail(*grads: Tensor) -> Tensor:
        raise RuntimeError(
            "trying to differentiate twice a function that was marked with @once_differentiable"
        )

    def cut_off(grad: object) -> object:
        if not isinstance(grad, Tensor):
            return grad
        leaf = grad._alias()
        leaf._requires_grad = True
        return track(grad._alias(), "Error", (leaf, fail))

    @wraps(backward)
    def guarded(ctx: Any, *grads: Any) -> Any:
        with no_grad():
            found = backward(ctx, *grads)
        if not tracking(*grads):
            return found
        return tuple(map(cut_off, found if isinstance(found, tuple) else (found,)))

    return guarded


def _as_positional(
    forward: Any, args: tuple[Any, ...], kwargs: dict[str, Any], *, takes_ctx: bool
) -> tuple[Any, ...]:
    from inspect import signature  # Slow to import, and needed only here.

    bound = signature(forward).bind(*[None] * takes_ctx, *args, **kwargs)
    if not takes_ctx:
        bound.apply_defaults()
    if bound.kwargs:
        raise Refusal("Passing this keyword argument to Function.apply")
    return bound.args[takes_ctx:]

"""Asking for gradients: `backward`, `autograd.grad`, `.grad`, hooks, and leaving the graph."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

from ..._core import (
    Refusal,
    Tensor,
    filled,
    method,
    note_same_order,
    operation,
    preserved_strides,
    type_name,
    warn,
)
from ..._core.backward import run_backward
from ..._core.graph import can_have_gradient
from ..._core.nodes import Edge, RemovableHandle, edge_to
from ..._core.registry import add_setter
from ..._core.tensor import Version


def _as_tuple(tensors: Any) -> tuple[Any, ...]:
    return (tensors,) if isinstance(tensors, Tensor) else tuple(tensors)


def _starting_gradient(output: Tensor, given: object, place: int) -> Tensor:
    if given is None:
        if output.numel() != 1:
            raise RuntimeError("grad can be implicitly created only for scalar outputs")
        if not output.dtype.is_floating_point:
            raise RuntimeError(
                "grad can be implicitly created only for real scalar outputs but got "
                f"{output.dtype}"
            )
        return filled(1, output.shape, output.dtype)
    if not isinstance(given, Tensor):
        raise TypeError(f"gradients can be either Tensors or None, but got {type(given).__name__}")
    if given.shape != output.shape:
        raise RuntimeError(
            f"Mismatch in shape: grad_output[{place}] has a shape of {given.shape} and "
            f"output[{place}] has a shape of {output.shape}."
        )
    if given.dtype.is_complex != output.dtype.is_complex:
        raise RuntimeError(
            "For complex Tensors, both grad_output and output are required to have the same "
            f"dtype. Mismatch in dtype: grad_output[{place}] has a dtype of {given.dtype} and "
            f"output[{place}] has a dtype of {output.dtype}."
        )
    return given


def _roots(outputs: Any, gradients: Any) -> tuple[list[Edge], list[Tensor]]:
    """Where a backward pass starts, and with which gradients."""
    outputs = _as_tuple(outputs)
    gradients = (None,) * len(outputs) if gradients is None else _as_tuple(gradients)
    if len(gradients) < len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(gradients)} gradients")
    edges, grads = [], []
    for place, (output, given) in enumerate(zip(outputs, gradients, strict=False)):
        if not isinstance(output, Tensor):
            raise AttributeError(f"'{type_name(output)}' object has no attribute 'requires_grad'")
        if given is not None or output.requires_grad:
            grads.append(_starting_gradient(output, given, place))
        edges.append(edge_to(output))
        if edges[-1].node is None:
            raise RuntimeError(
                f"element {place} of tensors does not require grad and does not have a grad_fn"
            )
    return edges, grads


def _input_edges(inputs: tuple[Any, ...]) -> list[Edge]:
    for input in inputs:
        if not isinstance(input, Tensor):
            raise RuntimeError(
                f"all inputs have to be Tensors or GradientEdges, but got {type_name(input)}"
            )
        if not input.requires_grad:
            raise RuntimeError("One of the differentiated Tensors does not require grad")
    return [edge_to(input) for input in inputs]


@operation("backward", name="backward", namespace="autograd", differentiable=False)
def backward_from(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: Any = None,
    create_graph: Any = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    """Adds the gradients of several tensors to the `.grad` of the leaves that they came from."""
    if grad_variables is not None:
        warn("`grad_variables` is deprecated. Use `grad_tensors` instead.")
        if grad_tensors is not None:
            raise Refusal("backward with both grad_tensors and grad_variables")
        grad_tensors = grad_variables
    if inputs is not None:
        inputs = _as_tuple(inputs)
        if not inputs:
            raise RuntimeError("`inputs` argument to `backward()` cannot be empty.")
    edges, grads = _roots(tensors, grad_tensors)
    for input in inputs or ():
        if isinstance(input, Tensor):
            retain_grad(input)
    run_backward(
        edges,
        grads,
        retain_graph=bool(create_graph if retain_graph is None else retain_graph),
        create_graph=bool(create_graph),
        inputs=None if inputs is None else _input_edges(inputs),
    )


@operation("backward", function=False, differentiable=False)
def backward(
    input: Tensor,
    gradient: Any = None,
    retain_graph: Any = None,
    create_graph: Any = False,
    inputs: Any = None,
) -> None:
    """Adds this tensor's gradient to the `.grad` of each leaf that it came from."""
    backward_from(input, gradient, retain_graph, create_graph, inputs=inputs)


@operation("backward", name="grad", namespace="autograd", differentiable=False)
def gradients_of(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: Any = None,
    create_graph: Any = False,
    only_inputs: Any = True,
    allow_unused: bool | None = None,
    is_grads_batched: Any = False,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    """Returns the gradients of outputs with respect to inputs, and leaves every `.grad` alone."""
    if is_grads_batched:
        raise Refusal("autograd.grad with is_grads_batched")
    if not only_inputs:
        warn("only_inputs argument is deprecated and is ignored now (defaults to True).")
    if materialize_grads and allow_unused is False:
        raise ValueError(
            "Expected allow_unused to be True or not passed when materialize_grads=True, but got: "
            "allow_unused=False."
        )
    inputs = _as_tuple(inputs)
    edges, grads = _roots(outputs, grad_outputs)
    if not inputs:
        raise RuntimeError("`inputs` argument to `grad()` cannot be empty.")
    found = run_backward(
        edges,
        grads,
        retain_graph=bool(create_graph if retain_graph is None else retain_graph),
        create_graph=bool(create_graph),
        inputs=_input_edges(inputs),
        accumulate=False,
    )
    for place, input in enumerate(inputs):
        if found[place] is None and materialize_grads:
            zeros = filled(0, input.shape, input.dtype, preserved_strides(input._layout))
            found[place] = zeros.requires_grad_(bool(create_graph))
        elif found[place] is None and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {place} appears to not have been used in the "
                "graph. Set allow_unused=True if this is the desired behavior."
            )
    return tuple(found)


def _get_grad(self: Tensor) -> Tensor | None:
    is_leaf = self._grad_fn is None and self.is_leaf
    if self._grad is None and not is_leaf and not self._retains_grad:
        warnings.warn(
            "The .grad attribute of a Tensor that is not a leaf Tensor is being accessed. Its "
            ".grad attribute won't be populated during autograd.backward(). If you indeed want "
            "the .grad field to be populated for a non-leaf Tensor, use .retain_grad() on the "
            "non-leaf Tensor. If you access the non-leaf Tensor by mistake, make sure you access "
            "the leaf Tensor instead. See github.com/pytorch/pytorch/pull/30531 for more "
            "information.",
            stacklevel=3,
        )
    return self._grad


def _set_grad(self: Tensor, grad: Any = None) -> None:
    if grad is not None:
        if not isinstance(grad, Tensor):
            raise TypeError(
                "assigned grad expected to be a Tensor or None but got grad of type "
                f"{type_name(grad)}"
            )
        if grad is self:
            raise RuntimeError("can't assign Variable as its own grad")
        if grad.dtype is not self.dtype:
            raise RuntimeError(
                f"attempting to assign a gradient with dtype '{grad.dtype.c_name}' to a tensor "
                f"with grad_dtype '{self.dtype.scalar_name}'. The gradient must match the "
                "tensor's grad_dtype (defaults to the tensor's dtype). You can set the tensor's "
                "grad_dtype attribute with a specific dtype, or None to allow any dtype. Set "
                "grad_dtype with caution. Diverging the dtypes of a tensor and its gradient may "
                "break downstream systems that assume they match."
            )
        if grad.device is not self.device:
            raise RuntimeError(
                f"attempting to assign a gradient with device type '{grad.device.type}' to a "
                f"tensor with device type '{self.device.type}'. Please ensure that the gradient "
                "and the tensor are on the same device"
            )
        if grad.shape != self.shape:
            raise RuntimeError(
                f"attempting to assign a gradient of size '{list(grad.shape)}' to a tensor of size "
                f"'{list(self.shape)}'. Please ensure that the gradient and the tensor are the "
                "same size"
            )
    self._grad = grad


method(property(_get_grad, _set_grad, _set_grad), name="grad")
method(property(lambda self: self._retains_grad), name="retains_grad")
method(property(lambda self: self._writes.count), name="_version")


@operation("other", function=False, differentiable=False)
def requires_grad_(input: Tensor, requires_grad: bool = True) -> Tensor:
    """Starts, or stops, recording what is done with a leaf."""
    if requires_grad and not can_have_gradient(input):
        raise RuntimeError("only Tensors of floating point dtype can require gradients")
    if input.is_leaf or not requires_grad:
        input.requires_grad = requires_grad
    return input


@operation(None, function=False, differentiable=False)
def retain_grad(input: Tensor) -> None:
    """Makes `backward` fill in the `.grad` of a tensor that is not a leaf."""
    if not input.requires_grad:
        raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
    input._retains_grad = not input.is_leaf


def _check_can_hook(input: Tensor) -> None:
    if not input.requires_grad:
        raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")


@operation(None, function=False, differentiable=False)
def register_hook(input: Tensor, hook: Callable[..., Any]) -> RemovableHandle:
    """Calls a function with each gradient that arrives, and uses what it returns instead."""
    _check_can_hook(input)
    node = input.grad_fn
    if node is not None:
        return RemovableHandle(node._tensor_hooks.setdefault(input.output_nr, {}), hook)
    if input._hooks is None:
        input._hooks = {}
    return RemovableHandle(input._hooks, hook)


@operation(None, function=False, differentiable=False)
def register_post_accumulate_grad_hook(input: Tensor, hook: Callable[..., Any]) -> RemovableHandle:
    """Calls a function with a leaf each time that its `.grad` has been updated."""
    _check_can_hook(input)
    if not input.is_leaf:
        raise RuntimeError("post accumulate grad hooks cannot be registered on non-leaf tensors")
    if input._post_accumulate_hooks is None:
        input._post_accumulate_hooks = {}
    return RemovableHandle(input._post_accumulate_hooks, hook)


@operation("view", differentiable=False)
def detach(input: Tensor) -> Tensor:
    """The same memory with no history. Writes to it are still noticed by autograd."""
    result = input._alias()
    note_same_order(result, input)
    return result


@operation("other", differentiable=False)
def detach_(input: Tensor) -> Tensor:
    """Makes this tensor a leaf that needs no gradient."""
    if input._base is not None:
        raise RuntimeError(
            "Can't detach views in-place. Use detach() instead. If you are using "
            "DistributedDataParallel (DDP) for training, and gradient_as_bucket_view is set as "
            "True, gradients are views of DDP buckets, and hence detach_() cannot be called on "
            "these gradients. To fix this error, please refer to the Optimizer.zero_grad() "
            "function in torch/optim/optimizer.py as the solution."
        )
    input._requires_grad, input._grad_fn, input.output_nr = False, None, 0
    return input


@operation("view", attribute=True, differentiable=False)
def data(input: Tensor) -> Tensor:
    """The same memory with no history. Autograd does not notice writes to it."""
    result = input._alias()
    result._writes = Version()
    note_same_order(result, input)
    return result


def _set_data(self: Tensor, new: Any) -> None:
    if not isinstance(new, Tensor):
        raise TypeError(f"Variable data has to be a tensor, but got {type_name(new)}")
    if self.requires_grad and not can_have_gradient(new):
        raise RuntimeError(
            "data set to a tensor that requires gradients must be floating point or complex dtype"
        )
    if (new.dtype, new.shape, new.device) != (self.dtype, self._layout.shape, self.device):
        self._accumulator = None
    self._storage, self._layout, self._dtype = new._storage, new._layout, new.dtype
    self._conjugated = new._conjugated


add_setter("data", _set_data)


@operation(None)
def is_inference(input: Tensor) -> bool:
    """Whether the tensor was made under `inference_mode`."""
    return input._inference

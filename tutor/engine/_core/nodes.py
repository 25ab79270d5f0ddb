"""The nodes of the autograd graph: what `grad_fn` holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple
from weakref import ref

from .._limits import Refusal
from ..geometry.shapes import Shape
from ..geometry.strides import preserved_strides
from .devices import Device
from .dtypes import DType, is_inexact
from .results import copy_of, filled
from .tensor import Hooks, Tensor

Formula = Callable[..., Any]
"""Turns the gradients of an operation's results into the gradient of one operand."""

_serial_numbers = count()


class RemovableHandle:
    """Keeps a hook registered until `remove` is called."""

    def __init__(self, hooks: Hooks, hook: Callable[..., Any]) -> None:
        self.id = next(_serial_numbers)
        self._hooks = hooks
        hooks[self.id] = hook

    def remove(self) -> None:
        self._hooks.pop(self.id, None)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


class Edge(NamedTuple):
    """Leads to the node that made a tensor, and says which of its results that was."""

    node: Node | None
    output: int


NOWHERE = Edge(None, 0)


class Output(NamedTuple):
    """What a node remembers about a tensor that it made."""

    shape: Shape
    dtype: DType
    tensor: ref[Tensor]
    device: Device

    @staticmethod
    def of(tensor: Tensor) -> Output:
        return Output(tensor._layout.shape, tensor.dtype, ref(tensor), tensor.device)


class Saved:
    """A tensor that a formula reads, and how often it had been written when it was saved."""

    def __init__(self, tensor: Tensor) -> None:
        if tensor._inference:
            raise RuntimeError(
                "Inference tensors cannot be saved for backward. Please do not use Tensors "
                "created in inference mode in computation tracked by autograd. To work around "
                "this, you can make a clone to get a normal tensor and use it in autograd, or "
                "use `torch.no_grad()` instead of `torch.inference_mode()`."
            )
        self.tensor = tensor
        self.writes = tensor._writes.count

    def check(self, owner: Node) -> None:
        tensor = self.tensor
        if tensor._writes.count == self.writes:
            return
        made = [place for place, output in enumerate(owner._outputs) if output.tensor() is tensor]
        node, place = (owner, made[0]) if made else (tensor.grad_fn, tensor.output_nr)
        node = node if is_inexact(tensor.dtype) else None
        maker = f", which is output {place} of {node.forward_name()}," if node else ""
        raise RuntimeError(
            "one of the variables needed for gradient computation has been modified by an "
            f"inplace operation: [{legacy_type(tensor)} {list(tensor.shape)}]"
            f"{maker} is at version {tensor._writes.count}; expected version {self.writes} "
            "instead. Hint: enable anomaly detection to find the operation that failed to "
            "compute its gradient, with torch.autograd.set_detect_anomaly(True, check_nan=False)."
        )


def legacy_type(tensor: Tensor) -> str:
    """PyTorch gives the older dtypes their names from Python, and the rest those from C++."""
    name, on_gpu = tensor.dtype.scalar_name, tensor.device.type == "cuda"
    if name in ("Bool", "BFloat16") or tensor.dtype.is_complex:
        return f"{'CUDA' if on_gpu else 'CPU'}{name}Type"
    return f"torch.{'cuda.' * on_gpu}{name}Tensor"


class Node:
    """One operation in the graph. It passes its results' gradients on to its operands."""

    _saves_always = False
    """PyTorch saves even a Python number as a tensor, when it is a factor or a divisor."""

    def __init__(self, edges: Sequence[Edge], formulas: Sequence[Formula | None] = ()) -> None:
        self._edges = tuple(edges)
        self._formulas = formulas
        self._outputs: list[Output] = []
        self._saved: list[Saved] = []
        self._freed = False
        self._serial: float = next(_serial_numbers)
        """Later operations run first in a backward pass."""
        self._tensor_hooks: dict[int, Hooks] = {}
        self._pre_hooks: Hooks = {}
        self._post_hooks: Hooks = {}

    def name(self) -> str:
        name = type(self).__name__
        built_in = name in ("AccumulateGrad", "CopySlices", "CopyBackwards")
        return f"torch::autograd::{name}" if built_in else name

    def forward_name(self) -> str:
        """What PyTorch's errors call the operation: `MulBackward0` is `Mul`."""
        operation, _backward, variant = self.name().rpartition("Backward")
        if operation and variant in ("", "0"):
            return operation
        return operation + variant if variant.isdigit() else self.name()

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_saved_", "_raw_saved_")) or name == "metadata":
            raise Refusal(f"grad_fn.{name}")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object at {id(self):#x}>"

    @property
    def next_functions(self) -> tuple[tuple[Node | None, int], ...]:
        return tuple((edge.node, edge.output) for edge in self._edges)

    def register_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return RemovableHandle(self._post_hooks, hook)

    def register_prehook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return RemovableHandle(self._pre_hooks, hook)

    def __call__(self, *grads: Tensor) -> Any:
        passed = self._apply(grads, [edge.node is not None for edge in self._edges])
        return passed[0] if len(passed) == 1 else tuple(passed)

    def _apply(self, grads: Sequence[Tensor | None], wanted: Sequence[bool]) -> list[Tensor | None]:
        """The gradient for each edge that is wanted."""
        self._check_saved()
        if all(grad is None for grad in grads):
            return [None] * len(self._edges)
        grads = self._with_zeros(grads)
        pairs = zip(self._formulas, wanted, strict=True)
        return [formula(*grads) if formula and want else None for formula, want in pairs]

    def _with_zeros(self, grads: Sequence[Tensor | None]) -> list[Tensor]:
        """A result that went unused has a gradient of zero."""
        return [
            filled(0, output.shape, output.dtype) if grad is None else grad
            for grad, output in zip(grads, self._outputs, strict=True)
        ]

    def _check_saved(self) -> None:
        if self._freed:
            raise RuntimeError(
                "Trying to backward through the graph a second time (or directly access saved "
                "tensors after they have already been freed). Saved intermediate values of the "
                "graph are freed when you call .backward() or autograd.grad(). Specify "
                "retain_graph=True if you need to backward through the graph a second time or if "
                "you need to access saved tensors after calling backward."
            )
        for saved in self._saved:
            saved.check(self)

    def _free(self) -> None:
        """Let go of the saved tensors. A node that saved none can run again."""
        if self._saved or self._saves_always:
            self._saved, self._formulas, self._freed = [], (), True


@cache
def node_class(name: str) -> type[Node]:
    """Each kind of node has a class of its own, because learners print `type(y.grad_fn)`."""
    return type(name, (Node,), {"__module__": "builtins"})


class AccumulateGrad(Node):
    """The end of a path: adds the gradient to a leaf's `.grad`."""

    __module__ = "builtins"

    def __init__(self, variable: Tensor) -> None:
        super().__init__(())
        self.variable = variable
        self._outputs = [Output.of(variable)]
        self._serial = float("inf")

    def _apply(self, grads: Sequence[Tensor | None], wanted: Sequence[bool]) -> list[Tensor | None]:
        leaf, grad = self.variable, grads[0]
        if grad is None or not leaf.requires_grad:
            return []
        if leaf._grad is None:
            # A gradient is laid out like its leaf, unless the leaf has gaps or overlaps.
            dense = leaf._layout.is_dense() and leaf.shape == grad.shape
            strides = preserved_strides(leaf._layout) if dense else None
            leaf._grad = grad.clone() if grad.requires_grad else copy_of(grad, grad.dtype, strides)
        elif grad.requires_grad:
            leaf._grad = leaf._grad + grad
        else:
            leaf._grad.add_(grad)
        for hook in list((leaf._post_accumulate_hooks or {}).values()):
            if hook(leaf) is not None:
                raise RuntimeError("Tensor post accumulate grad hooks should return None.")
        return []


def edge_to(operand: object) -> Edge:
    """The edge along which an operand's gradient travels, if it needs one."""
    if not isinstance(operand, Tensor):
        return NOWHERE
    node = operand.grad_fn
    if node is not None:
        return Edge(node, operand.output_nr)
    if not operand._requires_grad:
        return NOWHERE
    accumulator = operand._accumulator() if operand._accumulator else None
    if accumulator is None:
        accumulator = AccumulateGrad(operand)
        operand._accumulator = ref(accumulator)
    return Edge(accumulator, 0)

"""A call while it runs, as the recorder and a back end share it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import labels
from .effects import Sources
from .glance import Glance
from .snapshot import Data, Tensor, Value


class Call:
    """A call that has begun. It holds the call's tensors: drop it as soon as the call is over."""

    def __init__(
        self,
        op: str,
        family: str,
        arguments: Mapping[str, object],
        inputs: Sequence[Tensor],
        node: labels.Node | None,
        named: dict[str, Tensor],
        step: Data,
    ) -> None:
        self.op, self.family, self.arguments, self.inputs = op, family, arguments, inputs
        self.node, self.named, self.step = node, named, step
        self.before: dict[int, dict[int, Value]] = {}
        """For a write: the values of each storage beforehand."""
        self.left_behind: list[Data] = []
        """For `set_`: the storage that the tensor is about to leave."""
        self.glance: Glance
        self.whole: Whole | None = None
        self.result: object = None
        self.dims: Sequence[int] = ()
        self.sources: Sources | None = None
        """These three are kept only for a call inside a `Whole`, which has no `step`."""


class Whole:
    """A call into the library that is one step, whatever tensor calls it makes."""

    def __init__(
        self, op: str, family: str, arguments: dict[str, Any], inputs: list[Tensor]
    ) -> None:
        self.op, self.family, self.arguments, self.inputs = op, family, arguments, inputs
        self.describe: Callable[[], Data] | None = None
        """For a layer: what gives its `Layer` record."""
        self.label: str | None = None
        """For a result that the learner's code never sees."""
        self.listens = False
        self.inner: list[Call] = []
        """The first tensor calls that it made, if it `listens`."""

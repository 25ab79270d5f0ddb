"""One step while its axes are worked out: what every rule is given, and the ways to answer."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..trace.model import Step
from .model import Authority, Axes, Axis, Change, Link, Place
from .sizes import Lookup, Size, Sizes
from .source import Source, callee

Links = list[Link]


@dataclass
class Work:
    step: Step
    number: int
    inputs: tuple[Axes, ...]
    node: ast.expr | ast.stmt | None
    source: Source
    sizes: Sizes
    lookup: Lookup
    contracted: list[tuple[Place, ...]] = field(default_factory=list)

    @property
    def op(self) -> str:
        """The same for an operation and its in-place form."""
        return self.step.op.removesuffix("_")

    @property
    def shape(self) -> tuple[int, ...]:
        """The first output's."""
        return self.step.outputs[0].shape

    @property
    def rank(self) -> int:
        """The first input's."""
        return len(self.inputs[0])

    def given(self, *names: str, otherwise: Any = None) -> Any:
        """The argument, or the layer's setting, that has one of these names."""
        settings = self.step.layer.settings if self.step.layer else {}
        found = (table.get(name) for table in (self.step.arguments, settings) for name in names)
        return next((value for value in found if value is not None), otherwise)

    def place(self, name: str) -> int | None:
        """Which input an argument is."""
        value = self.step.arguments.get(name)
        return value.get("tensor") if isinstance(value, dict) else None

    def written(self, keyword: str, skip: int = 0) -> list[ast.expr]:
        """The code of an argument: by its keyword, or all from a position after the tensor."""
        call = self.node
        if not isinstance(call, ast.Call) or callee(call) != self.step.op or self.step.layer:
            return []
        if named := [given.value for given in call.keywords if given.arg == keyword]:
            return named
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        is_method = owner is not None and not (
            isinstance(owner, ast.Name) and self.lookup(owner.id) is None
        )
        return call.args[skip + (bool(self.inputs) and not is_method) :]

    def written_size(self, keyword: str, skip: int = 0) -> Size:
        return self.sizes.one(next(iter(self.written(keyword, skip)), None), self.lookup)

    def axis(self, size: int, said: Size | None = None, parents: Iterable[Axis] = ()) -> Axis:
        """A new axis; or, if its size was read from another, that one."""
        if said and said.axis and said.axis.size == size:
            return said.axis
        made = Axis(size, self.number, self.step.span.line, parents=tuple(parents))
        return made.call(said and said.name, Authority.VARIABLE)

    def new(self, size: int, said: Size | None = None) -> Link:
        return Link(self.axis(size, said), (), "new")

    def kept(self, place: int = 0, dims: Iterable[int] | None = None) -> Links:
        axes = self.inputs[place]
        chosen = range(len(axes)) if dims is None else dims
        return [Link(axes[dim], ((place, dim % len(axes)),)) for dim in chosen]

    def changed(
        self, link: Link, size: int, said: Size | None = None, change: Change = "resized"
    ) -> Link:
        """The axis with another size. Rows are still rows, but `T` of them are no longer `T`."""
        axis = self.axis(size, said, [link.axis])
        if link.axis.authority <= Authority.LAYER and change == "resized":
            name = link.axis.name
            axis.call(name if name and name.isidentifier() else None, link.axis.authority)
        return Link(axis, link.sources, change)

    def joined(self, places: Sequence[Place]) -> Link:
        """The one axis that dims become when they are lined up. A dim of size 1 gives way."""
        axes = [self.inputs[place][dim] for place, dim in places]
        best = max(axes, key=lambda a: (a.size != 1, a.authority > Authority.LAYER, bool(a.name)))
        return Link(best, tuple(places))

    def broadcast(self, places: Iterable[int], leave: int = 0) -> Links:
        """Line inputs up from the right, leaving out the last `leave` dims of each."""
        ranks = {place: len(self.inputs[place]) - leave for place in places}
        return [
            self.joined([(place, rank - back) for place, rank in ranks.items() if rank >= back])
            for back in range(max(ranks.values(), default=0), 0, -1)
        ]

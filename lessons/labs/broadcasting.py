"""The broadcasting lab: two shapes, lined up from the right."""

from dataclasses import dataclass, replace
from html import escape
from math import prod
from typing import Self

from tensor_tutor.lessons.labs.lab import Lab, Link, Numbers, Run, listed, with_item
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.visual import controls

_MOST_DIMS = 3
_SIZES = range(1, 6)
_OPERATORS = {"add": "+", "sub": "-", "mul": "*"}
_PRESETS: dict[str, tuple[Numbers, Numbers]] = {
    N_("A row"): ((3, 4), (4,)),
    N_("A column"): ((3, 4), (3, 1)),
    N_("Both stretch"): ((3, 1), (4,)),
    N_("One number"): ((3, 4), ()),
    N_("Each channel"): ((3, 2, 2), (3, 1, 1)),
    N_("A clash"): ((3, 4), (3,)),
}


@dataclass(frozen=True)
class BroadcastingLab(Lab):
    id = "lab-broadcasting"
    title = N_("Broadcasting")
    lede = N_("Shapes line up from the right. Two sizes fit if they are equal, or if one is 1.")

    a: Numbers = (3, 1)
    b: Numbers = (4,)
    op: str = "add"

    @classmethod
    def read(cls, link: Link) -> Self:
        a, b = (link.numbers(name, _SIZES, range(_MOST_DIMS + 1)) for name in "ab")
        return cls(a, b, link.word("op", _OPERATORS))

    @property
    def source(self) -> str:
        a, b = _counting(self.a, 10), _counting(self.b, 1)
        return f"import torch\na = {a}\nb = {b}\nc = a {_OPERATORS[self.op]} b"

    def controls(self, run: Run) -> str:
        presets = controls.chips(
            controls.chip(_(title), replace(self, a=a, b=b).link, on=(a, b) == (self.a, self.b))
            for title, (a, b) in _PRESETS.items()
        )
        operators = controls.chips(
            controls.chip(
                f"a {sign} b", replace(self, op=op).link, on=op == self.op, style="page-code"
            )
            for op, sign in _OPERATORS.items()
        )
        columns = range(-_MOST_DIMS, 0)
        rows = [
            ("a", *(self._size("a", dim) for dim in columns)),
            ("b", *(self._size("b", dim) for dim in columns)),
            ("c", *map(self._meeting, columns)),
        ]
        return (
            controls.group(_("Start from"), presets)
            + controls.group(_("Shapes"), controls.table(rows, "page-line-up"))
            + controls.group(_("Operation"), operators)
            + self._result(run)
        )

    def _with(self, name: str, shape: Numbers) -> str:
        return (replace(self, a=shape) if name == "a" else replace(self, b=shape)).link

    def _dim_of_result(self, dim: int) -> int:
        return max(len(self.a), len(self.b)) + dim

    def _size(self, name: str, dim: int) -> str:
        """The control for one size. Dims count back from -1, as the shapes line up."""
        shape = self.a if name == "a" else self.b
        place = len(shape) + dim
        if place < -1:
            return ""
        if place == -1:
            label = _("Give {name} another dim").format(name=name)
            link = self._with(name, (1, *shape))
            return controls.button(escape(_("+ dim")), link, style="page-more", name=label)

        def change(sign: str, size: int, label: str) -> str:
            link = self._with(name, with_item(shape, place, size)) if size in _SIZES else None
            return controls.button(sign, link, style="", name=label.format(name=name, dim=place))

        size = shape[place]
        less = change("−", size - 1, _("Shrink dim {dim} of {name}"))
        more = change("+", size + 1, _("Grow dim {dim} of {name}"))
        if place == 0 and size == 1:
            label = _("Take the first dim from {name}").format(name=name)
            less = controls.button("×", self._with(name, shape[1:]), style="", name=label)
        number = controls.in_dim(self._dim_of_result(dim), size)
        return f'<span class="page-stepper">{less}{number}{more}</span>'

    def _meeting(self, dim: int) -> str:
        """What the rule makes of one column. A missing dim counts as size 1."""
        if self._dim_of_result(dim) < 0:
            return ""
        a, b = (shape[dim] if len(shape) >= -dim else 1 for shape in (self.a, self.b))
        if a != b and 1 not in (a, b):
            return f'<b class="page-wrong">{a} ≠ {b}</b><small>{escape(_("clash"))}</small>'
        why = _("equal") if a == b else _("{name} stretches").format(name="a" if a == 1 else "b")
        return f"{controls.in_dim(self._dim_of_result(dim), max(a, b))}<small>{escape(why)}</small>"

    def _result(self, run: Run) -> str:
        step = run(self.source).steps[-1]
        a, b = (
            controls.shape(shape, [self._dim_of_result(dim) for dim in range(-len(shape), 0)])
            for shape in (self.a, self.b)
        )
        operands = f"{a} {_OPERATORS[self.op]} {b}"
        if step.error:
            text = _("Make the two sizes that clash equal, or make one of them 1.")
            return controls.finding(f"{operands} → {escape(step.error.type)}", text, fails=True)
        c = step.outputs[0]
        text = _(
            "Elements stored: {a} for `a`, {b} for `b` and {c} for `c`. Stretching copies none."
        )
        sentence = text.format(a=prod(self.a), b=prod(self.b), c=c.numel)
        return controls.finding(f"{operands} → {controls.shape(c.shape)}", sentence)


def _counting(shape: Numbers, step: int) -> str:
    """Code for a tensor that counts in steps, so that a result shows where its parts came from."""
    if not shape:
        return f"torch.tensor({step})"
    bounds = (step, step * (prod(shape) + 1), step)
    flat = f"torch.arange({listed(bounds if step > 1 else bounds[:2])})"
    return flat if len(shape) == 1 else f"{flat}.view({listed(shape)})"

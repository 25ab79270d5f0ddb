"""The view-or-copy lab: for one layout, which shapes can be had without moving an element."""

from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple, Self

from tensor_tutor.lessons.labs.lab import Lab, Link, Numbers, Run, listed
from tensor_tutor.lessons.links import LinkError
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.trace.model import Step
from tensor_tutor.visual import controls

SHAPES = {"3,4": (3, 4), "2,6": (2, 6), "4,4": (4, 4), "2,2,3": (2, 2, 3), "2,3,4": (2, 3, 4)}
LAYOUTS = {
    "plain": N_("As made"),
    "transposed": N_("Transposed"),
    "stepped": N_("Every other column"),
    "cropped": N_("Cropped"),
    "expanded": N_("Expanded"),
}
_CALLS = ("view", "reshape")
# Few fonts have a sign for a copy, so the style sheet draws one.
_MARKS = {"view": ("✓", "page-right"), "copy": ("", "page-warning"), "error": ("✕", "page-wrong")}


class _Recipe(NamedTuple):
    base: Numbers
    expression: str


@dataclass(frozen=True)
class ViewLab(Lab):
    id = "lab-view"
    title = N_("View or copy")
    lede = N_("Pick a layout, and see which shapes `view` can give it, and why not the others.")

    shape: Numbers = (3, 4)
    layout: str = "transposed"
    call: str = "view"
    target: Numbers = (12,)

    @classmethod
    def read(cls, link: Link) -> Self:
        shape = SHAPES[link.word("shape", SHAPES)]
        target = link.numbers("target", range(2, prod(shape) + 1), range(1, 5))
        if prod(target) != prod(shape):
            message = _("In this link, `target` must hold {count} elements, as `shape` does.")
            raise LinkError(message.format(count=prod(shape)))
        return cls(shape, link.word("layout", LAYOUTS), link.word("call", _CALLS), target)

    @property
    def source(self) -> str:
        return f"{self._setup}\ny = x.{self.call}({listed(self.target)})"

    @property
    def _setup(self) -> str:
        base, expression = self._recipe()
        made = f"torch.arange(10, {10 + prod(base)}).view({listed(base)})"
        if not expression:
            return f"import torch\nx = {made}"
        return f"import torch\nbase = {made}\nx = {expression}"

    def _recipe(self) -> _Recipe:
        """Every layout has the chosen shape, so only its strides tell it from the others."""
        *front, rows, columns = self.shape
        rest = ":, " * (len(self.shape) - 1)
        swap = "base.transpose(1, 2)" if front else "base.t()"
        return {
            "plain": _Recipe(self.shape, ""),
            "transposed": _Recipe((*front, columns, rows), swap),
            "stepped": _Recipe((*front, rows, 2 * columns), f"base[{rest}::2]"),
            "cropped": _Recipe((*front, rows, columns + 1), f"base[{rest}:{columns}]"),
            "expanded": _Recipe((1, *self.shape[1:]), f"base.expand({listed(self.shape)})"),
        }[self.layout]

    def survey(self, run: Run) -> dict[Numbers, Step]:
        """The call, really made once for every shape with the same number of elements."""
        targets = sorted(_shapes_holding(prod(self.shape)), key=lambda shape: (len(shape), shape))
        attempts = (
            f"for shape in {targets}:\n"
            f"    try:\n        x.{self.call}(shape)\n"
            "    except RuntimeError:\n        pass"
        )
        steps = run(f"{self._setup}\n{attempts}").steps
        return dict(zip(targets, steps[-len(targets) :], strict=True))

    def controls(self, run: Run) -> str:
        shapes = controls.chips(
            controls.chip(
                str(shape), self._with_shape(shape).link, on=shape == self.shape, style="page-code"
            )
            for shape in SHAPES.values()
        )
        layouts = controls.chips(
            controls.chip(_(title), replace(self, layout=layout).link, on=layout == self.layout)
            for layout, title in LAYOUTS.items()
        )
        calls = controls.chips(
            controls.chip(
                call, replace(self, call=call).link, on=call == self.call, style="page-code"
            )
            for call in _CALLS
        )
        survey = self.survey(run)
        targets = controls.chips(self._target(target, step) for target, step in survey.items())
        return (
            controls.group(_("Shape of x"), shapes)
            + controls.group(_("Layout of x"), layouts)
            + controls.group(_("Call"), calls)
            + controls.group(_("New shape"), targets)
            + self._tally(survey)
        )

    def _with_shape(self, shape: Numbers) -> Self:
        fits = prod(shape) == prod(self.target)
        return replace(self, shape=shape, target=self.target if fits else (prod(shape),))

    def _target(self, target: Numbers, step: Step) -> str:
        mark, mood = _MARKS[step.effect]
        names = {
            "view": _("{shape}: a view"),
            "copy": _("{shape}: a copy"),
            "error": _("{shape}: an error"),
        }
        return controls.button(
            f"<i>{mark}</i>{target}",
            replace(self, target=target).link,
            style=f"page-chip page-code page-marked {mood}",
            name=names[step.effect].format(shape=target),
            on=target == self.target,
        )

    def _tally(self, survey: dict[Numbers, Step]) -> str:
        x = survey[self.target].inputs[0]
        others = sum(step.effect != "view" for step in survey.values())
        if not others:
            text = _("Read in order, `x` moves through storage evenly, so every shape is a view.")
        elif self.call == "view":
            text = _("`view` fails for {others} of {count} shapes. Choose one to see why.")
        else:
            text = _("`reshape` copies for {others} of {count} shapes: those where `view` fails.")
        formula = f"x.stride() == {controls.shape(x.strides)}"
        return controls.finding(formula, text.format(others=others, count=len(survey)))


def _shapes_holding(count: int) -> list[Numbers]:
    """A size of 1 can go anywhere in a view, so shapes that have one are left out."""
    if count == 1:
        return [()]
    sizes = (size for size in range(2, count + 1) if count % size == 0)
    return [(size, *rest) for size in sizes for rest in _shapes_holding(count // size)]

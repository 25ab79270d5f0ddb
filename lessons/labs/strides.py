"""The strides lab: any shape, strides and offset over one storage."""

from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple, Self

from tensor_tutor.lessons.labs.lab import Lab, Link, Numbers, Run, with_item
from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.visual import controls

_SLOTS = 20
_RANKS = range(1, 4)
_SIZES = range(1, 7)
_STRIDES = range(11)
_OFFSETS = range(_SLOTS)


@dataclass(frozen=True)
class StridesLab(Lab):
    id = "lab-strides"
    title = N_("Strides")
    lede = N_("A tensor is a shape, strides and an offset over flat storage. Drag any of them.")

    shape: Numbers = (5, 4)
    strides: Numbers = (1, 5)
    offset: int = 0

    @classmethod
    def read(cls, link: Link) -> Self:
        shape = link.numbers("shape", _SIZES, _RANKS)
        strides = link.numbers("strides", _STRIDES, range(len(shape), len(shape) + 1))
        return cls(shape, strides, link.number("offset", _OFFSETS))

    @property
    def source(self) -> str:
        everyday = "".join(f"  # {each.everyday}" for each in PRESETS if each.setting == self)
        return (
            f"import torch\nbase = torch.arange(10, {10 + _SLOTS}).view(4, 5)\n"
            f"x = base.as_strided({self.shape}, {self.strides}, {self.offset}){everyday}"
        )

    def controls(self, run: Run) -> str:
        presets = controls.chips(
            controls.chip(_(preset.title), preset.setting.link, on=preset.setting == self)
            for preset in PRESETS
        )
        ranks = controls.chips(
            controls.chip(str(rank), self._with_rank(rank).link, on=rank == len(self.shape))
            for rank in _RANKS
        )
        heads = ("", escape(_("size")), escape(_("stride")))
        dims = controls.table([heads, *map(self._sliders, range(len(self.shape)))], "page-sliders")
        offsets = {offset: replace(self, offset=offset).link for offset in _OFFSETS}
        offset = (escape(_("offset")), controls.slider(_("offset"), self.offset, offsets))
        return (
            controls.group(_("Start from"), presets)
            + controls.group(_("Layout"), dims, controls.table([offset], "page-one-slider"))
            + controls.group(_("Number of dims"), ranks)
            + self._reach()
        )

    def _with_rank(self, rank: int) -> Self:
        """Dims come and go at the front. A new one has size 1, so the elements stay the same."""
        added = max(rank - len(self.shape), 0)
        stride = min(self.shape[0] * self.strides[0], _STRIDES[-1])
        shape, strides = (1,) * added + self.shape, (stride,) * added + self.strides
        return replace(self, shape=shape[-rank:], strides=strides[-rank:])

    def _sliders(self, dim: int) -> tuple[str, str, str]:
        sizes = {n: replace(self, shape=with_item(self.shape, dim, n)).link for n in _SIZES}
        steps = {n: replace(self, strides=with_item(self.strides, dim, n)).link for n in _STRIDES}
        size, stride = _("size of dim {dim}"), _("stride of dim {dim}")
        style = controls.dim_style(dim)
        return (
            controls.in_dim(dim, _("dim {dim}").format(dim=dim)),
            controls.slider(size.format(dim=dim), self.shape[dim], sizes, style=style),
            controls.slider(stride.format(dim=dim), self.strides[dim], steps, style=style),
        )

    def _reach(self) -> str:
        layout = Layout(self.shape, self.strides, self.offset)
        slots = layout.slots()
        terms = (
            controls.in_dim(dim, f"{size - 1}×{stride}")
            for dim, (size, stride) in enumerate(layout.steps())
        )
        formula = f"{self.offset} + {' + '.join(terms)} = {slots[-1]}"
        fails = slots[-1] >= _SLOTS
        if fails:
            text = _("Storage ends at slot {end}. Lower a size, a stride or the offset.")
        elif len(set(slots)) < len(slots):
            text = _(
                "The last element is in slot {slot}. Elements share slots here: {count} elements "
                "over {used} of the {slots} slots."
            )
        else:
            text = _("The last element is in slot {slot}. `x` reads {used} of the {slots} slots.")
        sentence = text.format(
            slot=slots[-1], end=_SLOTS - 1, count=len(slots), used=len(set(slots)), slots=_SLOTS
        )
        return controls.finding(formula, sentence, fails=fails)


class Preset(NamedTuple):
    title: str
    setting: StridesLab
    everyday: str
    """How one would really write it."""


PRESETS = (
    Preset(N_("Transpose"), StridesLab((5, 4), (1, 5)), "base.t()"),
    Preset(N_("Broadcast"), StridesLab((4, 5), (0, 1)), "base[0].expand(4, 5)"),
    Preset(N_("Diagonal"), StridesLab((4,), (6,)), "base.diagonal()"),
    Preset(N_("Window"), StridesLab((3, 3), (1, 1)), "base[0].unfold(0, 3, 1)"),
    Preset(N_("Corner"), StridesLab((2, 3), (5, 1), 12), "base[2:, 2:]"),
    Preset(N_("Row by row"), StridesLab((4, 5), (5, 1)), "base"),
)

"""The reductions lab: a shape, an operation, the dims that it consumes, and `keepdim`."""

from dataclasses import dataclass, replace
from math import prod
from typing import Self

from tensor_tutor.lessons.labs.lab import Lab, Link, Numbers, Run, with_item
from tensor_tutor.lessons.links import LinkError
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.visual import controls

_RANKS = range(1, 4)
_SIZES = range(1, 6)
OPERATIONS = ("sum", "mean", "amax", "amin", "max", "argmax")
_ONE_DIM_ONLY = ("max", "argmax")


@dataclass(frozen=True)
class ReductionsLab(Lab):
    id = "lab-reductions"
    title = N_("Reductions")
    lede = N_("The dims that you name are the ones that disappear, unless `keepdim` leaves a 1.")

    shape: Numbers = (3, 4)
    op: str = "sum"
    dims: Numbers = (1,)
    keepdim: bool = False

    @classmethod
    def read(cls, link: Link) -> Self:
        shape = link.numbers("shape", _SIZES, _RANKS)
        dims = link.numbers("dims", range(len(shape)), range(len(shape) + 1))
        keepdim = bool(link.number("keepdim", range(2)))
        setting = cls(shape, link.word("op", OPERATIONS), tuple(sorted(dims)), keepdim)
        if setting != setting._settled():
            raise LinkError(_("In this link, `dims` does not go with `op` and `keepdim`."))
        return setting

    def _settled(self) -> Self:
        """Without what the shape or the operation rules out."""
        dims = tuple(dim for dim in range(len(self.shape)) if dim in self.dims)
        dims = dims[-1:] if self.op in _ONE_DIM_ONLY else dims
        return replace(self, dims=dims, keepdim=self.keepdim and bool(dims))

    @property
    def source(self) -> str:
        arguments = []
        if self.dims:
            arguments.append(f"dim={self.dims if len(self.dims) > 1 else self.dims[0]}")
        if self.keepdim:
            arguments.append("keepdim=True")
        names = "y, where" if self.op == "max" and self.dims else "y"
        cast = ".float()" if self.op == "mean" else ""
        return (
            "import torch\ntorch.manual_seed(0)\n"
            f"x = torch.randint(1, 10, {self.shape}){cast}\n"
            f"{names} = x.{self.op}({', '.join(arguments)})"
        )

    def controls(self, run: Run) -> str:
        every_dim = range(len(self.shape))
        ranks = controls.chips(
            controls.chip(str(rank), self._with_rank(rank), on=rank == len(self.shape))
            for rank in _RANKS
        )
        operations = controls.chips(
            controls.chip(
                op, replace(self, op=op)._settled().link, on=op == self.op, style="page-code"
            )
            for op in OPERATIONS
        )
        kept = replace(self, keepdim=not self.keepdim).link if self.dims else None
        keepdim = controls.chip("keepdim", kept, on=self.keepdim, style="page-code page-tick")
        along = _("Along one dim") if self.op in _ONE_DIM_ONLY else _("Along these dims")
        return (
            controls.group(_("Number of dims"), ranks)
            + controls.group(
                _("Shape"), controls.table(map(self._slider, every_dim), "page-one-slider")
            )
            + controls.group(_("Operation"), operations)
            + controls.group(along, controls.chips([*map(self._switch, every_dim), keepdim]))
            + self._result(run)
        )

    def _with_rank(self, rank: int) -> str:
        return replace(self, shape=(2, 3, *self.shape)[-rank:])._settled().link

    def _slider(self, dim: int) -> tuple[str, str]:
        sizes = {n: replace(self, shape=with_item(self.shape, dim, n)).link for n in _SIZES}
        name = _("size of dim {dim}").format(dim=dim)
        return (
            controls.in_dim(dim, _("dim {dim}").format(dim=dim)),
            controls.slider(name, self.shape[dim], sizes, style=controls.dim_style(dim)),
        )

    def _switch(self, dim: int) -> str:
        staying = {*self.dims} & {dim} if self.op in _ONE_DIM_ONLY else {*self.dims}
        link = replace(self, dims=tuple(staying ^ {dim}))._settled().link
        style = f"page-tick {controls.dim_style(dim)}"
        return controls.chip(_("dim {dim}").format(dim=dim), link, on=dim in self.dims, style=style)

    def _result(self, run: Run) -> str:
        y = run(self.source).steps[-1].outputs[0]
        consumed = self.dims or range(len(self.shape))
        staying = [dim for dim in range(len(self.shape)) if self.keepdim or dim not in consumed]
        formula = f"{controls.shape(self.shape)} → {controls.shape(y.shape, staying)}"
        if self.dims:
            text = _("Each element of `y` stands for a group of {count} in `x`.")
        else:
            text = _("With no dim named, all of `x` is one group of {count}.")
        return controls.finding(formula, text.format(count=prod(self.shape) // y.numel))

"""The programs that the home page plays and the playground offers."""

from dataclasses import dataclass

from tensor_tutor.lessons.examples import models
from tensor_tutor.tutor.i18n import N_

WELCOME = """\
import torch
x = torch.tensor([[10, 11, 12],
                  [13, 14, 15]])
y = x.t()
z = y.contiguous()"""


@dataclass(frozen=True)
class Starter:
    title: str
    source: str


STARTERS = (
    Starter(
        N_("A transpose moves nothing"),
        """\
import torch

x = torch.arange(10, 16).view(2, 3)
y = x.t()
z = y.contiguous()
z.stride()""",
    ),
    Starter(
        N_("Writing through a view"),
        """\
import torch

x = torch.arange(10, 22).view(3, 4)
corner = x[1:, 2:]
corner.zero_()
x""",
    ),
    Starter(
        N_("A view that fails"),
        """\
import torch

x = torch.arange(10, 16).view(2, 3)
y = x.t()
flat = y.view(6)""",
    ),
    Starter(
        N_("Broadcasting"),
        """\
import torch

tens = torch.tensor([[10], [20], [30]])
ones = torch.tensor([1, 2, 3, 4])
tens + ones""",
    ),
    Starter(
        N_("Sums along a dim"),
        """\
import torch

m = torch.arange(1, 13).view(3, 4)
down = m.sum(dim=0)
across = m.sum(dim=1, keepdim=True)""",
    ),
    Starter(
        N_("A silent bug"),
        """\
import torch

pred = torch.tensor([[2.], [4.], [7.]])
target = torch.tensor([2., 4., 7.])
loss = (pred - target).abs().mean()
loss""",
    ),
    Starter(
        N_("A matrix product"),
        """\
import torch

a = torch.tensor([[1, 2, 3], [4, 5, 6]])
b = torch.tensor([[1, 0], [2, 1], [0, 3]])
a @ b""",
    ),
    Starter(
        N_("Splitting attention heads"),
        """\
import torch

x = torch.arange(10, 22).view(3, 4)
heads = x.view(3, 2, 2).transpose(0, 1)
heads.shape""",
    ),
)

MODELS = (
    Starter(N_("Small layers, cell by cell"), models.SMALL_LAYERS),
    Starter(N_("A convolutional network"), models.CNN),
    Starter(N_("A network given the wrong size"), models.BROKEN_CNN),
    Starter(N_("An LSTM that reads text"), models.LSTM),
    Starter(N_("A transformer block"), models.TRANSFORMER_BLOCK),
)

PARTING = Starter(
    N_("A call that only PyTorch has"),
    """\
import torch

x = torch.tensor([1., 0., -1., 0.])
y = 2 * x
waves = torch.fft.fft(y)""",
)
"""For the page that compares the back ends."""

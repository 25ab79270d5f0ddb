"""The programs that the cost lab times. Nothing else is ever timed."""

from typing import NamedTuple

from tensor_tutor.tutor.i18n import N_

SIDES = (10, 20, 50, 100, 200, 500, 1000, 2000)
"""Each program works on a table of n × n float32 elements, for these values of n."""

_TABLE = "x = torch.ones(n, n, device=device)\n"
_OUT = "out = torch.zeros(n, n, device=device)\n"
_ROW = "row = torch.ones(n, device=device)\n"


class Way(NamedTuple):
    """One way to do an experiment's job."""

    id: str
    name: str
    code: str
    only_on: str = ""
    """A kind of device, if the others cannot run it."""


class Experiment(NamedTuple):
    id: str
    title: str
    idea: str
    setup: str
    """Runs before the clock starts. It is given `torch`, `n` and `device`."""
    ways: tuple[Way, ...]
    """An experiment with one way compares the places where it runs."""
    needs_gpu: bool = False

    def ways_on(self, device: str) -> tuple[Way, ...]:
        return tuple(way for way in self.ways if device.startswith(way.only_on))


EXPERIMENTS = (
    Experiment(
        "view-copy",
        N_("A view against a copy"),
        N_("A view only writes down a new shape and strides. A copy moves every element."),
        _TABLE,
        (Way("view", N_("view"), "x.view(-1)"), Way("copy", N_("copy"), "x.clone()")),
    ),
    Experiment(
        "expand-repeat",
        N_("Expand against repeat"),
        N_("Both turn a row into a table. `expand` sets a stride to 0; `repeat` fills memory."),
        _ROW,
        (
            Way("expand", N_("stride 0"), "row.expand(n, n)"),
            Way("repeat", N_("real copies"), "row.repeat(n, 1)"),
        ),
    ),
    Experiment(
        "row-column",
        N_("Rows against columns"),
        N_("`xt` is `x.t()`. A row's elements are neighbours in memory; a column's are not."),
        _TABLE + _OUT + "xt = x.t()\n",
        (
            Way("rows", N_("read by rows"), "out.copy_(x)"),
            Way("columns", N_("read by columns"), "out.copy_(xt)"),
        ),
    ),
    Experiment(
        "loop-broadcast",
        N_("A loop against a broadcast"),
        N_("Each adds a row to every row of a table. Every call from Python has a fixed cost."),
        _TABLE + _ROW + _OUT,
        (
            Way("broadcast", N_("broadcast"), "out[:] = x + row"),
            Way("rows", N_("loop over rows"), "for i in range(n):\n    out[i] = x[i] + row"),
            Way(
                "elements",
                N_("loop over elements"),
                "for i in range(n):\n    for j in range(n):\n        out[i, j] = x[i, j] + row[j]",
            ),
        ),
    ),
    Experiment(
        "places",
        N_("Engine against CPU against GPU"),
        N_("The engine multiplies in plain Python, and PyTorch in compiled code."),
        _TABLE,
        (Way("matmul", N_("matrix product"), "x @ x"),),
    ),
    Experiment(
        "transfer",
        N_("Transfer time"),
        N_("A GPU has its own memory, so a tensor must be copied there before the work starts."),
        _TABLE + "host = x.cpu()\npinned = host.pin_memory() if x.is_cuda else None\n",
        (
            Way("there", N_("to the GPU"), "host.to(device)"),
            Way("back", N_("back to the CPU"), "x.cpu()"),
            Way("pinned", N_("from pinned memory"), "pinned.to(device)", only_on="cuda"),
        ),
        needs_gpu=True,
    ),
)


def experiment_named(id: str) -> Experiment:
    return {experiment.id: experiment for experiment in EXPERIMENTS}[id]

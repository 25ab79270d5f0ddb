"""ResNet-18 in a real kernel: `%%tutor` beside the plain cell, and `shapes` beside torchinfo."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Result, require, side_by_side, within
from tests.support.kernels import install_kernels, running_kernel

SETUP = "%load_ext tensor_tutor\nimport tensor_tutor, torchinfo\n"
CELL = "scores = model(images)"
OURS = "tensor_tutor.shapes(model, images)"
THEIRS = "torchinfo.summary(model, input_data=images, depth=9)"
PARAMETERS = "11,689,512"


def measure() -> Iterator[Result]:
    model = (Path(__file__).with_name("models") / "resnet18.py").read_text(encoding="utf-8")
    with (
        tempfile.TemporaryDirectory() as folder,
        running_kernel(install_kernels(Path(folder)), "torch") as kernel,
    ):
        require(kernel.run(SETUP + model).error is None, "PyTorch or torchinfo is not installed")
        cells = (f"%%tutor\n{CELL}", CELL, OURS, THEIRS)
        drawn, _plain, table, summary = map(kernel.run, cells)
        texts = (drawn.text, table.text, summary.value)
        require(all(PARAMETERS in text for text in texts), "the parameters were counted wrongly")
        tutor, plain, ours, theirs = side_by_side(
            *(partial(kernel.run, c) for c in cells), rounds=9
        )
    yield within("%%tutor on a ResNet-18 forward pass, beside the plain cell", tutor, plain, 1.5)
    yield within("shapes, beside torchinfo's summary", ours, theirs, 1)

"""What model code uses beside PyTorch: einops, jaxtyping, versions and checkpoints."""

import sys

import pytest

from tensor_tutor.tutor.runner.worker.shape_annotations import accept_shape_annotations
from tensor_tutor.tutor.trace.patches import Patches

ANNOTATED = """
from jaxtyping import Float, Int, jaxtyped
@jaxtyped(typechecker=None)
def best(x: Float[Tensor, "batch c"]) -> Int[Tensor, "batch"] | None:
    return x
"""
PROGRAM = f"""
import torch
from importlib.metadata import version
from einops import rearrange
from einops.layers.torch import Rearrange
from torch import Tensor
{ANNOTATED}
x = rearrange(Rearrange("a b -> b a")(best(torch.ones(2, 3))), "a b -> (a b)")
torch.save(x, "x.pt")
print(torch.load("x.pt").shape, version("torch")[:4])
print(isinstance(x, Float[Tensor, "6"]), isinstance(x, Int[Tensor, "6"]))
"""


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_they_work_in_a_worker(runner, backend):
    trace = runner.run(PROGRAM, backend=backend)
    assert (trace.error, trace.stdout) == (None, "torch.Size([6]) 2.13\nTrue False\n")


def test_annotations_do_no_harm_without_jaxtyping_and_check_nothing(monkeypatch):
    monkeypatch.setattr(sys, "path", [])
    monkeypatch.setitem(sys.modules, "jaxtyping", None)  # So that the stand-in is taken out again.
    del sys.modules["jaxtyping"]
    names = {"Tensor": list}
    with Patches() as patches:
        accept_shape_annotations(patches)
        exec(ANNOTATED, names)
    assert names["best"](3) == 3
    with pytest.raises(ModuleNotFoundError, match="jaxtyping"):
        isinstance([], names["Float"][list, "n"])
    with pytest.raises(ModuleNotFoundError, match="jaxtyping"):
        names["jaxtyped"](typechecker=print)


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_only_the_last_step_of_a_pattern_has_the_name_of_its_result(runner, backend):
    call = 'rearrange(x, "a b -> (b a)")'
    source = f"import torch\nfrom einops import rearrange\nx = torch.ones(2, 3)\ny = {call}\n"
    trace = runner.run(source + "for _ in range(2):\n    z = x.t()\n    x = z", backend=backend)
    assert [step.outputs[0].label for step in trace.steps] == ["x", "rearrange(…)", "y", "z", "z"]
    assert trace.steps[2].inputs[0].label == "rearrange(…)"

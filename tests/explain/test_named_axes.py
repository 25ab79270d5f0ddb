"""Captions and explained errors use the names of axes."""

import pytest

from tensor_tutor.tutor.axes import axes_of
from tensor_tutor.tutor.explain import caption, fixes, notes

SETUP = "import torch\nB, T, C = 2, 3, 4\nx = torch.ones(B, T, C)\n"


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("", "as shape (B 2, T 3, C 4)"),
        ("x.mean(1)", "Dim 1 (`T`) is the one that collapses"),
        ("x.mean(1, keepdim=True)", "shape (B 2, 1, C 4)"),
        ("x.permute(2, 0, 1)", "to (C 4, B 2, T 3), with strides (1, 12, 4)"),
        ("x.softmax(-1)", "Along dim 2 (`C`)"),
        ("x + torch.ones(C)", "dims 0 (`B`) and 1 (`T`), stretching (C 4,)"),
        ("x.view(B, C, T)", "so `C 4` and `T 3` now hold other axes' elements"),
        ("w = torch.ones(B, T)\ntorch.einsum('ijk,ik', x, w)", "`x` has C 4 where `w` has T 3"),
        ("x @ x", "In (B 2, T 3, C 4) @ (B 2, T 3, C 4)"),
    ],
)
def test_captions(runner, code, says):
    trace = runner.run(SETUP + code, backend="engine")
    assert says in caption(trace.steps[-1], axes_of(trace).steps[-1])


def test_an_error_names_its_shapes_and_its_fix_is_still_code(runner):
    trace = runner.run(SETUP + "x[0] + torch.ones(T)", backend="engine")
    assert "`x[0]` (T 3, C 4) and `torch.ones(T)` (T 3,)" in notes(trace)[0].text
    assert "[:, None]" in fixes(trace, runner)[0].source

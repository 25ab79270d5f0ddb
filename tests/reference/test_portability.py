"""A trace against the ports' tables."""

import pytest

from tensor_tutor.tutor.reference.portability import check_portability

PROGRAM = """\
import torch
import torch.nn.functional as F
x = torch.arange(6).view(2, 3)
for _ in range(3):
    x.sum(1)
y = x.float()
y.sum(); y.topk(1); y.T
F.unfold(y[None], 1)
y + x.double()
"""


def found(trace, target, *kinds):
    findings = check_portability(trace, target).findings
    return [(each.line, each.op, each.dtype) for each in findings if each.kind in kinds]


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_calls_and_dtypes_are_judged_once_a_line(runner, backend):
    trace = runner.run(PROGRAM, backend=backend)
    assert found(trace, "ascend", "unsupported", "dtype") == [
        (5, "sum", "int64"),
        (9, "add", "float64"),
    ]
    assert found(trace, "ascend", "caveat") == [(7, "topk", None)]
    unsupported = [op for _line, op, _dtype in found(trace, "msadapter", "unsupported")]
    assert unsupported == ["sum", "sum", "topk", "double"]
    unlisted = [op for _line, op, _dtype in found(trace, "msadapter", "unlisted")]
    assert unlisted == ["arange", "T", "getitem", "F.unfold"]
    assert check_portability(trace, "ascend").complete


def test_unlisted_is_not_unsupported(runner):
    result = check_portability(runner.run("import torch\ntorch.ones(2, 2).T[0]"), "msadapter")
    assert len(result.findings) == 3
    assert result.problems == []
    assert "does not mean unsupported: `ones`, `T`, `getitem`." in result.small_print[0]


def test_a_tensor_called_f_is_not_a_module(runner):
    trace = runner.run("import torch\nF = torch.ones(2)\nF.acos()")
    assert found(trace, "msadapter", "unsupported") == [(3, "acos", None)]


@pytest.mark.parametrize("ending", ["1 / 0", pytest.param("x.t()\n" * 600, id="long"), "def ("])
def test_a_partial_record_is_called_partial(runner, ending):
    result = check_portability(runner.run(f"import torch\nx = torch.ones(2)\n{ending}"), "ascend")
    assert not result.complete
    assert any("Only part of the program" in line for line in result.small_print)


def test_a_folded_loop_is_checked_to_its_last_turn(runner):
    loop = "for turn in range(600):\n    x.acos() if turn == 590 else x + 1"
    trace = runner.run(f"import torch\nx = torch.ones(2)\n{loop}")
    assert trace.folded and check_portability(trace, "msadapter").complete
    assert found(trace, "msadapter", "unsupported") == [(4, "acos", None)]

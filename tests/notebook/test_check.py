"""`tensor_tutor.check` judges a live function as the grader would judge its text."""

import subprocess
import sys
import threading

import pytest
import torch
from torch import Tensor

import tensor_tutor
from tests.support.server import ROOT

ACROSS = 1
LOCK = threading.Lock()
WEIGHTS = torch.ones(2, 3).t()


def column(x: Tensor, j):
    return pick(x, j)


def pick(x, j):
    return next(Picker()(x, k) for k in [j])


class Picker(torch.nn.Module):
    def forward(self, x, j):
        assert WEIGHTS.stride() == (1, 3)
        return x.select(ACROSS, j)


@torch.no_grad()
def copied(x, j):
    return x[:, j].clone()


def along(dim):
    def select(x, j):
        return x.select(dim, j)

    return select


def locked(x, j):
    with LOCK:
        return x[:, j]


RIGHT, WRONG = lambda x, j: x[:, j], lambda x, j: x[j]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        *((answer, "passed") for answer in (column, None, RIGHT, along(1))),
        *((answer, "failed") for answer in (copied, WRONG, along(0))),
        (locked, "unchecked"),
    ],
)
def test_a_function_is_checked_with_all_that_it_uses(answer, status, capsys):
    checked = tensor_tutor.check("column-view", answer)
    assert (checked.status, bool(checked)) == (status, status == "passed"), checked.feedback
    assert checked.feedback in capsys.readouterr().out


def test_it_is_a_names_value_now_that_counts(monkeypatch):
    monkeypatch.setitem(globals(), "ACROSS", 0)
    assert not tensor_tutor.check("column-view", column)


def test_what_cannot_be_copied_is_named():
    assert "`LOCK`" in tensor_tutor.check("column-view", locked).feedback


def test_a_wrong_call_says_what_is_wrong():
    with pytest.raises(LookupError, match="Did you mean column-view"):
        tensor_tutor.check("colum-view", column)
    with pytest.raises(TypeError, match="the function itself"):
        tensor_tutor.check("column-view", torch.ones(2))


def test_importing_the_package_loads_nothing_heavy():
    source = (
        "import sys, tensor_tutor\n"
        "[getattr(tensor_tutor, name) for name in tensor_tutor.__all__]\n"
        "print({'torch', 'streamlit', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", source], cwd=ROOT).strip() == b"set()"

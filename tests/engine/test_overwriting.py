"""A write between forward and backward fails exactly where it does in PyTorch."""

import random

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import also_save
from tests.support import module_samples, opinfo, overwriting
from tests.support.oracle import A, agree

OFTEN_IN_MODELS = (
    *("addmm", "baddbmm", "gather", "pow", "index_add", "index_copy", "masked_fill", "where"),
    *(f"nn.functional.{name}" for name in ("conv2d", "linear", "layer_norm", "batch_norm")),
    *(f"nn.functional.{name}" for name in ("mse_loss", "nll_loss", "interpolate.nearest")),
)


def subject(name):
    return next(subject for subject in opinfo.subjects() if subject.name == name)


def outcomes(name):
    return {overwriting.judge(case)[0] for case in opinfo.cases(subject(name), torch.float32, 2)}


@pytest.mark.parametrize("name", OFTEN_IN_MODELS)
def test_an_operation_saves_what_pytorchs_does(name):
    assert outcomes(name) - {"no-gradient"} == {"same"}


@pytest.mark.parametrize(
    "name", ["Linear", "LayerNorm", "GroupNorm", "ConvTranspose2d", "AdaptiveAvgPool2d"]
)
def test_a_layer_saves_what_pytorchs_does(name):
    plain = [case for case in module_samples.cases(name, torch.float32) if case.layout == "plain"]
    chosen = random.Random(0).sample([case for case in plain if case.mode == "train"], 2)
    assert {overwriting.judge_layer(case)[0] for case in chosen} <= {"same"}


@pytest.mark.parametrize(
    "layer",
    [
        *(f"{name}(inplace=True)" for name in ("ReLU", "LeakyReLU", "ELU", "SELU", "CELU")),
        *(f"{name}(inplace=True)" for name in ("SiLU", "Mish", "Hardswish", "ReLU6")),
        *("Threshold(1, 0, inplace=True)", "LSTM(3, 3)", "GRU(3, 3)", "Linear(3, 3)"),
    ],
)
def test_a_residual_added_in_place(layer):
    def program(torch, x):
        torch.manual_seed(0)
        out = eval(f"torch.nn.{layer}", {"torch": torch})(x * 1)
        out = out[0] if isinstance(out, tuple) else out
        out += x
        return out

    agree(program, A(2, 1, 3) - 2, grad=True)


@pytest.mark.parametrize("stepped", ["Linear", "LayerNorm", "BatchNorm1d"])
def test_after_an_early_step_the_error_names_the_tensor_that_pytorchs_does(stepped):
    def program(torch, x):
        layer = torch.nn.Linear(3, 4) if stepped == "Linear" else getattr(torch.nn, stepped)(3)
        loss = layer(x.requires_grad_()).pow(2).sum()
        loss.backward(retain_graph=True)
        torch.optim.SGD(layer.parameters(), lr=0.1).step()
        loss.backward()

    assert "modified by an inplace operation" in str(agree(program, A(2, 3)))


def test_cdist_keeps_a_copy_of_points_that_it_repeats_across_a_batch():
    def program(torch, x, y):
        points = y * 1
        distances = torch.cdist(x, points, compute_mode="use_mm_for_euclid_dist")
        points.detach().zero_()
        return distances

    assert not isinstance(
        agree(program, A(2, 1, 2) + 5, A(2, 2), grad=True, atol=1e-4, rtol=1e-4), Exception
    )


def test_a_second_forward_pass_of_batch_norm_does_not_spoil_the_first():
    def program(torch, x):
        norm = torch.nn.BatchNorm1d(3)
        return norm(x) * x + norm(x * x), norm.running_mean._version

    assert not isinstance(agree(program, A(4, 3), grad=True, atol=1e-4, rtol=1e-4), Exception)


@pytest.mark.parametrize(
    "fault",
    [lambda x: also_save(x.exp(), x), lambda x: (x * 1).exp() * 1],
    ids=["saves too much", "saves too little"],
)
def test_the_judge_notices_a_fault(fault, monkeypatch):
    def disguised(x):
        result = fault(x)
        result._grad_fn.__class__ = type(x.exp().grad_fn)
        return result

    monkeypatch.setattr(engine, "exp", lambda x: disguised(x) if x.requires_grad else x.exp())
    assert "wrong" in outcomes("exp")

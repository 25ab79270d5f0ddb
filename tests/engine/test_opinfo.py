"""A seeded sample of the OpInfo sweep, and the checks that the sweep leaves nothing out."""

import random
from pathlib import Path

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import OPERATIONS
from tests.support import opinfo
from tests.support.known_differences import KNOWN
from tests.support.opinfo import cases, judge, subjects, supported_dtypes
from tests.support.oracle import agree

ROOT = Path(__file__).parents[2]
PARTS = 12


def _leaf(torch):
    return torch.ones(2, requires_grad=True)


def _after_backward(torch, prepare):
    leaf = _leaf(torch)
    middle = leaf * 3
    prepare(leaf, middle)
    (middle * middle).sum().backward()
    return leaf.grad, middle.grad, middle.retains_grad


# What a single call on a sample cannot show.
SCENES = {
    "backward": lambda torch: _after_backward(torch, lambda leaf, middle: None),
    "autograd.backward": lambda torch: (
        x := _leaf(torch),
        torch.autograd.backward(x.sum()),
        x.grad,
    ),
    "autograd.grad": lambda torch: torch.autograd.grad((x := _leaf(torch)).exp().sum(), x),
    "retain_grad": lambda torch: _after_backward(torch, lambda leaf, middle: middle.retain_grad()),
    "register_hook": lambda torch: _after_backward(
        torch, lambda leaf, middle: middle.register_hook(lambda grad: -grad)
    ),
    "register_post_accumulate_grad_hook": lambda torch: _after_backward(
        torch,
        lambda leaf, middle: leaf.register_post_accumulate_grad_hook(
            lambda tensor: tensor.grad.__setitem__(0, 5)
        ),
    ),
    "Parameter": lambda torch: (x := torch.ones(2, 3).t(), torch.nn.Parameter(x)),
    "alias": lambda torch: (x := _leaf(torch), x[...]),
    "as_subclass": lambda torch: (x := _leaf(torch), x.as_subclass(torch.Tensor)),
    "setitem": lambda torch: (x := torch.zeros(2, 3), x.__setitem__((0, slice(1, 3)), 4)),
    "data_ptr": lambda torch: (x := torch.zeros(2, 3))[1, 1:].data_ptr() - x.data_ptr(),
}

# Only layers call these, so test_modules.py compares them.
KERNELS_OF_LAYERS = {
    *(name + end for name in ("rnn_tanh", "rnn_relu", "gru", "lstm") for end in ("", "_cell")),
    *("native_multi_head_attention", "transformer_encoder_layer", "pad_sequence"),
}


def sampled_cases(subject):
    """Several samples in float32, or the nearest that there is; two in another dtype; errors."""
    dtypes = supported_dtypes(subject)
    usual = torch.float32 if torch.float32 in dtypes else dtypes[-1]
    other = random.Random(subject.name).choice(dtypes) if subject.info else torch.int64
    return [*cases(subject, usual, 4), *cases(subject, other, 2), *cases(subject, None, 5)]


def gives_a_result(case):
    return not isinstance(opinfo.compare(case), Exception)


@pytest.mark.parametrize("part", range(PARTS))
def test_no_sample_gets_a_wrong_answer(part):
    wrong, never_ran = [], []
    for subject in subjects()[part::PARTS]:
        verdicts = [(case, *judge(case)) for case in sampled_cases(subject)]
        wrong += [f"{case}\n  {why[:500]}" for case, outcome, why in verdicts if outcome == "wrong"]
        agreed = (case for case, outcome, _ in verdicts if outcome == "same")
        if not any(map(gives_a_result, agreed)):
            never_ran.append(subject)
    assert not wrong, "\n".join(wrong)
    # A variant may be refused, so long as the operation itself has other samples.
    skipped = {subject.name for subject in never_ran}
    others = {id(op) for s in subjects() if s.name not in skipped for op in s.operations}
    alone = {op.name for s in never_ran for op in s.operations if id(op) not in others}
    assert alone <= {"cuda", "pin_memory"}, "Every sample of these raised or was refused"


@pytest.mark.parametrize("name", SCENES)
def test_scene(name):
    assert not isinstance(agree(SCENES[name]), Exception)


def test_every_operation_is_compared_with_pytorch():
    sampled = {id(operation) for subject in subjects() for operation in subject.operations}
    rest = {f"{op.namespace}.{op.name}".lstrip(".") for op in OPERATIONS if id(op) not in sampled}
    rest -= KERNELS_OF_LAYERS
    assert rest <= SCENES.keys(), f"Add to tests/support/own_samples.py: {rest - SCENES.keys()}"


def test_the_docs_give_the_reason_for_each_known_difference():
    docs = " ".join((ROOT / "docs/engine.md").read_text(encoding="utf-8").split())
    assert [row.reason for row in KNOWN if row.reason not in docs] == []


@pytest.mark.parametrize(
    "fault",
    [
        lambda x: x.cos() * 1.01,
        lambda x: x.cos().contiguous(),
        lambda x: x.cos().double(),
        lambda x: x.cos().detach(),
        lambda x: x.view(7, 7),
    ],
    ids=["values", "strides", "dtype", "gradient", "error"],
)
def test_the_judge_notices_a_fault(fault, monkeypatch):
    monkeypatch.setattr(engine, "cos", fault)
    subject = next(subject for subject in subjects() if subject.name == "cos")
    assert "wrong" in {opinfo.judge(case)[0] for case in cases(subject, torch.float32)}

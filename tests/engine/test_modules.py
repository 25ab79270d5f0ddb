"""The layers of `torch.nn`: a seeded part of the module sweep, and their signatures."""

import inspect

import pytest
import torch

from tensor_tutor.tutor import engine
from tests.support.module_samples import cases, compare, judge, layer_names, samples, translated
from tests.support.oracle import agree

PARTS = 4


@pytest.mark.parametrize("part", range(PARTS))
def test_no_sample_of_a_layer_gets_a_wrong_answer(part):
    for name in layer_names()[part::PARTS]:
        is_rich = name.startswith(("Multihead", "Transformer", "Conv", "LSTM", "GRU", "RNN"))
        verdicts = [
            (case, *judge(case)) for case in cases(name, torch.float32, 9 if is_rich else 3)
        ]
        assert [f"{case}\n{why}" for case, outcome, why in verdicts if outcome == "wrong"] == []


def test_every_layer_has_a_sample_that_runs():
    def runs(case):
        return judge(case)[0] == "same" and "output" in _as_facts(compare(case))

    def plain(name):
        return (case for case in cases(name, torch.float32) if case.layout == "plain")

    assert [name for name in layer_names() if not any(map(runs, plain(name)))] == []


def _as_facts(outcome):
    return {} if isinstance(outcome, Exception) else outcome


@pytest.mark.parametrize(
    ("member", "fault"),
    [
        (
            "forward",
            lambda self, x: engine.nn.functional.linear(x, self.weight.detach(), self.bias),
        ),
        ("reset_parameters", lambda self: engine.nn.init.uniform_(self.weight)),
        ("extra_repr", lambda self: ""),
    ],
    ids=["gradient", "first weights", "printing"],
)
def test_the_judge_notices_a_fault(member, fault, monkeypatch):
    monkeypatch.setattr(engine.nn.Linear, member, fault)
    assert "wrong" in {judge(case)[0] for case in cases("Linear", torch.float32)}


def _parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(p.name, p.kind, getattr(p.default, "__name__", p.default)) for p in found]


@pytest.mark.parametrize("method", ["__init__", "forward"])
def test_every_layer_takes_pytorchs_arguments(method):
    for name in layer_names():
        ours, real = (getattr(getattr(library.nn, name), method) for library in (engine, torch))
        assert _parameters(ours) == _parameters(real), name


def test_every_layer_has_or_refuses_each_public_attribute_of_pytorchs():
    for name in layer_names():
        made = (sample.made for sample in samples(name, torch.float32) if sample.called)
        args, kwargs = next(made)
        ours = getattr(engine.nn, name)(*translated(args), **translated(kwargs))
        lacking = set(dir(getattr(torch.nn, name)(*args, **kwargs))) - set(dir(ours))
        assert [each for each in lacking if not each.startswith("_")] == [], name


def test_a_missing_argument_names_the_class_that_pytorch_names():
    for name in layer_names():
        agree(lambda library, name=name: repr(type(getattr(library.nn, name)(unknown=1))))

"""Large work waits, work that is too large goes on with shapes only, and nothing is made up."""

import copy
import math
import pickle
import random
import tracemalloc

import numpy
import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine import _jumping
from tensor_tutor.tutor.engine._core import Refusal, derive, has_values
from tensor_tutor.tutor.engine._limits import NeedsValues, policy
from tensor_tutor.tutor.engine.install import reset
from tests.support import module_samples, opinfo, shapes_only
from tests.support.opinfo import cases, subjects, supported_dtypes
from tests.support.oracle import agree

PARTS = 4
WAITS = 400_000
"""With this many elements, arithmetic is put off."""


@pytest.fixture(autouse=True)
def fresh_engine():
    yield
    reset()


def absent(*shape):
    return engine.ones(5000, 5000).sum().expand(shape).clone()


@pytest.mark.parametrize("part", range(PARTS))
def test_no_sample_gets_a_wrong_answer_at_real_size(part):
    """One case of each operation, in two of the trials. `make sweep` has all of both."""
    wrong = []
    for subject in subjects()[part::PARTS]:
        chance, dtypes = random.Random(subject.name), supported_dtypes(subject)
        found = list(cases(subject, torch.float32 if torch.float32 in dtypes else dtypes[-1], 1))
        for case in chance.sample(found, min(len(found), 1)):
            outcome, why = shapes_only.judge(case, chance.sample(shapes_only.TRIALS, 2))
            wrong += [f"{case}\n  {why[:500]}"] * (outcome == "wrong")
    assert not wrong, "\n".join(wrong)


def test_no_layer_gets_a_wrong_answer_at_real_size():
    names = random.Random(0).sample(module_samples.layer_names(), 30)
    sampled = [case for name in names for case in module_samples.cases(name, torch.float32, 1)]
    verdicts = map(shapes_only.judge_layer, sampled)
    assert [why for outcome, why in verdicts if outcome == "wrong"] == []


def _made_up(result):
    result.data.zero_()
    return result


def _reading_an_unlisted_tensor(x):
    result = x.cos()
    result.data = derive(lambda: map(math.cos, x._values()), x.shape, x.dtype, result.stride())
    return result


@pytest.mark.parametrize(
    ("fault", "trial"),
    [
        (lambda x: x.tolist() and x.cos(), shapes_only.Absent),
        (lambda x: x.cos() if has_values(x) else x.cos().double(), shapes_only.Absent),
        (lambda x: x.cos() if has_values(x) else _made_up(x.cos()), shapes_only.Absent),
        (_reading_an_unlisted_tensor, shapes_only.PutOff),
    ],
    ids=["needs values", "dtype", "makes values up", "reads too late"],
)
def test_the_judge_notices_a_fault(fault, trial, monkeypatch):
    monkeypatch.setattr(engine, "cos", fault)
    subject = next(subject for subject in subjects() if subject.name == "cos")
    case = next(case for case in cases(subject, torch.float32) if case.args[0].numel())
    assert opinfo.judge(case)[0] == "same"
    assert shapes_only.judge(case, [trial()])[0] == "wrong"


@pytest.mark.parametrize(
    "read",
    [
        *("x[0, 0].item()", "bool(x.sum() > 0)", "float(x.mean())", "x.tolist()", "repr(x)"),
        *("f'{x.sum():.2f}'", "x.numpy()", "numpy.asarray(x)", "x[x > 0]", "x.unique()", "3 in x"),
        *("x.nonzero()", "x.equal(x)", "range(x.sum().long())", "list(x.untyped_storage())"),
        *("torch.tensor([x.sum()])", "torch.testing.assert_close(x, x)", "x.view(x.argmax(), -1)"),
        *("pickle.loads(pickle.dumps(x)).tolist()", "copy.deepcopy(x).tolist()"),
        "torch.from_numpy(numpy.zeros((2, 3), 'f')).copy_(x)",
    ],
)
def test_whatever_needs_absent_values_is_stopped_and_told_why(read):
    scope = {"x": absent(2, 3), "torch": engine, "numpy": numpy, "pickle": pickle, "copy": copy}
    with pytest.raises(NeedsValues, match=r"shape \(5000, 5000\) was too large"):
        eval(read, scope)


def test_absence_follows_writes_through_views():
    whole, other = engine.zeros(2, 3), engine.zeros(2, 3)
    row, address = whole[1], whole.data_ptr()
    whole[0] = absent(3)
    assert not has_values(row) and whole._version == 1
    assert whole.data_ptr() == address == row.data_ptr() - 12
    other[absent(2, 3) > 0] = 1
    assert not has_values(other)
    row.zero_()
    assert not has_values(row)
    whole.fill_(2)
    assert row.tolist() == [2, 2, 2]


def test_tensors_with_no_values_have_addresses_of_their_own():
    x = absent(4, 4)
    assert len({x.data_ptr(), x.t().data_ptr(), x.clone().data_ptr(), 0}) == 3


def test_with_shapes_only_turned_off_large_work_is_refused():
    policy.shapes_only = False
    x = engine.ones(1000, 1000)
    with pytest.raises(Refusal, match=r"as large as \[1000, 1000\]"):
        x @ x
    assert (x + 1)[0, 0].item() == 2


@pytest.mark.parametrize(
    "change",
    [
        *("x.add_(5)", "x[0] = 7", "x.t_()", "x.resize_(3)", "x.data = x.data * 3", "x.set_()"),
        *("x.numpy()[0] = 7", "x.untyped_storage()[3] = 1", "x[[0, 0]] = 7.0", "x.uniform_()"),
    ],
)
@pytest.mark.parametrize("source", ["made", "read", "shared"])
def test_work_that_waits_reads_its_input_as_it_was(change, source):
    def program(torch):
        x = torch.ones(WAITS // 2, 2)
        if source != "made":
            x[1, 1].item()
        if source == "shared":
            x.numpy()
        y = x.clone()
        assert torch is not engine or not y._storage.ready
        exec(change if source != "shared" or "resize" not in change else "", {"x": x})
        return y[:2].tolist()

    assert agree(program) == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    "call",
    [
        "torch.ones(n, dtype=torch.long) // torch.zeros((), dtype=torch.long)",
        "torch.ones(n, dtype=torch.uint8) % 256",
        "torch.ones(5)[torch.full((n,), 5)]",
        "torch.nn.functional.embedding(torch.randint(11, (n // 4,)), torch.ones(10, 2))",
        "torch.nn.functional.cross_entropy(torch.ones(5000, 5000), torch.full((5000,), 5000))",
    ],
)
def test_an_error_in_values_that_can_be_had_is_raised_by_its_own_call(call):
    assert isinstance(agree(lambda torch: eval(call, {"torch": torch, "n": WAITS})), Exception)


@pytest.mark.parametrize(
    "large",
    [
        "torch.randn(3000, 2001)",
        "torch.rand(100_000, dtype=torch.float64)",
        "torch.randn(100_003, dtype=torch.float16)",
        "torch.empty(401, 301).t().normal_()",
        "torch.randint(2**40, (100_000,))",
        "torch.randperm(100_000)",
        "torch.nn.functional.dropout(torch.ones(3000, 2000))",
        "torch.nn.Linear(3000, 2000)",
        "torch.nn.init.trunc_normal_(torch.empty(200, 150), std=0.02)",
    ],
)
def test_a_draw_after_one_that_was_not_made_equals_pytorchs(large):
    def program(torch):
        torch.manual_seed(3)
        torch.randn(1)
        eval(large, {"torch": torch})
        assert torch is not engine or not engine.default_generator._stream.ready
        return torch.randn(3), torch.rand(20), torch.get_rng_state()[24:5016]

    assert not isinstance(agree(program), Exception)


def test_weights_that_waited_equal_pytorchs_in_any_order():
    def program(torch):
        torch.manual_seed(0)
        layers = [torch.nn.Linear(250, 250) for _ in range(3)]
        torch.manual_seed(1)
        return [layers[n].weight[-1, -3:].tolist() for n in (2, 0, 1)], layers[1].bias

    assert not isinstance(agree(program), Exception)


def test_after_a_draw_of_unknown_length_nothing_is_drawn_until_the_next_seed():
    engine.poisson(absent(3))
    assert not has_values(engine.rand(2))
    with pytest.raises(NeedsValues):
        engine.get_rng_state()
    agree(lambda torch: torch.manual_seed(0) and torch.rand(2))


@pytest.mark.parametrize("drawn_first", [0, 5])
def test_a_jump_lands_where_drawing_does(drawn_first, monkeypatch):
    monkeypatch.setattr(_jumping, "_WORTH_A_JUMP", 2000)
    jumping, drawing = random.Random(1), random.Random(1)
    jumping.getrandbits(32 * drawn_first)
    _jumping.skip(jumping, 100_001)
    drawing.getrandbits(32 * (drawn_first + 100_001))
    assert jumping.getstate() == drawing.getstate()


def test_a_long_chain_of_small_steps_keeps_its_values():
    total = engine.ones(WAITS).sum()
    for _ in range(4100):
        total = total + 1
    assert total.item() == WAITS + 4100


def test_work_that_piles_up_is_given_up():
    x = engine.ones(300, 300)
    for _ in range(12):
        x = x @ x
    assert not has_values(x)


def test_a_training_step_at_real_size_takes_next_to_no_memory():
    nn = engine.nn
    tracemalloc.start()
    try:
        net = nn.Sequential(nn.Linear(4096, 4096), nn.ReLU(), nn.Dropout(), nn.Linear(4096, 1000))
        optimizer = engine.optim.Adam(net.parameters())
        labels = engine.randint(1000, (256,))
        nn.functional.cross_entropy(net(engine.randn(256, 4096)), labels).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4096 * 1000 * 4, "not even the smaller weight was filled"
    assert [p.grad.shape for p in net.parameters()] == [p.shape for p in net.parameters()]
    assert not any(map(has_values, net.parameters()))

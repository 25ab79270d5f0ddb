"""Which steps of a loop are kept, on both back ends."""

import pytest

from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.runner import Limits
from tensor_tutor.visual.reel import reel_of

TURNS = 300


@pytest.fixture(params=["engine", "torch"])
def run(request, runner):
    return lambda code: runner.run("import torch\n" + code, backend=request.param)


def folds(trace):
    return [(s.folded.steps, s.folded.turns, s.folded.line) for s in trace.steps if s.folded]


def said(trace):
    return [(note.kind, note.line, note.text) for note in notes(trace)]


def test_a_long_loop_keeps_its_first_two_turns_and_its_last(run):
    trace = run("x = torch.zeros(2)\nfor i in range(700):\n  y = x * i\n  x += 1\nprint(x.sum())")
    assert [step.op for step in trace.steps] == ["zeros", *["mul", "add_"] * 3, "sum"]
    assert folds(trace) == [(1394, 697, 3)]
    assert (trace.total, trace.folded, trace.unrecorded) == (1402, 1394, 0)
    product, increment, total = trace.steps[-3:]
    assert (product.arguments["other"], product.inputs[0].values) == (699, (699, 699))
    assert (product.outputs[0].label, product.outputs[0].values) == ("y", (699**2, 699**2))
    assert [(write.before, write.after) for write in increment.writes] == [(699, 700)] * 2
    assert product.sources == trace.steps[1].sources
    assert (increment.printed, total.printed) == (0, len(trace.stdout))
    assert "697 turns of the loop on line 3" in reel_of(trace)["frames"][-3]["fold"]


def test_a_short_loop_plays_turn_by_turn(run):
    trace = run("x = torch.zeros(10)\nfor i in range(10):\n  x[i] = i\n  print(i)")
    assert [step.writes[0].slot for step in trace.steps[1:]] == list(range(10))
    assert [step.printed for step in trace.steps] == list(range(0, 22, 2))
    assert not trace.folded and not any(step.recalled for step in trace.steps)


def test_nested_loops_count_the_turns_of_each(run):
    trace = run(
        "x = torch.zeros(1)\nfor a in range(10):\n  for b in range(80):\n    x += 1\n  y = x * 2"
    )
    assert folds(trace) == [(77, 77, 4), (79, 0, None), (646, 7, 3)]
    assert trace.total == len(trace.steps) + trace.folded == 811


BUGS = {
    "view-strides": "t = x.t() if bad else x\ny = t.view(6)",
    "element-count": "y = (x + 1).view(5 if bad else 6)",
    "column-with-vector": "p = x.sum(1, keepdim=bad)\nloss = (p - x.sum(1)).mean()",
    "missing-keepdim": "s = torch.ones(3 if bad else 1, 3)\nt = s.sum(1)\ny = s / t",
    "new-nan": "y = (x * 0) / (0 if bad else 1)",
    "wrap-around": "y = torch.tensor([200], dtype=torch.uint8) + (100 if bad else 1)",
    "lost-fraction": "y = torch.zeros(2, dtype=torch.long)\ny[0] = 2.5 if bad else 2.0",
    "float-equality": "y = torch.tensor([1.0]) == (1.0000001 if bad else 1.0)",
    "repeated-indices": "y = torch.zeros(3)\ny[torch.tensor([0, 0 if bad else 1])] += 1",
    "write-to-copy": "t = x.t() if bad else x\nt.reshape(6)[0] = 1",
    "fewer-chunks": "parts = torch.ones(6).chunk(4 if bad else 3)",
    "second-backward": "loss = (w * w).sum()\nloss.backward()\nif bad: loss.backward()",
    "stale-gradient": (
        "for _ in range(2):\n  (w * w).sum().backward()\n"
        "  with torch.no_grad(): w -= 0.001 * w.grad\n  if not bad: w.grad.zero_()"
    ),
}


@pytest.mark.parametrize("kind", BUGS)
def test_a_late_bug_gets_the_note_that_it_gets_at_once(run, kind):
    def program(turns, first_bad):
        body = "".join(f"\n  {line}" for line in BUGS[kind].split("\n"))
        start = "x, w = torch.ones(2, 3), torch.ones(2, requires_grad=True)\n"
        return f"{start}for i in range({turns}):\n  bad = i >= {first_bad}{body}"

    early, late = run(program(1, 0)), run(program(TURNS, TURNS - 50))
    assert kind in [note[0] for note in said(early)]
    assert said(late) == said(early)
    assert late.folded > TURNS / 2 and len(late.steps) < 90
    assert all("scene" in frame for frame in reel_of(late)["frames"])


def test_a_fold_causes_no_false_warning(run):
    trace = run(
        "w, out = torch.ones(2, requires_grad=True), torch.empty(100)\n"
        "for i in range(100):\n"
        "  (w * w).sum().backward()\n"
        "  with torch.no_grad(): w -= 0.1 * w.grad\n"
        "  w.grad.zero_()\n"
        "  out[i] = i\n"
        "  if i % 40 == 39: print(w.mean())\n"
        "print(out.sum())"
    )
    assert trace.folded and said(trace) == []
    assert None not in trace.steps[-1].inputs[0].values


def test_a_models_late_failure_has_its_module_calls(run):
    trace = run(
        "model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(4, 1))\n"
        "optimizer = torch.optim.SGD(model.parameters(), lr=0.01)\n"
        "for i in range(100):\n"
        "  optimizer.zero_grad()\n"
        "  model(torch.ones(5, 2, 3 if i == 90 else 2)).sum().backward()\n"
        "  optimizer.step()"
    )
    model, flatten, linear = trace.modules[-3:]
    assert (model.failed, flatten.outputs[0].shape, linear.failed) == (True, (5, 6), True)
    assert trace.steps[linear.start].error == trace.error
    assert (len(trace.modules), trace.total) == (12, 90 * 7 + 4)


def test_a_dataset_does_not_eat_the_steps(run):
    trace = run(
        "class Rows(torch.utils.data.Dataset):\n"
        "  x = torch.ones(600, 2)\n"
        "  def __len__(self): return 600\n"
        "  def __getitem__(self, i): return self.x[i] * 2\n"
        "for batch in torch.utils.data.DataLoader(Rows(), 32): batch.sum()\n"
        "torch.ones(1, 3, 1).squeeze()"
    )
    assert len(trace.steps) < 30 and [note[0] for note in said(trace)] == ["bare-squeeze"]
    assert {s.outputs[0].shape for s in trace.steps if s.op == "DataLoader"} == {(32, 2), (24, 2)}


def test_the_steps_before_an_error_are_kept_past_the_limit(runner):
    lines = "x = x + 1\n" * (Limits().steps + 100)
    trace = runner.run(f"import torch\nx = torch.ones(2, 3)\n{lines}t = x.t()\nt.view(6)")
    assert [step.op for step in trace.steps[-2:]] == ["t", "view"]
    assert [note[0] for note in said(trace)] == ["view-strides"]
    assert trace.total == len(trace.steps) + trace.folded == Limits().steps + 103


def test_memory_stays_flat_as_a_loop_grows(run):
    trace = run(
        "import gc, sys\n"
        "layer, x = torch.nn.Linear(2, 2), torch.ones(2)\n"
        "def blocks_after(turns):\n"
        "  for i in range(turns): layer(x * i)\n"
        "  gc.collect()\n"
        "  return sys.getallocatedblocks()\n"
        "few, many = [blocks_after(turns) for turns in (70, 3000)]\n"
        "print(many - few)"
    )
    # Tables of dead objects rise and fall by up to 1,500 blocks. One block a step would be 6,000.
    assert int(trace.stdout) < 3000 and trace.total == 6141

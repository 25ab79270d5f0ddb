"""Silent bugs in models get a note on their cause, and correct models that look alike get none."""

import json
import re
from pathlib import Path

import pytest

from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.source import repair
from tests.support.warning_cases import BUGS, IMPORTS, LOOK_ALIKES


def rows(name):
    text = (Path(__file__).parents[1] / f"data/{name}.jsonl").read_text(encoding="utf-8")
    return {row["id"]: row for row in map(json.loads, text.splitlines())}


def said(trace):
    assert trace.error is None
    return [(note.kind, note.line) for note in notes(trace)]


SAMPLES, REPORTED = rows("model-bugs"), rows("reported-cases")
# The kind of each silent sample's note, and words that name its cause.
CAUSES = {
    "softmax_batch_axis_a": ("softmax-over-batch", "dim 0 of `logits`"),
    "mean_batch_axis": ("reduction-over-batch", "`mean` blends different samples"),
    "view_for_permute_heads": ("reshape-for-permute", "`ctx.transpose(1, 2).reshape(b, t, d)`"),
    "batch_first_transformer": ("batch-first", "with `batch_first=True`"),
    "column_vs_flat_mse": ("column-with-vector", "`y_pred.squeeze(1)`"),
    "softmax_twice": ("softmax-twice", "`CrossEntropyLoss` on line 23"),
    "layers_in_plain_list": ("unregistered-layer", "`nn.ModuleList`"),
    "missing_zero_grad_a": ("missing-zero-grad", "`optimizer.zero_grad()`"),
    "zero_grad_before_step": ("misplaced-zero-grad", "from line 13 before the `step` on line 15"),
    "no_gradient_cut_graph": ("cut-graph", "reaches `encoder`. `tensor` copies `code`"),
    "state_dict_not_copied": ("kept-state-dict", "`copy.deepcopy(model.state_dict())`"),
    "eval_forgotten_batchnorm": ("missing-eval", "`net.eval()`"),
}


@pytest.mark.parametrize("name", [name for name, row in SAMPLES.items() if row["kind"] == "silent"])
def test_a_sample_bug_gets_a_note_on_its_cause(runner, name):
    sample, (kind, words) = SAMPLES[name], CAUSES[name]
    [note] = notes(runner.run(sample["code"], backend="engine"))
    assert note.kind == kind and note.line in (sample["cause_line"], sample["line"])
    assert words in note.text


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mended_twin_gets_no_note(runner, name):
    assert said(runner.run(SAMPLES[name]["fixed"], backend="engine")) == []


@pytest.mark.parametrize("backend", ["engine", "torch"])
@pytest.mark.parametrize(
    "name", [n for n, r in REPORTED.items() if r["expect"] in ("warned", "quiet")]
)
def test_a_reported_case_is_warned_of_or_left_alone(runner, backend, name):
    source = repair(REPORTED[name]["code"])
    trace = runner.run(source.text, backend=backend, cells=source.cell_lines)
    expected = {
        "softmax-over-batch": [("softmax-over-batch", 6)],
        "optimizer-never-zeroed": [("missing-zero-grad", 9)],
    }
    assert said(trace) == (expected[name] if REPORTED[name]["expect"] == "warned" else [])


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_gets_its_note_in_both_languages(runner, name):
    source, expected = BUGS[name]
    trace = runner.run(source, backend="engine")
    assert expected and said(trace) == expected
    with using_language("zh"):
        assert all(re.search("[一-鿿]", note.text) for note in notes(trace))


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_a_correct_look_alike_gets_no_note(runner, name):
    assert said(runner.run(LOOK_ALIKES[name][0], backend="engine")) == []


@pytest.mark.parametrize(
    "name",
    ["accumulation-cleared", "early-stopper", "encoder-stack-from-loader", "loss-rewrapped"],
)
def test_pytorch_gives_the_same_note(runner, name):
    ours, theirs = (runner.run(BUGS[name][0], backend=backend) for backend in ("engine", "torch"))
    assert ours.training == theirs.training
    assert notes(ours) == notes(theirs) != []


LOOP = """m = nn.Sequential(nn.Linear(2, 3), nn.Dropout(0.1))
opt = optim.SGD(m.parameters(), lr=0.001)
x, y, total = torch.ones(4, 2), torch.zeros(4).long(), 0
for i in range({turns}):
    bad = i >= {first_bad}
    {body}
"""
UPDATE = "opt.zero_grad(); loss.backward(); opt.step()"
LATE = {
    "missing-zero-grad": "if not bad: opt.zero_grad()\nm(x).sum().backward()\nopt.step()",
    "misplaced-zero-grad": (
        "opt.zero_grad()\nm(x).sum().backward()\nif bad: opt.zero_grad()\nopt.step()"
    ),
    "softmax-over-batch": f"loss = F.nll_loss(m(x).log_softmax(0 if bad else 1), y)\n{UPDATE}",
    "softmax-twice": f"z = m(x)\nif bad: z = z.softmax(1)\nloss = F.cross_entropy(z, y)\n{UPDATE}",
    "summed-graphs": f"loss = m(x).sum()\n{UPDATE}\ntotal += loss if bad else loss.detach()",
    "missing-eval": (
        f"m.train()\nloss = m(x).sum()\n{UPDATE}\nif not bad: m.eval()\n"
        "with torch.no_grad(): guess = m(x).argmax(1)"
    ),
    "missing-train": f"if i and bad: m.eval()\nloss = m(x).sum()\n{UPDATE}",
}


@pytest.mark.parametrize("kind", LATE)
def test_a_bug_in_a_late_turn_gets_the_same_note(runner, kind):
    def run(turns, first_bad):
        body = LATE[kind].replace("\n", "\n    ")
        source = IMPORTS + LOOP.format(turns=turns, first_bad=first_bad, body=body)
        return runner.run(source, backend="engine")

    early, late = run(3, 0), run(90, 60)
    assert [note.kind for note in notes(early)] == [kind]
    assert [(n.kind, n.span, n.text) for n in notes(late)] == [
        (n.kind, n.span, n.text) for n in notes(early)
    ]
    assert late.error is None and late.folded > 200


def test_bugs_are_found_at_sizes_that_are_not_computed(runner):
    trace = runner.run(
        IMPORTS + "lstm, fc = nn.LSTM(512, 1024), nn.Linear(1024, 1000)\n"
        "opt = optim.Adam([*lstm.parameters(), *fc.parameters()])\n"
        "for _ in range(3):\n"
        "    scores = fc(lstm(torch.randn(64, 128, 512))[0][:, -1]).softmax(1)\n"
        "    F.cross_entropy(scores, torch.randint(0, 1000, (64,))).backward()\n"
        "    opt.step()",
        backend="engine",
    )
    assert not trace.steps[2].outputs[0].computed
    assert said(trace) == [("batch-first", 7), ("softmax-twice", 10), ("missing-zero-grad", 11)]


def test_training_is_followed_after_the_trace_is_full(runner):
    source = IMPORTS + (
        f"x = torch.ones(1){' + 1' * 100}; x = x{'.neg()' * 100}; x = x{' * 1' * 100}; "
        f"x = x{' - 1' * 100}; x = x{'.abs()' * 100}; m = nn.Linear(2, 2)\n"
        "opt = optim.SGD(m.parameters(), lr=0.01)\n"
        "for _ in range(3):\n"
        "    m(torch.ones(1, 2)).sum().backward()\n"
        "    opt.step()\n"
    )
    assert said(runner.run(source, backend="engine")) == [("missing-zero-grad", 10)]
    assert said(runner.run(source + "    opt.zero_grad()", backend="engine")) == []


def test_a_run_that_stops_early_is_not_blamed_for_what_it_never_reached(runner):
    source = IMPORTS + (
        "m = nn.Linear(2, 1)\n"
        "opt = optim.SGD(m.parameters(), lr=0.01)\n"
        "for i in range(8):\n"
        "    m(torch.ones(1, 2)).sum().backward()\n"
        "    assert i < 3\n"
        "opt.step()"
    )
    trace = runner.run(source, backend="engine")
    assert (trace.error.type, notes(trace)) == ("AssertionError", [])


@pytest.mark.parametrize("mark", ["# %%", "# In[2]:"])
def test_a_cell_of_a_script_may_end_by_showing_a_value(runner, mark):
    source = "import torch\nx = torch.ones(6)\nx.view(2, 3)\n\n{}\nprint(x)"
    assert said(runner.run(source.format(mark))) == []
    assert said(runner.run(source.format("# a comment"))) == [("discarded-result", 3)]

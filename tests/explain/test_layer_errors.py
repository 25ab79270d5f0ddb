"""A model's error is led back to its cause, and only a fix that cures the cause is offered."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from tensor_tutor.hosts.terminal.places import Places
from tensor_tutor.tutor.explain import caption, fixes, notes
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.tutor.trace.model import Part
from tests.support.broken_models import BROKEN_MODELS, IMPORTS

ONE_OF_EACH_KIND = list({model.kind: model for model in reversed(BROKEN_MODELS)}.values())
SAMPLE_KINDS = {
    "flatten_size_a": "flatten-size",
    "channels_last_image": "channels-last",
    "missing_batch_dim": "missing-batch",
    "batchnorm1d_nlc": "norm-axis",
    "lstm_hidden_shape": "state-shape",
    "target_shape_ce": "target-shape",
    "target_dtype": "target-dtype",
    "mask_shape": "attention-mask",
    "skip_cat_axis": "skip-shape",
    "missing_super_init": "missing-super",
    "load_state_dict_mismatch": "checkpoint-shapes",
    "inplace_relu_layer": "saved-tensor-changed",
    "conv-channels-last": "channels-last",
    "conv-channels-last-nn": "channels-last",
    "flatten-size-for-other-image": "flatten-size",
    "carried-state-second-backward": "carried-graph",
    "argmax-before-loss": "graph-cut",
}


def failing(name):
    lines = (Path(__file__).parents[1] / "data" / name).read_text(encoding="utf-8").splitlines()
    return [row for row in map(json.loads, lines) if row.get("error") or row.get("torch_error")]


def each(name, items, label):
    return pytest.mark.parametrize(name, items, ids=[label(item) for item in items])


def explanation(trace):
    (note,) = [note for note in notes(trace) if note.severity == "error"]
    return note


@each("model", BROKEN_MODELS, lambda model: model.name)
def test_the_cause_and_the_fixes(runner, model):
    trace = runner.run(model.source, backend="engine")
    note = explanation(trace)
    assert note.kind == model.kind
    assert [words for words in model.says if words not in note.text] == []
    assert [(fix.code, fix.finishes) for fix in fixes(trace, runner)] == [
        (code, True) for code in model.fixes
    ]
    with using_language("zh"):
        chinese = explanation(trace).text
    assert set(re.findall(r"\d+", chinese)) >= set(re.findall(r"\d+", note.text))
    assert not re.search(r"\b(the|is|line)\b", re.sub("`[^`]*`", "", chinese))


@each("model", ONE_OF_EACH_KIND, lambda model: model.kind)
def test_pytorch_gets_the_same_words(runner, model):
    ours, real = (runner.run(model.source, backend=name) for name in ("engine", "torch"))
    assert explanation(real).text == explanation(ours).text


@each("bug", failing("model-bugs.jsonl"), lambda bug: bug["id"])
def test_a_sample_bug_is_led_to_its_line_and_mended_like_its_twin(runner, bug):
    trace = runner.run(bug["code"], backend="engine")
    note = explanation(trace)
    assert note.kind == SAMPLE_KINDS[bug["id"]]
    assert note.line == bug["cause_line"] or f"line {bug['cause_line']}" in note.text
    (fix,) = fixes(trace, runner)
    mended, twin = (runner.run(source, backend="engine") for source in (fix.source, bug["fixed"]))
    assert (mended.error, mended.stdout) == (None, twin.stdout)


@each("case", failing("reported-cases.jsonl"), lambda case: case["id"])
def test_a_reported_error_is_explained(runner, case):
    trace = runner.run(case["code"], backend="engine")
    assert explanation(trace).kind == SAMPLE_KINDS[case["id"]]
    offered = [fix.source for fix in fixes(trace, runner)]
    assert len(offered) == (case["id"] != "argmax-before-loss")
    assert not any(re.search(r"retain_graph|requires_grad_\(|reshape", each) for each in offered)


REAL_SIZE = """model = nn.Sequential(
    nn.Conv2d(3, 64, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2),
    nn.Conv2d(64, 128, 3), nn.ReLU(), nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Linear(128 * 56 * 56, 10),
)
out = model(torch.randn(32, 3, 224, 224))
"""


@pytest.mark.parametrize(("ending", "finishes"), [("", True), ("print(out.sum().item())", False)])
def test_a_real_size_is_explained_and_mended_with_shapes_only(runner, ending, finishes):
    trace = runner.run(IMPORTS + REAL_SIZE + ending, backend="engine")
    assert not trace.steps[-1].inputs[0].computed
    assert "128 × 55 × 55 = 387200 features, but `model[7]` expects" in explanation(trace).text
    (fix,) = fixes(trace, runner)
    assert (fix.code, fix.finishes) == ("nn.Linear(128 * 55 * 55, 10),", finishes)


def test_a_trial_does_not_wait_for_the_training_to_end(runner):
    class Watched:
        def run(self, source, **options):
            self.last = runner.run(source, **options)
            return self.last

    source = IMPORTS + "import time\nfc = nn.Linear(3, 1)\nwhile time.process_time() < 6:\n"
    trace, watched = runner.run(source + "    fc(torch.ones(2, 4))"), Watched()
    (fix,) = fixes(trace, watched)
    assert (fix.code, fix.finishes) == ("fc = nn.Linear(4, 1)", False)
    assert watched.last.error.type == "TimeLimit"


def test_a_fix_counts_although_the_next_error_is_on_an_earlier_line(runner):
    source = """def head(x):
    return x.view(7)
fc = nn.Linear(3, 2)
head(fc(torch.ones(2, 4)))"""
    (fix,) = fixes(runner.run(IMPORTS + source), runner)
    assert (fix.code, fix.finishes) == ("fc = nn.Linear(4, 2)", False)


def test_a_fix_counts_although_the_next_layer_of_the_same_call_fails(runner):
    source = "net = nn.Sequential(nn.Linear(3, 2), nn.Linear(5, 1))\nnet(torch.ones(2, 4))"
    (fix,) = fixes(runner.run(IMPORTS + source), runner)
    assert "nn.Linear(4, 2)" in fix.code


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(
            "fc = nn.Linear(3, 2)\nfor n in (4, 5):\n    fc(torch.ones(2, n))",
            id="a size that suits one turn only",
        ),
        pytest.param(
            "fc = nn.Linear(3, 2)\nfc(torch.ones(2, 3))\nfc(torch.ones(2, 4))",
            id="a size that breaks an earlier call",
        ),
        pytest.param("torch.ones(4, 6, 10).view(4, 6, 4, 3)[0].view(7)", id="-1 for a kept size"),
        pytest.param(
            "F.cross_entropy(torch.ones(2, 3), torch.tensor([0.5, 1.5]))", id="lost fractions"
        ),
        pytest.param("nn.Embedding(3, 2)(torch.tensor([0.5]))", id="features as ids"),
        pytest.param(
            "w = torch.ones(2, requires_grad=True)\nloss = (w * w).sum()\n"
            "for _ in range(2):\n    loss.backward()",
            id="a stale loss kept alive",
        ),
    ],
)
def test_a_change_that_would_only_silence_the_error_is_not_offered(runner, source):
    trace = runner.run(IMPORTS + source)
    assert explanation(trace)
    assert fixes(trace, runner) == []


def test_a_second_mistake_on_the_line_does_not_hide_the_fix(runner):
    source = "p = nn.Linear(2, 3)(torch.rand(2, 2)).softmax(1)\nF.cross_entropy(p, torch.ones(2))"
    (fix,) = fixes(runner.run(IMPORTS + source), runner)
    assert "softmax-twice" in [note.kind for note in notes(runner.run(fix.source))]


def test_self_is_not_named_outside_its_class(runner):
    source = """class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 3)
    def forward(self, x):
        return self.fc(x)
net = Net()
torch.ones(4, 3, 5) * net(torch.ones(4, 2))"""
    trace = runner.run(IMPORTS + source)
    offered = fixes(trace, runner)
    assert offered
    assert "self." not in explanation(trace).text + "".join(f.text + f.code for f in offered)


def test_a_cleared_gradient_is_told_from_one_that_was_never_made(runner):
    source = "fc = nn.Linear(2, 1)\nfc(torch.ones(2)).backward()\nfc.zero_grad()\nfc.bias.grad * 2"
    assert "`zero_grad` on line 6" in explanation(runner.run(IMPORTS + source)).text
    fresh = runner.run(IMPORTS + "fc = nn.Linear(2, 1)\nfc.bias.grad * 2")
    assert "zero_grad" not in explanation(fresh).text


def test_a_line_of_another_file_is_named_with_it(runner):
    trace = runner.run(IMPORTS + "fc = nn.Linear(3, 2)\nfc(torch.ones(2, 4))")
    split = replace(trace, parts=(Part(1), Part(3, file="net.py"), Part(5)))
    assert "`fc` is made on `net.py:2`." in explanation(split).text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_terminal_does_not_renumber_a_line_of_another_file(runner, language):
    trace = runner.run(IMPORTS + "fc = nn.Linear(3, 2)\nfc(torch.ones(2, 4))")
    split = replace(trace, parts=(Part(1), Part(2, file="net.py")))
    with using_language(language):
        shown = Places("train.py", split).in_note(explanation(split).text)
    assert set(re.findall(r"net\.py:?\d*", shown)) - {"net.py:4"} == {"net.py:3"}


def test_a_note_in_a_module_says_that_a_line_is_the_main_programs(runner):
    trace = runner.run(IMPORTS + "fc = nn.Linear(3, 2)\nfc(torch.ones(2, 4))")
    split = replace(trace, parts=(Part(1), Part(5, file="net.py")))
    assert "`fc` is made on line 4 of the main program." in explanation(split).text


def test_a_caught_error_of_a_layer_has_its_rule_as_a_caption(runner):
    source = "fc = nn.Linear(3, 2)\ntry:\n    fc(torch.ones(2, 4))\nexcept RuntimeError:\n    pass"
    said = caption(runner.run(IMPORTS + source).steps[-1])
    assert said == "`fc` expects size 3 in the last dim, the features, but gets shape (2, 4)."


def test_the_engine_frees_a_saved_number_as_pytorch_does(runner):
    source = """for text in ("w * 2", "2 * w", "w / 2", "w + 2", "2 - w", "-w", "(w + 1).mul_(2)"):
    w = torch.ones(2, requires_grad=True)
    y = eval(text).sum()
    y.backward()
    try:
        y.backward()
    except RuntimeError:
        print(text)"""
    ours, real = (runner.run(IMPORTS + source, backend=name) for name in ("engine", "torch"))
    assert ours.stdout == real.stdout == "w * 2\n2 * w\nw / 2\n(w + 1).mul_(2)\n"


def test_a_piece_of_a_changed_tensor_answers_what_it_does_on_pytorch(runner):
    source = """for text in (
    "m.size()", "m.stride()", "m.is_contiguous()", "m.tolist()", "m.long()", "m.float()", "m.grad",
    "m.detach()", "m > 0", "m.is_leaf", "m.clone()", "m[0]", "m.sum()", "m.add_(1)",
):
    out = torch.ones(2, requires_grad=True) * 1
    m, _ = out.chunk(2)
    out *= 2
    try:
        print(text, eval(text))
    except RuntimeError as error:
        print(text, error)"""
    ours, real = (runner.run(IMPORTS + source, backend=name) for name in ("engine", "torch"))
    assert ours.stdout == real.stdout
    assert "m.tolist() [2.0]" in ours.stdout

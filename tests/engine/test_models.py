"""Whole models print on the engine what they print on PyTorch, and are recorded alike."""

import json
from pathlib import Path

import pytest

from tensor_tutor.tutor.explain import notes
from tensor_tutor.tutor.runner.compare import run_on_both

DATA = Path(__file__).parents[1] / "data"
# Model-written programs, each with what PyTorch 2.13 printed.
MODELS = {
    program["id"]: program
    for name in ("models.jsonl", "more-models.jsonl")
    for program in map(json.loads, (DATA / name).read_text(encoding="utf-8").splitlines())
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_prints_what_pytorch_printed(name, runner):
    trace = runner.run(MODELS[name]["code"], backend="engine")
    assert (trace.error, trace.stdout) == (None, MODELS[name]["stdout"])
    assert notes(trace) == []


@pytest.mark.parametrize(
    "name",
    [
        "class_activation_hooks",
        "course_helpers",
        "image_generator",
        "pad_and_pack",
        "padded_encoder_and_decoder",
        "seq2seq_with_cells",
        "vae_with_distributions",
    ],
)
def test_both_back_ends_record_the_same_steps(name, runner):
    runs = run_on_both(runner, MODELS[name]["code"])
    assert runs.torch.stdout == MODELS[name]["stdout"]
    assert [pair.differences for pair in runs.comparison.steps if pair.differences] == []


@pytest.mark.parametrize("backend", ["engine", "torch"])
def test_a_layer_is_one_step_and_its_error_points_at_the_learners_call(backend, runner):
    source = (
        "import torch\n"
        "class Net(torch.nn.Module):\n"
        "    def __init__(self):\n"
        "        super().__init__()\n"
        "        self.attend = torch.nn.MultiheadAttention(4, 2)\n"
        "        self.fc = torch.nn.Linear(5, 2)\n"
        "    def forward(self, x):\n"
        "        return self.fc(self.attend(x, x, x)[0])\n"
        "Net().to('cpu')(torch.ones(3, 4))"
    )
    trace = runner.run(source, backend=backend)
    assert [step.op for step in trace.steps] == ["ones", "multi_head_attention_forward", "linear"]
    assert trace.error.message == "mat1 and mat2 shapes cannot be multiplied (3x4 and 5x2)"
    assert (trace.error.line, trace.error.span.column) == (8, 15)

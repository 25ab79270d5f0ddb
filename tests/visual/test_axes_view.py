"""The axes view's geometry: whole, true to the trace, and plain about what went wrong."""

import json
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tensor_tutor.tutor.axes import axes_of
from tensor_tutor.tutor.i18n import using_language
from tensor_tutor.visual.reel import reel_of
from tensor_tutor.visual.scenes.axes import AxesView, has_axes
from tensor_tutor.visual.scenes.text import width_of
from tensor_tutor.visual.svg import svg_of
from tests.support.models_at_size import MODELS
from tests.visual.test_scene_properties import SLACK, boxes, random_program


@pytest.fixture(scope="module")
def traced(runner):
    return cache(lambda name: runner.run(MODELS.get(name, name), backend="engine"))


@pytest.fixture
def scene_at(traced):
    def scene(name, op):
        trace = traced(name)
        return AxesView(trace).scene([step.op for step in trace.steps].index(op))

    return scene


def words(bar):
    return " ".join(text.text for text in bar.texts)


def rows(scene):
    pieces = dict.fromkeys(bar.at.piece for bar in scene.bars)
    found = [[bar for bar in scene.bars if bar.at.piece == piece] for piece in pieces]
    return [" | ".join(map(words, sorted(row, key=lambda bar: bar.at.x))) for row in found]


def written(scene):
    return ["".join(run.text for run in label.runs) for label in scene.labels]


def assert_whole(scene):
    for width, height, origins in scene.arrangements:
        marks = list(boxes(scene, origins))
        for bar in scene.bars:
            x, y = origins[bar.at.piece]
            marks.append((words(bar), x + bar.at.x, y + bar.at.y, bar.width, bar.height))
            assert all(width_of(text.text, text.font) <= bar.width for text in bar.texts)
        for mark in marks:
            _, x, y, across, down = mark
            assert min(x, y, width - x - across, height - y - down) > -SLACK, mark
        for a, b in combinations(marks, 2):
            apart = [max(a[n] - b[n] - b[n + 2], b[n] - a[n] - a[n + 2]) for n in (1, 2)]
            assert max(apart) > -SLACK, (a, b)
    for ribbon in scene.ribbons:
        ends = zip((ribbon.source, ribbon.target), (ribbon.start, ribbon.end), strict=True)
        for (number, point), width in zip(ends, ribbon.widths, strict=True):
            if number is not None:
                bar = scene.bars[number]
                assert bar.at.x - SLACK <= point.x <= bar.at.x + bar.width - width + 0.03


def check(trace):
    view, count = AxesView(trace), 0
    for number, (step, axes) in enumerate(zip(trace.steps, axes_of(trace).steps, strict=True)):
        if has_axes(step):
            scene = view.scene(number)
            assert_whole(scene)
            if axes.outputs and axes.outputs[0]:
                sizes = [str(size) for size in step.outputs[0].shape]
                assert sizes in [[box.split()[-1] for box in r.split(" | ")] for r in rows(scene)]
            count += 1
    return count


@pytest.mark.parametrize("language", ["en", "zh"])
def test_models_at_real_sizes_are_drawn_whole(traced, language):
    with using_language(language):
        assert all(check(traced(name)) > 5 for name in MODELS)


def test_any_program_is_drawn_whole(runner):
    lines = (Path(__file__).parents[1] / "data" / "models.jsonl").read_text(encoding="utf-8")
    sources = [json.loads(line)["code"] for line in lines.splitlines()[::3]]
    sources += map(random_program, range(40))
    assert sum(check(runner.run(source, backend="engine")) for source in sources) > 400


def test_a_swap_crosses_and_memory_stays_still(scene_at):
    scene = scene_at("transformer", "transpose")
    assert rows(scene) == [
        "B 32 | T 128 | heads 8 | d 64",
        "B 32 | heads 8 | T 128 | d 64",
        "B | T | ⋯ | heads | d",
    ]
    assert {"swap", "196608", "1536", "64", "1", "not contiguous"} <= set(written(scene))
    assert any("nothing copied" in text for text in written(scene))
    assert not any(bar.enter for bar in scene.bars[8:])
    for ribbon in scene.ribbons:
        assert scene.bars[ribbon.source].axis == scene.bars[ribbon.target].axis


def test_a_copy_shows_both_orders_of_memory(scene_at):
    scene = scene_at("transformer", "contiguous")
    assert rows(scene)[2:] == ["B | heads | T | d", "B | T | heads | d"]
    assert any("8.0 MB copied" in text for text in written(scene))


def test_an_inner_axis_closes_and_a_broadcast_one_is_dashed(scene_at):
    scene = scene_at("transformer", "matmul")
    assert [words(scene.bars[r.source]) for r in scene.ribbons if r.target is None] == ["d 64"]
    dashed = [words(bar) for bar in scene_at("transformer", "add").bars if bar.look == "ghost"]
    assert dashed == ["B → 32", "heads → 8"]


def test_a_layer_shows_what_it_takes_and_makes(scene_at):
    assert rows(scene_at("cnn", "conv2d"))[:3] == [
        "batch 32 | channels 3 | height 32 | width 32",
        "takes in 3 | makes 6",
        "batch 32 | channels 6 | height 28 | width 28",
    ]


def test_an_axis_keeps_one_colour_that_its_neighbours_lack(traced):
    trace = traced("transformer")
    view = AxesView(trace)
    bars = [bar for number in range(len(trace.steps)) for bar in view.scene(number).bars]
    names = ("B", "T", "C", "heads", "d")
    pairs = {(bar.texts[0].text, bar.tone) for bar in bars if bar.texts[0].text in names}
    assert len(pairs) == len({tone for _name, tone in pairs}) == len(names)


def test_mixed_axes_have_the_colours_of_what_they_hold(scene_at):
    scene = scene_at("transformer that mixes", "reshape")
    _batch, time, channels = (f"tone{bar.tone}" for bar in scene.bars[:3])
    marked = {words(b): [p.ink for p in b.patches] for b in scene.bars if b.look == "clash"}
    assert marked == {"heads 8": [time], "T 128": [time, channels]}
    assert "“heads” is really part of T 128." in scene.description


@pytest.mark.parametrize(
    ("name", "marked", "told"),
    [
        ("cnn with a wrong size", "400 256", "400 = 16 × 5 × 5 from line 16: x = x.flatten(1)"),
        ("cnn with a wrong size", "400 256", "256 from line 11: self.fc1 = nn.Linear(256, 10)"),
        ("lstm with a wrong size", "512 256", "512 = 256 + 256 from line 13: both = torch.cat("),
        ("transformer with no transpose", "64 128", "128 from line 6: x = torch.randn(B, T, C)"),
        ("transformer with a short mask", "128 64", "64 from line 13: mask = "),
        ("transformer with no copy", "512 heads d", "heads needs stride 64 × 1 = 64, not 8192"),
        ("cnn with a wrong count", "", "12,800 elements. They do not divide by 576."),
    ],
)
def test_an_error_marks_its_sizes_and_leads_back(traced, name, marked, told):
    trace = traced(name)
    scene = AxesView(trace).scene(len(trace.steps) - 1)
    assert " ".join(bar.texts[-1].text for bar in scene.bars if bar.look == "clash") == marked
    assert told in scene.description


def test_it_is_the_default_past_256_cells_or_with_no_values(traced):
    source = "import torch\ntorch.ones(256)\ntorch.ones(257)\ntorch.ones(2, device='meta')\n"
    frames = reel_of(traced(source + "torch.tensor(1)"))["frames"]
    assert [frame["large"] for frame in frames] == [False, True, True, False]
    assert ["axes" in frame for frame in frames] == [True, True, True, False]


def test_a_still_has_every_bar_and_ribbon(scene_at):
    scene = scene_at("transformer", "matmul")
    root = ElementTree.fromstring(svg_of(scene))
    assert len(root.findall("{*}path")) == len(scene.ribbons)
    assert {"heads", "summed", "scores"} <= set(root.itertext())

"""What each picture says, on small programs with known answers."""

import pytest

from tensor_tutor.visual.listing import listing
from tensor_tutor.visual.reel import reel_of
from tensor_tutor.visual.scenes.choose import scene_of
from tensor_tutor.visual.scenes.text import cell_value
from tensor_tutor.visual.scenes.tones import Tones
from tests.support.gallery import SMALL, TABLE, program


@pytest.fixture
def last_scene(runner):
    def scene(source):
        trace = runner.run("import torch\n" + source, backend="engine")
        return scene_of(trace.steps[-1], Tones(trace.steps))

    return scene


def cells(scene, name):
    return [c for c in scene.cells if c.grid is not None and scene.grids[c.grid].name == name]


def slots(scene):
    return [cell for cell in scene.cells if cell.grid is None]


def texts(scene, ink):
    return [run.text for label in scene.labels for run in label.runs if run.ink == ink]


def test_a_view_moves_cells_and_leaves_storage_still(last_scene):
    scene = last_scene(program("slice"))
    assert all(cell.enter is None for cell in slots(scene))
    assert [cell.place[1] for cell in slots(scene) if cell.look != "faded"] == [4, 6, 8, 10]
    assert [scene.cells[cell.origin].text for cell in cells(scene, "y")] == ["14", "16", "18", "20"]


def test_an_element_keeps_its_colour_through_a_copy(last_scene):
    scene = last_scene(program("copy"))
    tones = {}
    for cell in scene.cells:
        tones.setdefault(cell.text, set()).add(cell.tone)
    assert tones["10"] == tones["12"] != tones["13"] == tones["15"]
    assert all(len(each) == 1 for each in tones.values())


def test_a_broadcast_stretches_into_ghosts_with_stride_zero(last_scene):
    scene = last_scene(program("broadcast"))
    lines = ["".join(run.text for run in label.runs) for label in scene.labels]
    assert [line[7:] for line in lines if "stride" in line] == ["(1, 0)", "(0, 1)", "(3, 1)"]
    assert [cell.index for cell in cells(scene, "b")] == [(0,), (1,), (2,)] * 3
    assert [cell.look for cell in cells(scene, "a")] == ["solid", "ghost", "ghost"] * 3
    assert cells(scene, "c")[5].formula == "20 + 3"


def test_a_clash_marks_the_two_sizes(last_scene):
    assert texts(last_scene(program("clash")), "bad")[:2] == ["4", "3"]


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        (SMALL + "x.t().view(6)", ["−2", "−2"]),
        (TABLE + "x[:, :3].view(-1)", ["+2", "+2"]),
        (TABLE + "x.t().view(2, 6)", ["−7", "−7"]),
        ("torch.zeros(500, 400)[:, :300].view(-1)", ["+101"]),
    ],
)
def test_a_failed_view_marks_the_jumps_that_no_stride_makes(last_scene, source, wrong):
    assert texts(last_scene(source), "bad") == wrong


def test_a_failed_view_offers_shapes_that_pytorch_accepts(last_scene):
    import torch

    scene = last_scene(program("failed-view"))
    lines = ["".join(run.text for run in label.runs) for label in scene.labels]
    shapes = lines[-1].split("  ")
    assert shapes == ["(4, 3)", "(2, 2, 3)"]
    assert torch.arange(12).view(3, 4).t().view(2, 2, 3).shape == (2, 2, 3)


def test_a_write_reaches_the_slots_first_and_then_every_alias_at_once(last_scene):
    scene = last_scene(program("write"))
    elements = [cell for cell in scene.cells if cell.grid is not None and cell.earlier]
    (together,) = {cell.earlier.until for cell in elements}
    assert {scene.grids[cell.grid].name for cell in elements} == {"col", "x", "row"}
    assert all(cell.earlier.until < together for cell in slots(scene) if cell.earlier)
    assert [(c.earlier.text, c.text) for c in cells(scene, "row") if c.earlier] == [("11", "111")]


@pytest.mark.parametrize("call", ["max(dim=1)", "argmax(1)", "amax(-1, keepdim=True)"])
def test_the_winner_of_each_group_is_marked(last_scene, call):
    scene = last_scene(f"x = torch.tensor([[3, 9, 4], [8, 5, 2]])\ny = x.{call}")
    assert [cell.text for cell in cells(scene, "x") if cell.look == "marked"] == ["9", "8"]


@pytest.mark.parametrize(
    ("expression", "formula"),
    [
        ("x.sum(0)", "10 + 13"),
        ("x.float().mean(1)", "(10. + 11. + 12.) / 3"),
        ("2 - x", "2 − 10"),
        ("x * -2", "10 × (-2)"),
        ("x @ x.t()", "10×10 + 11×11 + 12×12"),
        ("torch.add(x, x, alpha=2)", ""),
        ("x.to(torch.uint8) * 100", ""),
    ],
)
def test_a_formula_is_shown_only_when_it_is_true(last_scene, expression, formula):
    assert cells(last_scene(f"{SMALL}y = {expression}"), "y")[0].formula == formula


def test_a_large_tensor_shows_its_edges_under_their_true_indices(last_scene):
    shown = {cell.index for cell in cells(last_scene(program("large")), "y")}
    assert {(0, 0, 0, 0), (7, 223, 223, 2)} <= shown
    assert len(shown) <= 256


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "?"),
        (False, "False"),
        (3.0, "3."),
        (1 / 3, "0.33"),
        (-123.456, "-123"),
        (1e-7, "1e-07"),
        (12_345_678, "1.2e7"),
        ("-inf", "-inf"),
        ("1.5-2j", "1.5\n-2j"),
    ],
)
def test_values_stay_legible(value, text):
    assert cell_value(value) == text


def test_names_tell_rebinding_from_mutation(runner):
    source = f"import torch\n{TABLE}top = x[0]\nlow = x[2]\ntop += 1\nx = x + 1"
    frames = reel_of(runner.run(source, backend="engine"))["frames"]
    changes = [{name["name"]: name["change"] for name in frame["names"]} for frame in frames[-2:]]
    assert changes == [
        {"x": "mutated", "top": "mutated", "low": ""},
        {"x": "rebound", "top": "", "low": ""},
    ]


def test_a_long_run_sends_the_scenes_around_the_wanted_step(runner):
    source = "import torch\nx = torch.zeros(4, 4)\n" + "x = x + 1\n" * 99
    frames = reel_of(runner.run(source, backend="engine"), around=60, budget=1000)["frames"]
    sent = [number for number, frame in enumerate(frames) if "scene" in frame]
    assert len(frames) == 100
    assert 50 < sent[0] < 60 < sent[-1] < 80


def test_the_listing_is_the_source_exactly():
    source = '\n  x = f"{a!r}\t张量"  # note\ns = """one\n\ntwo"""'
    assert ["".join(text for text, _kind in line) for line in listing(source)] == source.split("\n")


def test_an_error_outside_any_step_is_told_in_the_last_caption(runner):
    trace = runner.run(f"import torch\n{SMALL}print(y)", backend="engine")
    caption = reel_of(trace)["frames"][-1]["caption"]
    assert caption.endswith("Then line 3 stops the program with `NameError`.")


def test_a_tensor_made_inside_a_layer_does_not_take_the_results_name(runner):
    source = (
        "import torch\ny = torch.nn.Sequential(torch.nn.Tanh(), torch.nn.ReLU())(torch.ones(3))"
    )
    labels = {step.op: step.outputs[0].label for step in runner.run(source).steps}
    assert labels["tanh"].endswith("[0](…)") and labels["relu"] == "y"


def test_a_scatter_marks_only_the_cells_that_it_fills(last_scene):
    scene = last_scene(program("scatter-copy"))
    assert [(cell.index, cell.text) for cell in scene.cells if cell.look == "marked"] == [
        ((0, 2), "5"),
        ((1, 0), "7"),
    ]

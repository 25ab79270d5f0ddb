"""An answer drawn beside its target."""

from tensor_tutor.visual.scenes.comparison import comparison


def scene_of(runner, source, about_input=None):
    """The program's tensors `yours` and `expected` are the results, and any other an input."""
    steps = runner.run(f"import torch\n{source}").steps
    tensors = {step.outputs[0].label: step.outputs[0] for step in steps}
    storages = {storage.id: storage for step in steps for storage in step.storages}
    yours, expected = tensors.pop("yours"), tensors.pop("expected")
    inputs = list(tensors.values())
    return comparison(inputs, [yours], [expected], list(storages.values()), about_input)


def tones_by_text(scene):
    tones = {}
    for cell in scene.cells:
        tones.setdefault(cell.text, set()).add(cell.tone)
    return tones


def test_a_mask_shows_its_pattern_and_the_slip_in_it(runner):
    source = "yours = torch.tensor([True, True])\nexpected = torch.tensor([True, False])"
    scene = scene_of(runner, source)
    (true,), (false,) = tones_by_text(scene).values()
    assert true != false
    assert [cell.look for cell in scene.cells] == ["solid", "marked"] * 2


def test_a_difference_is_marked_by_the_tolerance_of_its_dtype(runner):
    def looks(dtype, slip):
        source = f"yours = torch.tensor([1 + {slip}], dtype=torch.{dtype})\n"
        source += f"expected = torch.tensor([1.0], dtype=torch.{dtype})"
        return {cell.look for cell in scene_of(runner, source).cells}

    assert looks("float64", 1e-6) == {"marked"}
    assert looks("float32", 1e-6) == looks("bfloat16", 0.008) == {"solid"}


def test_a_copied_element_keeps_its_colour(runner):
    source = "x = torch.tensor([[1, 2], [3, 4]])\nyours = x.flip(0)\nexpected = x.flip(1)"
    tones = tones_by_text(scene_of(runner, source))
    assert tones["1"] == tones["2"] != tones["3"] == tones["4"]
    assert all(len(each) == 1 for each in tones.values())


def test_storage_is_drawn_when_a_result_shares_it(runner):
    start = "x = torch.tensor([1, 2, 3])\nyours = x.clone()\nexpected = "
    assert len(scene_of(runner, start + "x + 1").cells) == 3 * 3
    assert len(scene_of(runner, start + "x[:]").cells) == 3 * 3 + 2 * 3


def test_an_input_changed_in_place_is_not_called_new(runner):
    source = "x = torch.ones(2, 3).t()\nyours = x + 1\nexpected = x + 2"

    def words(scene):
        return [run.text.strip(" ·") for label in scene.labels for run in label.runs]

    assert words(scene_of(runner, source)).count("new") == 2
    in_place = words(scene_of(runner, source, about_input="x"))
    assert (in_place.count("new"), in_place.count("x afterwards")) == (0, 2)

"""What the labs' controls lead to, and what they say, against real PyTorch."""

import json
import random
import re
from functools import cache
from html import unescape
from itertools import product
from math import prod
from urllib.parse import parse_qsl

import pytest

from tensor_tutor.lessons.labs import LABS
from tensor_tutor.lessons.labs.broadcasting import BroadcastingLab
from tensor_tutor.lessons.labs.reductions import ReductionsLab
from tensor_tutor.lessons.labs.strides import PRESETS, StridesLab
from tensor_tutor.lessons.labs.views import LAYOUTS, SHAPES, ViewLab
from tensor_tutor.lessons.links import LinkError

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def run(runner):
    return cache(lambda source: runner.run(source, backend="engine"))


def on_pytorch(source):
    """The program's names, and its error's message if it has one."""
    names = {}
    try:
        with torch.random.fork_rng(devices=[]):
            exec(source, names)
    except RuntimeError as error:
        return names, str(error)
    return names, None


def opened(kind, link):
    return kind.open(dict(parse_qsl(link)))


def links_by_control(html):
    buttons = [[unescape(link)] for link in re.findall(r'data-link="(.*?)"', html)]
    sliders = [json.loads(unescape(links)) for links in re.findall(r'data-links="(.*?)"', html)]
    return buttons + [list(links.values()) for links in sliders]


def text_of(html):
    return unescape(re.sub(r"<.*?>", "", html))


def layout_of(tensor):
    return tuple(tensor.shape), tensor.stride(), tensor.storage_offset()


@pytest.mark.parametrize(("kind", "name"), list(zip(LABS, "xycy", strict=True)))
def test_wherever_the_controls_lead_the_lab_agrees_with_pytorch(kind, name, run):
    chance, lab, outcomes = random.Random(4), kind(), set()
    for _move in range(40):
        html = lab.controls(run)
        names, error = on_pytorch(lab.source)
        step = run(lab.source).steps[-1]
        assert (step.error and step.error.message) == error, lab
        if error is None:
            made, real = step.outputs[0], names[name]
            assert (made.shape, made.strides, made.offset) == layout_of(real), lab
            assert made.values == pytest.approx(real.flatten().tolist()), lab
        if kind is not ViewLab:
            assert ("page-finding page-wrong" in html) == (error is not None), lab
        outcomes.add(error is None)

        controls = links_by_control(html)
        assert all(opened(kind, link).link == link for links in controls for link in links)
        lab = opened(kind, chance.choice(chance.choice(controls)))
    assert outcomes == ({True} if kind is ReductionsLab else {True, False})


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.title)
def test_a_preset_is_the_everyday_call_that_it_names(preset):
    names, _error = on_pytorch(f"{preset.setting.source}\neveryday = {preset.everyday}")
    assert layout_of(names["x"]) == layout_of(names["everyday"])


@pytest.mark.parametrize(("shape", "layout"), list(product(SHAPES.values(), LAYOUTS)))
def test_every_target_shape_is_marked_as_pytorch_treats_it(shape, layout, run):
    lab = ViewLab(shape, layout, "reshape", shape)
    x = on_pytorch(lab.source)[0]["x"]
    sizes = range(2, x.numel() + 1)
    sizes = [size for size in sizes if x.numel() % size == 0]
    every = (target for rank in range(1, 5) for target in product(sizes, repeat=rank))
    expected = {
        target: "view" if x.reshape(target).data_ptr() == x.data_ptr() else "copy"
        for target in every
        if prod(target) == x.numel()
    }
    assert {target: step.effect for target, step in lab.survey(run).items()} == expected


@pytest.mark.parametrize(
    ("lab", "said"),
    [
        (StridesLab((2, 3), (5, 1), 12), ["12 + 1×5 + 2×1 = 19", "reads 6 of the 20 slots"]),
        (StridesLab((2, 3), (5, 1), 13), ["= 20Storage ends at slot 19"]),
        (StridesLab((3, 3), (1, 1)), ["9 elements over 5 of the 20 slots"]),
        (ViewLab(), ["x.stride() == (1, 3)", "fails for 6 of 8", "✓(3, 2, 2)", "✕(2, 6)"]),
        (ViewLab(layout="stepped"), ["x.stride() == (8, 2)", "every shape is a view"]),
        (BroadcastingLab((2, 1, 4), (3, 4)), ["2b stretches3a stretches4equal", "→ (2, 3, 4)"]),
        (BroadcastingLab((3, 4), (3,)), ["4 ≠ 3", "(3, 4) + (3,) → RuntimeError"]),
        (ReductionsLab((2, 3, 4), "sum", (0, 2), True), ["→ (1, 3, 1)", "a group of 8"]),
        (ReductionsLab((2, 3), "max", ()), ["(2, 3) → ()", "one group of 6"]),
    ],
)
def test_what_a_lab_says(lab, said, run):
    text = text_of(lab.controls(run))
    assert [words for words in said if words not in text] == []


def test_links_of_version_one_still_open():
    assert opened(StridesLab, "v=1&shape=4&strides=6&offset=1") == StridesLab((4,), (6,), 1)
    assert opened(BroadcastingLab, "a=3,+4&b=none&op=mul&utm=x") == BroadcastingLab(
        (3, 4), (), "mul"
    )
    link = "v=1&shape=2,3&op=amax&dims=1,0&keepdim=1"
    assert opened(ReductionsLab, link) == ReductionsLab((2, 3), "amax", (0, 1), True)
    link = "v=1&shape=2,6&layout=cropped&call=view&target=4,3"
    assert opened(ViewLab, link) == ViewLab((2, 6), "cropped", "view", (4, 3))


@pytest.mark.parametrize(
    ("kind", "link", "cause"),
    [
        (StridesLab, "v=2&shape=4&strides=6&offset=0", "newer Tensor Tutor"),
        (StridesLab, "shape=4,5&strides=5,1", "no `offset`, so it may be cut short"),
        (StridesLab, "shape=4,5&strides=5&offset=0", "`strides` has too few or too many"),
        (StridesLab, "shape=4,500&strides=5,1&offset=0", "whole numbers from 1 to 6"),
        (StridesLab, "shape=4&strides=-1&offset=0", "whole numbers from 0 to 10"),
        (StridesLab, "shape=" + "9" * 9000, "over the limit of 40 characters"),
        (ViewLab, "shape=3,4&layout=plain&call=print&target=12", "one of these: view, reshape"),
        (ViewLab, "shape=3,4&layout=plain&call=view&target=5,2", "must hold 12 elements"),
        (BroadcastingLab, "a=2,2,2,2&b=1&op=add", "`a` has too few or too many numbers: 4"),
        (ReductionsLab, "shape=2,3&op=sum&dims=2&keepdim=0", "whole numbers from 0 to 1"),
        (ReductionsLab, "shape=2,3&op=sum&dims=1,1&keepdim=0", "`dims` does not go with"),
        (ReductionsLab, "shape=2,3&op=max&dims=0,1&keepdim=0", "`dims` does not go with"),
    ],
    ids=range(12),
)
def test_a_bad_link_is_explained(kind, link, cause):
    with pytest.raises(LinkError, match=cause):
        opened(kind, link)

"""A tensor's text is PyTorch's, character for character."""

import math
import random

import pytest
import torch

from tensor_tutor.tutor import engine
from tests.support.opinfo import DTYPES
from tests.support.oracle import agree, layouts

SHAPES = [(), (1,), (0,), (0, 3), (7,), (40,), (3, 9), (2, 2, 3), (2, 1, 2, 2), (1001,), (9, 8, 15)]
SPECIAL = [0.0, -0.0, math.nan, math.inf, -math.inf]


@pytest.fixture(autouse=True)
def default_options():
    yield
    for library in (torch, engine):
        library.set_printoptions(profile="default")


def draw_tensor(chance):
    shape, dtype = chance.choice(SHAPES), chance.choice(DTYPES)
    scale, spread = 10 ** chance.choice([-6, -3, 0, 0, 1, 3, 9]), chance.choice([0, 1, 4])
    whole, odd = chance.random() < 0.3, chance.choice([0, 0, 0.2, 1])

    def number():
        if chance.random() < odd:
            return chance.choice(SPECIAL)
        value = chance.uniform(-scale, scale) * 10 ** chance.uniform(0, spread)
        return float(round(value)) if whole else value

    values = [complex(number(), number()) for _ in range(math.prod(shape))]
    tensor = torch.tensor(values, dtype=torch.complex128).reshape(shape)
    tensor = (tensor if dtype.is_complex else tensor.real).to(dtype)
    can_have_gradient = dtype.is_floating_point or dtype.is_complex
    return chance.choice(
        layouts(tensor.requires_grad_(can_have_gradient and chance.random() < 0.3))
    )


def draw_options(chance):
    choices = {
        "precision": [0, 2, 10],
        "threshold": [0, 5, 20],
        "edgeitems": [0, 1, 4],
        "linewidth": [10, 50, 200],
        "sci_mode": [True, False],
        "profile": ["short", "full"],
    }
    return {
        name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.4
    }


@pytest.mark.parametrize("seed", range(6))
def test_any_tensor_under_any_options(seed):
    chance = random.Random(seed)
    for _ in range(100):
        options = draw_options(chance) if seed % 2 else {}

        def texts(library, x, options=options):
            library.set_printoptions(**{"profile": "default", **options})
            return repr(x), str(x.clone()), f"{x}"

        assert isinstance(agree(texts, draw_tensor(chance)), tuple)


@pytest.mark.parametrize("length", range(14, 28))
def test_a_suffix_moves_to_the_next_line_when_it_does_not_fit(length):
    agree(lambda torch: repr(torch.ones(length // 2, dtype=torch.float64, requires_grad=True)))
    agree(lambda torch: repr(torch.ones(length - 3, dtype=torch.int8)))


@pytest.mark.parametrize("spec", ["", ".2f", ">8", "d", "e", ".0%"])
@pytest.mark.parametrize("data", [2.5, 3, True, [2.5]])
def test_format(data, spec):
    agree(lambda torch: format(torch.tensor(data), spec))


def test_a_huge_view_prints_from_its_edges_alone():
    agree(lambda torch: repr(torch.ones(1).expand(10**6, 10**6)))

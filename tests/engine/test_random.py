"""A seed gives PyTorch's numbers, and leaves the stream where PyTorch leaves it."""

import pytest
import torch

from tensor_tutor.tutor import engine
from tests.support.oracle import A, agree, layouts

EXACT = {
    "rand": lambda torch: torch.rand(700),
    "rand float64": lambda torch: torch.rand(20, dtype=torch.float64),
    "rand bfloat16": lambda torch: torch.rand(2000, dtype=torch.bfloat16),
    "rand float16": lambda torch: torch.rand(2000, dtype=torch.float16),
    "randn, few": lambda torch: (torch.randn(3), torch.randn(2, 2), torch.randn(15)),
    "randint": lambda torch: torch.randint(-3, 90, (50,)),
    "randint, at the change of width": lambda torch: [
        torch.randint(2**28 + step, (9,)) for step in (-1, 0, 2**50)
    ],
    "randperm": lambda torch: torch.randperm(300),
    "bernoulli": lambda torch: torch.bernoulli(torch.linspace(0, 1, 50)),
    "multinomial": lambda torch: [
        torch.multinomial(torch.arange(18.0).view(2, 9), count, again)
        for count in (1, 5)
        for again in (False, True)
    ],
    "poisson": lambda torch: torch.poisson(torch.arange(0, 60, 0.5)),
}


def seeded(seed, draw):
    def run(torch, *inputs):
        torch.manual_seed(seed)
        return draw(torch, *inputs), torch.get_rng_state()

    return run


@pytest.mark.parametrize("name", EXACT)
def test_exact_draws(name):
    for seed in (0, 1, 42, 2**32 + 5, -7):
        assert isinstance(agree(seeded(seed, EXACT[name]), rtol=0, atol=0), tuple)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64", "complex64"])
@pytest.mark.parametrize("count", [8, 16, 17, 48, 100])
def test_normal_numbers_in_blocks(count, dtype):
    agree(seeded(3, lambda torch: torch.randn(count, dtype=getattr(torch, dtype))))


@pytest.mark.parametrize(
    "fill", ["uniform_", "normal_", "random_", "bernoulli_", "exponential_", "log_normal_"]
)
def test_a_fill_goes_in_the_order_of_memory(fill):
    for target in layouts(A(2, 3, 4)):
        agree(seeded(5, lambda torch, x: getattr(x, fill)()), target)


def test_a_generator_has_a_stream_of_its_own():
    def draw(torch):
        mine = torch.Generator().manual_seed(9)
        return torch.rand(2, generator=mine), torch.rand(2), torch.randperm(5, generator=mine)

    agree(seeded(1, draw))


def test_a_state_saved_by_pytorch_loads():
    generator = torch.Generator().manual_seed(4)
    torch.randn(1, generator=generator)
    ours = engine.Generator()
    ours.set_state(engine.tensor(generator.get_state().tolist(), dtype=engine.uint8))
    wanted = torch.randn(5, generator=generator).tolist()
    assert engine.randn(5, generator=ours).tolist() == wanted


def test_seed_starts_a_new_stream_that_can_be_repeated():
    seed = engine.seed()
    first = engine.rand(8).tolist()
    assert engine.seed() != seed
    assert engine.rand(8).tolist() != first
    engine.manual_seed(seed)
    assert engine.rand(8).tolist() == first

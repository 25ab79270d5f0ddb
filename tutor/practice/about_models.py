"""Questions on the shapes that layers, loaders and einops give."""

from tensor_tutor.tutor.practice.dice import Dice, ask, listed
from tensor_tutor.tutor.practice.question import Question

_NN = "from torch import nn"


def linear_sizes(dice: Dice) -> Question:
    batch, tokens, features, outputs = dice.sizes(4, largest=7)
    shape = dice.choice([(batch, features), (batch, tokens, features), (features, batch)])
    layer = f"fc = nn.Linear({features}, {outputs})"
    if shape[-1] == features and dice.random() < 0.3:
        return ask(
            "shape", "w", _NN, layer, f"y = fc(torch.ones({listed(*shape)}))", "w = fc.weight"
        )
    return ask("shape", "y", _NN, layer, f"x = torch.ones({listed(*shape)})", "y = fc(x)")


def convolution_sizes(dice: Dice) -> Question:
    channels, outputs, batch = dice.sizes(3)
    height, width = dice.sample(range(6, 13), 2)
    option = dice.one_of("", ", padding=1", ", stride=2")
    layer = f"conv = nn.Conv2d({channels}, {outputs}, {dice.choice([3, 5])}{option})"
    images = f"x = torch.ones({listed(batch, channels, height, width)})"
    return ask("shape", "y", _NN, layer, images, "y = conv(x)")


def last_batch(dice: Dice) -> Question:
    size = dice.randint(3, 5)
    return ask(
        "shape",
        "xb",
        "from torch.utils.data import DataLoader",
        f"x = torch.ones({dice.randint(size + 1, 3 * size)}, {dice.choice([2, 6])})",
        f"for xb in DataLoader(x, batch_size={size}):",
        "    pass",
    )


def attention_sizes(dice: Dice) -> Question:
    batch, queries, keys, features, width = dice.sizes(5, largest=7)
    return ask(
        "shape",
        dice.one_of("weights", "out"),
        f"q = torch.ones({listed(batch, queries, features)})",
        f"k = torch.ones({listed(batch, keys, features)})",
        f"v = torch.ones({listed(batch, keys, width)})",
        "weights = (q @ k.mT).softmax(dim=-1)",
        "out = weights @ v",
    )


def einops_patterns(dice: Dice) -> Question:
    first, second, third = dice.sample("abc", 3)
    result = dice.one_of(f"({first} {second}) {third}", f"{first} ({second} {third})")
    return ask(
        "shape",
        "y",
        "from einops import rearrange",
        f"x = torch.ones({listed(*dice.sizes(3, largest=5))})",
        f'y = rearrange(x, "a b c -> {result}")',
    )

"""An input that requires grad: its gradient is compared too."""

import torch

VERSION = 1
DIFFICULTY = "medium"
TITLE = {"en": "Round, and keep the gradient", "zh": "取整，并保留梯度"}
PROMPT = {
    "en": """Write `round_through(x)`. Its values are `x.round()`, but a gradient passes back
    through it unchanged.""",
    "zh": "编写 `round_through(x)`：数值等于 `x.round()`，但梯度会原样传回。",
}
HINTS = [
    {"en": "Add to `x` something that has no gradient.", "zh": "给 `x` 加上一个没有梯度的量。"}
]
EXPLANATION = {"en": "Backward sees only the `x`.", "zh": "反向传播只看得到 `x` 这一项。"}


# %% starter
def round_through(x):
    ...


# %% solution
def round_through(x):
    return x + (x.round() - x).detach()


# %% inputs
def inputs(rng):
    return {"x": (3 * torch.randn(rng.randint(1, 6))).requires_grad_()}


def examples():
    return [{"x": torch.tensor([0.3, 1.7, -2.501, 0.499, 4.004], requires_grad=True)}]


# %% mistake: flat-has-no-gradient
FEEDBACK = {
    "en": "`round` is flat between its steps, so its gradient is 0.",
    "zh": "`round` 在两次跳变之间是平的，所以梯度为 0。",
}


def round_through(x):
    return x.round()

"""A random result. Its distribution is compared, and a check looks at single results."""

import torch

VERSION = 1
DIFFICULTY = "medium"
TITLE = {"en": "Dropout by hand", "zh": "手写 dropout"}
PROMPT = {
    "en": """Write `own_dropout(x, p)`. Each element becomes 0 with probability `p`, independently.
    The others are scaled, so that on average the result is `x`.""",
    "zh": """编写 `own_dropout(x, p)`：每个元素独立地以概率 `p` 变为 0；
    其余元素按比例放大，使结果的期望等于 `x`。""",
}
FORBIDDEN = ["dropout"]
HINTS = [
    {"en": "Compare `torch.rand_like(x)` with `p`.", "zh": "把 `torch.rand_like(x)` 与 `p` 比较。"}
]
EXPLANATION = {"en": "A share of `1 - p` is kept.", "zh": "保留下来的比例是 `1 - p`。"}


# %% starter
def own_dropout(x, p):
    ...


# %% solution
def own_dropout(x, p):
    return x * (torch.rand_like(x) >= p) / (1 - p)


# %% inputs
def inputs(rng):
    x = 2 * torch.randn(rng.randint(1, 3), rng.randint(2, 5))
    return {"x": x, "p": rng.choice([0.2, 0.25, 0.75])}


# %% checks
def kept_values_are_scaled(result, x, p):
    is_scaled = torch.isclose(result, x / (1 - p), rtol=1e-4)
    assert (is_scaled | (result == 0)).all(), {
        "en": "An element that is kept should be divided by `1 - p`.",
        "zh": "保留下来的元素应该除以 `1 - p`。",
    }


# %% mistake: keeps-with-p
REPLACE = {">= p": "< p"}
FEEDBACK = {"en": "`p` is the chance of dropping.", "zh": "`p` 是丢弃的概率。"}

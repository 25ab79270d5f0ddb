"""einops, and a constraint between inputs: the width is a multiple of `heads`."""

import torch
from einops import rearrange

VERSION = 1
DIFFICULTY = "easy"
TITLE = {"en": "Heads, by name", "zh": "用名字拆分注意力头"}
PROMPT = {
    "en": """`x` has shape `(batch, time, heads * width)`. Write `heads_by_name(x, heads)`, which
    returns shape `(batch, heads, time, width)`. Each head takes neighbouring features.""",
    "zh": """`x` 的形状是 `(batch, time, heads * width)`。编写 `heads_by_name(x, heads)`，
    返回形状 `(batch, heads, time, width)`。每个头取相邻的一段特征。""",
}
ALLOWED = ["rearrange"]
HINTS = [{"en": "Brackets split one axis into two.", "zh": "括号可以把一个轴拆成两个。"}]
EXPLANATION = {"en": "In `(h w)`, `w` changes fastest.", "zh": "在 `(h w)` 中，`w` 变化得最快。"}


# %% starter
def heads_by_name(x, heads):
    ...


# %% solution
def heads_by_name(x, heads):
    return rearrange(x, "b t (h w) -> b h t w", h=heads)


# %% inputs
def inputs(rng):
    heads = rng.randint(1, 3)
    shape = (rng.randint(1, 2), rng.randint(1, 3), heads * rng.randint(1, 3))
    return {"x": torch.randint(-20, 20, shape) / 4, "heads": heads}


def examples():
    return [{"x": torch.arange(12).view(1, 3, 4), "heads": 2}]


# %% mistake: dims-mixed-up
REPLACE = {"(h w)": "(w h)"}
FEEDBACK = {
    "en": "`(w h)` deals the features out in turn. The slower axis comes first: `(h w)`.",
    "zh": "`(w h)` 会把特征轮流分给各个头。变化较慢的轴写在前面：`(h w)`。",
}

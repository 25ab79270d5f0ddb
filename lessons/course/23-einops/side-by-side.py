import torch
from einops import rearrange

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "A strip of pictures",
    "zh": "把图片排成一排",
}
PROMPT = {
    "en": "`x` is a batch of grey pictures, `(b, h, w)`. Write `side_by_side(x)` with one "
    "`rearrange`. It lays them in a row, from left to right, as one picture of shape "
    "`(h, b * w)`.",
    "zh": "`x` 是一批灰度图，形状为 `(b, h, w)`。用一次 `rearrange` 编写 `side_by_side(x)`，"
    "把它们从左到右排成一排，拼成一张形状为 `(h, b * w)` 的图。",
}
HINTS = [
    {
        "en": "The pattern starts with `b h w ->`. The result has two axes, and one of them is "
        "in brackets.",
        "zh": "模式以 `b h w ->` 开头。结果有两根轴，其中一根带括号。",
    },
    {
        "en": "Go along a row of the result. Which changes faster, the picture or the column?",
        "zh": "沿着结果的一行看：哪个变得更快，是第几张图，还是第几列？",
    },
    {
        "en": "The column changes faster, so the brackets are `(b w)`.",
        "zh": "列变得更快，所以括号里是 `(b w)`。",
    },
]
EXPLANATION = {
    "en": "This is `x.permute(1, 0, 2).flatten(1)`. The pattern `b h w -> (b h) w` would stack "
    "them from top to bottom.",
    "zh": "这就是 `x.permute(1, 0, 2).flatten(1)`。模式 `b h w -> (b h) w` "
    "则会把它们从上到下排列。",
}
RULES = ["keeps-inputs", "no-loops"]
ALLOWED = ["rearrange"]

# %% starter
def side_by_side(x): ...

# %% solution
def side_by_side(x):
    return rearrange(x, "b h w -> h (b w)")

# %% inputs
def examples():
    return [{"x": torch.tensor([[[10, 11, 12], [13, 14, 15]], [[20, 21, 22], [23, 24, 25]]])}]

def inputs(rng):
    return {"x": 50 * torch.randn([rng.randint(1, 3) for _ in range(3)])}

# %% mistake: bracket-order
REPLACE = {"(b w)": "(w b)"}
FEEDBACK = {
    "en": "With `b` last it changes fastest, so the pictures' columns take turns. Put `w` last.",
    "zh": "`b` 排在最后就变化最快，于是各张图的列交错在了一起。请把 `w` 放在最后。",
}

# %% mistake: reshape-reorders
REPLACE = {"return rearrange(x, \"b h w -> h (b w)\")": "return x.reshape(x.shape[1], -1)"}
FEEDBACK = {
    "en": "A `reshape` alone keeps the old order. `h` has to move in front of `b` first.",
    "zh": "只用 `reshape` 不会改变原来的顺序。要先把 `h` 移到 `b` 前面。",
}

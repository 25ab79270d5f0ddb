import torch
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "One head, from its layers up",
    "zh": "从线性层搭出一个头",
}
PROMPT = {
    "en": "Finish `OneHead(width, d)`, one head of causal self-attention. Its three linear "
    "layers are made already. For `x` of shape `(B, T, width)`, return `(B, T, d)`. "
    "Write the steps out, with no ready-made attention.",
    "zh": "补全 `OneHead(width, d)`，它是因果自注意力的一个头，三个线性层已经建好。输入 `x` "
    "的形状是 `(B, T, width)`，请返回 `(B, T, d)`。请把各个步骤写出来，"
    "不要用现成的注意力。",
}
HINTS = [
    {
        "en": "Put `x` through each layer, to get `q`, `k` and `v`. Then score, scale, mask, "
        "take the softmax and blend.",
        "zh": "让 `x` 分别通过三个层，得到 `q`、`k` 和 `v`。然后依次是打分、缩放、加掩码、"
        "softmax、混合。",
    },
    {
        "en": "Scale by the width of a key, which is `k.shape[-1]`, and not by that of `x`.",
        "zh": "缩放用的是键的宽度 `k.shape[-1]`，而不是 `x` 的宽度。",
    },
    {
        "en": "With `t = torch.arange(x.shape[1])`, the mask `t > t[:, None]` broadcasts over "
        "the batch.",
        "zh": "令 `t = torch.arange(x.shape[1])`，掩码 `t > t[:, None]` 会在批量维上广播。",
    },
]
EXPLANATION = {
    "en": "The three layers are all that a head learns. Their shapes do not depend on `T`, so "
    "the same head takes short sentences and long ones.",
    "zh": "一个头要学的只有这三个层。它们的形状与 `T` 无关，所以同一个头既能处理短句，"
    "也能处理长句。",
}
FORBIDDEN = ["scaled_dot_product_attention"]


# %% starter
class OneHead(nn.Module):
    def __init__(self, width, d):
        super().__init__()
        self.query = nn.Linear(width, d)
        self.key = nn.Linear(width, d)
        self.value = nn.Linear(width, d)

    def forward(self, x): ...


# %% solution
class OneHead(nn.Module):
    def __init__(self, width, d):
        super().__init__()
        self.query = nn.Linear(width, d)
        self.key = nn.Linear(width, d)
        self.value = nn.Linear(width, d)

    def forward(self, x):
        q, k, v = self.query(x), self.key(x), self.value(x)
        scores = q @ k.mT / k.shape[-1] ** 0.5
        t = torch.arange(x.shape[1])
        scores = scores.masked_fill(t > t[:, None], -torch.inf)
        return scores.softmax(dim=-1) @ v


# %% inputs
def examples():
    return [{"width": 4, "d": 2, "x": torch.arange(12.0).view(1, 3, 4) % 5 - 2}]


def inputs(rng):
    width, d = rng.randint(1, 3), rng.randint(1, 3)
    return {"width": width, "d": d, "x": torch.randn(rng.randint(1, 2), rng.randint(1, 3), width)}


# %% mistake: scaled-by-the-input
REPLACE = {"k.shape[-1]": "x.shape[-1]"}
FEEDBACK = {
    "en": "The scores are scaled by the width of `x`. Use `d`, the width of a key.",
    "zh": "分数是按 `x` 的宽度缩放的。应该用键的宽度 `d`。",
}

# %% mistake: missing-mask
REPLACE = {"        scores = scores.masked_fill(t > t[:, None], -torch.inf)\n": ""}
FEEDBACK = {
    "en": "Only the last token is right, because the others can see ahead. Hide the later keys.",
    "zh": "只有最后一个词元是对的，因为其他词元看到了后面的内容。请遮住后面的键。",
}

import torch
import torch.nn.functional as F
from torch import nn

VERSION = 1
DIFFICULTY = "hard"
TITLE = {
    "en": "Tangled heads",
    "zh": "缠在一起的头",
}
PROMPT = {
    "en": "`Heads(width, heads)` is multi-head self-attention, for `x` of shape "
    "`(B, T, width)`. With one head it is right. With more it runs and has the right "
    "shape, but trains badly. Find the bug in this model.",
    "zh": "`Heads(width, heads)` 是多头自注意力，`x` 的形状为 `(B, T, width)`。"
    "只有一个头时它是对的；有多个头时也能运行，形状也对，训练效果却很差。"
    "请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "Write the shape beside each line of `forward`, with letters. What is the shape "
        "of `y`?",
        "zh": "用字母在 `forward` 的每一行旁边写出形状。`y` 的形状是什么？",
    },
    {
        "en": "`y` is `(B, H, T, D)`. A merge joins neighbours, and `H` is not beside `D`.",
        "zh": "`y` 是 `(B, H, T, D)`。合并只能合并相邻的维，而 `H` 不在 `D` 旁边。",
    },
    {
        "en": "`split` ends with a transpose. Undo it before the last `reshape`.",
        "zh": "`split` 的最后一步是转置。在最后的 `reshape` 之前要把它转回来。",
    },
]
EXPLANATION = {
    "en": "The way out is the way in, backwards: split and then transpose, so transpose and "
    "then merge. Without that, a row holds pieces of different tokens, which can even "
    "leak the future past a causal mask.",
    "zh": "怎么进去，就怎么倒着出来：先拆分再转置，所以要先转置再合并。"
    "否则一行里会混着不同词元的片段，甚至可能绕过因果掩码泄漏后面的信息。",
}


# %% starter: reshape-reorders
REPLACE = {"y.transpose(1, 2).reshape": "y.reshape"}
FEEDBACK = {
    "en": "The last `reshape` merges while the heads are still in front of the tokens, so it "
    "mixes tokens.",
    "zh": "最后的 `reshape` 在头还排在词元前面时就做了合并，于是把不同的词元混在了一起。",
}


# %% solution
class Heads(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)

    def split(self, x):
        B, T, _ = x.shape
        return x.view(B, T, self.heads, -1).transpose(1, 2)

    def forward(self, x):
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        q, k, v = self.split(q), self.split(k), self.split(v)
        y = F.scaled_dot_product_attention(q, k, v)
        return y.transpose(1, 2).reshape(x.shape)


# %% inputs
def examples():
    return [{"width": 4, "heads": 2, "x": torch.arange(24.0).view(2, 3, 4) % 5 - 2}]


def inputs(rng):
    heads = rng.randint(1, 2)
    width = heads * rng.randint(1, 3)
    x = torch.randn(rng.randint(1, 2), rng.randint(1, 3), width)
    return {"width": width, "heads": heads, "x": x}


# %% mistake: heads-as-tokens
REPLACE = {"y.transpose(1, 2).reshape": "y.reshape", "-1).transpose(1, 2)": "-1)"}
FEEDBACK = {
    "en": "With no transposes, attention runs among the heads of one token, and tokens do not "
    "meet.",
    "zh": "两次转置都去掉，注意力就发生在同一个词元的各个头之间，词元之间反而不会相遇。",
}

import torch
import torch.nn.functional as F
from einops import rearrange
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "Two patterns that disagree",
    "zh": "两个模式对不上",
}
PROMPT = {
    "en": "`Mix(width, heads)` splits each token's features into heads, with neighbouring "
    "features in one head. After attention, each feature should be back in its place. "
    "The shapes are right, and the features come out shuffled. Find the bug in this "
    "model.",
    "zh": "`Mix(width, heads)` 把每个词元的特征分给各个头，相邻的特征属于同一个头。"
    "做完注意力之后，每个特征都应回到原来的位置。现在形状都对，特征的顺序却乱了。"
    "请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "The second pattern should be the first one backwards. Compare them name by name.",
        "zh": "第二个模式应该正好是第一个倒过来。请逐个名字对照。",
    },
    {
        "en": "`(h d)` and `(d h)` have one size, and two different orders.",
        "zh": "`(h d)` 和 `(d h)` 大小相同，顺序却不同。",
    },
    {
        "en": "The first pattern is right. Change the brackets of the second.",
        "zh": "第一个模式是对的，请修改第二个模式的括号。",
    },
]
EXPLANATION = {
    "en": "einops cannot check one call against another. But the slip is there to read in the "
    "patterns, where `view` and `permute` would have hidden it in numbers.",
    "zh": "einops 没法拿一次调用去核对另一次。不过这个错误在模式里一眼就能读出来，换成 `view` "
    "和 `permute`，它就藏在数字里了。",
}


# %% starter: bracket-order
REPLACE = {"-> b t (h d)": "-> b t (d h)"}
FEEDBACK = {
    "en": "The split reads `(h d)` and the merge writes `(d h)`, so the heads' features are "
    "interleaved.",
    "zh": "拆分时读的是 `(h d)`，合并时写的却是 `(d h)`，于是各个头的特征交错在了一起。",
}


# %% solution
class Mix(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.fc = nn.Linear(width, width)

    def forward(self, x):
        q = rearrange(self.fc(x), "b t (h d) -> b h t d", h=self.heads)
        y = F.scaled_dot_product_attention(q, q, q)
        return x + rearrange(y, "b h t d -> b t (h d)")


# %% inputs
def examples():
    return [{"width": 4, "heads": 2, "x": torch.arange(24.0).view(2, 3, 4) % 5 - 2}]


def inputs(rng):
    heads = rng.randint(1, 2)
    width = heads * rng.randint(1, 3)
    x = torch.randn(rng.randint(1, 2), rng.randint(1, 3), width)
    return {"width": width, "heads": heads, "x": x}


# %% mistake: heads-interleaved
REPLACE = {"-> b t (h d)": "-> b t (d h)", "b t (h d) ->": "b t (d h) ->"}
FEEDBACK = {
    "en": "The patterns agree now, but `(d h)` deals the features out in turn. A head should "
    "get neighbours.",
    "zh": "两个模式现在一致了，但 `(d h)` 是把特征轮流分给各个头。同一个头应该拿到相邻的特征。",
}

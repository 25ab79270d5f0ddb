import torch
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "A layer of your own",
    "zh": "自己写一个层",
}
PROMPT = {
    "en": "Finish the layer `Rescale(features)`. It has two parameters, `scale` and `shift`, "
    "with a number for each feature. It multiplies the last dim of `x` by `scale`, and "
    "then adds `shift`.",
    "zh": "补全 `Rescale(features)` 这个层。它有 `scale` 和 `shift` 两个参数，"
    "每个特征各对应其中一个数。它先把 `x` 的最后一维乘以 `scale`，再加上 `shift`。",
}
HINTS = [
    {
        "en": "Wrap each tensor in `nn.Parameter`, and assign it to `self`.",
        "zh": "用 `nn.Parameter` 包住每个张量，再赋给 `self` 的属性。",
    },
    {
        "en": "A good start is `torch.ones(features)` and `torch.zeros(features)`, which "
        "change nothing.",
        "zh": "用 `torch.ones(features)` 和 `torch.zeros(features)` 作初始值就很好，"
        "它们不会改变输入。",
    },
    {
        "en": "In `forward`, both broadcast over all the dims but the last.",
        "zh": "在 `forward` 里，两者都会在最后一维以外的各维上广播。",
    },
]
EXPLANATION = {
    "en": "`nn.Parameter` makes a tensor require a gradient, and tells the module to register "
    "it. This layer is the second half of `nn.LayerNorm`, which calls the two `weight` "
    "and `bias`.",
    "zh": "`nn.Parameter` 让张量需要梯度，并通知模块注册它。这个层就是 `nn.LayerNorm` "
    "的后半部分，在那里两个参数叫 `weight` 和 `bias`。",
}


# %% starter
class Rescale(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.scale = ...
        self.shift = ...

    def forward(self, x): ...


# %% solution
class Rescale(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(features))
        self.shift = nn.Parameter(torch.zeros(features))

    def forward(self, x):
        return x * self.scale + self.shift


# %% inputs
def examples():
    return [{"features": 3, "x": torch.tensor([[1.0, 1.0, 1.0], [0.0, 10.0, -10.0]])}]


def inputs(rng):
    features = rng.randint(1, 4)
    front = [rng.randint(1, 3) for _ in range(rng.randint(1, 2))]
    return {"features": features, "x": 3 * torch.randn(*front, features)}


# %% mistake: tensor-for-parameter
REPLACE = {
    "nn.Parameter(torch.ones(features))": "torch.ones(features, requires_grad=True)",
    "nn.Parameter(torch.zeros(features))": "torch.zeros(features, requires_grad=True)",
}
FEEDBACK = {
    "en": "A plain tensor is not registered, even if it requires a gradient. Wrap it in "
    "`nn.Parameter`.",
    "zh": "普通张量即使需要梯度也不会被注册。请用 `nn.Parameter` 包住它。",
}

# %% mistake: shift-first
REPLACE = {"x * self.scale + self.shift": "(x + self.shift) * self.scale"}
FEEDBACK = {
    "en": "The shift is scaled too. Multiply first, and add after.",
    "zh": "平移量也被缩放了。请先乘后加。",
}

import torch
from torch import nn

VERSION = 1
DIFFICULTY = "hard"
TITLE = {
    "en": "Two paths that must meet",
    "zh": "两条路要会合",
}
PROMPT = {
    "en": "A *residual block* adds a shortcut to its main path. In `Down(channels)`, the main "
    "path doubles the channels and halves each side, rounding up. The shortcut is a 1×1 "
    "convolution, and the two cannot be added. Find the bug in this model, and leave the "
    "main path alone.",
    "zh": "**残差块**（residual block）把一条捷径加到主路上。在 `Down(channels)` 中，"
    "主路把通道数加倍，把每条边减半（向上取整）。捷径是一个 1×1 卷积，可两者无法相加。"
    "请找出这个模型的错误，不要改动主路。",
}
HINTS = [
    {
        "en": "Work out both paths' shapes for a side of 4. Which sizes differ?",
        "zh": "以边长 4 为例，算出两条路的形状。哪些大小不一样？",
    },
    {
        "en": "The shortcut must jump as the main path does. Try the formula with a kernel of "
        "1 and no padding.",
        "zh": "捷径必须和主路一样跳着走。用边长为 1 的卷积核、不加填充，代入公式试试。",
    },
    {
        "en": "Give the shortcut `stride=2`.",
        "zh": "给捷径加上 `stride=2`。",
    },
]
EXPLANATION = {
    "en": "With a stride of 2, both paths give `(n - 1) // 2 + 1`. A 1×1 convolution is a "
    "linear layer on each pixel's channels, and a ResNet uses one where a block changes "
    "the shape.",
    "zh": "步幅为 2 时，两条路得到的边长都是 `(n - 1) // 2 + 1`。1×1 "
    "卷积相当于对每个像素的各通道做一次线性变换，ResNet 在改变形状的块里就用它作捷径。",
}


# %% starter: shortcut-keeps-size
REPLACE = {"1, stride=2)": "1)"}
FEEDBACK = {
    "en": "The shortcut has the right channels, but keeps the old height and width.",
    "zh": "捷径的通道数是对的，高和宽却还是原来的。",
}


# %% solution
class Down(nn.Module):
    def __init__(self, channels):
        super().__init__()
        wide = 2 * channels
        self.main = nn.Conv2d(channels, wide, 3, stride=2, padding=1)
        self.shortcut = nn.Conv2d(channels, wide, 1, stride=2)

    def forward(self, x):
        return self.main(x).relu() + self.shortcut(x)


# %% inputs
def examples():
    return [{"channels": 1, "x": torch.arange(12.0).view(1, 1, 3, 4) % 5 - 1}]


def inputs(rng):
    channels = rng.randint(1, 2)
    x = torch.randn(rng.randint(1, 2), channels, rng.randint(1, 4), rng.randint(1, 4))
    return {"channels": channels, "x": x}


# %% mistake: padding-is-one
REPLACE = {"1, stride=2)": "1, stride=2, padding=1)"}
FEEDBACK = {
    "en": "A kernel of 1 takes nothing off the sides, so padding makes the shortcut too large.",
    "zh": "边长为 1 的卷积核不会让边长缩短，再加填充，捷径就太大了。",
}

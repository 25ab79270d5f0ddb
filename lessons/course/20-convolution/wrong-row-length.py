import torch
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "The row that does not fit",
    "zh": "对不上的那一行",
}
PROMPT = {
    "en": "`Small(side)` scores grey images of `side` by `side` pixels, for a `side` of 4 or "
    "more. It fails in its last layer. Find the bug in this model, and leave the "
    "convolution and the pooling as they are.",
    "zh": "`Small(side)` 给 `side` × `side` 像素的灰度图打分，`side` 至少为 4。"
    "它在最后一层报错。请找出这个模型的错误，不要改动卷积和池化。",
}
HINTS = [
    {
        "en": "Follow the side through `conv`, and then through `pool`.",
        "zh": "跟着边长先走过 `conv`，再走过 `pool`。",
    },
    {
        "en": "With no padding, a kernel of 3 takes 2 off the side. Pooling halves what is left.",
        "zh": "没有填充时，边长为 3 的卷积核让边长减少 2，池化再把剩下的减半。",
    },
    {
        "en": "Change the line that works out `left`. A side of 8 should leave 3.",
        "zh": "修改计算 `left` 的那一行。边长为 8 时应该剩下 3。",
    },
]
EXPLANATION = {
    "en": "The last layer takes in channels × height × width. If the arithmetic gets long, run "
    "the layers before it on `torch.zeros(1, 1, side, side)`, and read the size off the "
    "result.",
    "zh": "最后一层接收的特征数是通道数 × 高 × 宽。如果算起来太麻烦，可以拿 "
    "`torch.zeros(1, 1, side, side)` 跑一遍前面的层，直接从结果里读出大小。",
}


# %% starter: convolution-keeps-size
REPLACE = {"(side - 2) // 2": "side // 2"}
FEEDBACK = {
    "en": "The size allows for the pooling, but the convolution shrinks the image too.",
    "zh": "这个大小考虑了池化，但卷积也会让图像缩小。",
}


# %% solution
class Small(nn.Module):
    def __init__(self, side):
        super().__init__()
        self.conv = nn.Conv2d(1, 2, 3)
        self.pool = nn.MaxPool2d(2)
        left = (side - 2) // 2
        self.fc = nn.Linear(2 * left * left, 3)

    def forward(self, x):
        x = self.pool(self.conv(x).relu())
        return self.fc(x.flatten(1))


# %% inputs
def examples():
    return [{"side": 4, "x": torch.arange(16.0).view(1, 1, 4, 4) % 5}]


def inputs(rng):
    side = rng.randint(4, 8)
    return {"side": side, "x": torch.randn(rng.randint(1, 2), 1, side, side)}


# %% mistake: padded-instead
REPLACE = {"(side - 2) // 2": "side // 2", "(1, 2, 3)": "(1, 2, 3, padding=1)"}
FEEDBACK = {
    "en": "Padding makes the sizes agree, but it is another model. Keep the convolution, and "
    "change the last layer.",
    "zh": "加上填充确实能让大小对上，但那是另一个模型了。请保持卷积不变，修改最后一层。",
}

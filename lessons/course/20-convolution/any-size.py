import torch
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "Pictures of any size",
    "zh": "任意大小的图片",
}
PROMPT = {
    "en": "Finish `AnySize(channels, classes)`. It has a 3×3 convolution that makes 4 maps and "
    "keeps their size, a ReLU, the mean of each whole map, and a linear layer. For "
    "`(N, channels, H, W)` it returns `(N, classes)`.",
    "zh": "补全 `AnySize(channels, classes)`。它依次是：输出 4 张特征图且不改变大小的 3×3 "
    "卷积、ReLU、对每张特征图整体求平均、线性层。输入 `(N, channels, H, W)`，返回 "
    "`(N, classes)`。",
}
HINTS = [
    {
        "en": "A kernel of 3 keeps the size with `padding=1`.",
        "zh": "边长为 3 的卷积核配上 `padding=1`，大小就不变。",
    },
    {
        "en": "After `mean(dim=(2, 3))` each image has one number for each map. That is what "
        "the linear layer takes in.",
        "zh": "`mean(dim=(2, 3))` 之后，每张图像的每张特征图只剩一个数，这就是线性层要接收的特征。",
    },
    {
        "en": "The layers are `nn.Conv2d(channels, 4, 3, padding=1)` and `nn.Linear(4, classes)`.",
        "zh": "两个层分别是 `nn.Conv2d(channels, 4, 3, padding=1)` 和 `nn.Linear(4, classes)`。",
    },
]
EXPLANATION = {
    "en": "No weight's shape depends on `H` or `W`, so one model takes images of different "
    "sizes. `nn.AdaptiveAvgPool2d(1)` and `flatten(1)` do the same as this mean.",
    "zh": "没有哪个权重的形状取决于 `H` 或 `W`，所以同一个模型能接收不同大小的图像。"
    "`nn.AdaptiveAvgPool2d(1)` 加上 `flatten(1)`，效果与这里的求平均相同。",
}


# %% starter
class AnySize(nn.Module):
    def __init__(self, channels, classes):
        super().__init__()
        self.conv = ...
        self.fc = ...

    def forward(self, x): ...


# %% solution
class AnySize(nn.Module):
    def __init__(self, channels, classes):
        super().__init__()
        self.conv = nn.Conv2d(channels, 4, 3, padding=1)
        self.fc = nn.Linear(4, classes)

    def forward(self, x):
        maps = self.conv(x).relu()
        return self.fc(maps.mean(dim=(2, 3)))


# %% inputs
def examples():
    return [{"channels": 1, "classes": 2, "x": torch.arange(12.0).view(1, 1, 3, 4) % 5 - 1}]


def inputs(rng):
    channels = rng.randint(1, 2)
    x = torch.randn(rng.randint(1, 2), channels, rng.randint(1, 4), rng.randint(1, 4))
    return {"channels": channels, "classes": rng.randint(1, 3), "x": x}


# %% mistake: convolution-keeps-size
REPLACE = {", padding=1": ""}
FEEDBACK = {
    "en": "With no padding the maps shrink, and a tiny image does not fit the kernel at all.",
    "zh": "没有填充，特征图就会缩小，很小的图像甚至放不下卷积核。",
}

# %% mistake: bare-squeeze
REPLACE = {"maps.mean(dim=(2, 3))": "nn.AdaptiveAvgPool2d(1)(maps).squeeze()"}
FEEDBACK = {
    "en": "With one image, a bare `squeeze()` removes the batch too. Use `flatten(1)`.",
    "zh": "只有一张图像时，不带参数的 `squeeze()` 会把批量维也去掉。请用 `flatten(1)`。",
}

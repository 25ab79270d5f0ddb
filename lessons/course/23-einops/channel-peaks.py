import torch
from einops import reduce

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "The peak of each map",
    "zh": "每张特征图的峰值",
}
PROMPT = {
    "en": "`x` holds feature maps, `(b, c, h, w)`. Write `channel_peaks(x)` with one `reduce`. "
    "It returns the largest number in each map, with shape `(b, c)`.",
    "zh": "`x` 是一批特征图，形状为 `(b, c, h, w)`。用一次 `reduce` 编写 `channel_peaks(x)`，"
    "返回每张特征图中最大的数，形状为 `(b, c)`。",
}
HINTS = [
    {
        "en": "Name all four axes on the left. On the right, list those that stay.",
        "zh": "左边写出全部四根轴，右边只写要保留的。",
    },
    {
        "en": "The pattern is `b c h w -> b c`.",
        "zh": "模式是 `b c h w -> b c`。",
    },
    {
        "en": "The third argument says how to reduce. Here it is `\"max\"`.",
        "zh": "第三个实参说明归约的方式，这里是 `\"max\"`。",
    },
]
EXPLANATION = {
    "en": "This is *global max pooling*, or `x.amax(dim=(2, 3))`. To get the effect of "
    "`keepdim`, write `b c 1 1` on the right.",
    "zh": "这就是**全局最大池化**，即 `x.amax(dim=(2, 3))`。想要 `keepdim` 的效果，就在右边写 "
    "`b c 1 1`。",
}
RULES = ["keeps-inputs", "no-loops"]
ALLOWED = ["reduce"]

# %% starter
def channel_peaks(x): ...

# %% solution
def channel_peaks(x):
    return reduce(x, "b c h w -> b c", "max")

# %% inputs
def examples():
    return [{"x": torch.arange(12.0).view(1, 3, 2, 2) * 5 % 13 - 4}]

def inputs(rng):
    return {"x": rng.choice([0.01, 1, 500]) * torch.randn([rng.randint(1, 3) for _ in range(4)])}

# %% mistake: dim-means-each
REPLACE = {"-> b c": "-> h w"}
FEEDBACK = {
    "en": "The right side lists the axes that stay, not those that are reduced.",
    "zh": "右边列出的是保留下来的轴，而不是被归约掉的轴。",
}

# %% mistake: names-know-meanings
REPLACE = {"b c h w": "b h w c"}
FEEDBACK = {
    "en": "einops matches names to dims by position. In this input the channels come second.",
    "zh": "einops 按位置把名字对应到各维。在这个输入里，通道紧跟在批量之后。",
}

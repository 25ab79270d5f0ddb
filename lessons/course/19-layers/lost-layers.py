import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "Deeper, and no better",
    "zh": "加深了却没有变好",
}
PROMPT = {
    "en": "`Deep(width, depth)` has `depth` hidden layers, and a last one called `head`. It "
    "runs, but it has the same number of parameters at each depth, and only `head` "
    "learns. Find the bug in this model.",
    "zh": "`Deep(width, depth)` 有 `depth` 个隐藏层，最后还有一层叫 `head`。它能运行，"
    "可是深度变了，参数个数却不变，而且只有 `head` 在学习。请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "Print the model. Which of its layers are listed?",
        "zh": "把模型打印出来，看看列出了哪些层。",
    },
    {
        "en": "`forward` is right. What kind of thing is `self.layers`?",
        "zh": "`forward` 没有问题。`self.layers` 是什么类型？",
    },
    {
        "en": "A module does not look inside a plain list. Wrap the list in `nn.ModuleList`.",
        "zh": "模块不会查看普通列表的内部。请用 `nn.ModuleList` 包住这个列表。",
    },
]
EXPLANATION = {
    "en": "`nn.ModuleList` acts like a list, and registers what it holds. A quick check for a "
    "new model is to `print` it: a layer that is not shown is not registered.",
    "zh": "`nn.ModuleList` 用起来像列表，同时会注册其中的层。写好新模型后不妨 `print` 一下："
    "没有显示出来的层就是没有注册。",
}


# %% starter: list-is-registered
REPLACE = {"nn.ModuleList(layers)": "layers"}
FEEDBACK = {
    "en": "Layers in a plain list are not registered, so `parameters()` leaves them out.",
    "zh": "普通列表里的层不会被注册，所以 `parameters()` 里没有它们。",
}


# %% solution
class Deep(nn.Module):
    def __init__(self, width, depth):
        super().__init__()
        layers = [nn.Linear(width, width) for _ in range(depth)]
        self.layers = nn.ModuleList(layers)
        self.head = nn.Linear(width, 1)

    def forward(self, x):
        for layer in self.layers:
            x = layer(x).relu()
        return self.head(x)


# %% inputs
def examples():
    return [{"width": 2, "depth": 2, "x": torch.tensor([[1.0, 2.0], [-3.0, 4.0], [5.0, -6.0]])}]


def inputs(rng):
    width = rng.randint(1, 3)
    return {
        "width": width,
        "depth": rng.randint(1, 3),
        "x": 3 * torch.randn(rng.randint(1, 3), width),
    }


# %% mistake: one-layer-many-times
REPLACE = {"[nn.Linear(width, width) for _ in range(depth)]": "[nn.Linear(width, width)] * depth"}
FEEDBACK = {
    "en": "`[layer] * depth` holds one layer several times, with one set of weights. Make a "
    "new layer each time.",
    "zh": "`[layer] * depth` 是把同一个层放了几遍，权重只有一组。每一层都要新建。",
}

import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "A new answer each time",
    "zh": "每次答案都不一样",
}
PROMPT = {
    "en": "`Scorer(width)` should be a linear layer with 4 outputs, a ReLU, and a linear layer "
    "with 1 output. Given the same input twice, it gives two different answers. Find the "
    "bug in this model.",
    "zh": "`Scorer(width)` 本应依次是有 4 个输出的线性层、ReLU 和有 1 个输出的线性层。"
    "可是同一个输入给它两次，得到的答案却不一样。请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "Which lines run once, and which run at each call?",
        "zh": "哪些行只执行一次，哪些行每次调用都执行？",
    },
    {
        "en": "`nn.Linear(4, 1)` draws new random weights. Make it in `__init__`, and keep it "
        "on `self`.",
        "zh": "`nn.Linear(4, 1)` 会生成一组新的随机权重。请在 `__init__` 里创建它，并保存在 "
        "`self` 上。",
    },
    {
        "en": "Add `self.out = nn.Linear(4, 1)` to `__init__`, and call `self.out(x)` in "
        "`forward`.",
        "zh": "在 `__init__` 里加上 `self.out = nn.Linear(4, 1)`，再在 `forward` 里调用 "
        "`self.out(x)`。",
    },
]
EXPLANATION = {
    "en": "Making a layer and calling it are two acts. One with weights must be made once, in "
    "`__init__`, so that what it learns is kept. ReLU has none, and can be written where "
    "it is used.",
    "zh": "创建层和调用层是两件事。带权重的层只能在 `__init__` 里创建一次，学到的东西才留得住。"
    "ReLU 没有权重，在哪里用就可以写在哪里。",
}


# %% starter: layer-in-forward
REPLACE = {"        self.out = nn.Linear(4, 1)\n": "", "self.out(x)": "nn.Linear(4, 1)(x)"}
FEEDBACK = {
    "en": "The last layer is made in `forward`, so it is not registered, and each call starts "
    "it afresh.",
    "zh": "最后一层是在 `forward` 里创建的，所以没有被注册，而且每次调用都会重新生成。",
}


# %% solution
class Scorer(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.hidden = nn.Linear(width, 4)
        self.out = nn.Linear(4, 1)

    def forward(self, x):
        x = self.hidden(x).relu()
        return self.out(x)


# %% inputs
def examples():
    return [{"width": 2, "x": torch.tensor([[1.0, 2.0], [-3.0, 4.0], [5.0, -6.0]])}]


def inputs(rng):
    width = rng.randint(1, 3)
    return {"width": width, "x": 3 * torch.randn(rng.randint(1, 3), width)}


# %% mistake: missing-activation
REPLACE = {".relu()": ""}
FEEDBACK = {
    "en": "The layers are kept now, but the ReLU between them has gone.",
    "zh": "两个层都留住了，可它们之间的 ReLU 不见了。",
}

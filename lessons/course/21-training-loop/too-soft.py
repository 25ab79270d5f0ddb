import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "A loss with a floor",
    "zh": "降不到底的损失",
}
PROMPT = {
    "en": "`Classifier(width)` is trained with `F.cross_entropy(model(x), labels)`. It learns "
    "to get each of its 3 classes right, and yet its loss does not go below 0.55. Find "
    "the bug in this model.",
    "zh": "`Classifier(width)` 用 `F.cross_entropy(model(x), labels)` 训练。3 "
    "个类别它都学会了，损失却怎么也降不到 0.55 以下。请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "What does `cross_entropy` do first with the scores that it gets?",
        "zh": "`cross_entropy` 拿到分数后，第一步做什么？",
    },
    {
        "en": "Probabilities differ by 1 at most. What does a softmax make of scores that close?",
        "zh": "概率之间最多相差 1。对这么接近的分数做 softmax，会得到什么？",
    },
    {
        "en": "The model should return its last linear layer's result as it is.",
        "zh": "模型应该原样返回最后一个线性层的结果。",
    },
]
EXPLANATION = {
    "en": "Logits can be as far apart as they need to be, so the loss can get near 0. When you "
    "want probabilities to show someone, take the softmax outside the model.",
    "zh": "logits 之间的差距可以要多大有多大，所以损失能够接近 0。需要向别人展示概率时，"
    "再在模型之外做 softmax。",
}


# %% starter: softmax-twice
REPLACE = {"self.out(x)": "self.out(x).softmax(dim=1)"}
FEEDBACK = {
    "en": "The model returns probabilities, and the loss takes a second softmax of them. "
    "Return the logits.",
    "zh": "模型返回的是概率，损失函数又对它做了第二次 softmax。请返回 logits。",
}


# %% solution
class Classifier(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.hidden = nn.Linear(width, 4)
        self.out = nn.Linear(4, 3)

    def forward(self, x):
        x = self.hidden(x).relu()
        return self.out(x)


# %% inputs
def examples():
    return [{"width": 2, "x": torch.tensor([[1.0, 2.0], [-3.0, 4.0], [5.0, -6.0]])}]


def inputs(rng):
    width = rng.randint(1, 3)
    return {"width": width, "x": 3 * torch.randn(rng.randint(1, 3), width)}


# %% mistake: activation-at-the-end
REPLACE = {"self.out(x)": "self.out(x).relu()"}
FEEDBACK = {
    "en": "Logits may be negative. The last layer needs no activation.",
    "zh": "logits 可以是负数。最后一层之后不需要激活函数。",
}

# %% mistake: log-probabilities
REPLACE = {"self.out(x)": "self.out(x).log_softmax(dim=1)"}
FEEDBACK = {
    "en": "That gives the right loss, but the loss does this step itself. Return the plain logits.",
    "zh": "这样损失确实是对的，但这一步损失函数自己会做。请直接返回 logits。",
}

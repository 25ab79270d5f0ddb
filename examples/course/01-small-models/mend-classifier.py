"""A module with a bug to find. It is compared under the same weights, in both modes."""

import torch
import torch.nn.functional as F
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {"en": "It never answers the same twice", "zh": "每次的答案都不一样"}
PROMPT = {
    "en": """`Classifier` should be a hidden layer with ReLU, dropout of one half while it trains,
    and an output layer. But after `eval()` its scores still change from call to call. Mend it.""",
    "zh": """`Classifier` 应该依次是：带 ReLU 的隐藏层、训练时丢弃一半的 dropout、输出层。
    可是调用 `eval()` 之后，它的分数每次仍然不同。请修好它。""",
}
HINTS = [{"en": "Which line knows the mode?", "zh": "哪一行知道当前的模式？"}]
EXPLANATION = {
    "en": "`F.dropout` is a plain function: it must be told the mode. `nn.Dropout` knows it.",
    "zh": "`F.dropout` 只是普通函数，需要告诉它当前的模式；`nn.Dropout` 则自己知道。",
}

# %% starter: dropout-ignores-mode
REPLACE = {", training=self.training": ""}
FEEDBACK = {
    "en": "Values are still dropped in eval mode.",
    "zh": "在评估模式下，仍然有数值被丢弃。",
}


# %% solution
class Classifier(nn.Module):
    def __init__(self, features, width, classes):
        super().__init__()
        self.hidden = nn.Linear(features, width)
        self.out = nn.Linear(width, classes)

    def forward(self, x):
        h = self.hidden(x).relu()
        h = F.dropout(h, 0.5, training=self.training)
        return self.out(h)


# %% inputs
def inputs(rng):
    features, batch = rng.randint(1, 4), rng.randint(1, 3)
    sizes = {"features": features, "width": rng.randint(2, 5), "classes": rng.randint(2, 3)}
    return sizes | {"x": torch.randint(-8, 9, (batch, features)) / 4}


# %% mistake: dropout-removed
REPLACE = {"training=self.training": "training=False"}
FEEDBACK = {"en": "Keep the dropout for training.", "zh": "训练时仍然需要 dropout。"}

import torch
import torch.nn.functional as F
from torch import nn

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "Random, even in a test",
    "zh": "测试时还在随机",
}
PROMPT = {
    "en": "`Features(width)` should drop half of its outputs in training, and none after "
    "`model.eval()`. But its answers in a test change from run to run. Find the bug in "
    "this model.",
    "zh": "`Features(width)` 应在训练时随机丢弃一半输出，在 `model.eval()` 之后则全部保留。"
    "可是测试时，它的答案每次都不一样。请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "Only one line of this model is random. Which?",
        "zh": "这个模型里只有一行带随机性，是哪一行？",
    },
    {
        "en": "`eval()` sets `training` to `False` on each module. Does a bare function know "
        "which module called it?",
        "zh": "`eval()` 把每个模块的 `training` 设为 `False`。"
        "一个单独的函数知道是哪个模块在调用它吗？",
    },
    {
        "en": "Pass `training=self.training`, or make an `nn.Dropout` layer in `__init__`.",
        "zh": "传入 `training=self.training`，或者在 `__init__` 里创建一个 `nn.Dropout` 层。",
    },
]
EXPLANATION = {
    "en": "`F.dropout` assumes training unless it is told otherwise. An `nn.Dropout` that is "
    "kept on `self` follows the model's mode by itself, which makes it the safer habit.",
    "zh": "除非另行说明，`F.dropout` 都当作正在训练。保存在 `self` 上的 `nn.Dropout` "
    "会自动跟随模型的模式，所以更稳妥。",
}


# %% starter: function-knows-the-mode
REPLACE = {", training=self.training": ""}
FEEDBACK = {
    "en": "`F.dropout` does not see the model's mode, and goes on dropping after `eval()`.",
    "zh": "`F.dropout` 看不到模型的模式，`eval()` 之后仍在丢弃。",
}


# %% solution
class Features(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, 3)

    def forward(self, x):
        x = self.fc(x).tanh()
        return F.dropout(x, 0.5, training=self.training)


# %% inputs
def examples():
    return [{"width": 2, "x": torch.tensor([[1.0, 2.0], [-3.0, 4.0], [5.0, -6.0]])}]


def inputs(rng):
    width = rng.randint(1, 3)
    return {"width": width, "x": 3 * torch.randn(rng.randint(1, 3), width)}


# %% mistake: dropout-removed
REPLACE = {"F.dropout(x, 0.5, training=self.training)": "x"}
FEEDBACK = {
    "en": "The test is steady now, but training has lost its dropout.",
    "zh": "测试是稳定了，可训练时的 dropout 也没有了。",
}

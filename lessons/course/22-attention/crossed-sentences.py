import torch
from torch import nn

VERSION = 1
DIFFICULTY = "easy"
TITLE = {
    "en": "Sentences that overhear",
    "zh": "句子之间串了话",
}
PROMPT = {
    "en": "`Block(width, heads)` adds self-attention to `x`, which is `(B, T, width)`. Its "
    "result has the right shape. But a sentence's result changes with the other "
    "sentences in its batch. Find the bug in this model.",
    "zh": "`Block(width, heads)` 把自注意力的结果加到 `x` 上，`x` 的形状是 `(B, T, width)`。"
    "结果的形状没错，可是一个句子的结果会随同一批量里的其他句子而变。"
    "请找出这个模型的错误。",
}
HINTS = [
    {
        "en": "Which dim does `nn.MultiheadAttention` take for the tokens, unless you tell it?",
        "zh": "如果你不说明，`nn.MultiheadAttention` 会把哪一维当作词元？",
    },
    {
        "en": "It takes dim 0, and here that is the batch.",
        "zh": "它会取第 0 维，而在这里第 0 维是批量。",
    },
    {
        "en": "Make the layer with `batch_first=True`.",
        "zh": "创建这一层时传入 `batch_first=True`。",
    },
]
EXPLANATION = {
    "en": "`nn.LSTM` and `nn.TransformerEncoderLayer` have the same default. To test a model, "
    "run one sample alone and then in a batch, in `eval` mode: its result should be the "
    "same.",
    "zh": "`nn.LSTM` 和 `nn.TransformerEncoderLayer` 的默认设置也是这样。检验模型时，"
    "可以在评估模式下把一个样本单独跑一次，再放进批量里跑一次，结果应该相同。",
}


# %% starter: batch-is-first
REPLACE = {", batch_first=True": ""}
FEEDBACK = {
    "en": "The layer reads `(T, B, width)`, so it attends along the batch.",
    "zh": "这一层按 `(T, B, width)` 理解输入，于是沿着批量维做了注意力。",
}


# %% solution
class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.attn = nn.MultiheadAttention(width, heads, batch_first=True)

    def forward(self, x):
        y, _weights = self.attn(x, x, x)
        return x + y


# %% inputs
def examples():
    return [{"width": 4, "heads": 2, "x": torch.arange(24.0).view(2, 3, 4) % 5 - 2}]


def inputs(rng):
    heads = rng.randint(1, 2)
    width = heads * rng.randint(1, 3)
    x = torch.randn(rng.randint(1, 2), rng.randint(1, 3), width)
    return {"width": width, "heads": heads, "x": x}


# %% mistake: reshape-reorders
REPLACE = {
    ", batch_first=True": "",
    "y, _weights = self.attn(x, x, x)": "s = x.reshape(x.shape[1], len(x), -1)\n        y = self.attn(s, s, s)[0].reshape(x.shape)",
}
FEEDBACK = {
    "en": "A `reshape` to `(T, B, width)` does not swap the dims. Transpose, or pass "
    "`batch_first=True`.",
    "zh": "`reshape` 成 `(T, B, width)` 并没有交换这两维。请转置，或者传入 `batch_first=True`。",
}

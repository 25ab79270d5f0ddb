import torch
from einops import rearrange

VERSION = 1
DIFFICULTY = "hard"
TITLE = {
    "en": "Put the picture back",
    "zh": "把图像拼回去",
}
PROMPT = {
    "en": "`tokens` was made from images by the pattern `b c (h p) (w q) -> b (h w) (p q c)`, "
    "with square patches of side `side`. There are `rows` patches down each image. Write "
    "`to_images(tokens, rows, side)` with one `rearrange`. It returns the images.",
    "zh": "`tokens` 是用模式 `b c (h p) (w q) -> b (h w) (p q c)` 从图像得到的，图块是边长为 "
    "`side` 的正方形，每张图像竖向有 `rows` 个图块。用一次 `rearrange` 编写 "
    "`to_images(tokens, rows, side)`，还原出这些图像。",
}
HINTS = [
    {
        "en": "To undo a `rearrange`, swap the two sides of its pattern.",
        "zh": "要撤销一次 `rearrange`，把模式的两边对调即可。",
    },
    {
        "en": "In each pair of brackets on the left, einops can work out one size. Give it the "
        "others.",
        "zh": "左边每对括号里，einops 只能算出一个大小，其余的要由你给出。",
    },
    {
        "en": "Pass `h=rows`, `p=side` and `q=side`.",
        "zh": "传入 `h=rows`、`p=side` 和 `q=side`。",
    },
]
EXPLANATION = {
    "en": "In plain PyTorch this is a `reshape` to six dims, `permute(0, 5, 1, 3, 2, 4)` and "
    "another `reshape`. Models that generate pictures from tokens end with this step.",
    "zh": "用普通的 PyTorch 来写，要先 `reshape` 成六维，再 `permute(0, 5, 1, 3, 2, 4)`，"
    "最后再 `reshape`。从词元生成图像的模型，最后一步做的就是这件事。",
}
RULES = ["keeps-inputs", "no-loops"]
ALLOWED = ["rearrange"]

# %% starter
def to_images(tokens, rows, side): ...

# %% solution
def to_images(tokens, rows, side):
    return rearrange(
        tokens, "b (h w) (p q c) -> b c (h p) (w q)",
        h=rows, p=side, q=side)

# %% inputs
def examples():
    return [{"tokens": torch.tensor([[[10, 11, 12, 13], [20, 21, 22, 23]]]), "rows": 1, "side": 2}]

def inputs(rng):
    rows, cols, side = rng.randint(1, 2), rng.randint(1, 3), rng.randint(1, 3)
    tokens = 50 * torch.randn(rng.randint(1, 2), rows * cols, side * side * rng.randint(1, 2))
    return {"tokens": tokens, "rows": rows, "side": side}

# %% mistake: bracket-order
REPLACE = {"(p q c)": "(c p q)"}
FEEDBACK = {
    "en": "One channel comes out right, but several are mixed. In a token, `c` changes fastest.",
    "zh": "单通道时是对的，多通道就混在一起了。在一个词元里，变化最快的是 `c`。",
}

# %% mistake: patches-interleaved
REPLACE = {"(h p) (w q)": "(p h) (q w)"}
FEEDBACK = {
    "en": "The pixels of one patch must be neighbours, so `p` and `q` go last in their "
    "brackets.",
    "zh": "同一个图块的像素必须相邻，所以 `p` 和 `q` 要放在各自括号的最后。",
}

import torch
from einops import repeat

VERSION = 1
DIFFICULTY = "medium"
TITLE = {
    "en": "Bigger pixels",
    "zh": "放大像素",
}
PROMPT = {
    "en": "Write `enlarge(image, k)` with one `repeat` from einops. Each pixel of the `(h, w)` "
    "image becomes a square of `k` by `k`, so the result is `(h * k, w * k)`.",
    "zh": "用一次 einops 的 `repeat` 编写 `enlarge(image, k)`：`(h, w)` 图像的每个像素都变成 "
    "`k` × `k` 的方块，结果的形状是 `(h * k, w * k)`。",
}
HINTS = [
    {
        "en": "You need two new axes, one down and one across. They need different names, "
        "although both have size `k`.",
        "zh": "需要两根新轴，一根竖向，一根横向。虽然大小都是 `k`，名字却必须不同。",
    },
    {
        "en": "A pixel's copies are neighbours, so each new name goes last in its brackets.",
        "zh": "同一个像素的副本彼此相邻，所以新名字要放在各自括号的最后。",
    },
    {
        "en": "The right side is `(h p) (w q)`. Pass `p=k` and `q=k`.",
        "zh": "右边是 `(h p) (w q)`，再传入 `p=k` 和 `q=k`。",
    },
]
EXPLANATION = {
    "en": "This is *nearest-neighbour upsampling*. Read the pattern backwards, with `reduce`, "
    "and you have pooling.",
    "zh": "这就是**最近邻上采样**（nearest-neighbor upsampling）。把模式倒过来交给 `reduce`，"
    "就是池化。",
}
RULES = ["keeps-inputs", "no-loops"]
ALLOWED = ["repeat"]

# %% starter
def enlarge(image, k): ...

# %% solution
def enlarge(image, k):
    return repeat(image, "h w -> (h p) (w q)", p=k, q=k)

# %% inputs
def examples():
    return [{"image": torch.tensor([[1, 2, 3], [4, 5, 6]]), "k": 2}]

def inputs(rng):
    image = 50 * torch.randn(rng.randint(1, 3), rng.randint(1, 3))
    return {"image": image, "k": rng.randint(1, 3)}

# %% mistake: bracket-order
REPLACE = {"(h p) (w q)": "(p h) (q w)"}
FEEDBACK = {
    "en": "That tiles the whole picture. To repeat each pixel, the new names must change "
    "fastest.",
    "zh": "这是把整张图平铺了几份。要重复每个像素，新名字必须变化最快。",
}

# %% mistake: one-way-only
REPLACE = {"(h p) (w q)\", p=k, ": "h (w q)\", "}
FEEDBACK = {
    "en": "The picture is wider, but no taller. The height needs a new axis too.",
    "zh": "图变宽了，却没有变高。高这个方向也需要一根新轴。",
}

"""Any dtype, also as an input of its own."""

import torch

VERSION = 1
DIFFICULTY = "easy"
TITLE = {"en": "Hide scores in half precision", "zh": "在半精度下屏蔽分数"}
PROMPT = {
    "en": """Write `hide_scores(scores, hidden, dtype)`. It converts `scores` to `dtype`, and puts
    that dtype's lowest finite number wherever `hidden` is true.""",
    "zh": """编写 `hide_scores(scores, hidden, dtype)`：把 `scores` 转换为 `dtype`，
    并在 `hidden` 为真的位置填入该数据类型最小的有限值。""",
}
RULES = ["keeps-inputs"]
HINTS = [
    {"en": "`torch.finfo` knows a dtype's limits.", "zh": "`torch.finfo` 给出数据类型的范围。"}
]
EXPLANATION = {"en": "`float16` ends at -65504.", "zh": "`float16` 最小只到 -65504。"}


# %% starter
def hide_scores(scores, hidden, dtype):
    ...


# %% solution
def hide_scores(scores, hidden, dtype):
    return scores.to(dtype).masked_fill(hidden, torch.finfo(dtype).min)


# %% inputs
def inputs(rng):
    dtypes = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
    shape = (rng.randint(1, 3), rng.randint(1, 4))
    scores = (3 * torch.randn(shape)).to(rng.choice(dtypes))
    return {"scores": scores, "hidden": torch.rand(shape) < 0.4, "dtype": rng.choice(dtypes)}


# %% mistake: infinity-is-not-finite
REPLACE = {"torch.finfo(dtype).min": "-torch.inf"}
FEEDBACK = {
    "en": "`-inf` is not finite: a row of them makes softmax give NaN.",
    "zh": "`-inf` 不是有限值：整行都是它时，softmax 会得到 NaN。",
}

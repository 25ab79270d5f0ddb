"""An allow-list of operations."""

import torch

VERSION = 1
DIFFICULTY = "easy"
TITLE = {"en": "A mask from two ranges", "zh": "用两个序列做掩码"}
PROMPT = {
    "en": "Write `earlier_places(n)`: an `n` by `n` mask that is true where the column ≤ the row.",
    "zh": "编写 `earlier_places(n)`：返回 `n` × `n` 的掩码，列号不大于行号的位置为真。",
}
ALLOWED = ["arange", "indexing", "arithmetic", "comparisons"]
RULES = ["no-loops"]
HINTS = [{"en": "Compare a row with a column.", "zh": "拿一行与一列作比较。"}]
EXPLANATION = {"en": "Both broadcast to a square.", "zh": "两者都会广播成一个方阵。"}


# %% starter
def earlier_places(n):
    ...


# %% solution
def earlier_places(n):
    places = torch.arange(n)
    return places <= places[:, None]


# %% inputs
def inputs(rng):
    return {"n": rng.randint(1, 6)}


# %% mistake: off-by-one
REPLACE = {"<=": "<"}
FEEDBACK = {"en": "The diagonal is true too.", "zh": "对角线上也应该为真。"}

"""Several results are right, so checks alone decide."""

import torch

VERSION = 1
DIFFICULTY = "easy"
TITLE = {"en": "The best few, in any order", "zh": "最好的几个，顺序不限"}
PROMPT = {
    "en": "Write `any_best(scores, k)`: the indices of `k` highest scores, in any order.",
    "zh": "编写 `any_best(scores, k)`：返回最高的 `k` 个分数的索引，顺序不限。",
}
COMPARE = False
HINTS = [{"en": "Look at `topk`.", "zh": "看看 `topk`。"}]
EXPLANATION = {"en": "`topk` gives values and indices.", "zh": "`topk` 同时给出数值和索引。"}


# %% starter
def any_best(scores, k):
    ...


# %% solution
def any_best(scores, k):
    return scores.topk(k).indices


# %% inputs
def inputs(rng):
    count = rng.randint(2, 7)
    return {"scores": torch.randint(-6, 7, (count,)) * 0.75, "k": rng.randint(1, count)}


def examples():
    close = torch.tensor([0.3, 0.102, 0.101, 0.103, -1.0])
    return [{"scores": scores, "k": 2} for scores in (close, close.flip(0), close - 2, close + 2)]


# %% checks
def are_the_best(result, scores, k):
    assert len(set(result.tolist())) == k, {"en": "An index is repeated.", "zh": "有重复的索引。"}
    assert sorted(scores[result].tolist()) == sorted(scores.tolist())[-k:], {
        "en": "A score that you left out is higher than one that you took.",
        "zh": "有一个没选中的分数比选中的更高。",
    }


# %% mistake: sorts-upwards
REPLACE = {"scores.topk(k).indices": "scores.argsort()[:k]"}
FEEDBACK = {"en": "`argsort` puts the lowest first.", "zh": "`argsort` 把最小的排在最前面。"}

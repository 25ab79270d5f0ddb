"""Lists, strings and a dict as inputs, and a dict as the result."""

import torch

VERSION = 1
DIFFICULTY = "medium"
TITLE = {"en": "From sentences to a batch", "zh": "从句子到批量"}
PROMPT = {
    "en": """Write `encode_words(sentences, vocab)`. Split each sentence at its spaces, and look
    each word up in `vocab`; a word that is not there is 1. Return a dict: `"ids"` has a row for
    each sentence, filled up with 0 on the right, and `"lengths"` is a list of their lengths.""",
    "zh": """编写 `encode_words(sentences, vocab)`。按空格切分每个句子，在 `vocab` 中查出每个词，
    查不到的记为 1。返回一个字典：`"ids"` 的每一行是一个句子，右侧用 0 补齐；
    `"lengths"` 是各句长度的列表。""",
}
HINTS = [{"en": "Pad the lists first, then make one tensor.", "zh": "先补齐各个列表，再创建张量。"}]
EXPLANATION = {"en": "A tensor's rows are equally long.", "zh": "张量的每一行都一样长。"}


# %% starter
def encode_words(sentences, vocab):
    ...


# %% solution
def encode_words(sentences, vocab):
    rows = [[vocab.get(word, 1) for word in sentence.split()] for sentence in sentences]
    lengths = [len(row) for row in rows]
    ids = [row + [0] * (max(lengths) - len(row)) for row in rows]
    return {"ids": torch.tensor(ids), "lengths": lengths}


# %% inputs
def inputs(rng):
    words = ["the", "cat", "sat", "down", "here"]
    sentences = [
        " ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(rng.randint(1, 3))
    ]
    return {"sentences": sentences, "vocab": {"the": 2, "cat": 3, "sat": 4}}


# %% mistake: unknown-is-padding
REPLACE = {"vocab.get(word, 1)": "vocab.get(word, 0)"}
FEEDBACK = {"en": "0 is for padding. An unknown word is 1.", "zh": "0 用于补齐，未知的词是 1。"}

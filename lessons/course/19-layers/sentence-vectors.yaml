version: 2
function: sentence_vectors
difficulty: medium

title:
  en: One row for a sentence
  zh: 一句话变成一行
prompt:
  en: |
    `table` is the weight of an embedding, `(words, D)`. `ids` is `(B, T)`, with a row for each
    sentence. Write `sentence_vectors(table, ids)`, which looks up each id and averages over each
    sentence's tokens. The result is `(B, D)`.
  zh: |
    `table` 是嵌入层的权重，形状为 `(words, D)`。`ids` 的形状是 `(B, T)`，每个句子占一行。编写 `sentence_vectors(table, ids)`：查出每个编号对应的行，再对每个句子的各个词元取平均。结果的形状是 `(B, D)`。
starter: |
  import torch

  def sentence_vectors(table, ids):
      ...

sizes: {words: 1..5, D: 1..3, B: 1..3, T: 1..4}
inputs:
  table: {shape: [words, D], values: -9..9, domain: any}
  ids: {shape: [B, T], dtype: int64, values: 0..words - 1, domain: values}
examples:
  - {words: 5, D: 3, B: 2, T: 4}
rules: [keeps-inputs, no-loops]

hints:
  - en: An embedding is indexing. What shape does `table[ids]` have?
    zh: 嵌入就是索引。`table[ids]` 的形状是什么？
  - en: It is `(B, T, D)`. Take the mean along the dim that must go.
    zh: 是 `(B, T, D)`。沿着要去掉的那一维求平均。
  - en: The tokens are dim 1, so use `mean(dim=1)`.
    zh: 词元在第 1 维，所以用 `mean(dim=1)`。
solution: |
  def sentence_vectors(table, ids):
      return table[ids].mean(dim=1)
explanation:
  en: |
    Add a linear layer, and you have a simple text classifier, known as a *bag of words*. The mean
    forgets the order of the tokens.
  zh: |
    再接一个线性层，就是一个简单的文本分类器，称为**词袋**（bag of words）模型。求平均会丢掉词元的顺序。

mistakes:
  - misconception: dim-means-each
    code: |
      def sentence_vectors(table, ids):
          return table[ids].mean(dim=0)
    feedback:
      en: That averages across the sentences. Dim 0 is the batch, which must stay.
      zh: 这是在不同句子之间求平均。第 0 维是批量，必须保留。
  - misconception: tokens-are-last
    code: |
      def sentence_vectors(table, ids):
          return table[ids].mean(dim=-1)
    feedback:
      en: The lookup adds the features as the last dim, so the tokens are now in the middle.
      zh: 查表之后，特征成了最后一维，词元这一维在中间。

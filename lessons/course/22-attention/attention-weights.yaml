version: 2
function: attention_weights
difficulty: easy

title:
  en: From scores to weights
  zh: 从分数到权重
prompt:
  en: |
    Write `attention_weights(q, k)`. `q` is `(B, L, D)` and `k` is `(B, S, D)`: each of `B`
    sentences has `L` queries and `S` keys. Return the weights of scaled dot-product attention, with
    shape `(B, L, S)`.
  zh: |
    编写 `attention_weights(q, k)`。`q` 的形状是 `(B, L, D)`，`k` 的形状是 `(B, S, D)`：`B` 个句子各有 `L` 个查询和 `S` 个键。返回缩放点积注意力的权重，形状为 `(B, L, S)`。
starter: |
  import torch

  def attention_weights(q, k):
      ...

sizes: {B: 1..2, L: 1..3, S: 1..4, D: 1..4}
inputs:
  q: {shape: [B, L, D], values: -2..2, domain: values}
  k: {shape: [B, S, D], values: -2..2, domain: values}
examples:
  - {B: 1, L: 2, S: 3, D: 4}
rules: [keeps-inputs, no-loops]

hints:
  - en: |
      There are three steps: a product, a division and a softmax.
    zh: 一共三步：相乘、相除、softmax。
  - en: |
      `k.mT` transposes each sentence's keys. `D` is `q.shape[-1]`.
    zh: |
      `k.mT` 会分别转置每个句子的键。`D` 就是 `q.shape[-1]`。
  - en: Divide by `D ** 0.5`, and take the softmax along the last dim.
    zh: 除以 `D ** 0.5`，再沿最后一维做 softmax。
solution: |
  def attention_weights(q, k):
      scores = q @ k.mT / q.shape[-1] ** 0.5
      return scores.softmax(dim=-1)
explanation:
  en: |
    Each row belongs to one query, and adds up to 1. Counting dims from the end keeps this code
    right when a dim for heads is added in front.
  zh: |
    每一行属于一个查询，其和为 1。维度是从末尾数起的，所以前面再加上头这一维，代码照样正确。

mistakes:
  - misconception: unscaled-scores
    code: |
      def attention_weights(q, k):
          scores = q @ k.mT
          return scores.softmax(dim=-1)
    feedback:
      en: The scores are not scaled, so the weights are too sharp. Divide by the square root of `D`.
      zh: 分数没有缩放，权重就过于集中了。请除以 `D` 的平方根。
  - misconception: scaled-by-d
    code: |
      def attention_weights(q, k):
          scores = q @ k.mT / q.shape[-1]
          return scores.softmax(dim=-1)
    feedback:
      en: You divided by `D`. It should be the square root of `D`.
      zh: 你除以的是 `D`，应该除以 `D` 的平方根。
  - misconception: dim-means-each
    code: |
      def attention_weights(q, k):
          scores = q @ k.mT / q.shape[-1] ** 0.5
          return scores.softmax(dim=1)
    feedback:
      en: With a batch in front, dim 1 is the queries. The softmax runs along the keys, which are last.
      zh: 前面有批量维时，第 1 维是查询。softmax 应沿着键，也就是最后一维进行。

version: 2
function: attend
kind: fix
difficulty: easy

title:
  en: It worked on one sentence
  zh: 单个句子时还是对的
prompt:
  en: |
    `attend(q, k, v)` was written for one sentence, and was right. Now its inputs have a batch in
    front: `(B, L, D)`, `(B, S, D)` and `(B, S, E)`. The result has the right shape, `(B, L, E)`,
    and the wrong numbers. Fix it.
  zh: |
    `attend(q, k, v)` 原本是为单个句子写的，当时没有问题。现在输入前面多了批量维，形状分别是 `(B, L, D)`、`(B, S, D)` 和 `(B, S, E)`。结果的形状 `(B, L, E)` 是对的，数值却不对。请修好它。
starter: &bug |
  import torch

  def attend(q, k, v):
      scores = q @ k.mT / q.shape[-1] ** 0.5
      weights = scores.softmax(dim=1)
      return weights @ v

sizes: {B: 1..2, L: 1..3, S: 1..3, D: 1..3, E: 1..2}
inputs:
  q: {shape: [B, L, D], values: -2..2, domain: values}
  k: {shape: [B, S, D], values: -2..2, domain: values}
  v: {shape: [B, S, E], values: -9..9, domain: values}
examples:
  - {B: 1, L: 2, S: 3, D: 2, E: 1}
  - {B: 1, L: 1, S: 2, D: 1, E: 1, q: [[[1.234]]], k: [[[0.444], [-0.874]]], v: [[[8.765], [-4.321]]]}
rules: [keeps-inputs, no-loops]
forbidden: [scaled_dot_product_attention]

hints:
  - en: Write down the shape of `scores`. What does each of its dims count?
    zh: 写出 `scores` 的形状。它的每一维数的是什么？
  - en: Each query's weights must add up to 1, over the keys. Which dim is that now?
    zh: 每个查询在各个键上的权重之和必须为 1。现在键是哪一维？
  - en: |
      Count from the end: the keys are dim -1, with a batch or without.
    zh: 从末尾数起：不管有没有批量维，键都是第 -1 维。
solution: |
  def attend(q, k, v):
      scores = q @ k.mT / q.shape[-1] ** 0.5
      weights = scores.softmax(dim=-1)
      return weights @ v
explanation:
  en: |
    A softmax keeps the shape along whichever dim it runs, so no error can catch this. A quick test
    can: `weights.sum(dim=-1)` should be all ones.
  zh: |
    softmax 沿哪一维做都不改变形状，所以不会有报错来提醒你。但一个简单的检查就能发现：`weights.sum(dim=-1)` 应该全是 1。

mistakes:
  - misconception: dim-means-each
    code: *bug
    feedback:
      en: Dim 1 was the keys, but the batch has pushed them along. Now the weights add up to 1 over the queries.
      zh: 第 1 维原来是键，但批量维把它往后挤了一位。现在权重是沿着查询加起来等于 1。
  - misconception: softmax-over-batch
    code: |
      def attend(q, k, v):
          scores = q @ k.mT / q.shape[-1] ** 0.5
          weights = scores.softmax(dim=0)
          return weights @ v
    feedback:
      en: Dim 0 is the batch, so now the sentences compete with each other. The keys are in the last dim.
      zh: 第 0 维是批量，这样就成了句子之间互相竞争。键在最后一维。

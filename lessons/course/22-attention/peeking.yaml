version: 2
function: causal_blend
kind: fix
difficulty: medium

title:
  en: The model that peeks
  zh: 偷看答案的模型
prompt:
  en: |
    A language model gets a wonderful loss in training, and then writes nonsense.
    `causal_blend(scores, v)` takes `(T, T)` scores and `(T, E)` values. Each token should blend
    only itself and the tokens before it. Find the leak.
  zh: |
    一个语言模型训练时损失低得出奇，生成的却是胡话。`causal_blend(scores, v)` 接收 `(T, T)` 的分数和 `(T, E)` 的值，每个词元本应只混合自己和它前面的词元。请找出泄漏之处。
starter: &bug |
  import torch

  def causal_blend(scores, v):
      scores = scores.tril()
      return scores.softmax(dim=-1) @ v

sizes: {T: 1..4, E: 1..2}
inputs:
  scores: {shape: [T, T], values: -2..2, domain: any}
  v: {shape: [T, E], values: -9..9, domain: values}
examples:
  - {T: 3, E: 1, scores: [[1, 1, 1], [1, 1, 1], [1, 1, 1]], v: [[3], [6], [9]]}
rules: [keeps-inputs, no-loops]
forbidden: [scaled_dot_product_attention]

hints:
  - en: The first token may see itself alone, so its result should be `v[0]`. Is it?
    zh: 第一个词元只能看到自己，所以它的结果应该就是 `v[0]`。是这样吗？
  - en: |
      `tril()` sets the scores above the diagonal to 0. What weight does a score of 0 get?
    zh: |
      `tril()` 把对角线上方的分数置为 0。分数 0 会得到多大的权重？
  - en: Mark the later keys with `t > t[:, None]`, where `t` is an `arange`, and fill them with `-torch.inf`.
    zh: 令 `t` 为 `arange`，用 `t > t[:, None]` 标出后面的键，再把它们填成 `-torch.inf`。
solution: |
  def causal_blend(scores, v):
      t = torch.arange(len(scores))
      scores = scores.masked_fill(t > t[:, None], -torch.inf)
      return scores.softmax(dim=-1) @ v
explanation:
  en: |
    The softmax raises *e* to each score, and *e* to the power 0 is 1. A good test of a causal model
    is to change its last token, and check that no earlier result moves.
  zh: |
    softmax 先对每个分数取指数，而 e 的 0 次方是 1。检验因果模型有个好办法：改动最后一个词元，确认前面的结果都没有变。

mistakes:
  - misconception: zero-is-masked
    code: *bug
    feedback:
      en: A score of 0 still gets some weight, so later tokens leak in. Hide them with `-inf`.
      zh: 分数为 0 仍然会分到权重，后面的词元就泄漏进来了。请用 `-inf` 遮住它们。
  - misconception: mask-after-softmax
    code: |
      def causal_blend(scores, v):
          return scores.softmax(dim=-1).tril() @ v
    feedback:
      en: The later keys have already taken their share, so the weights add up to less than 1. Mask before the softmax.
      zh: 后面的键已经分走了一部分权重，所以权重之和不足 1。请在 softmax 之前加掩码。
  - misconception: mask-upside-down
    code: |
      def causal_blend(scores, v):
          t = torch.arange(len(scores))
          scores = scores.masked_fill(t < t[:, None], -torch.inf)
          return scores.softmax(dim=-1) @ v
    feedback:
      en: That hides the earlier keys, and shows the later ones. Turn the comparison round.
      zh: 这遮住的是前面的键，露出的是后面的。请把比较的方向反过来。

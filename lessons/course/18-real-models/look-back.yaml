version: 2
function: look_back
difficulty: hard

title:
  en: Attention, start to finish
  zh: 从头到尾写一遍注意力
prompt:
  en: |
    Write `look_back(x, heads)` for contiguous `x` of shape `(T, heads * D)`. Split the features
    into heads. In each head, score every two tokens by their dot product, and set the scores of
    **later** tokens to `-inf`. Take a softmax over each row, mix the head's tokens by those
    weights, and merge the heads back into the shape of `x`.
  zh: |
    对形状为 `(T, heads * D)` 的连续张量 `x` 编写 `look_back(x, heads)`。先把特征分给各个头；在每个头里，用点积给每两个词元打分，并把**后面的**词元的分数设为 `-inf`；对每一行做 softmax，按所得权重混合这个头的各个词元；最后把各个头合并回 `x` 的形状。
starter: |
  import torch

  def look_back(x, heads):
      ...

sizes: {T: 1..4, D: 1..3}
inputs:
  x: {shape: [T, heads * D], values: -1..1, domain: values, layout: [contiguous, offset]}
  heads: 1..3
examples:
  - {T: 3, D: 2, heads: 2}
rules: [keeps-inputs, no-loops]
forbidden: [scaled_dot_product_attention]

hints:
  - en: Track the shapes, which are `(heads, T, D)`, `(heads, T, T)`, `(heads, T, D)` and `(T, heads * D)`.
    zh: 盯住形状的变化：`(heads, T, D)`、`(heads, T, T)`、`(heads, T, D)`、`(T, heads * D)`。
  - en: With `place = torch.arange(T)`, the mask `place > place[:, None]` marks later tokens. It broadcasts over the heads.
    zh: 记 `place = torch.arange(T)`，掩码 `place > place[:, None]` 标出的就是后面的词元，它会在各个头上广播。
  - en: Use `masked_fill`, `softmax(dim=-1)` and `@`. Then transpose back before you reshape.
    zh: 依次使用 `masked_fill`、`softmax(dim=-1)` 和 `@`，先转置回来，再 `reshape`。
solution: |
  def look_back(x, heads):
      T = len(x)
      q = x.view(T, heads, -1).transpose(0, 1)
      place = torch.arange(T)
      scores = (q @ q.mT).masked_fill(place > place[:, None], float("-inf"))
      out = scores.softmax(dim=-1) @ q
      return out.transpose(0, 1).reshape(T, -1)
explanation:
  en: |
    Views, a broadcast mask, a softmax along one dim, two batched products and a last merge: this is
    most of the course so far in six lines. A real model also makes separate queries, keys and values with
    linear layers, and divides the scores by √D.
  zh: |
    视图、广播的掩码、沿一维的 softmax、两次批量乘法，再加最后一次合并：六行代码用上了到目前为止的大部分内容。真实的模型还会用线性层分别算出查询、键和值，并把分数除以 √D。

mistakes:
  - misconception: reshape-reorders
    code: |
      def look_back(x, heads):
          T = len(x)
          q = x.view(T, heads, -1).transpose(0, 1)
          place = torch.arange(T)
          scores = (q @ q.mT).masked_fill(place > place[:, None], float("-inf"))
          return (scores.softmax(dim=-1) @ q).reshape(T, -1)
    feedback:
      en: Every head is right, but the merge mixes tokens. Move the tokens back to the front first.
      zh: 每个头都算对了，但合并时把词元混在了一起。请先把词元这一维移回最前面。
  - misconception: dim-means-each
    code: |
      def look_back(x, heads):
          T = len(x)
          q = x.view(T, heads, -1).transpose(0, 1)
          place = torch.arange(T)
          scores = (q @ q.mT).masked_fill(place > place[:, None], float("-inf"))
          return (scores.softmax(dim=1) @ q).transpose(0, 1).reshape(T, -1)
    feedback:
      en: Your columns of weights add up to 1. It is each row that should, so take the softmax along the last dim.
      zh: 你的权重是每列之和为 1。应该是每行之和为 1，所以要沿最后一维做 softmax。
  - misconception: zero-is-masked
    code: |
      def look_back(x, heads):
          T = len(x)
          q = x.view(T, heads, -1).transpose(0, 1)
          place = torch.arange(T)
          scores = (q @ q.mT).masked_fill(place > place[:, None], 0)
          return (scores.softmax(dim=-1) @ q).transpose(0, 1).reshape(T, -1)
    feedback:
      en: A score of 0 still gets some weight, so the future leaks in. Only `-inf` becomes a weight of exactly 0 whatever the other scores are.
      zh: 分数为 0 仍然会分到权重，未来的信息就泄漏进来了。只有 `-inf` 才能保证权重恰好为 0。

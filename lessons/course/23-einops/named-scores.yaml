version: 2
function: named_scores
kind: fix
difficulty: medium

title:
  en: Only the diagonal
  zh: 只剩对角线
prompt:
  en: |
    `q` and `k` are `(b, t, d)`. `named_scores(q, k)` should give the dot product of each query with
    **each** key, in shape `(b, t, t)`, with a row for each query. It gives one number for each
    token. Fix the pattern.
  zh: |
    `q` 和 `k` 的形状都是 `(b, t, d)`。`named_scores(q, k)` 应给出每个查询与**每个**键的点积，形状为 `(b, t, t)`，每个查询占一行。可它只为每个词元给出了一个数。请修好这个模式。
starter: &bug |
  import torch
  from einops import einsum

  def named_scores(q, k):
      return einsum(q, k, "b t d, b t d -> b t")

sizes: {b: 1..2, t: 1..3, d: 1..3}
inputs:
  q: {shape: [b, t, d], values: -3..3, domain: any}
  k: {shape: [b, t, d], values: -3..3, domain: any}
examples:
  - {b: 1, t: 3, d: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: Axes with the same name are lined up, so token 0 meets token 0 alone.
    zh: 同名的轴会一一对齐，所以词元 0 只会遇到词元 0。
  - en: Call the queries' tokens `i` and the keys' tokens `j`, and keep both.
    zh: 把查询的词元叫作 `i`，键的词元叫作 `j`，两者都保留。
  - en: The result's axes are `b i j`.
    zh: 结果的各轴是 `b i j`。
solution: |
  from einops import einsum

  def named_scores(q, k):
      return einsum(q, k, "b i d, b j d -> b i j")
explanation:
  en: |
    A name stands for an index, and not for a size. `b` is shared, so sentences do not meet. `i` and
    `j` differ, so all pairs of tokens do.
  zh: |
    名字代表的是索引，而不是大小。`b` 是共用的，所以不同句子不会相遇；`i` 和 `j` 不同，所以词元会两两相遇。

mistakes:
  - misconception: name-is-a-size
    code: *bug
    feedback:
      en: One name for both token axes pairs each query with its own key alone. Give them two names.
      zh: 两根词元轴用了同一个名字，每个查询就只与自己的键配对。请给它们起两个名字。
  - misconception: keys-in-rows
    code: |
      from einops import einsum

      def named_scores(q, k):
          return einsum(q, k, "b i d, b j d -> b j i")
    feedback:
      en: The table is transposed. The queries' name comes first in the result.
      zh: 这张表转置了。结果中，查询的名字应该在前。

version: 2
function: safe_ratio
difficulty: medium

title:
  en: Nothing out of nothing
  zh: 零除以零
prompt:
  en: |
    Write `safe_ratio(hits, tries)`. Both are float tensors of one shape. Return `hits / tries`,
    but give 0 wherever `tries` is 0. No `nan` or `inf` may get through.
  zh: |
    编写 `safe_ratio(hits, tries)`，两者是形状相同的浮点张量。返回 `hits / tries`，但在 `tries` 为 0 的位置给出 0。结果里不能有 `nan` 或 `inf`。
starter: |
  import torch

  def safe_ratio(hits, tries):
      ...

sizes: {n: 2..8}
inputs:
  hits: {shape: [n], dtype: float32, values: 0..3, domain: non-negative}
  tries: {shape: [n], dtype: float32, values: 0..2, domain: non-negative}
examples:
  - {n: 4, hits: [1, 0, 3, 2], tries: [2, 0, 2, 0]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Dividing floats by 0 raises no error. Which elements will need another answer?
    zh: 浮点数除以 0 不会报错。哪些元素需要另给答案？
  - en: Multiplying by 0 does not get rid of a `nan`. You have to choose something else.
    zh: 乘以 0 也去不掉 `nan`，只能改选别的值。
  - en: Use `torch.where`, with the mask `tries == 0`. Best of all, use it on the divisor too.
    zh: 用 `torch.where`，掩码是 `tries == 0`。最好对除数也用一次。
solution: |
  def safe_ratio(hits, tries):
      none = tries == 0
      return torch.where(none, 0.0, hits / torch.where(none, 1.0, tries))
explanation:
  en: |
    The inner `where` makes the divisor safe, and the outer one puts in the zeros. The outer one
    alone gives the same values, since it does not pick the `nan` or `inf`. But they come back in
    the gradient (lesson 16), so in a model, do not divide by 0 at all.
  zh: |
    里面的 `where` 把除数换成安全的值，外面的 `where` 负责填 0。只用外面那个，数值也一样，因为它不会选中 `nan` 或 `inf`；但梯度里仍会出现 `nan`（见第 16 课），所以在模型里干脆不要除以 0。

mistakes:
  - misconception: zero-cancels-nan
    code: |
      def safe_ratio(hits, tries):
          return hits / tries * (tries != 0)
    feedback:
      en: Both `nan` and `inf` times 0 are `nan`. Choose with `where`, and do not multiply.
      zh: |
        `nan` 或 `inf` 乘以 0，得到的都是 `nan`。请用 `where` 来选，不要用乘法。
  - misconception: epsilon-hides-zero
    code: |
      def safe_ratio(hits, tries):
          return hits / (tries + 1e-9)
    feedback:
      en: A tiny divisor turns `inf` into a huge number, not into 0. Test for zero with a mask.
      zh: 加一个很小的数，只会把 `inf` 变成一个巨大的数，而不是 0。请用掩码判断是否为零。

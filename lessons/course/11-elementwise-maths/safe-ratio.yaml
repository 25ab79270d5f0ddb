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
  - en: Dividing floats by 0 raises no error, so you can divide first and tidy up afterwards.
    zh: 浮点数除以 0 不会报错，所以可以先除，再收拾残局。
  - en: Arithmetic cannot get rid of a `nan`, even if you multiply by 0. You have to choose something else.
    zh: 算术运算去不掉 `nan`，乘以 0 也不行，只能改选别的值。
  - en: Use `torch.where`, with the mask `tries == 0`.
    zh: 用 `torch.where`，掩码是 `tries == 0`。
solution: |
  def safe_ratio(hits, tries):
      return torch.where(tries == 0, 0.0, hits / tries)
explanation:
  en: |
    The division does make `nan` and `inf`, but `where` never picks them. It selects values, and
    does no arithmetic on the ones that it leaves.
  zh: |
    除法确实产生了 `nan` 和 `inf`，但 `where` 不会选中它们。它只是挑选，不会拿落选的值做任何运算。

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

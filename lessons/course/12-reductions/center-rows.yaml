version: 2
function: center
kind: fix
difficulty: medium

title:
  en: It passed the 3×3 test
  zh: 明明通过了 3×3 的测试
prompt:
  en: |
    `center(x)` should subtract from each vector along the **last** dim that vector's own mean, for
    `x` with any number of dims. Its author tried a 3×3 matrix, saw no error, and shipped it. Fix it.
  zh: |
    `center(x)` 应让**最后一维**上的每个向量减去它自己的均值，`x` 的维数不限。作者用一个 3×3 矩阵试了试，见没报错就发布了。请修好它。
starter: &bug |
  import torch

  def center(x):
      return x - x.mean(dim=-1)

sizes: {features: 1..4}
inputs:
  x: {shape: [..., features], dtype: [float32, float64], values: -9..9, domain: any}
examples:
  - {features: 4}
rules: [keeps-inputs, no-loops]

hints:
  - en: For a 3×3 matrix the means have shape `(3,)`. Which dim does broadcasting line them up with?
    zh: 对 3×3 矩阵，均值的形状是 `(3,)`。广播会把它与哪一维对齐？
  - en: The reduced dim should stay where it was, with size 1.
    zh: 被归约的维度应当留在原处，大小为 1。
  - en: Add `keepdim=True`, and keep `dim=-1`.
    zh: 加上 `keepdim=True`，并保留 `dim=-1`。
solution: |
  def center(x):
      return x - x.mean(dim=-1, keepdim=True)
explanation:
  en: |
    When the last dim goes, the others slide right and meet the wrong dims of `x`. Equal sizes hide that,
    so test with sizes that all differ. `keepdim=True` holds every dim in its place, at any rank.
  zh: |
    最后一维消失后，其余维度会向右错位，对上 `x` 中错误的维度。大小相等时这个问题不会暴露，所以测试时应让各维大小互不相同。`keepdim=True` 让每一维都留在原位，对任何维数都适用。

mistakes:
  - misconception: keepdim-cosmetic
    code: *bug
    feedback:
      en: Without `keepdim=True`, the means slide one dim to the right, and each is subtracted from the wrong elements.
      zh: 不加 `keepdim=True`，均值会向右错开一维，于是被减到了错误的元素上。
  - misconception: dims-mixed-up
    code: |
      def center(x):
          return x - x.mean(dim=1, keepdim=True)
    feedback:
      en: Dim 1 is the last only in a matrix. `dim=-1` is the last at every rank.
      zh: 只有在矩阵中，第 1 维才是最后一维。`dim=-1` 在任何维数下都是最后一维。
  - misconception: dim-left-out
    code: |
      def center(x):
          return x - x.mean()
    feedback:
      en: That subtracts one mean of the whole tensor. Each vector needs its own.
      zh: 这减去的是整个张量的均值。每个向量需要它自己的均值。

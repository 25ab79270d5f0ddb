version: 2
function: times_table
difficulty: easy
puzzle: true

title:
  en: Every product at once
  zh: 一次算出乘法表
prompt:
  en: |
    Write `times_table(a, b)` for two 1-D tensors. Element `[i, j]` of the result is `a[i] * b[j]`.
    Let broadcasting make the pairs.
  zh: |
    对两个一维张量编写 `times_table(a, b)`，结果的元素 `[i, j]` 等于 `a[i] * b[j]`。请让广播来完成配对。
starter: |
  import torch

  def times_table(a, b):
      ...

sizes: {n: 1..5, m: 1..5}
inputs:
  a: {shape: [n], dtype: [int64, float32], values: 1..9, domain: any}
  b: {shape: [m], dtype: [int64, float32], values: 2..12, domain: any}
examples:
  - {n: 3, m: 4}
rules: [keeps-inputs, no-loops]
forbidden: [outer, einsum, matmul]

hints:
  - en: In the table, `a` runs down and `b` runs across.
    zh: 在这张表里，`a` 竖着排，`b` 横着排。
  - en: Shapes `(n, 1)` and `(m,)` broadcast to `(n, m)`.
    zh: 形状 `(n, 1)` 和 `(m,)` 广播后得到 `(n, m)`。
  - en: Multiply `a[:, None]` by `b`.
    zh: 用 `a[:, None]` 乘以 `b`。
solution: |
  def times_table(a, b):
      return a[:, None] * b
explanation:
  en: |
    Both sides stretch: the column `a` across, and the row `b` down. Giving each input a dim of its own
    is how you get all pairs, for any elementwise operation.
  zh: |
    两边都会被拉伸：列 `a` 向右铺开，行 `b` 向下铺开。给每个输入一个独占的维度，就能得到所有配对；任何逐元素运算都可以这样做。

mistakes:
  - misconception: star-is-matmul
    code: |
      def times_table(a, b):
          return a * b
    feedback:
      en: Between two vectors, `*` pairs elements with the same index. To get every pair, put them along different dims.
      zh: 两个向量之间的 `*` 只会把索引相同的元素相乘。要得到所有配对，得让它们处在不同的维度上。
  - misconception: dims-mixed-up
    code: |
      def times_table(a, b):
          return a * b[:, None]
    feedback:
      en: This is the table transposed. The tensor that you make into a column gives the rows.
      zh: 这张表被转置了。哪个张量被变成一列，行就由哪个张量决定。

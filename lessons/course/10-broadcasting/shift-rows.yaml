version: 2
function: shift_rows
difficulty: easy

title:
  en: One number for each row
  zh: 每行加一个数
prompt:
  en: |
    `x` has shape `(rows, cols)` and `shift` has shape `(rows,)`. Write `shift_rows(x, shift)`, which
    returns `x` with `shift[i]` added to every element of row `i`.
  zh: |
    `x` 的形状是 `(rows, cols)`，`shift` 的形状是 `(rows,)`。编写 `shift_rows(x, shift)`，返回给 `x` 第 `i` 行的每个元素加上 `shift[i]` 后的结果。
starter: |
  import torch

  def shift_rows(x, shift):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  shift: {shape: [rows], dtype: [int64, float32]}
examples:
  - {rows: 3, cols: 4, shift: [100, 200, 300]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Broadcasting lines shapes up from the right. Which dim of `x` does `shift` meet?
    zh: 广播从右边开始对齐形状。`shift` 对上的是 `x` 的哪一维？
  - en: You need `shift` as a column, of shape `(rows, 1)`.
    zh: 你需要把 `shift` 变成一列，形状为 `(rows, 1)`。
  - en: Both `shift[:, None]` and `shift.unsqueeze(1)` add that dim.
    zh: 用 `shift[:, None]` 或 `shift.unsqueeze(1)` 都能加上这一维。
solution: |
  def shift_rows(x, shift):
      return x + shift[:, None]
explanation:
  en: |
    `(rows, 1)` against `(rows, cols)`: the rows match, and the size-1 dim is stretched across the
    columns. Nothing is copied to stretch it; it is read with a stride of 0.
  zh: |
    `(rows, 1)` 对 `(rows, cols)`：行数相同，大小为 1 的那一维被拉伸到所有列。拉伸并不复制数据，只是以步长 0 反复读取。

mistakes:
  - misconception: broadcast-finds-axis
    code: |
      def shift_rows(x, shift):
          return x + shift
    feedback:
      en: Broadcasting does not look for the dim that fits. It lines `shift` up with the last dim, the columns, even when that is silently wrong.
      zh: 广播不会去寻找大小合适的维度。它总是把 `shift` 与最后一维（列）对齐，哪怕这样会悄悄算错。
  - misconception: in-place-is-local
    code: |
      def shift_rows(x, shift):
          x += shift[:, None]
          return x
    feedback:
      en: The broadcast is right, but `+=` writes to the caller's tensor. Plain `+` makes a new one.
      zh: 广播是对的，但 `+=` 会写入调用者的张量。普通的 `+` 才会生成新张量。

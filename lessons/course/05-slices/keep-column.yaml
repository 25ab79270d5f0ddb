version: 2
function: keep_column
kind: fix
difficulty: easy

title:
  en: A column that stays standing
  zh: 立着的一列
prompt:
  en: |
    `keep_column(x, j)` should return column `j` of `x` as a view of shape `(rows, 1)`. It has the
    right values, but it loses a dim. Fix it.
  zh: |
    `keep_column(x, j)` 应以视图的形式返回 `x` 的第 `j` 列，形状为 `(rows, 1)`。现在值是对的，却少了一个维度。请修好它。
starter: &bug |
  import torch

  def keep_column(x, j):
      return x[:, j]

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  j: 0..cols - 1
examples:
  - {rows: 3, cols: 4, j: 2}
rules: [view]

hints:
  - en: Which kind of index removes a dim, and which keeps it?
    zh: 哪种索引会去掉维度，哪种会保留？
  - en: A slice may cover a single position.
    zh: 切片可以只包含一个位置。
  - en: Start the slice at `j`, and stop it at `j + 1`.
    zh: 让切片从 `j` 开始，到 `j + 1` 结束。
solution: |
  def keep_column(x, j):
      return x[:, j : j + 1]
explanation:
  en: |
    A slice keeps its dim, even at size 1. `x.narrow(1, j, 1)` says the same, and `x[:, j, None]`
    removes the dim and then puts one back.
  zh: |
    切片会保留维度，哪怕大小只有 1。`x.narrow(1, j, 1)` 是同一个意思；`x[:, j, None]` 则是先去掉维度，再补回一个。

mistakes:
  - misconception: integer-keeps-dim
    code: *bug
    feedback:
      en: A whole number removes its dim, so this has shape `(rows,)`. Use a slice of length 1.
      zh: 整数索引会去掉维度，所以形状是 `(rows,)`。请用长度为 1 的切片。
  - misconception: dims-mixed-up
    code: |
      def keep_column(x, j):
          return x[None, :, j]
    feedback:
      en: The new dim is in front, which gives `(1, rows)`. It belongs at the end.
      zh: 新维度加在了最前面，得到的是 `(1, rows)`。它应该在最后。
  - misconception: indexing-always-views
    code: |
      def keep_column(x, j):
          return x[:, [j]]
    feedback:
      en: The shape is right, but indexing with a list makes a copy. A slice gives a view.
      zh: 形状对了，但用列表做索引会复制。切片才会给出视图。

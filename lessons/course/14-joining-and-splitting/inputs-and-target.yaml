version: 2
function: inputs_and_target
kind: layout
difficulty: medium

title:
  en: Peel off the last column
  zh: 揭下最后一列
prompt:
  en: |
    The last column of `table` is the value to predict. Write `inputs_and_target(table)`, which
    returns two views: the other columns, with shape `(N, cols - 1)`, and the last one, with shape
    `(N,)`.
  zh: |
    `table` 的最后一列是要预测的值。编写 `inputs_and_target(table)`，返回两个视图：其余各列，形状为 `(N, cols - 1)`；以及最后一列，形状为 `(N,)`。
starter: |
  import torch

  def inputs_and_target(table):
      ...

sizes: {N: 1..4, cols: 2..5}
inputs:
  table: {shape: [N, cols]}
examples:
  - {N: 3, cols: 4}
rules: [view]

hints:
  - en: You can give `split` a list of sizes, which must add up to the dim's size.
    zh: 可以给 `split` 一个大小列表，它们的和必须等于该维的大小。
  - en: A split keeps the dim that it cuts, even in a piece of size 1.
    zh: 拆分会保留被切的那一维，哪怕某一段的大小是 1。
  - en: Split dim 1 into `[cols - 1, 1]`, and squeeze dim 1 of the second piece.
    zh: 把第 1 维拆成 `[cols - 1, 1]`，再对第二段 `squeeze(1)`。
solution: |
  def inputs_and_target(table):
      inputs, target = table.split([table.shape[1] - 1, 1], dim=1)
      return inputs, target.squeeze(1)
explanation:
  en: |
    A split is a set of slices, so `table[:, :-1], table[:, -1]` gives the very same views. Both
    keep the row stride of `table`.
  zh: |
    拆分就是一组切片，所以 `table[:, :-1], table[:, -1]` 得到的视图完全相同。两者都沿用 `table` 的行步长。

mistakes:
  - misconception: column-with-vector
    code: |
      def inputs_and_target(table):
          return table.split([table.shape[1] - 1, 1], dim=1)
    feedback:
      en: The target is still a column, `(N, 1)`, waiting to broadcast against some vector. Remove dim 1.
      zh: 目标仍是 `(N, 1)` 的一列，随时可能和某个向量意外广播。请去掉第 1 维。
  - misconception: bare-squeeze
    code: |
      def inputs_and_target(table):
          inputs, target = table.split([table.shape[1] - 1, 1], dim=1)
          return inputs, target.squeeze()
    feedback:
      en: With a single row, a bare `squeeze()` removes both dims. Name the one that you mean.
      zh: 只有一行时，不带参数的 `squeeze()` 会把两维都去掉。请指明要去掉哪一维。

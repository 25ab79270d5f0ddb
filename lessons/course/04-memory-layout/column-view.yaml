version: 2
function: column
difficulty: easy

title:
  en: A column, without a copy
  zh: 不复制，取出一列
prompt:
  en: |
    Write `column(x, j)`. It returns column `j` of the 2-D tensor `x` as a 1-D **view**, so that
    writing to the result changes `x`.
  zh: |
    编写 `column(x, j)`，把二维张量 `x` 的第 `j` 列作为一维**视图**返回，这样修改结果也就修改了 `x`。
starter: |
  import torch

  def column(x, j):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  j: 0..cols - 1
examples:
  - {rows: 3, cols: 4, j: 1}
rules: [view]

hints:
  - en: A column takes one element from every row.
    zh: 一列就是从每一行中各取一个元素。
  - en: In an index, `:` keeps a whole dim, and an integer picks one place and drops that dim.
    zh: 在索引中，`:` 保留整个维度；整数则选定一个位置，并去掉该维度。
  - en: Index with `:` for the rows and `j` for the columns.
    zh: 行用 `:` 索引，列用 `j` 索引。
solution: |
  def column(x, j):
      return x[:, j]
explanation:
  en: |
    The integer moves the offset on by `j * x.stride(1)` and drops dim 1. What remains steps by
    `x.stride(0)`, from row to row, over the same storage. `x.select(1, j)` is the same view.
  zh: |
    整数索引让偏移量增加 `j * x.stride(1)`，并去掉第 1 维。剩下的维度以 `x.stride(0)` 为步长，在同一块存储上逐行前进。`x.select(1, j)` 得到的是同一个视图。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def column(x, j):
          return x[j]
    feedback:
      en: That is row `j`. The first index picks along dim 0, the rows; columns come second.
      zh: 这是第 `j` 行。第一个索引作用于第 0 维，也就是行；列要用第二个索引。
  - misconception: column-with-vector
    code: |
      def column(x, j):
          return x[:, j : j + 1]
    feedback:
      en: That keeps a dim of size 1, and `(N, 1)` is not the same as `(N,)`. An integer index drops the dim.
      zh: 这样会留下一个大小为 1 的维度，而 `(N, 1)` 与 `(N,)` 并不相同。用整数索引才会去掉这个维度。
  - misconception: indexing-always-views
    code: |
      def column(x, j):
          return x[:, [j]].squeeze(1)
    feedback:
      en: Equal values do not make a view. Indexing with a list, or a tensor that holds one, copies, as `clone` does; integers and slices give views.
      zh: 数值相同不代表是视图。用列表（或装着这种列表的张量）索引会像 `clone` 一样复制数据；用整数和切片索引才会得到视图。
  - misconception: view-always-works
    code: |
      def column(x, j):
          return x[:, j].contiguous()
    feedback:
      en: A column's elements usually lie apart in storage, so packing them, as `contiguous()` does, makes a copy. A view may have gaps.
      zh: 一列的元素在存储中通常并不相邻，像 `contiguous()` 那样把它们排紧就会产生副本。视图本来就允许有空隙。
  - misconception: bare-squeeze
    code: |
      def column(x, j):
          return x[:, j : j + 1].squeeze()
    feedback:
      en: A bare `squeeze()` removes every dim of size 1, so a tensor with one row loses both. Name the dim.
      zh: 不带参数的 `squeeze()` 会去掉所有大小为 1 的维度，所以只有一行时两个维度都没了。请指明要去掉哪一维。

version: 2
function: turn_tables
kind: layout
difficulty: easy

title:
  en: Turn every table
  zh: 每张表都转置
prompt:
  en: |
    Write `turn_tables(x)`. `x` is a stack of tables, of shape `(tables, rows, cols)`. Return a
    view in which each table is transposed, so its shape is `(tables, cols, rows)`.
  zh: |
    编写 `turn_tables(x)`。`x` 是一叠表，形状为 `(tables, rows, cols)`。请返回一个视图，其中每张表都被转置，形状为 `(tables, cols, rows)`。
starter: |
  import torch

  def turn_tables(x):
      ...

sizes: {tables: 1..3, rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [tables, rows, cols], dtype: [int64, float32]}
examples:
  - {tables: 2, rows: 2, cols: 3}
rules: [view]

hints:
  - en: Which two dims change places?
    zh: 是哪两个维度互换了位置？
  - en: |
      `t()` refuses three dims. Another method lets you name the two.
    zh: |
      `t()` 不接受三维张量，另一个方法可以指定交换哪两维。
  - en: Call `transpose` with the dims of the rows and the columns.
    zh: 调用 `transpose`，传入行和列所在的维度。
solution: |
  def turn_tables(x):
      return x.transpose(1, 2)
explanation:
  en: |
    The last two sizes swap, and so do their strides. `x.transpose(-2, -1)` does this at any rank
    from 2 up, and `x.mT` is short for it.
  zh: |
    最后两个大小互换，步长也随之互换。`x.transpose(-2, -1)` 对二维及以上的张量都适用，可以简写为 `x.mT`。

mistakes:
  - misconception: t-takes-any-rank
    code: |
      def turn_tables(x):
          return x.t()
    feedback:
      en: |
        `t()` takes two dims at most. With three, say which two you mean.
      zh: |
        `t()` 最多处理二维。有三个维度时，要说明交换哪两个。
  - misconception: dims-mixed-up
    code: |
      def turn_tables(x):
          return x.transpose(0, 1)
    feedback:
      en: Dim 0 counts the tables, and it should stay put. Swap the other two.
      zh: 第 0 维数的是表，应该保持不动。请交换另外两维。
  - misconception: reshape-reorders
    code: |
      def turn_tables(x):
          return x.reshape(x.size(0), x.size(2), x.size(1))
    feedback:
      en: This gives the shape, but it only cuts the same run of values into other rows. Columns do not become rows.
      zh: 形状是对的，但这只是把同一串值重新分行，列并没有变成行。

version: 2
function: as_columns
kind: layout
difficulty: medium
puzzle: true

title:
  en: A matrix for the price of a vector
  zh: 用向量的内存装下矩阵
prompt:
  en: |
    Write `as_columns(v, count)`. It returns a matrix of `count` columns, each of which is the 1-D
    tensor `v`, and it uses no new memory. This is what broadcasting does behind your back.
  zh: |
    编写 `as_columns(v, count)`，返回一个有 `count` 列的矩阵，每一列都是一维张量 `v`，并且不占用新的内存。广播在幕后做的正是这件事。
starter: |
  import torch

  def as_columns(v, count):
      ...

sizes: {n: 1..5}
inputs:
  v: {shape: [n], dtype: [int64, float32], layout: [contiguous, offset, stepped]}
  count: 1..5
examples:
  - {n: 3, count: 4}
rules: [view, strides]

hints:
  - en: A step to the right must stay on the same slot. What stride is that?
    zh: 向右走一步之后必须还停在同一个槽位上。这样的步长是多少？
  - en: Only a dim of size 1 can be stretched, so add one where the columns will go.
    zh: 只有大小为 1 的维度才能被拉伸，所以先在列的位置加上这样一维。
  - en: Call `expand(-1, count)` on `v[:, None]`.
    zh: 对 `v[:, None]` 调用 `expand(-1, count)`。
solution: |
  def as_columns(v, count):
      return v[:, None].expand(-1, count)
explanation:
  en: |
    `expand` gives a size-1 dim a larger size and a stride of 0, so a whole row reads one slot.
    A million columns would cost no more. `repeat` gives the same values by really copying them.
  zh: |
    `expand` 把大小为 1 的维度变大，并把它的步长设为 0，于是一整行读的都是同一个槽位。哪怕有一百万列也不会多占内存。`repeat` 得到的数值相同，但它是真的在复制。

mistakes:
  - misconception: expand-copies
    code: |
      def as_columns(v, count):
          return v[:, None].repeat(1, count)
    feedback:
      en: Operations such as `repeat` and `stack` write every copy out. `expand` is the one that does not copy.
      zh: 像 `repeat` 和 `stack` 这样的操作会把每一份都真正写出来。不复制的那个是 `expand`。
  - misconception: broadcast-finds-axis
    code: |
      def as_columns(v, count):
          return v.expand(len(v), count)
    feedback:
      en: Like broadcasting, `expand` lines `v` up with the last dim, which makes it a row. Make it a column first.
      zh: 与广播一样，`expand` 会把 `v` 与最后一维对齐，也就是当成一行。请先把它变成一列。
  - misconception: dims-mixed-up
    code: |
      def as_columns(v, count):
          return v.expand(count, -1)
    feedback:
      en: Here each row is `v`. It should be each column.
      zh: 这样是每一行都等于 `v`，而题目要求的是每一列。

version: 2
function: rising_diagonal
kind: layout
difficulty: medium
puzzle: true

title:
  en: The other diagonal
  zh: 另一条对角线
prompt:
  en: |
    Write `rising_diagonal(x)`. It returns, as a view, the diagonal of a contiguous square table
    that runs from the **top right** corner to the bottom left. `flip` would copy, so use
    `as_strided`.
  zh: |
    编写 `rising_diagonal(x)`，以视图的形式返回连续方阵中从**右上角**到左下角的那条对角线。`flip` 会复制，所以请用 `as_strided`。
starter: |
  import torch

  def rising_diagonal(x):
      ...

sizes: {n: 2..5}
inputs:
  x: {shape: [n, n], dtype: [int64, float32], layout: [contiguous, offset]}
examples:
  - {n: 4}
rules: [view]

hints:
  - en: Write down the slots of those elements for a 4×4 table.
    zh: 写出 4×4 的表中这些元素所在的槽位。
  - en: One step goes down and to the left. That is still forwards in the storage.
    zh: 每一步是向下再向左，在存储里仍然是往前走。
  - en: The stride is `n - 1`, and the start is `n - 1` slots after the offset of `x`.
    zh: 步长是 `n - 1`，起点在 `x` 的偏移量之后 `n - 1` 个槽位。
solution: |
  def rising_diagonal(x):
      n = len(x)
      return x.as_strided((n,), (n - 1,), x.storage_offset() + n - 1)
explanation:
  en: |
    Down is `+n` and left is `-1`, so the stride is positive. The same line read from the bottom
    left would need a negative stride, and so has no view.
  zh: |
    向下是 `+n`，向左是 `-1`，合起来步长仍为正。同一条线如果从左下角读起，就需要负的步长，因此不存在这样的视图。

mistakes:
  - misconception: negative-step
    code: |
      def rising_diagonal(x):
          return x.flip(1).diagonal()
    feedback:
      en: The values are right, but `flip` copies. Find one positive stride that visits them.
      zh: 数值对了，但 `flip` 会复制。请找出一个能依次访问它们的正步长。
  - misconception: offset-ignored
    code: |
      def rising_diagonal(x):
          n = len(x)
          return x.as_strided((n,), (n - 1,), n - 1)
    feedback:
      en: A contiguous tensor need not start at slot 0. Add `x.storage_offset()`.
      zh: 连续的张量不一定从槽位 0 开始。请加上 `x.storage_offset()`。

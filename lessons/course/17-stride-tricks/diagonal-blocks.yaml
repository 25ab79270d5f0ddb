version: 2
function: diagonal_blocks
kind: layout
difficulty: hard
puzzle: true

title:
  en: Blocks down the diagonal
  zh: 对角线上的方块
prompt:
  en: |
    Several sentences of `k` tokens share one square table of scores, and only the `k`×`k` blocks on
    its diagonal matter. Write `diagonal_blocks(x, k)`, which returns them as one view of shape
    `(len(x) // k, k, k)`. `x` may have any strides.
  zh: |
    几个各有 `k` 个词元的句子共用一张方形的分数表，其中只有对角线上那些 `k`×`k` 的方块有用。编写 `diagonal_blocks(x, k)`，把它们作为一个形状为 `(len(x) // k, k, k)` 的视图返回。`x` 的步长可以是任意的。
starter: |
  import torch

  def diagonal_blocks(x, k):
      ...

sizes: {blocks: 1..3}
inputs:
  x: {shape: [blocks * k, blocks * k], dtype: [int64, float32]}
  k: 1..3
examples:
  - {blocks: 2, k: 2}
rules: [view, no-loops]

hints:
  - en: Inside a block, down and across are the same steps as in `x`.
    zh: 在方块内部，向下和向右的步子与 `x` 中的一样。
  - en: How do you get from the corner of one block to the corner of the next?
    zh: 怎样从一个方块的左上角走到下一个方块的左上角？
  - en: That is `k` steps down and `k` across, so the first stride is `k * (down + across)`.
    zh: 要向下走 `k` 步、向右走 `k` 步，所以第一个步长是 `k * (down + across)`。
solution: |
  def diagonal_blocks(x, k):
      down, across = x.stride()
      shape = (len(x) // k, k, k)
      return x.as_strided(shape, (k * (down + across), down, across))
explanation:
  en: |
    Each dim of a view is one kind of move, and its stride is that move's length in slots. With
    `k = 1` this is the plain diagonal.
  zh: |
    视图的每一维对应一种走法，步长就是这种走法跨过的槽位数。`k = 1` 时，它就是普通的对角线。

mistakes:
  - misconception: window-step
    code: |
      def diagonal_blocks(x, k):
          down, across = x.stride()
          return x.as_strided((len(x) // k, k, k), (down + across, down, across))
    feedback:
      en: Your blocks overlap, because each starts only one cell further down the diagonal. It should be `k` cells.
      zh: 你的方块互相重叠了，因为每一块只沿对角线前进一格。应该前进 `k` 格。
  - misconception: strides-from-shape
    code: |
      def diagonal_blocks(x, k):
          n = len(x)
          return x.as_strided((n // k, k, k), (k * (n + 1), n, 1))
    feedback:
      en: Those strides suit a contiguous table only. Start from `x.stride()`.
      zh: 这些步长只适用于连续的表。请从 `x.stride()` 出发来算。

version: 2
function: double_size
difficulty: hard
puzzle: true

title:
  en: Pixel art, twice the size
  zh: 像素画放大一倍
prompt:
  en: |
    Write `double_size(x)`. It returns a table twice as high and twice as wide, in which each cell
    of `x` has become a 2 × 2 block. Start from a blank tensor and write through slices. Use no
    loop, and none of the functions that repeat.
  zh: |
    编写 `double_size(x)`，返回一张高和宽都加倍的表，`x` 的每一格变成一个 2 × 2 的方块。请从空白张量出发，透过切片写入。不要用循环，也不要用现成的重复函数。
starter: |
  import torch

  def double_size(x):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32], values: 1..40, domain: any}
examples:
  - {rows: 2, cols: 3}
rules: [no-loops, keeps-inputs]
forbidden: [repeat, repeat_interleave, kron]

hints:
  - en: In the target, look only at the top left cell of each block. What do those cells spell?
    zh: 在目标里只看每个方块左上角的那一格。它们拼起来是什么？
  - en: |
      `big[::2, ::2]` has just the shape of `x`, and you can assign `x` to it.
    zh: |
      `big[::2, ::2]` 的形状正好和 `x` 一样，可以把 `x` 直接赋给它。
  - en: Make `big` with `new_zeros`. Then assign four times, starting each dim at 0 or at 1.
    zh: 用 `new_zeros` 创建 `big`，然后赋值四次，每一维分别从 0 或 1 开始。
solution: |
  def double_size(x):
      rows, cols = x.shape
      big = x.new_zeros(2 * rows, 2 * cols)
      big[0::2, 0::2] = x
      big[0::2, 1::2] = x
      big[1::2, 0::2] = x
      big[1::2, 1::2] = x
      return big
explanation:
  en: |
    The four views have the same doubled strides and four different offsets. They interlock, and
    between them they cover every slot exactly once.
  zh: |
    四个视图的步长相同（都翻了一倍），偏移量各不相同。它们彼此交错，合起来恰好把每个槽位覆盖一次。

mistakes:
  - misconception: offset-ignored
    code: |
      def double_size(x):
          big = x.new_zeros(2 * x.size(0), 2 * x.size(1))
          big[::2, ::2] = x
          return big
    feedback:
      en: That fills one corner of each block. Three more views, with other starts, fill the rest.
      zh: 这只填了每个方块的一个角。换一换起点，再用三个视图填满其余位置。
  - misconception: blocks-not-steps
    code: |
      def double_size(x):
          r, c = x.shape
          big = x.new_zeros(2 * r, 2 * c)
          big[:r, :c] = big[:r, c:] = big[r:, :c] = big[r:, c:] = x
          return big
    feedback:
      en: This lays four whole pictures side by side. To interleave them, use a step of 2.
      zh: 这是把四幅完整的图拼在了一起。要让它们交错排列，请用间隔为 2 的切片。

version: 2
function: main_diagonal
kind: layout
difficulty: hard
puzzle: true

title:
  en: A diagonal is one stride
  zh: 一个步长走完对角线
prompt:
  en: |
    Write `main_diagonal(x)`. It returns `x[0, 0], x[1, 1], ...` as a 1-D view of any 2-D tensor,
    square or not. Build it yourself with `x.as_strided(shape, strides)`, which lays any shape and
    strides over `x`'s storage, starting from `x`'s first element.
  zh: |
    编写 `main_diagonal(x)`，把任意二维张量（不一定是方阵）的 `x[0, 0], x[1, 1], ...` 作为一维视图返回。请用 `x.as_strided(shape, strides)` 自己构造：它从 `x` 的第一个元素开始，按你给出的形状和步长读取 `x` 的存储。
starter: |
  import torch

  def main_diagonal(x):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 3, cols: 4}
rules: [view, strides]
forbidden: [diagonal, einsum]

hints:
  - en: The diagonal ends when either the rows or the columns run out.
    zh: 行或列只要有一个先到头，对角线就结束了。
  - en: From one diagonal element to the next is one step down and one step right.
    zh: 从对角线上的一个元素到下一个，要向下走一步，再向右走一步。
  - en: The shape is `(min(x.shape),)`, and the one stride is the sum of `x`'s two.
    zh: 形状是 `(min(x.shape),)`，唯一的步长等于 `x` 的两个步长之和。
solution: |
  def main_diagonal(x):
      return x.as_strided((min(x.shape),), (x.stride(0) + x.stride(1),))
explanation:
  en: |
    `x[k, k]` lives at `offset + k * stride0 + k * stride1`, which is `offset + k * (stride0 + stride1)`:
    evenly spaced slots, so one stride describes them. `x.diagonal()` gives this very view.
  zh: |
    `x[k, k]` 位于 `offset + k * stride0 + k * stride1`，也就是 `offset + k * (stride0 + stride1)`。这些槽位等距排列，所以一个步长就能描述。`x.diagonal()` 返回的正是这个视图。

mistakes:
  - misconception: strides-from-shape
    code: |
      def main_diagonal(x):
          return x.as_strided((min(x.shape),), (x.shape[1] + 1,))
    feedback:
      en: A step of the width plus 1 is right only for a contiguous tensor. Build the step from `x`'s own strides.
      zh: “列数加 1”只对连续张量成立。请用 `x` 自己的步长来计算。
  - misconception: offset-ignored
    code: |
      def main_diagonal(x):
          return x.as_strided((min(x.shape),), (x.stride(0) + x.stride(1),), 0)
    feedback:
      en: The offset given to `as_strided` counts from the start of the storage, not of `x`. Leave it out to keep `x`'s own.
      zh: 传给 `as_strided` 的偏移量是从存储的开头算起的，而不是从 `x` 的开头。省略它，就会沿用 `x` 的偏移量。
  - misconception: indexing-always-views
    code: |
      def main_diagonal(x):
          k = torch.arange(min(x.shape))
          return x[k, k]
    feedback:
      en: Index tensors gather the values into new memory. A view needs one stride that visits them all.
      zh: 索引张量会把数值收集到新的内存里。要得到视图，需要一个能依次走到这些元素的步长。

version: 2
function: slot_of
difficulty: easy

title:
  en: Find the slot
  zh: 找到槽位
prompt:
  en: |
    Write `slot_of(x, i, j)`. It returns, as an `int`, the slot of storage that holds `x[i, j]`. `x`
    can be any 2-D tensor, including a view with any strides and offset.
  zh: |
    编写 `slot_of(x, i, j)`，以 `int` 返回 `x[i, j]` 在存储中的槽位。`x` 可以是任意二维张量，包括步长和偏移量各不相同的视图。
starter: |
  import torch

  def slot_of(x, i, j):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols]}
  i: 0..rows - 1
  j: 0..cols - 1
examples:
  - {rows: 3, cols: 4, i: 2, j: 1}

hints:
  - en: The shape says which indices exist. It does not say where they are stored.
    zh: 形状只说明有哪些索引，并不说明它们存放在哪里。
  - en: One step along dim 0 moves `x.stride(0)` slots. What about dim 1?
    zh: 沿第 0 维走一步，会在存储中移动 `x.stride(0)` 个槽位。沿第 1 维呢？
  - en: Start at `x.storage_offset()`, then add each index times its stride.
    zh: 从 `x.storage_offset()` 出发，再加上每个索引与对应步长的乘积。
solution: |
  def slot_of(x, i, j):
      return x.storage_offset() + i * x.stride(0) + j * x.stride(1)
explanation:
  en: |
    This sum is all that indexing does: begin at the offset, take `i` steps of one stride and `j`
    steps of the other. Transposing and slicing change those three numbers, never the sum.
  zh: |
    索引所做的全部工作就是这个加法：从偏移量出发，按第一个步长走 `i` 步，再按第二个步长走 `j` 步。转置和切片只会改变这三个数，公式本身始终不变。

mistakes:
  - misconception: offset-ignored
    code: |
      def slot_of(x, i, j):
          return i * x.stride(0) + j * x.stride(1)
    feedback:
      en: The steps are right, but a slice need not begin at slot 0. Add the storage offset.
      zh: 步数算对了，但切片不一定从槽位 0 开始。还要加上存储偏移量。
  - misconception: strides-from-shape
    code: |
      def slot_of(x, i, j):
          return i * x.shape[1] + j
    feedback:
      en: You worked from the shape, which assumes rows packed from slot 0. Ask the tensor for its strides and its offset.
      zh: 你是按形状推算的，这等于假定各行从槽位 0 起紧密排列。请直接读取张量的步长和偏移量。
  - misconception: strides-from-shape
    code: |
      def slot_of(x, i, j):
          return x.storage_offset() + i * x.shape[1] + j
    feedback:
      en: The offset is right, but a row is `x.shape[1]` slots from the next only in a contiguous tensor. Use the strides.
      zh: 偏移量没错，但只有在连续张量中，相邻两行才恰好相隔 `x.shape[1]` 个槽位。请改用步长。

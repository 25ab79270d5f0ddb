version: 2
function: upper_diagonal
kind: fix
difficulty: medium

title:
  en: It works until you slice
  zh: 一切片就出错
prompt:
  en: |
    `upper_diagonal(x)` should return `x[0, 1], x[1, 2], ...` of a square table as a view. It is
    right for a table typed into `torch.tensor`, and reads the wrong elements from a slice. Fix the call to `as_strided`.
  zh: |
    `upper_diagonal(x)` 应以视图的形式返回方阵的 `x[0, 1], x[1, 2], ...`。对直接用 `torch.tensor` 创建的表，它是对的，对切片却会读错元素。请修好对 `as_strided` 的调用。
starter: &bug |
  import torch

  def upper_diagonal(x):
      down, across = x.stride()
      return x.as_strided((len(x) - 1,), (down + across,), across)

sizes: {n: 2..5}
inputs:
  x: {shape: [n, n], dtype: [int64, float32], layout: [offset, contiguous, permuted, stepped]}
examples:
  - {n: 3}
rules: [view]
forbidden: [diagonal]

hints:
  - en: The third argument counts from the start of the storage, not from `x[0, 0]`.
    zh: 第三个参数是从存储的开头数起的，而不是从 `x[0, 0]` 数起。
  - en: Use the address sum to find the slot of `x[0, 1]`.
    zh: 用地址公式求出 `x[0, 1]` 的槽位。
  - en: The offset is `x.storage_offset() + x.stride(1)`.
    zh: 偏移量是 `x.storage_offset() + x.stride(1)`。
solution: |
  def upper_diagonal(x):
      down, across = x.stride()
      start = x.storage_offset() + across
      return x.as_strided((len(x) - 1,), (down + across,), start)
explanation:
  en: |
    Every number given to `as_strided` should come from the tensor's own strides and offset. Then it
    works on any view. `x.diagonal(1)` does this very sum.
  zh: |
    传给 `as_strided` 的步长和偏移量都应该由张量自己的步长和偏移量算出，这样对任何视图都成立。`x.diagonal(1)` 做的正是这个计算。

mistakes:
  - misconception: offset-ignored
    code: *bug
    feedback:
      en: This assumes that `x` starts at slot 0. Add its own offset.
      zh: 这假定了 `x` 从槽位 0 开始。请加上它自己的偏移量。
  - misconception: strides-from-shape
    code: |
      def upper_diagonal(x):
          down, across = x.stride()
          return x.as_strided((len(x) - 1,), (down + across,), x.storage_offset() + 1)
    feedback:
      en: The next column is not always one slot away. It is `x.stride(1)` away.
      zh: 下一列不一定只隔一个槽位，而是隔 `x.stride(1)` 个。

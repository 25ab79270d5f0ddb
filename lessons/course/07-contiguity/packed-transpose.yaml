version: 2
function: packed_transpose
difficulty: easy

title:
  en: Transpose the memory too
  zh: 连内存一起转置
prompt:
  en: |
    Write `packed_transpose(x)`. It returns the transpose of the 2-D tensor `x`, laid out so that its
    storage order is its reading order. If the transpose is like that already, do not copy it.
  zh: |
    编写 `packed_transpose(x)`，返回二维张量 `x` 的转置，并且它的存储顺序要与行优先顺序一致。如果转置后本来就是这样，就不要复制。
starter: |
  import torch

  def packed_transpose(x):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 2, cols: 3}
rules: [contiguous, view-if-possible]

hints:
  - en: A transpose swaps two strides and moves nothing.
    zh: 转置只是交换两个步长，不移动任何数据。
  - en: One method copies a tensor into reading order, but only if it is not in that order yet.
    zh: 有一个方法会把张量按行优先顺序复制一份，但只在它还不是这个顺序时才复制。
  - en: Call `t()` first and `contiguous()` second.
    zh: 先调用 `t()`，再调用 `contiguous()`。
solution: |
  def packed_transpose(x):
      return x.t().contiguous()
explanation:
  en: |
    `t()` changes how the storage is read, and `contiguous()` writes that reading into new storage.
    When the transpose is contiguous already, as that of a single row is, it comes back untouched.
  zh: |
    `t()` 改变读取存储的方式，`contiguous()` 再按这种读法把数据写入新的存储。如果转置结果本来就连续（例如只有一行时），它会被原样返回。

mistakes:
  - misconception: transpose-moves-memory
    code: |
      def packed_transpose(x):
          return x.contiguous().t()
    feedback:
      en: A transpose only swaps strides, so it undoes any packing that came before it. Pack last.
      zh: 转置只交换步长，所以在它之前做的整理都白费了。请把整理放在最后一步。
  - misconception: transpose-moves-memory
    code: |
      def packed_transpose(x):
          return x.t()
    feedback:
      en: The storage is still in the old order. Neither a transpose nor a plain `clone` rearranges it.
      zh: 存储仍然是原来的顺序。转置和普通的 `clone` 都不会重排它。
  - misconception: reshape-reorders
    code: |
      def packed_transpose(x):
          return x.contiguous().view(x.shape[1], x.shape[0])
    feedback:
      en: Swapping the sizes is not a transpose. The reading order stays as it was, so rows do not become columns.
      zh: 交换两个大小并不是转置。行优先顺序没有变，行也就不会变成列。

version: 2
function: padding_mask
difficulty: medium
puzzle: true

title:
  en: Mask out the padding
  zh: 遮住填充位
prompt:
  en: |
    Sentences of different `lengths` are padded to one `width`. Write `padding_mask(lengths, width)`.
    It returns a bool tensor of shape `(len(lengths), width)` whose row `i` is `True` in its first
    `lengths[i]` places and `False` after them.
  zh: |
    长度（`lengths`）各不相同的句子被填充到同一宽度 `width`。编写 `padding_mask(lengths, width)`，返回形状为 `(len(lengths), width)` 的布尔张量：第 `i` 行的前 `lengths[i]` 个位置为 `True`，其余为 `False`。
starter: |
  import torch

  def padding_mask(lengths, width):
      ...

sizes: {sentences: 1..5}
inputs:
  lengths: {shape: [sentences], dtype: int64, values: 0..width, domain: values}
  width: 1..6
examples:
  - {sentences: 3, width: 5, lengths: [2, 5, 3]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Element `[i, j]` answers a question about `j` and `lengths[i]`. Which question?
    zh: 元素 `[i, j]` 回答的是一个关于 `j` 和 `lengths[i]` 的问题。是什么问题？
  - en: All the values of `j` are in `torch.arange(width)`, and comparisons broadcast too.
    zh: 所有的 `j` 都在 `torch.arange(width)` 里，而比较运算同样可以广播。
  - en: Compare that row with `lengths` as a column.
    zh: 把 `lengths` 变成一列，再与这一行比较。
solution: |
  def padding_mask(lengths, width):
      return torch.arange(width) < lengths[:, None]
explanation:
  en: |
    `arange` turns a loop's index into a tensor. A row of places against a column of lengths asks
    "is `j < lengths[i]`?" for every pair at once.
  zh: |
    `arange` 把循环的索引变成了张量。用一行位置去比一列长度，就同时对所有配对问出了“`j < lengths[i]` 吗？”

mistakes:
  - misconception: broadcast-finds-axis
    code: |
      def padding_mask(lengths, width):
          return torch.arange(width) < lengths
    feedback:
      en: Two vectors lie along the same dim, so they are compared one to one. The lengths must run down the rows.
      zh: 两个向量处在同一维上，所以是逐个对应比较的。长度应当沿着行的方向竖着排。
  - misconception: off-by-one
    code: |
      def padding_mask(lengths, width):
          return torch.arange(width) <= lengths[:, None]
    feedback:
      en: Places count from 0, so a sentence of length 2 fills places 0 and 1 only.
      zh: 位置从 0 开始计数，所以长度为 2 的句子只占位置 0 和 1。

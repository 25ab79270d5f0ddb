version: 2
function: values_above
difficulty: easy

title:
  en: Only the high readings
  zh: 只留下偏高的读数
prompt:
  en: |
    Write `values_above(x, limit)`. It returns the elements of the table `x` that are greater than
    `limit`, as a 1-D tensor in reading order.
  zh: |
    编写 `values_above(x, limit)`，按行优先顺序返回表 `x` 中大于 `limit` 的元素，结果是一维张量。
starter: |
  import torch

  def values_above(x, limit):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: int64, values: 1..9, domain: any}
  limit: -3..6
examples:
  - {rows: 2, cols: 3, limit: 5, x: [[3, 8, 5], [9, 4, 7]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Start by asking the question of every element at once.
    zh: 先对所有元素同时提出这个问题。
  - en: A comparison gives a mask with the shape of `x`.
    zh: 一次比较就能得到与 `x` 同形状的掩码。
  - en: Put that mask inside the brackets of `x[...]`.
    zh: 把这个掩码放进 `x[...]` 的方括号里。
solution: |
  def values_above(x, limit):
      return x[x > limit]
explanation:
  en: |
    The mask says which elements to keep, and indexing copies them out in reading order. If none
    passes, the result has shape `(0,)`.
  zh: |
    掩码说明要保留哪些元素，索引再按行优先顺序把它们复制出来。如果一个也不满足，结果的形状就是 `(0,)`。

mistakes:
  - misconception: mask-is-values
    code: |
      def values_above(x, limit):
          return x > limit
    feedback:
      en: That is the mask, which only says yes or no. Use it as an index to get the values.
      zh: 这只是掩码，只回答“是”或“否”。把它用作索引才能取到数值。
  - misconception: mask-keeps-shape
    code: |
      def values_above(x, limit):
          return x * (x > limit)
    feedback:
      en: The low readings became 0, but they are still there. Indexing with the mask leaves them out.
      zh: 偏低的读数变成了 0，但还占着位置。用掩码做索引才能把它们去掉。
  - misconception: off-by-one
    code: |
      def values_above(x, limit):
          return x[x >= limit]
    feedback:
      en: A reading that equals the limit is not above it.
      zh: 等于界限的读数不算大于界限。

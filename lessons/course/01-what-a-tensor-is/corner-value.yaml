version: 2
function: corner_value
difficulty: medium

title:
  en: A plain number, please
  zh: 请给我一个普通的数
prompt:
  en: |
    Write `corner_value(table)`. It returns the bottom right element of a table of any size, as a
    **Python number**, not as a tensor.
  zh: |
    编写 `corner_value(table)`：对任意大小的表，返回右下角的元素。返回值必须是 **Python 数**，而不是张量。
starter: |
  import torch

  def corner_value(table):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  table: {shape: [rows, cols], dtype: [int64, float32], values: 1..60, domain: any}
examples:
  - {rows: 3, cols: 4}

hints:
  - en: You need the last row and the last column.
    zh: 要取的是最后一行、最后一列。
  - en: As in a list, index `-1` means the last one.
    zh: 和列表一样，索引 `-1` 表示最后一个。
  - en: |
      `table[-1, -1]` is a tensor with no dims. One method takes the number out.
    zh: |
      `table[-1, -1]` 是一个零维张量，再调用一个方法就能取出里面的数。
solution: |
  def corner_value(table):
      return table[-1, -1].item()
explanation:
  en: |
    Indexing a tensor always gives a tensor, even when one element is left. `item()` is the way
    back to Python, for a log message or a JSON file.
  zh: |
    对张量做索引，得到的永远是张量，哪怕只剩一个元素。要写日志或存成 JSON 时，用 `item()` 把它变回 Python 数。

mistakes:
  - misconception: scalar-is-number
    code: |
      def corner_value(table):
          return table[-1, -1]
    feedback:
      en: That is the right element, but it is still a tensor. Call `item()` on it.
      zh: 元素找对了，但它仍然是张量。请对它调用 `item()`。
  - misconception: off-by-one
    code: |
      def corner_value(table):
          rows, cols = table.shape
          return table[rows, cols].item()
    feedback:
      en: Indices start at 0, so the last one is the size minus 1, or simply `-1`.
      zh: 索引从 0 开始，所以最后一个是大小减 1，也可以直接写 `-1`。

version: 2
function: filled_table
difficulty: easy

title:
  en: The same everywhere
  zh: 处处相同
prompt:
  en: |
    Write `filled_table(rows, cols, value)`. It returns a table of that size with the whole number
    `value` in every cell. The tensor must hold integers.
  zh: |
    编写 `filled_table(rows, cols, value)`，返回指定大小的表，每一格都是整数 `value`。结果必须是整数张量。
starter: |
  import torch

  def filled_table(rows, cols, value):
      ...

inputs:
  rows: 1..5
  cols: 1..5
  value: -30..30
examples:
  - {rows: 2, cols: 4, value: 7}

hints:
  - en: |
      `zeros` and `ones` have a relative that takes any value.
    zh: |
      `zeros` 和 `ones` 有个同类函数，可以填任意值。
  - en: It takes two arguments, the shape and the value.
    zh: 它有两个参数：形状和填充值。
  - en: Give `torch.full` the shape as one tuple, `(rows, cols)`.
    zh: 把形状写成一个元组 `(rows, cols)` 传给 `torch.full`。
solution: |
  def filled_table(rows, cols, value):
      return torch.full((rows, cols), value)
explanation:
  en: |
    `full` takes its dtype from the value, so a Python `int` gives `int64`. `zeros` and `ones`
    give floats unless you pass `dtype=`.
  zh: |
    `full` 根据填充值决定数据类型，所以 Python 的 `int` 会得到 `int64`。`zeros` 和 `ones` 则默认给出浮点数，除非传入 `dtype=`。

mistakes:
  - misconception: default-is-float
    code: |
      def filled_table(rows, cols, value):
          return torch.ones(rows, cols) * value
    feedback:
      en: The values are right, but `ones` makes floats. `full` follows the type of the value.
      zh: 值是对的，但 `ones` 生成的是浮点数。`full` 会跟随填充值的类型。
  - misconception: shape-needs-tuple
    code: |
      def filled_table(rows, cols, value):
          return torch.full(rows, cols, value)
    feedback:
      en: |
        `full` must be able to tell the shape from the value. Put the sizes in a tuple.
      zh: |
        `full` 需要分清哪些是形状、哪个是填充值。请把大小写进一个元组。

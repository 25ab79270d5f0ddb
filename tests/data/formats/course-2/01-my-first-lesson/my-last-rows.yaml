version: 2
function: my_last_rows
difficulty: easy

title:
  en: The last few rows
  zh: 最后几行
prompt:
  en: Write `my_last_rows(x, n)`. It returns the last `n` rows of `x` as a view.
  zh: 编写 `my_last_rows(x, n)`，以视图的形式返回 `x` 的最后 `n` 行。
starter: |
  import torch

  def my_last_rows(x, n):
      ...

sizes: {rows: 1..5, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  n: 1..rows
examples:
  - {rows: 4, cols: 3, n: 2}
rules: [view]

hints:
  - en: A negative index counts from the end.
    zh: 负数索引从末尾开始数。
solution: |
  def my_last_rows(x, n):
      return x[-n:]
explanation:
  en: A slice only moves the offset and shortens a dim.
  zh: 切片只是移动偏移量并缩短一个维度。

mistakes:
  - misconception: off-by-one
    code: |
      def my_last_rows(x, n):
          return x[-n:-1]
    feedback:
      en: A slice stops before its end, so `-1` leaves out the last row.
      zh: 切片不包含终点，所以 `-1` 会漏掉最后一行。

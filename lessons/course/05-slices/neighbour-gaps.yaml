version: 2
function: neighbour_gaps
difficulty: medium
puzzle: true

title:
  en: From one day to the next
  zh: 一天比一天
prompt:
  en: |
    Write `neighbour_gaps(x)`. Each row of `x` is a series. Return how much each value rose from
    the one before, so `[3, 5, 4]` gives `[2, -1]`. Subtracting two tensors of one shape works
    cell by cell. Use no loop, and no `diff`.
  zh: |
    编写 `neighbour_gaps(x)`。`x` 的每一行是一个序列，请返回每个值比前一个值增加了多少，例如 `[3, 5, 4]` 得到 `[2, -1]`。形状相同的两个张量相减，就是对应的格子分别相减。不要用循环，也不要用 `diff`。
starter: |
  import torch

  def neighbour_gaps(x):
      ...

sizes: {rows: 1..3, days: 2..7}
inputs:
  x: {shape: [rows, days], dtype: [int64, float32], values: 1..30, domain: any}
examples:
  - {rows: 2, days: 5}
rules: [no-loops, keeps-inputs]
forbidden: [diff]

hints:
  - en: Write a row above itself, shifted by one place.
    zh: 把一行数抄两遍，上下错开一格看看。
  - en: |
      You need two views: every day but the first, and every day but the last.
    zh: 你需要两个视图：一个去掉第一天，一个去掉最后一天。
  - en: Subtract `x[:, :-1]` from the other one.
    zh: 用另一个视图减去 `x[:, :-1]`。
solution: |
  def neighbour_gaps(x):
      return x[:, 1:] - x[:, :-1]
explanation:
  en: |
    The two views have the same shape and strides, and offsets one step apart. So each position
    pairs a day with the day before. Shifted views replace a great many loops.
  zh: |
    两个视图的形状和步长都相同，只是偏移量差一步，于是每个位置上正好是某一天和它的前一天。许多循环都能用这种错位的视图来代替。

mistakes:
  - misconception: operands-swapped
    code: |
      def neighbour_gaps(x):
          return x[:, :-1] - x[:, 1:]
    feedback:
      en: Every sign is wrong. Take the earlier day away from the later one.
      zh: 符号全反了。应该用后一天减去前一天。
  - misconception: dims-mixed-up
    code: |
      def neighbour_gaps(x):
          return x[1:] - x[:-1]
    feedback:
      en: This compares each row with the row above. The days run along dim 1.
      zh: 这是拿每一行和上一行比较。日期是沿第 1 维排列的。

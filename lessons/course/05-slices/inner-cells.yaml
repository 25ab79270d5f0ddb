version: 2
function: inner_cells
kind: layout
difficulty: easy

title:
  en: Off with the border
  zh: 去掉边框
prompt:
  en: |
    Write `inner_cells(x)`. It returns a view of the table `x` without its first and last rows,
    and without its first and last columns.
  zh: |
    编写 `inner_cells(x)`，返回表 `x` 的一个视图：去掉首尾两行，也去掉首尾两列。
starter: |
  import torch

  def inner_cells(x):
      ...

sizes: {rows: 3..6, cols: 3..6}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 4, cols: 5}
rules: [view]

hints:
  - en: How would you drop both ends of a list?
    zh: 要去掉列表的首尾两项，你会怎么写？
  - en: A stop of `-1` ends just before the last position.
    zh: 终点写 `-1`，就会停在最后一个位置之前。
  - en: Use `1:-1` for each dim, with a comma between.
    zh: 两个维度都用 `1:-1`，中间用逗号隔开。
solution: |
  def inner_cells(x):
      return x[1:-1, 1:-1]
explanation:
  en: |
    The offset moves one row down and one column across, and each size shrinks by 2. The strides
    stay as they were, so the view steps over the border.
  zh: |
    偏移量向下移一行、向右移一列，两个大小各减 2。步长不变，所以视图会跨过边框。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def inner_cells(x):
          return x[1:-1][1:-1]
    feedback:
      en: A second pair of brackets starts at dim 0 again, so this trims the rows twice. Use one pair, with a comma.
      zh: 第二对方括号又从第 0 维开始，所以行被裁了两次。请写在同一对方括号里，用逗号隔开。
  - misconception: off-by-one
    code: |
      def inner_cells(x):
          return x[1:, 1:]
    feedback:
      en: The top and the left are gone, but the bottom and the right remain. Give each slice a stop.
      zh: 上边和左边去掉了，下边和右边还在。请给每个切片写上终点。

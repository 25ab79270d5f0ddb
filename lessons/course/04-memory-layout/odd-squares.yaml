version: 2
function: odd_squares
kind: layout
difficulty: medium
puzzle: true

title:
  en: Every other square
  zh: 隔行隔列
prompt:
  en: |
    Write `odd_squares(x)`. It returns a 2-D view of the elements whose row **and** column numbers
    are both odd. Before you type, work out what its strides and offset will be.
  zh: |
    编写 `odd_squares(x)`，返回一个二维视图，只包含行号**和**列号都是奇数的元素。动手之前，先算一算它的步长和偏移量。
starter: |
  import torch

  def odd_squares(x):
      ...

sizes: {rows: 2..7, cols: 2..7}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 4, cols: 6}
rules: [view, strides]

hints:
  - en: Numbering starts at 0, so the first element that you want is `x[1, 1]`.
    zh: 编号从 0 开始，所以要取的第一个元素是 `x[1, 1]`。
  - en: A slice is `start:stop:step`. Its start moves the offset, and its step multiplies the stride.
    zh: 切片写作 `start:stop:step`。起点改变偏移量，间隔则让步长成倍增加。
  - en: Use the slice `1::2` in both dims.
    zh: 两个维度都用切片 `1::2`。
solution: |
  def odd_squares(x):
      return x[1::2, 1::2]
explanation:
  en: |
    Starting at 1 adds one of each stride to the offset, and a step of 2 doubles each stride. For a
    fresh 4×6 tensor, strides `(6, 1)` become `(12, 2)` and the offset is 7. No element moves.
  zh: |
    从 1 开始，偏移量就加上两个维度各一个步长；间隔为 2，每个步长就翻倍。对新建的 4×6 张量，步长从 `(6, 1)` 变为 `(12, 2)`，偏移量是 7。没有任何元素被移动。

mistakes:
  - misconception: offset-ignored
    code: |
      def odd_squares(x):
          return x[::2, ::2]
    feedback:
      en: The strides are right, but this view begins at `x[0, 0]` and takes the even squares. Give each slice a start.
      zh: 步长对了，但这个视图从 `x[0, 0]` 开始，取到的是偶数行和偶数列。请给每个切片写上起点。
  - misconception: dims-mixed-up
    code: |
      def odd_squares(x):
          return x[1::2][1::2]
    feedback:
      en: Each pair of brackets begins again at dim 0, so this slices the rows twice. Put both slices in one pair.
      zh: 每一对方括号都从第 0 维重新开始，所以这是把行切了两次。请把两个切片写在同一对方括号里。
  - misconception: indexing-always-views
    code: |
      def odd_squares(x):
          rows = torch.arange(1, x.shape[0], 2)
          return x[rows][:, 1::2]
    feedback:
      en: A list of indices, even in a tensor, could pick anything, so it always copies. A slice is regular enough to be a stride.
      zh: 索引列表（哪怕装在张量里）可以任意挑选元素，所以总是会复制。切片足够规则，用步长就能表示。

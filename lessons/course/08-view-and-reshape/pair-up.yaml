version: 2
function: xs_and_ys
kind: layout
difficulty: medium
puzzle: true

title:
  en: Unzip the coordinates
  zh: 拆开交错的坐标
prompt:
  en: |
    A 1-D tensor holds points as `x0, y0, x1, y1, ...`. Write `xs_and_ys(flat)`, which returns a view
    with two rows: all the x values, then all the y values.
  zh: |
    一个一维张量按 `x0, y0, x1, y1, ...` 的顺序存放若干个点。编写 `xs_and_ys(flat)`，返回一个两行的视图：上面一行是所有 x，下面一行是所有 y。
starter: |
  import torch

  def xs_and_ys(flat):
      ...

sizes: {points: 1..6}
inputs:
  flat: {shape: [2 * points], dtype: [int64, float32], layout: [contiguous, offset, stepped]}
examples:
  - {points: 4}
rules: [view, strides]

hints:
  - en: A new shape never changes the reading order. Which 2-D shape has this order already?
    zh: 改变形状不会改变行优先顺序。哪个二维形状的行优先顺序正好是这样？
  - en: Make one row for each point first.
    zh: 先让每个点占一行。
  - en: View it as `(-1, 2)`, then swap the two dims.
    zh: 先把它看成 `(-1, 2)`，再交换两个维度。
solution: |
  def xs_and_ys(flat):
      return flat.view(-1, 2).t()
explanation:
  en: |
    `view` cuts the sequence into pairs, and `t` swaps the strides so that a row runs through every
    second element. Splitting one dim always gives a view, even when `flat` is not contiguous.
  zh: |
    `view` 把序列切成一对一对，`t` 再交换步长，使每一行都隔一个元素取一个。拆分一个维度总能得到视图，即使 `flat` 不连续也是如此。

mistakes:
  - misconception: reshape-reorders
    code: |
      def xs_and_ys(flat):
          return flat.view(2, -1)
    feedback:
      en: A new shape keeps the reading order, so your first row is simply the first half. Only a transpose can interleave.
      zh: 改变形状会保持行优先顺序，所以你的第 0 行只是前一半元素。要隔一个取一个，得靠转置。
  - misconception: joining-shares
    code: |
      def xs_and_ys(flat):
          return torch.stack([flat[0::2], flat[1::2]])
    feedback:
      en: The two slices are views, but `stack` copies them. One layout can describe both rows.
      zh: 两个切片都是视图，但 `stack` 会复制它们。其实一个布局就能描述这两行。

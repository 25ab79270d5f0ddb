version: 2
function: moving_peak
difficulty: easy

title:
  en: The hottest of the last few days
  zh: 连续几天里的最高温
prompt:
  en: |
    Write `moving_peak(x, days)`. For every run of `days` neighbouring elements of the vector `x`,
    it returns the largest. The result has `len(x) - days + 1` elements.
  zh: |
    编写 `moving_peak(x, days)`，对向量 `x` 中每一段相邻的 `days` 个元素，返回其中的最大值。结果共有 `len(x) - days + 1` 个元素。
starter: |
  import torch

  def moving_peak(x, days):
      ...

sizes: {length: 2..8}
inputs:
  x: {shape: [length], dtype: [int64, float32]}
  days: 1..length
examples:
  - {length: 6, days: 3, x: [12, 15, 21, 18, 14, 9]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Lay out all the windows first, and then reduce.
    zh: 先把所有窗口排出来，再做归约。
  - en: The arguments of `unfold` are the dim, the size of a window, and the step between windows.
    zh: 传给 `unfold` 的参数依次是：维、窗口大小、窗口之间的间隔。
  - en: Each row of `x.unfold(0, days, 1)` is a window. Take the `amax` of each.
    zh: 在 `x.unfold(0, days, 1)` 中，每一行是一个窗口。对每行求 `amax`。
solution: |
  def moving_peak(x, days):
      return x.unfold(0, days, 1).amax(dim=1)
explanation:
  en: |
    The windows are a view, so the only new memory is the result. Swap `amax` for another reduction
    to get a moving sum, mean or median.
  zh: |
    这些窗口是视图，所以只有结果占用新的内存。把 `amax` 换成别的归约，就得到滑动的和、平均值或中位数。

mistakes:
  - misconception: dim-means-each
    code: |
      def moving_peak(x, days):
          return x.unfold(0, days, 1).amax(dim=0)
    feedback:
      en: Dim 0 counts the windows. The elements of one window lie along the last dim.
      zh: 第 0 维是给窗口编号的。同一个窗口里的元素沿最后一维排列。
  - misconception: window-step
    code: |
      def moving_peak(x, days):
          return x.unfold(0, days, days).amax(dim=1)
    feedback:
      en: Your windows jump by their whole length. Each should start one element after the last.
      zh: 你的窗口每次跳过一整个窗口的长度。每个窗口应该只比上一个晚一个元素。

version: 2
function: last_channel
kind: layout
difficulty: medium

title:
  en: However many dims
  zh: 不管有几维
prompt:
  en: |
    Write `last_channel(x)`. The last dim of `x` holds channels, and there may be any number of
    dims before it. Return a view of the final channel, with that dim removed.
  zh: |
    编写 `last_channel(x)`。`x` 的最后一维是通道，它前面可以有任意多个维度。请返回最后一个通道的视图，并去掉通道这一维。
starter: |
  import torch

  def last_channel(x):
      ...

sizes: {channels: 1..4}
inputs:
  x: {shape: [..., channels], dtype: [int64, float32]}
examples:
  - {channels: 4}
rules: [view]

hints:
  - en: You cannot know how many colons to write.
    zh: 你没法事先知道要写几个冒号。
  - en: One shorthand stands for as many colons as are needed.
    zh: 有一种简写，需要几个冒号就代表几个。
  - en: Put `...` first, and then the index of the last position.
    zh: 先写 `...`，再写最后一个位置的索引。
solution: |
  def last_channel(x):
      return x[..., -1]
explanation:
  en: |
    The dots pass over all the leading dims, so one line serves a row of pixels, an image and a
    batch. `x.select(-1, -1)` is the same view.
  zh: |
    省略号跳过了前面所有维度，所以同一行代码对一行像素、一幅图像、一批图像都适用。`x.select(-1, -1)` 得到的是同样的视图。

mistakes:
  - misconception: fixed-rank
    code: |
      def last_channel(x):
          return x[:, -1]
    feedback:
      en: This indexes dim 1, which is the last only in a table. Use `...` to reach the last dim.
      zh: 这是在第 1 维上做索引，只有二维时它才是最后一维。请用 `...` 跳到最后一维。
  - misconception: slice-drops-dim
    code: |
      def last_channel(x):
          return x[..., -1:]
    feedback:
      en: A slice keeps its dim, with size 1. A whole number removes it.
      zh: 切片会保留维度，大小为 1。整数索引才会去掉它。

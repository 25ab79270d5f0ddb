version: 2
function: scale_channels
kind: fix
difficulty: medium

title:
  en: Stripes instead of a tint
  zh: 想调色，却调出了条纹
prompt:
  en: |
    `images` has shape `(N, C, H, W)` and `gain` has shape `(C,)`. `scale_channels(images, gain)`
    should multiply all of channel `c` by `gain[c]`. It usually raises an error, and when it does not,
    it can paint stripes. Fix it.
  zh: |
    `images` 的形状是 `(N, C, H, W)`，`gain` 的形状是 `(C,)`。`scale_channels(images, gain)` 应把第 `c` 个通道整体乘以 `gain[c]`。它通常会报错，即使不报错，也可能画出条纹。请修好它。
starter: &bug |
  import torch

  def scale_channels(images, gain):
      return images * gain[:, None]

sizes: {N: 1..2, C: 1..4, H: 1..3, W: 1..3}
inputs:
  images: {shape: [N, C, H, W], values: 1..20, domain: any}
  gain: {shape: [C], values: 2..9, domain: any}
examples:
  - {N: 1, C: 3, H: 2, W: 2, gain: [2, 5, 8]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Line `(C, 1)` up with `(N, C, H, W)` from the right. What does its `C` meet?
    zh: 把 `(C, 1)` 与 `(N, C, H, W)` 靠右对齐。它的 `C` 对上了哪一维？
  - en: You need a 1 for each dim to the right of the channels. Dims on the left are added for you.
    zh: 通道右侧的每一维都需要一个 1；左侧缺的维度会自动补上。
  - en: Give `gain` the shape `(C, 1, 1)`.
    zh: 把 `gain` 的形状变成 `(C, 1, 1)`。
solution: |
  def scale_channels(images, gain):
      return images * gain[:, None, None]
explanation:
  en: |
    To aim a vector at one dim, add a size-1 dim for each dim after it. `(C, 1, 1)` is read as
    `(1, C, 1, 1)`, and then stretched over the batch, the height and the width.
  zh: |
    要让向量作用于某一维，就为它后面的每一维各加一个大小为 1 的维度。`(C, 1, 1)` 会被看作 `(1, C, 1, 1)`，再沿批量、高度和宽度拉伸。

mistakes:
  - misconception: broadcast-finds-axis
    code: *bug
    feedback:
      en: Counted from the right, the `C` of `(C, 1)` meets the height, so each gain lands on a row of pixels.
      zh: 从右往左数，`(C, 1)` 中的 `C` 对上的是高度，所以每个增益都乘到了一行像素上。
  - misconception: broadcast-finds-axis
    code: |
      def scale_channels(images, gain):
          return images * gain
    feedback:
      en: Broadcasting does not search for the dim of size `C`. A vector always meets the last dim, here the width.
      zh: 广播不会去寻找大小为 `C` 的维度。向量总是与最后一维对齐，这里就是宽度。
  - misconception: off-by-one
    code: |
      def scale_channels(images, gain):
          return images * gain[:, None, None, None]
    feedback:
      en: That is one dim too many, and the gains now meet the batch. Only two dims follow the channels.
      zh: 多加了一维，现在增益对上的是批量。通道后面只有两个维度。

version: 2
function: for_plotting
kind: layout
difficulty: medium

title:
  en: Back to pixels
  zh: 变回像素
prompt:
  en: |
    A plotting library wants `(height, width, channels)`, and your image is
    `(channels, height, width)`. Write `for_plotting(image)`, which returns the view that the
    library needs.
  zh: |
    绘图库要求的形状是 `(高, 宽, 通道)`，而你的图像是 `(通道, 高, 宽)`。编写 `for_plotting(image)`，返回绘图库需要的视图。
starter: |
  import torch

  def for_plotting(image):
      ...

sizes: {channels: 1..4, height: 1..4, width: 1..5}
inputs:
  image: {shape: [channels, height, width], dtype: [int64, float32]}
examples:
  - {channels: 3, height: 2, width: 4}
rules: [view]

hints:
  - en: |
      Number the old dims: channels is 0, height is 1, width is 2.
    zh: 先给原来的维度编号：通道是 0，高是 1，宽是 2。
  - en: |
      `permute` lists the old dims in their new order.
    zh: |
      `permute` 按新顺序列出原来的维度。
  - en: Height comes first, so the list starts with 1.
    zh: 高排在最前面，所以第一个数是 1。
solution: |
  def for_plotting(image):
      return image.permute(1, 2, 0)
explanation:
  en: |
    Height, width and channels were dims 1, 2 and 0. This undoes `permute(2, 0, 1)`.
    `image.movedim(0, -1)` is the same view.
  zh: |
    高、宽、通道原来分别是第 1、2、0 维。它正好是 `permute(2, 0, 1)` 的逆操作。`image.movedim(0, -1)` 得到的是同样的视图。

mistakes:
  - misconception: permute-destinations
    code: |
      def for_plotting(image):
          return image.permute(2, 0, 1)
    feedback:
      en: You listed where each dim should go. `permute` wants to know where each new dim comes from.
      zh: 你列出的是每一维要去哪里，而 `permute` 要的是每个新维度从哪里来。
  - misconception: swap-is-move
    code: |
      def for_plotting(image):
          return image.transpose(0, 2)
    feedback:
      en: The channels are last, but the swap has put width before height. The picture would be mirrored along its diagonal.
      zh: 通道是到最后了，但这次交换把宽换到了高的前面，图像会沿对角线翻转。
  - misconception: reshape-reorders
    code: |
      def for_plotting(image):
          return image.reshape(*image.shape[1:], image.size(0))
    feedback:
      en: The shape is right, but each pixel now holds neighbouring values of one channel. The dims have to move.
      zh: 形状对了，但每个像素里装的是同一通道中相邻的几个值。必须真正移动维度。

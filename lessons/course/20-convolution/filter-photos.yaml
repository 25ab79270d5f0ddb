version: 2
function: filter_photos
kind: fix
difficulty: easy

title:
  en: The error went away
  zh: 报错是没了
prompt:
  en: |
    `photos` is `(N, H, W, C)`, and `weight` is a convolution's `(out, C, 2, 2)`. `F.conv2d`
    complained about the channels, so somebody added a `reshape`. Now
    `filter_photos(photos, weight)` runs, and its feature maps are noise. Fix it.
  zh: |
    `photos` 的形状是 `(N, H, W, C)`，`weight` 是卷积的权重，形状为 `(out, C, 2, 2)`。`F.conv2d` 报错说通道数不对，于是有人加了一个 `reshape`。现在 `filter_photos(photos, weight)` 能运行了，特征图却是一片噪声。请修好它。
starter: &bug |
  import torch
  import torch.nn.functional as F

  def filter_photos(photos, weight):
      N, H, W, C = photos.shape
      x = photos.reshape(N, C, H, W)
      return F.conv2d(x, weight)

sizes: {N: 1..2, H: 2..4, W: 2..4, C: 1..3, out: 1..2}
inputs:
  photos: {shape: [N, H, W, C], values: -3..9, domain: values}
  weight: {shape: [out, C, 2, 2], values: -2..2, domain: values}
examples:
  - {N: 1, H: 3, W: 4, C: 2, out: 1}
rules: [keeps-inputs, no-loops]

hints:
  - en: The shape `(N, C, H, W)` is right. Does `reshape` move any number to get there?
    zh: 形状 `(N, C, H, W)` 没错。可是 `reshape` 挪动过任何一个数吗？
  - en: Use `permute`. List the old dims in their new order, with the channels second.
    zh: 请用 `permute`：按新的顺序列出原来的各维，让通道紧跟在批量之后。
  - en: The new order is 0, 3, 1, 2.
    zh: 新的顺序是 0、3、1、2。
solution: |
  import torch.nn.functional as F

  def filter_photos(photos, weight):
      x = photos.permute(0, 3, 1, 2)
      return F.conv2d(x, weight)
explanation:
  en: |
    `permute` keeps each number with its pixel and its channel. A convolution accepts the view as it
    is, with no `contiguous()`.
  zh: |
    `permute` 让每个数仍然属于原来的像素和通道。卷积可以直接接收这个视图，不需要 `contiguous()`。

mistakes:
  - misconception: reshape-reorders
    code: *bug
    feedback:
      en: |
        `reshape` deals the numbers out in their old order, so each new channel is a mix of all the
        colours. Move the dim with `permute`.
      zh: |
        `reshape` 按原来的顺序分配数值，于是每个新通道都混着各种颜色。请用 `permute` 移动维度。
  - misconception: swap-for-move
    code: |
      import torch.nn.functional as F

      def filter_photos(photos, weight):
          x = photos.transpose(1, 3)
          return F.conv2d(x, weight)
    feedback:
      en: The channels are in place, but the height and the width have swapped too.
      zh: 通道的位置对了，但高和宽也跟着对调了。

version: 2
function: feature_tokens
kind: layout
difficulty: easy

title:
  en: Every pixel a token
  zh: 每个像素都是词元
prompt:
  en: |
    A convolution gives contiguous `maps` of shape `(N, C, H, W)`, and a transformer wants a row for
    each pixel. Write `feature_tokens(maps)`. It returns a view of shape `(N, H * W, C)`, with the
    pixels in reading order.
  zh: |
    卷积输出的 `maps` 是连续的，形状为 `(N, C, H, W)`，而 Transformer 希望每个像素占一行。编写 `feature_tokens(maps)`，返回形状为 `(N, H * W, C)` 的视图，像素按行优先顺序排列。
starter: |
  import torch

  def feature_tokens(maps):
      ...

sizes: {N: 1..2, C: 1..4, H: 1..3, W: 1..3}
inputs:
  maps: {shape: [N, C, H, W], layout: [contiguous, offset]}
examples:
  - {N: 1, C: 3, H: 2, W: 2}
rules: [view]

hints:
  - en: Two dims merge, and one moves.
    zh: 有两维要合并，有一维要移动。
  - en: Merge `H` and `W` first, to get `(N, C, H * W)`.
    zh: 先合并 `H` 和 `W`，得到 `(N, C, H * W)`。
  - en: Use `flatten(2)`, and then swap the last two dims.
    zh: 用 `flatten(2)`，再交换最后两维。
solution: |
  def feature_tokens(maps):
      return maps.flatten(2).transpose(1, 2)
explanation:
  en: |
    `H` and `W` are neighbours in the storage, so they merge for free, and a transpose is always
    free. The channels of one token lie `H * W` slots apart.
  zh: |
    `H` 和 `W` 在存储里是相邻的，合并不花代价，而转置从来不花代价。同一个词元的各个通道相隔 `H * W` 个槽位。

mistakes:
  - misconception: reshape-reorders
    code: |
      def feature_tokens(maps):
          return maps.reshape(len(maps), -1, maps.shape[1])
    feedback:
      en: The shape is right, but each row holds neighbouring pixels of a channel, and not the channels of a pixel. Move `C` with a transpose.
      zh: 形状对了，但每一行装的是同一通道里相邻的像素，而不是同一像素的各个通道。请用转置来移动 `C`。
  - misconception: dims-mixed-up
    code: |
      def feature_tokens(maps):
          return maps.transpose(1, 3).flatten(1, 2)
    feedback:
      en: Swapping `C` with `W` also puts `W` before `H`, so the pixels run down the columns.
      zh: 交换 `C` 和 `W` 的同时也把 `W` 放到了 `H` 前面，像素就变成按列排了。

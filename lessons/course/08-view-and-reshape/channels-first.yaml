version: 2
function: channels_first
kind: fix
difficulty: medium

title:
  en: The scrambled photo
  zh: 被打乱的照片
prompt:
  en: |
    Image files load as `(H, W, C)`, and models want `(C, H, W)`. This `channels_first(image)` gives
    the right shape, but the picture comes out as noise. Fix it, so that `result[c]` is the whole of
    channel `c`.
  zh: |
    图像文件读入后是 `(H, W, C)`，模型需要的却是 `(C, H, W)`。下面的 `channels_first(image)` 形状没错，画面却成了一片噪点。请修好它，使 `result[c]` 正好是完整的第 `c` 个通道。
starter: &bug |
  import torch

  def channels_first(image):
      h, w, c = image.shape
      return image.reshape(c, h, w)

sizes: {H: 1..4, W: 1..4, C: 1..3}
inputs:
  image: {shape: [H, W, C], dtype: [int64, float32]}
examples:
  - {H: 2, W: 4, C: 3}

hints:
  - en: In reading order, the first three numbers are one pixel's red, green and blue. Where does `reshape` put them?
    zh: 按行优先顺序，前三个数是同一个像素的红、绿、蓝。`reshape` 把它们放到了哪里？
  - en: You want to move a dim, not to cut the same sequence in new places.
    zh: 你要做的是移动一个维度，而不是把同一个序列换个地方切开。
  - en: List the old dims in their new order for `permute`. The channels are old dim 2.
    zh: 在 `permute` 中按新顺序列出原来的维度。通道原来是第 2 维。
solution: |
  def channels_first(image):
      return image.permute(2, 0, 1)
explanation:
  en: |
    `reshape` keeps the reading order and changes where the rows break. `permute` moves each dim
    together with its stride, so every element keeps its meaning. A right shape proves nothing.
  zh: |
    `reshape` 保持行优先顺序，只改变换行的位置；`permute` 则让每个维度带着自己的步长一起移动，所以每个元素的含义不变。形状正确并不能说明结果正确。

mistakes:
  - misconception: reshape-reorders
    code: *bug
    feedback:
      en: |
        `reshape` never reorders dims. It pours the same sequence into a new shape, and so mixes the channels.
      zh: |
        `reshape` 从不调换维度。它只是把同一个序列倒进新的形状里，于是各通道混在了一起。
  - misconception: dims-mixed-up
    code: |
      def channels_first(image):
          return image.transpose(0, 2)
    feedback:
      en: The channels are first, but the swap sent the height to the end, giving `(C, W, H)`.
      zh: 通道确实到了最前面，但这次交换把高度换到了最后，得到的是 `(C, W, H)`。
  - misconception: dims-mixed-up
    code: |
      def channels_first(image):
          return image.permute(1, 2, 0)
    feedback:
      en: That is the reverse move. Each argument of `permute` says where a dim comes from, not where it goes.
      zh: 方向反了。`permute` 的每个参数表示该维度从哪里来，而不是到哪里去。

version: 2
function: pixels_together
kind: layout
difficulty: medium
puzzle: true

title:
  en: Keep each pixel's channels together
  zh: 让同一像素的通道挨在一起
prompt:
  en: |
    Write `pixels_together(image)`. The result has the same `(C, H, W)` shape and values as `image`,
    but in storage the channels of one pixel are neighbours: its strides are `(1, W * C, C)`.
  zh: |
    编写 `pixels_together(image)`。结果的形状 `(C, H, W)` 和数值都与 `image` 相同，但在存储中，同一像素的各个通道彼此相邻，即步长为 `(1, W * C, C)`。
starter: |
  import torch

  def pixels_together(image):
      ...

sizes: {C: 1..3, H: 1..4, W: 1..4}
inputs:
  image: {shape: [C, H, W], dtype: [int64, float32]}
examples:
  - {C: 3, H: 2, W: 4}
rules: [strides, keeps-inputs]

hints:
  - en: Sort the dims from the largest target stride to the smallest. That is the order in storage.
    zh: 把各维度按目标步长从大到小排列，这就是它们在存储中的次序。
  - en: Permute to `(H, W, C)` and pack that.
    zh: 先重排成 `(H, W, C)`，再把它变连续。
  - en: Then permute back. The inverse of `(1, 2, 0)` is not `(1, 2, 0)`.
    zh: 然后再重排回去。注意 `(1, 2, 0)` 的逆重排并不是 `(1, 2, 0)`。
solution: |
  def pixels_together(image):
      return image.permute(1, 2, 0).contiguous().permute(2, 0, 1)
explanation:
  en: |
    Permute to the order that you want in storage, pack, and permute back: this reaches any gap-free
    layout. For a batch of images, PyTorch calls this one `torch.channels_last`.
  zh: |
    先重排成你想要的存储次序，变连续，再重排回来：任何没有空隙的布局都能这样得到。对一批图像，PyTorch 把这种布局称为 `torch.channels_last`。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def pixels_together(image):
          return image.permute(1, 2, 0).contiguous()
    feedback:
      en: The storage is right, but the shape must stay `(C, H, W)`. Move the channels back with a view.
      zh: 存储对了，但形状必须仍是 `(C, H, W)`。请用视图把通道移回去。
  - misconception: reshape-reorders
    code: |
      def pixels_together(image):
          return image.permute(1, 2, 0).contiguous().view(image.shape)
    feedback:
      en: A new shape does not undo a permute, since it keeps the new reading order. Undo it with the inverse permute.
      zh: 改变形状并不能撤销重排，因为它保持的是新的行优先顺序。要用逆重排来撤销。
  - misconception: transpose-moves-memory
    code: |
      def pixels_together(image):
          return image.permute(1, 2, 0).permute(2, 0, 1)
    feedback:
      en: Permuting alone moves nothing in storage. Pack the tensor while its dims are in the order that you want.
      zh: 只做重排不会移动存储中的任何数据。请趁维度处于目标次序时把张量变连续。

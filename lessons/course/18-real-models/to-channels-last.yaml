version: 2
function: to_channels_last
kind: layout
difficulty: easy

title:
  en: Same shape, other order
  zh: 形状不变，顺序变了
prompt:
  en: |
    Write `to_channels_last(x)`. It returns a tensor with the **same shape and values** as the
    `(N, C, H, W)` batch `x`, stored pixel by pixel, with strides `(H * W * C, 1, W * C, C)`.
  zh: |
    编写 `to_channels_last(x)`，返回与 `(N, C, H, W)` 的批量 `x` **形状和数值都相同**、但逐像素存放的张量，步长为 `(H * W * C, 1, W * C, C)`。
starter: |
  import torch

  def to_channels_last(x):
      ...

sizes: {N: 1..2, C: 2..3, H: 2..3, W: 2..3}
inputs:
  x: {shape: [N, C, H, W]}
examples:
  - {N: 1, C: 3, H: 2, W: 2}
rules: [strides, keeps-inputs]

hints:
  - en: The values must move in the storage, while the dims stay where they are.
    zh: 数值要在存储里挪位置，各维却要留在原处。
  - en: You can tell `contiguous` which layout to pack into.
    zh: 可以告诉 `contiguous` 要按哪种布局来排列。
  - en: Pass `memory_format=torch.channels_last`.
    zh: 传入 `memory_format=torch.channels_last`。
solution: |
  def to_channels_last(x):
      return x.contiguous(memory_format=torch.channels_last)
explanation:
  en: |
    This is short for permuting to `(N, H, W, C)`, packing, and permuting back. If `x` has this
    layout already, nothing is copied.
  zh: |
    这相当于先 `permute` 成 `(N, H, W, C)`，变连续，再 `permute` 回来。如果 `x` 已经是这种布局，就不会复制。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def to_channels_last(x):
          return x.permute(0, 2, 3, 1).contiguous()
    feedback:
      en: The storage is right, but the shape has changed. Channels last is a matter of strides alone.
      zh: 存储对了，但形状变了。“通道在后”只与步长有关。
  - misconception: transpose-moves-memory
    code: |
      def to_channels_last(x):
          return x.permute(0, 2, 3, 1).permute(0, 3, 1, 2)
    feedback:
      en: Views move nothing, so the storage is in its old order. Something has to copy.
      zh: 视图不移动数据，所以存储还是原来的顺序。必须有一步真正复制。

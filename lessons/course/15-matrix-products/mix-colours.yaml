version: 2
function: mix_colours
difficulty: medium

title:
  en: A colour filter
  zh: 颜色滤镜
prompt:
  en: |
    A filter makes each new channel from a weighted sum of the old ones. `image` is `(C, H, W)`, and
    `mix[o, c]` is the weight of old channel `c` in new channel `o`. Write
    `mix_colours(image, mix)`, which returns shape `(O, H, W)`.
  zh: |
    滤镜把旧通道加权求和，得到每个新通道。`image` 的形状是 `(C, H, W)`，`mix[o, c]` 是旧通道 `c` 在新通道 `o` 中的权重。编写 `mix_colours(image, mix)`，返回形状 `(O, H, W)`。
starter: |
  import torch

  def mix_colours(image, mix):
      ...

sizes: {C: 1..3, O: 1..3, H: 1..3, W: 1..3}
inputs:
  image: {shape: [C, H, W], values: 0..9, domain: any}
  mix: {shape: [O, C], values: -2..2, domain: any}
examples:
  - {C: 3, O: 2, H: 2, W: 2, mix: [[0, 0, 1], [1, 1, 0]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: The dim to sum over comes first in `image`, where `@` does not look for it.
    zh: 要求和的那一维在 `image` 的最前面，而 `@` 不会到那里去找。
  - en: Name the dims `oc` and `chw`. Which letter should vanish?
    zh: 把各维记作 `oc` 和 `chw`。哪个字母应该消失？
  - en: Give `torch.einsum` those two names, and `ohw` after the arrow.
    zh: 把这两个名字交给 `torch.einsum`，箭头后面写 `ohw`。
solution: |
  def mix_colours(image, mix):
      return torch.einsum("oc,chw->ohw", mix, image)
explanation:
  en: |
    `einsum` finds the shared dim wherever it is. Without it you would flatten the pixels, multiply,
    and restore the shape. A 1×1 convolution is exactly this operation.
  zh: |
    共有的维度在哪里，`einsum` 都能找到。不用它的话，就得先把像素展平，相乘，再恢复形状。1×1 卷积做的正是这个运算。

mistakes:
  - misconception: matmul-finds-axis
    code: |
      def mix_colours(image, mix):
          return mix @ image
    feedback:
      en: To `@`, the last two dims of `image` are the matrix, so this mixes rows of pixels and not channels.
      zh: 在 `@` 看来，`image` 的最后两维才是矩阵，所以这样混合的是像素行，而不是通道。
  - misconception: dims-mixed-up
    code: |
      def mix_colours(image, mix):
          return torch.einsum("oc,chw->hwo", mix, image)
    feedback:
      en: The sums are right, but the channels come last. The letters after the arrow set the order.
      zh: 求和是对的，但通道排到了最后。箭头后面字母的顺序决定各维的顺序。

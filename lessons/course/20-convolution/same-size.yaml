version: 2
function: same_size
difficulty: medium

title:
  en: Filter one picture
  zh: 给一张图做滤波
prompt:
  en: |
    Write `same_size(image, kernel)` with `F.conv2d`. `image` is a plain `(H, W)` table, and
    `kernel` is `(k, k)` for an odd `k`. Pad with zeros, so that the result is `(H, W)` too.
  zh: |
    用 `F.conv2d` 编写 `same_size(image, kernel)`。`image` 是一张普通的 `(H, W)` 表，`kernel` 的形状是 `(k, k)`，`k` 为奇数。请用 0 填充，使结果的形状也是 `(H, W)`。
starter: |
  import torch
  import torch.nn.functional as F

  def same_size(image, kernel):
      ...

sizes: {H: 1..4, W: 1..5, r: 0..2}
inputs:
  image: {shape: [H, W], values: -4..9, domain: values}
  kernel: {shape: [2 * r + 1, 2 * r + 1], values: -2..2, domain: values}
examples:
  - {H: 3, W: 4, r: 1, kernel: [[0, 0, 0], [-1, 0, 1], [0, 0, 0]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Give both tensors four dims, by adding two of size 1 in front.
    zh: 在前面添上两个大小为 1 的维度，让两个张量都变成四维。
  - en: The kernel takes `k - 1` off each side's length. Half of that goes back on each end.
    zh: 卷积核让每条边缩短 `k - 1`，所以两端各补回它的一半。
  - en: Pass `padding=len(kernel) // 2`, and index the result with `[0, 0]`.
    zh: 传入 `padding=len(kernel) // 2`，再用 `[0, 0]` 取出结果。
solution: |
  import torch.nn.functional as F

  def same_size(image, kernel):
      y = F.conv2d(image[None, None], kernel[None, None],
                   padding=len(kernel) // 2)
      return y[0, 0]
explanation:
  en: |
    With a stride of 1, `padding="same"` works this out for you. Odd kernels are the usual choice
    because they have a middle, so the padding is equal on both ends.
  zh: |
    步幅为 1 时，`padding="same"` 会替你算好填充。卷积核的边长通常取奇数，因为这样才有正中心，两端的填充也就一样多。

mistakes:
  - misconception: padding-is-one
    code: |
      import torch.nn.functional as F

      def same_size(image, kernel):
          y = F.conv2d(image[None, None], kernel[None, None],
                       padding=1)
          return y[0, 0]
    feedback:
      en: Padding of 1 keeps the size for a 3×3 kernel alone. Work it out from the kernel.
      zh: 填充 1 只对 3×3 的卷积核能保持大小。请根据卷积核算出填充。
  - misconception: bare-squeeze
    code: |
      import torch.nn.functional as F

      def same_size(image, kernel):
          y = F.conv2d(image[None, None], kernel[None, None],
                       padding=len(kernel) // 2)
          return y.squeeze()
    feedback:
      en: A bare `squeeze()` also removes a height or a width of 1. Take `[0, 0]`.
      zh: 不带参数的 `squeeze()` 会把大小为 1 的高或宽也去掉。请用 `[0, 0]`。

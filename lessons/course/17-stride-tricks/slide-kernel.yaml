version: 2
function: slide_kernel
difficulty: hard
puzzle: true

title:
  en: A convolution with no loop
  zh: 不用循环的卷积
prompt:
  en: |
    Write `slide_kernel(image, kernel)`. Lay the `(h, w)` kernel on the `(H, W)` image at every
    place where it fits, multiply the overlapping numbers, and add them up. The result has shape
    `(H - h + 1, W - w + 1)`.
  zh: |
    编写 `slide_kernel(image, kernel)`：把 `(h, w)` 的卷积核放到 `(H, W)` 图像上每个放得下的位置，把重叠的数两两相乘再求和。结果的形状是 `(H - h + 1, W - w + 1)`。
starter: |
  import torch

  def slide_kernel(image, kernel):
      ...

sizes: {h: 1..3, w: 1..3, down: 0..3, across: 0..3}
inputs:
  image: {shape: [h + down, w + across], dtype: int64, values: 0..9, domain: any}
  kernel: {shape: [h, w], dtype: int64, values: -2..3, domain: any}
examples:
  - {h: 2, w: 2, down: 1, across: 2, kernel: [[-1, 1], [-1, 1]]}
rules: [keeps-inputs, no-loops]
forbidden: [conv2d, conv1d]

hints:
  - en: First make a 4-D view, with two dims for where the window is and two for the place inside it.
    zh: 先造一个四维视图：两维表示窗口在哪里，两维表示窗口内的位置。
  - en: Unfold dim 0 by `h`, and then dim 1 by `w`. The last two dims now match the kernel.
    zh: 先按 `h` 展开第 0 维，再按 `w` 展开第 1 维。最后两维就与卷积核一致了。
  - en: Multiply by the kernel, which broadcasts, and sum over the last two dims.
    zh: 乘以卷积核（它会自动广播），再对最后两维求和。
solution: |
  def slide_kernel(image, kernel):
      h, w = kernel.shape
      windows = image.unfold(0, h, 1).unfold(1, w, 1)
      return (windows * kernel).sum(dim=(2, 3))
explanation:
  en: |
    A view, a broadcast and a reduction make a convolution. The im2col form,
    `windows.flatten(2) @ kernel.flatten()`, gives the same numbers.
  zh: |
    一个视图、一次广播、一次归约，就构成了卷积。im2col 的写法 `windows.flatten(2) @ kernel.flatten()` 得到的数值相同。

mistakes:
  - misconception: dim-means-each
    code: |
      def slide_kernel(image, kernel):
          h, w = kernel.shape
          return (image.unfold(0, h, 1).unfold(1, w, 1) * kernel).sum(dim=(0, 1))
    feedback:
      en: You summed over the positions of the window. The dims to collapse are those inside it, the last two.
      zh: 你是对窗口的各个位置求和。该合并的是窗口内部的两维，也就是最后两维。
  - misconception: window-step
    code: |
      def slide_kernel(image, kernel):
          h, w = kernel.shape
          return (image.unfold(0, h, h).unfold(1, w, w) * kernel).sum(dim=(2, 3))
    feedback:
      en: Your kernel jumps by its own size. It should move one pixel at a time.
      zh: 你的卷积核每次跳过自己那么大的一块。它应该每次只移动一个像素。

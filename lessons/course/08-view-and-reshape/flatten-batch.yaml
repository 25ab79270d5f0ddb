version: 2
function: flatten_batch
kind: fix
difficulty: easy

title:
  en: The batch that changed size
  zh: 批量大小怎么变了
prompt:
  en: |
    `flatten_batch(images)` should turn a batch of shape `(N, C, H, W)` (images, channels, height,
    width) into one row for each image, `(N, C * H * W)`. It worked on grey images. On colour images
    it returns three times too many rows, with no error. Fix it.
  zh: |
    `flatten_batch(images)` 应把形状为 `(N, C, H, W)`（图像数、通道、高、宽）的一批图像变成每张图像一行，即 `(N, C * H * W)`。它处理灰度图没问题，处理彩色图时行数却变成了三倍，而且不报错。请修好它。
starter: &bug |
  import torch

  def flatten_batch(images):
      n, c, h, w = images.shape
      return images.reshape(-1, h * w)

sizes: {N: 1..3, C: 1..3, H: 1..3, W: 1..3}
inputs:
  images: {shape: [N, C, H, W]}
examples:
  - {N: 2, C: 3, H: 2, W: 2}

hints:
  - en: What does the `-1` work out to when `c` is 3?
    zh: 当 `c` 等于 3 时，`-1` 会被推算成多少？
  - en: A `-1` takes whatever is left over. State the size that must not change.
    zh: 剩下多少，`-1` 就是多少。不能变的那个大小应当明确写出来。
  - en: Give `n` as the first size, and let `-1` be the second.
    zh: 第一个大小写 `n`，第二个写 `-1`。
solution: |
  def flatten_batch(images):
      return images.reshape(images.shape[0], -1)
explanation:
  en: |
    `-1` knows nothing of batches: it is the element count divided by the other sizes. With the batch
    size stated, one image can never spill into two rows. `images.flatten(1)` says the same.
  zh: |
    `-1` 并不知道什么是批量，它只是元素总数除以其余各维的大小。明确写出批量大小后，一张图像就不可能被拆到两行里。`images.flatten(1)` 的含义相同。

mistakes:
  - misconception: minus-one-is-batch
    code: *bug
    feedback:
      en: A `-1` does not mean "the batch". It soaks up whatever is left, and here that includes the channels.
      zh: 这里的 `-1` 并不表示“批量”。它会吸收所有剩下的部分，其中也包括通道。
  - misconception: view-always-works
    code: |
      def flatten_batch(images):
          return images.view(images.shape[0], -1)
    feedback:
      en: The shape is right, but `view` cannot merge dims that are not evenly spaced in memory. `reshape` copies when it must.
      zh: 形状对了，但 `view` 无法合并在内存中不等距排列的维度。`reshape` 会在必要时复制。

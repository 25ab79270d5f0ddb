version: 2
function: shrink
difficulty: hard
puzzle: true

title:
  en: Max pooling from a view
  zh: 用视图实现最大池化
prompt:
  en: |
    Write `shrink(image, k)`. It cuts an `(H, W)` image into `k`×`k` squares and keeps the largest
    value of each, giving `(H // k, W // k)`. `H` and `W` are multiples of `k`. One view and one
    reduction are enough.
  zh: |
    编写 `shrink(image, k)`，把 `(H, W)` 的图像切成 `k`×`k` 的方块，每块只保留最大值，得到 `(H // k, W // k)`。`H` 和 `W` 都是 `k` 的倍数。一个视图加一次归约就够了。
starter: |
  import torch

  def shrink(image, k):
      ...

sizes: {down: 1..4, across: 1..4}
inputs:
  image: {shape: [down * k, across * k]}
  k: 1..3
examples:
  - down: 2
    across: 3
    k: 2
    image: [[1, 5, 2, 0, 7, 3], [4, 2, 1, 3, 6, 9], [8, 0, 2, 2, 1, 0], [3, 6, 7, 4, 2, 1]]
rules: [keeps-inputs, no-loops]
forbidden: [max_pool2d, adaptive_max_pool2d]

hints:
  - en: A reduction removes whole dims, so the inside of a square needs dims of its own.
    zh: 归约去掉的是整个维度，所以方块内部必须有自己的维度。
  - en: Split `H` into `(H // k, k)`, and `W` likewise.
    zh: 把 `H` 拆成 `(H // k, k)`，`W` 也一样。
  - en: Use `amax` on the two dims of size `k`. They are not neighbours.
    zh: 对两个大小为 `k` 的维度使用 `amax`。它们并不相邻。
solution: |
  def shrink(image, k):
      H, W = image.shape
      return image.view(H // k, k, W // k, k).amax(dim=(1, 3))
explanation:
  en: |
    In the view, element `[i, a, j, b]` is pixel `[a, b]` of square `[i, j]`. Reducing dims 1 and 3
    leaves one value for each square. With `mean` in place of `amax`, it is average pooling.
  zh: |
    在这个视图中，元素 `[i, a, j, b]` 就是方块 `[i, j]` 里的像素 `[a, b]`。归约第 1 维和第 3 维后，每个方块只剩一个值。把 `amax` 换成 `mean`，就是平均池化。

mistakes:
  - misconception: reshape-reorders
    code: |
      def shrink(image, k):
          H, W = image.shape
          return image.reshape(H // k, W // k, k * k).amax(dim=2)
    feedback:
      en: Each of your groups is `k * k` pixels in reading order, a strip and not a square. Split each dim where it stands.
      zh: 你的每一组都是按行优先顺序连续的 `k * k` 个像素，是长条而不是方块。请保持维度顺序，把每一维各拆成两维。
  - misconception: dims-mixed-up
    code: |
      def shrink(image, k):
          H, W = image.shape
          return image.view(k, H // k, k, W // k).amax(dim=(0, 2))
    feedback:
      en: With `k` as the outer dim, a group holds pixels that lie far apart. Neighbours differ in the inner dim.
      zh: 把 `k` 放在外层，同一组里的像素就相隔很远。相邻的像素是在内层维度上不同。
  - misconception: dim-means-each
    code: |
      def shrink(image, k):
          H, W = image.shape
          return image.view(H // k, k, W // k, k).amax(dim=(0, 2))
    feedback:
      en: The view is right, but you named the dims to keep. Name the dims to remove.
      zh: 视图是对的，但你写的是要保留的维度。应当写要去掉的维度。

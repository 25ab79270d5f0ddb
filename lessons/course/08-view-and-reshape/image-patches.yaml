version: 2
function: patches
difficulty: hard
puzzle: true

title:
  en: Cut an image into patches
  zh: 把图像切成小块
prompt:
  en: |
    A vision transformer reads an image as a list of square patches. Write `patches(image, p)`, which
    cuts an `(H, W)` image into `p`×`p` squares and returns shape `(number of patches, p, p)`. The
    patches come in reading order. `H` and `W` are multiples of `p`.
  zh: |
    视觉 Transformer 把图像当作一串正方形小块来读。编写 `patches(image, p)`，把 `(H, W)` 的图像切成 `p`×`p` 的小块，返回形状 `(块数, p, p)`。各小块按行优先顺序排列。`H` 和 `W` 都是 `p` 的倍数。
starter: |
  import torch

  def patches(image, p):
      ...

sizes: {down: 1..4, across: 1..4}
inputs:
  image: {shape: [down * p, across * p], dtype: [int64, float32]}
  p: 1..3
examples:
  - {down: 2, across: 3, p: 2}
rules: [no-loops]

hints:
  - en: A row number is two numbers in one, namely which patch, and which row inside it. So is a column number.
    zh: 一个行号其实包含两个数：第几块，以及块内的第几行。列号也一样。
  - en: Split both dims, to get `(H // p, p, W // p, p)`.
    zh: 把两个维度都拆开，得到 `(H // p, p, W // p, p)`。
  - en: Swap the two middle dims, so that the two "which patch" dims are neighbours, and merge them.
    zh: 交换中间两个维度，让表示“第几块”的两个维度相邻，再把它们合并。
solution: |
  def patches(image, p):
      H, W = image.shape
      grid = image.view(H // p, p, W // p, p)
      return grid.transpose(1, 2).reshape(-1, p, p)
explanation:
  en: |
    Split, move, merge: most rearrangements are these three steps. Splitting and moving are always
    views. Only the merge may have to copy, which is why the last step is `reshape`.
  zh: |
    拆分、移动、合并：大多数重排都是这三步。拆分和移动总能得到视图，只有合并可能需要复制，所以最后一步用 `reshape`。

mistakes:
  - misconception: reshape-reorders
    code: |
      def patches(image, p):
          return image.reshape(-1, p, p)
    feedback:
      en: Each of your patches is `p * p` pixels in reading order, which is a strip and not a square. Some dims must change places.
      zh: 你的每一块都是按行优先顺序连续的 `p * p` 个像素，那是长条而不是方块。必须调换某些维度。
  - misconception: view-always-works
    code: |
      def patches(image, p):
          H, W = image.shape
          return image.view(H // p, p, W // p, p).transpose(1, 2).view(-1, p, p)
    feedback:
      en: The plan is right. But the patches do not start at evenly spaced slots, so the last merge needs a copy.
      zh: 思路是对的。但各小块的起点在存储中并不等距，所以最后的合并需要复制。
  - misconception: dims-mixed-up
    code: |
      def patches(image, p):
          H, W = image.shape
          return image.view(H // p, p, W // p, p).permute(2, 0, 1, 3).reshape(-1, p, p)
    feedback:
      en: The patches are whole, but they run down the columns. The dim that counts rows of patches must come first.
      zh: 每一块都是完整的，但顺序是按列排的。表示“第几行小块”的维度必须放在最前面。

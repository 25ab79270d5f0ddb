version: 2
function: stitch
difficulty: hard
puzzle: true

title:
  en: Put the picture back together
  zh: 把图片拼回去
prompt:
  en: |
    An image model has produced `tiles` of shape `(count, C, p, p)`, in reading order, with `across`
    tiles in each row of the picture. Write `stitch(tiles, across)`, which returns the whole
    `(C, H, W)` picture.
  zh: |
    图像模型生成了形状为 `(count, C, p, p)` 的 `tiles`，各小块按行优先顺序排列，图片的每一行有 `across` 块。编写 `stitch(tiles, across)`，返回完整的 `(C, H, W)` 图片。
starter: |
  import torch

  def stitch(tiles, across):
      ...

sizes: {down: 1..3, C: 1..3, p: 1..3}
inputs:
  tiles: {shape: [down * across, C, p, p], dtype: int64}
  across: 1..3
examples:
  - {down: 2, across: 2, C: 1, p: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: Split, move, merge. Start by splitting `count` into `(down, across)`.
    zh: 拆分、移动、合并。先把 `count` 拆成 `(down, across)`。
  - en: The height is made of `down` and the row inside a tile. The width is made of `across` and the column inside.
    zh: 高由 `down` 和块内的行组成，宽由 `across` 和块内的列组成。
  - en: Permute to `(C, down, p, across, p)`, and merge the two pairs.
    zh: 调成 `(C, down, p, across, p)`，再把两对维分别合并。
solution: |
  def stitch(tiles, across):
      count, C, p, _ = tiles.shape
      down = count // across
      grid = tiles.view(down, across, C, p, p)
      return grid.permute(2, 0, 3, 1, 4).reshape(C, down * p, across * p)
explanation:
  en: |
    Write the result's dims as products, with the slower factor first: `C`, `down × p` and
    `across × p`. That list is the permutation, and the reshape only removes the commas.
  zh: |
    把结果的各维写成乘积，变化慢的因子在前：`C`、`down × p`、`across × p`。这个顺序就是 `permute` 要的顺序，`reshape` 只是把相邻的因子乘起来。

mistakes:
  - misconception: reshape-reorders
    code: |
      def stitch(tiles, across):
          count, C, p, _ = tiles.shape
          return tiles.transpose(0, 1).reshape(C, count // across * p, across * p)
    feedback:
      en: Each tile is unrolled into a strip. A row of the picture must take one row from each of several tiles.
      zh: 每一块都被摊成了长条。图片的一行应该从好几块里各取一行。
  - misconception: dims-mixed-up
    code: |
      def stitch(tiles, across):
          count, C, p, _ = tiles.shape
          grid = tiles.view(count // across, across, C, p, p)
          return grid.permute(2, 3, 0, 4, 1).reshape(C, -1, across * p)
    feedback:
      en: The tiles are woven through each other. In each pair, the dim that says which tile must come first.
      zh: 各小块互相穿插在一起了。在每一对维里，表示“第几块”的那一维必须排在前面。

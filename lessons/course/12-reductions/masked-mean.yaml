version: 2
function: masked_mean
difficulty: hard
puzzle: true

title:
  en: Average the real tokens only
  zh: 只对真实词元求平均
prompt:
  en: |
    `x` has shape `(B, T, D)`, a vector for each token. The bool tensor `mask`, of shape `(B, T)`, is
    `False` for padding. Write `masked_mean(x, mask)`, which returns `(B, D)`: the mean of each
    sentence's real tokens. A sentence that is all padding gives zeros.
  zh: |
    `x` 的形状是 `(B, T, D)`，每个词元一个向量。布尔张量 `mask` 的形状是 `(B, T)`，填充位为 `False`。编写 `masked_mean(x, mask)`，返回 `(B, D)`：每个句子中真实词元的均值。全是填充的句子，结果为零。
starter: |
  import torch

  def masked_mean(x, mask):
      ...

sizes: {B: 1..4, T: 1..4, D: 1..3}
inputs:
  x: {shape: [B, T, D], values: 1..24, domain: any}
  mask: {shape: [B, T], dtype: bool}
examples:
  - {B: 2, T: 3, D: 2, mask: [[true, true, false], [true, false, false]]}
  - {B: 1, T: 2, D: 1, mask: [[false, false]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: A mean is a sum divided by a count, and here the count differs from sentence to sentence.
    zh: 均值就是总和除以个数，而这里每个句子的个数都不一样。
  - en: Multiply by the mask, shaped `(B, T, 1)`, to zero the padding. Summing the mask counts the real tokens.
    zh: 乘以形状为 `(B, T, 1)` 的掩码，就能把填充位清零。对掩码求和，就得到真实词元的个数。
  - en: Divide a `(B, D)` sum by a `(B, 1)` count, after `clamp(min=1)` on the count.
    zh: 先对个数做 `clamp(min=1)`，再用 `(B, D)` 的总和除以 `(B, 1)` 的个数。
solution: |
  def masked_mean(x, mask):
      total = (x * mask[:, :, None]).sum(dim=1)
      count = mask.sum(dim=1, keepdim=True)
      return total / count.clamp(min=1)
explanation:
  en: |
    Broadcast, reduce, broadcast: the mask is stretched over the features, the tokens are summed away,
    and each count is stretched over its sentence. The clamp turns `0 / 0` into `0 / 1`.
  zh: |
    广播、归约、再广播：先把掩码铺到各个特征上，再把词元这一维加掉，最后把每个个数铺到对应的句子上。`clamp` 把 `0 / 0` 变成了 `0 / 1`。

mistakes:
  - misconception: padding-is-counted
    code: |
      def masked_mean(x, mask):
          return (x * mask[:, :, None]).mean(dim=1)
    feedback:
      en: The padding is zero now, but `mean` still divides by all `T` tokens. Divide by the number of real ones.
      zh: 填充位确实清零了，但 `mean` 仍然除以全部 `T` 个词元。应当除以真实词元的个数。
  - misconception: keepdim-cosmetic
    code: |
      def masked_mean(x, mask):
          return (x * mask[:, :, None]).sum(dim=1) / mask.sum(dim=1).clamp(min=1)
    feedback:
      en: Counts of shape `(B,)` line up with the features, not with the sentences. Keep them as a column.
      zh: 形状为 `(B,)` 的个数会与特征对齐，而不是与句子对齐。请让它保持为一列。
  - misconception: zero-over-zero
    code: |
      def masked_mean(x, mask):
          return (x * mask[:, :, None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
    feedback:
      en: A sentence with no real token gives `0 / 0`, which is `nan` and raises no error. Keep the count from being 0.
      zh: 没有真实词元的句子会算出 `0 / 0`，结果是 `nan`，而且不报错。别让个数为 0。

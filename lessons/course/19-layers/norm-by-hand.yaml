version: 2
function: norm_by_hand
difficulty: hard

title:
  en: Layer norm by hand
  zh: 手写层归一化
prompt:
  en: |
    Write `norm_by_hand(x)` for `x` of shape `(B, T, C)`. From each token's `C` features, subtract
    their mean. Then divide by the square root of `variance + 1e-5`, where the variance is the mean
    of the squared differences.
  zh: |
    对形状为 `(B, T, C)` 的 `x` 编写 `norm_by_hand(x)`。先从每个词元的 `C` 个特征中减去它们的均值，再除以 `variance + 1e-5` 的平方根，其中方差 `variance` 是这些差的平方的平均值。
starter: |
  import torch

  def norm_by_hand(x):
      ...

sizes: {B: 1..2, T: 1..3, C: 2..4}
inputs:
  x: {shape: [B, T, C], dtype: float64, values: -9..9, domain: any}
examples:
  - {B: 1, T: 2, C: 4, x: [[[1, 2, 3, 6], [0, 0, 8, 8]]]}
  - {B: 1, T: 1, C: 2, x: [[[0.001, 0.004]]]}
rules: [keeps-inputs, no-loops]
forbidden: [layer_norm]

hints:
  - en: Both means run along the last dim, and must broadcast back over it.
    zh: 两次求平均都沿最后一维进行，结果还要能广播回这一维。
  - en: Start with `centred = x - x.mean(dim=-1, keepdim=True)`.
    zh: 先写 `centred = x - x.mean(dim=-1, keepdim=True)`。
  - en: The variance is the same kind of mean, of `centred ** 2`.
    zh: 方差就是对 `centred ** 2` 做同样的平均。
solution: |
  def norm_by_hand(x):
      centred = x - x.mean(dim=-1, keepdim=True)
      variance = (centred ** 2).mean(dim=-1, keepdim=True)
      return centred / (variance + 1e-5).sqrt()
explanation:
  en: |
    A new `nn.LayerNorm(C)` computes this. The `1e-5`, called `eps`, saves a token whose features
    are all equal from a division by zero.
  zh: |
    刚创建的 `nn.LayerNorm(C)` 算的就是这个。其中的 `1e-5` 叫作 `eps`，当一个词元的特征全都相等时，它能避免除以零。

mistakes:
  - misconception: sample-variance
    code: |
      def norm_by_hand(x):
          centred = x - x.mean(dim=-1, keepdim=True)
          variance = x.var(dim=-1, keepdim=True)
          return centred / (variance + 1e-5).sqrt()
    feedback:
      en: |
        `var` and `std` divide by `C - 1`, and layer norm divides by `C`. Pass `correction=0`.
      zh: |
        `var` 和 `std` 除以的是 `C - 1`，而层归一化除以 `C`。请传入 `correction=0`。
  - misconception: dim-means-each
    code: |
      def norm_by_hand(x):
          centred = x - x.mean(dim=1, keepdim=True)
          variance = (centred ** 2).mean(dim=1, keepdim=True)
          return centred / (variance + 1e-5).sqrt()
    feedback:
      en: That mixes the tokens of a sentence. Each token uses its own features, in the last dim.
      zh: 这样会把一句话里的各个词元混在一起。每个词元只用自己的特征，也就是最后一维。

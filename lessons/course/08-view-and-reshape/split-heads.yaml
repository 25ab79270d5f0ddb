version: 2
function: split_heads
difficulty: medium

title:
  en: Split into attention heads
  zh: 拆分注意力头
prompt:
  en: |
    `x` is contiguous, with shape `(B, T, C)`: `B` texts of `T` tokens, each with `C` features, also
    called channels. Write `split_heads(x, heads)`, which turns it into `(B, heads, T, C // heads)`
    with **no copy**. Each head takes neighbouring channels: with 6 channels and 2 heads, head 0 has
    channels 0 to 2 and head 1 has 3 to 5.
  zh: |
    `x` 是连续的，形状为 `(B, T, C)`：`B` 段文本，每段 `T` 个词元，每个词元有 `C` 个特征（也叫通道）。编写 `split_heads(x, heads)`，在**不复制**的前提下把它变成 `(B, heads, T, C // heads)`。每个头分到相邻的通道：若有 6 个通道、2 个头，则第 0 个头是通道 0 到 2，第 1 个头是通道 3 到 5。
starter: |
  import torch

  def split_heads(x, heads):
      ...

sizes: {B: 1..3, T: 1..4, D: 1..4}
inputs:
  x: {shape: [B, T, heads * D], dtype: [float32, float64], layout: [contiguous, offset]}
  heads: 1..4
examples:
  - {B: 1, T: 4, D: 3, heads: 2}
rules: [view]

hints:
  - en: This takes two steps. One splits a dim, and the other moves a dim.
    zh: 这需要两步：一步拆分维度，一步移动维度。
  - en: Split `C` where it stands, to get `(B, T, heads, C // heads)`.
    zh: 先保持维度顺序，把 `C` 拆成两维，得到 `(B, T, heads, C // heads)`。
  - en: Then swap dims 1 and 2 with `transpose`.
    zh: 再用 `transpose` 交换第 1 维和第 2 维。
solution: |
  def split_heads(x, heads):
      B, T, C = x.shape
      return x.view(B, T, heads, C // heads).transpose(1, 2)
explanation:
  en: |
    `view` cuts each token's channels into runs, one for each head, and `transpose` brings the heads
    in front of the tokens by swapping two strides. Neither touches the storage.
  zh: |
    `view` 把每个词元的通道切成若干段，每个头一段；`transpose` 再通过交换两个步长，把头移到词元前面。两步都不会改动存储。

mistakes:
  - misconception: reshape-reorders
    code: |
      def split_heads(x, heads):
          B, T, C = x.shape
          return x.view(B, heads, T, C // heads)
    feedback:
      en: A new shape cannot move the heads in front of `T`. It keeps the reading order, so each head gets pieces of the wrong tokens. Split first, then transpose.
      zh: 只改形状无法把头移到 `T` 前面。行优先顺序没变，所以每个头拿到的是错位的词元片段。请先拆分，再转置。
  - misconception: dims-mixed-up
    code: |
      def split_heads(x, heads):
          B, T, C = x.shape
          return x.view(B, T, C // heads, heads).permute(0, 3, 1, 2)
    feedback:
      en: With `heads` as the inner dim, channels are dealt out like cards. For neighbouring channels, `heads` must be the outer one.
      zh: 把 `heads` 放在内层，通道就像发牌一样被轮流分给各个头。要让每个头拿到相邻的通道，`heads` 必须在外层。
  - misconception: dims-mixed-up
    code: |
      def split_heads(x, heads):
          B, T, C = x.shape
          return x.view(B, T, heads, C // heads)
    feedback:
      en: The split is right. One step remains, since the heads must come before `T`.
      zh: 拆分是对的。还差一步：头要排在 `T` 前面。
  - misconception: view-always-works
    code: |
      def split_heads(x, heads):
          B, T, C = x.shape
          return x.view(B, T, heads, C // heads).transpose(1, 2).contiguous()
    feedback:
      en: Something copied the result, such as a `contiguous()` added for luck. A tensor need not be contiguous to be useful.
      zh: 有一步复制了结果，比如为了保险而加上的 `contiguous()`。张量不连续也照样能用。
  - misconception: joining-shares
    code: |
      def split_heads(x, heads):
          return torch.stack(x.chunk(heads, dim=2), dim=1)
    feedback:
      en: Operations such as `stack`, `cat` and `clone` always write new memory, even from views. Change only the shape and the strides.
      zh: 像 `stack`、`cat` 和 `clone` 这样的操作总会写入新的内存，即使输入是视图也一样。请只改变形状和步长。

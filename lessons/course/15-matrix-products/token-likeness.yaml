version: 2
function: token_likeness
kind: fix
difficulty: medium

title:
  en: Transpose each, not all
  zh: 逐个转置，而不是整体转置
prompt:
  en: |
    `x` is `(B, T, D)`: a vector for each token of each sentence. `token_likeness(x)` should return
    `(B, T, T)`, the dot product of every two tokens of the same sentence. Fix it.
  zh: |
    `x` 的形状是 `(B, T, D)`，每个句子的每个词元对应一个向量。`token_likeness(x)` 应返回 `(B, T, T)`，即同一句子中每两个词元的点积。请修好它。
starter: &bug |
  import torch

  def token_likeness(x):
      return x @ x.permute(2, 1, 0)

sizes: {B: 1..3, T: 1..4, D: 1..4}
inputs:
  x: {shape: [B, T, D], values: -3..3, domain: any}
examples:
  - {B: 2, T: 3, D: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: For a single sentence, `x @ x.t()` would be right.
    zh: 如果只有一个句子，`x @ x.t()` 就是对的。
  - en: The batch dim must stay in front. You need `(B, T, D) @ (B, D, T)`.
    zh: 批量维必须留在最前面。你需要的是 `(B, T, D) @ (B, D, T)`。
  - en: Swap only the last two dims.
    zh: 只交换最后两维。
solution: |
  def token_likeness(x):
      return x @ x.mT
explanation:
  en: |
    `mT` transposes each matrix and leaves the dims in front alone. With queries on the left and
    keys on the right, this line gives the scores of attention.
  zh: |
    `mT` 转置每个矩阵，不动前面的维度。如果左边换成查询、右边换成键，这一行算出的就是注意力分数。

mistakes:
  - misconception: transpose-reverses-all
    code: *bug
    feedback:
      en: Reversing all the dims, as `.T` does, moves the batch dim into the matrix.
      zh: 像 `.T` 那样颠倒所有的维度，会把批量维挪进矩阵里。
  - misconception: dims-mixed-up
    code: |
      def token_likeness(x):
          return x.mT @ x
    feedback:
      en: That sums over the tokens, and compares features. `D` must be the inner size.
      zh: 这样是对词元求和，比较的是特征。内侧的大小应该是 `D`。

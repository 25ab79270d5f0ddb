version: 2
function: merge_heads
kind: fix
difficulty: medium

title:
  en: Put the heads back together
  zh: 把注意力头合回去
prompt:
  en: |
    `merge_heads(x)` should turn `(B, heads, T, D)` back into `(B, T, heads * D)`, with each token's
    heads side by side. It raises an error. Fix it, and beware of the fix that only silences the error.
  zh: |
    `merge_heads(x)` 应把 `(B, heads, T, D)` 还原为 `(B, T, heads * D)`，让每个词元的各个头并排放在一起。现在它会报错。请修好它，并当心那种只是让报错消失的“修法”。
starter: &bug |
  import torch

  def merge_heads(x):
      B, heads, T, D = x.shape
      return x.transpose(1, 2).view(B, T, heads * D)

sizes: {B: 1..2, heads: 1..3, T: 1..4, D: 1..3}
inputs:
  x: {shape: [B, heads, T, D]}
examples:
  - {B: 1, heads: 2, T: 4, D: 3}

hints:
  - en: The transpose is right. After it, are one token's values evenly spaced in memory?
    zh: 转置没有错。转置之后，同一个词元的各个值在内存中还是等距的吗？
  - en: No stride can merge those two dims, so the values have to be copied.
    zh: 没有哪个步长能合并这两个维度，所以必须复制数据。
  - en: Replace `view` with `reshape`, or call `contiguous()` just before it.
    zh: 把 `view` 换成 `reshape`，或者在它前面调用 `contiguous()`。
solution: |
  def merge_heads(x):
      B, heads, T, D = x.shape
      return x.transpose(1, 2).reshape(B, T, heads * D)
explanation:
  en: |
    Two dims longer than 1 merge into a view only if the outer stride equals the inner stride times
    the inner size. In a contiguous `x` the heads are `T * D` apart, not `D`, so `reshape` copies.
    This time the copy is needed.
  zh: |
    只有当外层步长等于内层步长乘以内层大小时，两个大小超过 1 的维度才能合并成视图。在连续的 `x` 中，相邻两个头相隔 `T * D` 而不是 `D`，所以 `reshape` 会复制。这一次，复制是必要的。

mistakes:
  - misconception: view-always-works
    code: *bug
    feedback:
      en: After the transpose, a token's heads lie far apart in memory, and `view` cannot bring them together.
      zh: 转置之后，同一个词元的各个头在内存中相隔很远，`view` 无法把它们拼到一起。
  - misconception: reshape-reorders
    code: |
      def merge_heads(x):
          B, heads, T, D = x.shape
          return x.reshape(B, T, heads * D)
    feedback:
      en: The error is gone, but now each row mixes several tokens. `reshape` does not move dims, so the transpose has to stay.
      zh: 报错没了，但现在每一行都混入了多个词元。`reshape` 不会移动维度，所以转置必须保留。

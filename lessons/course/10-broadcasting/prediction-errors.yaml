version: 2
function: errors
kind: fix
difficulty: medium

title:
  en: The loss that would not fall
  zh: 降不下去的损失
prompt:
  en: |
    A model gives `predicted` with shape `(N, 1)`, and the labels `actual` have shape `(N,)`.
    `errors(predicted, actual)` should return each sample's squared error, with shape `(N,)`. It raises
    nothing, but even perfect predictions get a large mean error. Fix it.
  zh: |
    模型输出的 `predicted` 形状为 `(N, 1)`，标签 `actual` 的形状为 `(N,)`。`errors(predicted, actual)` 应返回每个样本的平方误差，形状为 `(N,)`。它不报错，可即使预测完全正确，平均误差也很大。请修好它。
starter: &bug |
  import torch

  def errors(predicted, actual):
      return (predicted - actual) ** 2

sizes: {N: 1..6}
inputs:
  predicted: {shape: [N, 1], values: -5..5, domain: any}
  actual: {shape: [N], values: -3..3, domain: any}
examples:
  - {N: 4, predicted: [[1], [2], [3], [6]], actual: [1, 3, 3, 4]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Write `(N, 1)` above `(N,)`, lined up on the right. What shape comes out?
    zh: 把 `(N, 1)` 和 `(N,)` 靠右对齐写在一起，会得到什么形状？
  - en: Give both tensors the same shape before you subtract.
    zh: 相减之前，先让两个张量的形状一致。
  - en: Drop the last dim of `predicted`, with `squeeze(1)` or `[:, 0]`.
    zh: 用 `squeeze(1)` 或 `[:, 0]` 去掉 `predicted` 的最后一维。
solution: |
  def errors(predicted, actual):
      return (predicted.squeeze(1) - actual) ** 2
explanation:
  en: |
    `(N, 1)` and `(N,)` broadcast to `(N, N)`: every prediction against every label. A mean then hides
    the extra dim, and the model learns to predict the average label.
  zh: |
    `(N, 1)` 和 `(N,)` 会广播成 `(N, N)`，即每个预测都与每个标签相比。随后的求平均掩盖了多出来的维度，模型最终只学会预测标签的平均值。

mistakes:
  - misconception: column-with-vector
    code: *bug
    feedback:
      en: A column `(N, 1)` and a vector `(N,)` do not pair up. They broadcast to `(N, N)`.
      zh: 列 `(N, 1)` 和向量 `(N,)` 不会一一配对，而是广播成 `(N, N)`。
  - misconception: column-with-vector
    code: |
      def errors(predicted, actual):
          return (predicted - actual[:, None]) ** 2
    feedback:
      en: The pairs are right, but a result of shape `(N, 1)` sets the same trap for the next line of code. Return `(N,)`.
      zh: 配对是对的，但形状为 `(N, 1)` 的结果会给下一行代码埋下同样的陷阱。请返回 `(N,)`。
  - misconception: bare-squeeze
    code: |
      def errors(predicted, actual):
          return ((predicted - actual[:, None]) ** 2).squeeze()
    feedback:
      en: With a batch of one, a bare `squeeze()` removes the batch dim too. Name the dim that you mean.
      zh: 批量为 1 时，不带参数的 `squeeze()` 会把批量维也去掉。请指明要去掉的维度。

version: 2
function: plain_scores
kind: fix
difficulty: medium

title:
  en: It fails on the last batch
  zh: 最后一批出了错
prompt:
  en: |
    `plain_scores(scores)` should turn shape `(batch, classes, 1)` into `(batch, classes)`, as a
    view. It ran for hours, and then broke on the last batch of the day. Fix it.
  zh: |
    `plain_scores(scores)` 应以视图的形式把形状 `(batch, classes, 1)` 变成 `(batch, classes)`。它正常运行了几个小时，却在当天的最后一批上出了错。请修好它。
starter: &bug |
  import torch

  def plain_scores(scores):
      return scores.squeeze()

sizes: {batch: 1..4, classes: 1..4}
inputs:
  scores: {shape: [batch, classes, 1], dtype: float32}
examples:
  - {batch: 1, classes: 3}
rules: [view]

hints:
  - en: A last batch is often smaller than the rest. How small can it be?
    zh: 最后一批往往比较小。最小能小到多少？
  - en: With no argument, `squeeze` removes every dim of size 1.
    zh: 不带参数时，`squeeze` 会去掉所有大小为 1 的维度。
  - en: Name the last dim.
    zh: 明确指定最后一维。
solution: |
  def plain_scores(scores):
      return scores.squeeze(-1)
explanation:
  en: |
    When you name the dim, the result has two dims whatever the sizes are. `scores[..., 0]` works
    too.
  zh: |
    写明维度之后，不管各维多大，结果都是二维的。写成 `scores[..., 0]` 也可以。

mistakes:
  - misconception: bare-squeeze
    code: *bug
    feedback:
      en: When there is one example, or one class, that dim is squeezed away too. Say which dim you mean.
      zh: 只有一个样本或一个类别时，那一维也会被去掉。请写明要去掉哪一维。
  - misconception: dims-mixed-up
    code: |
      def plain_scores(scores):
          return scores.squeeze(1)
    feedback:
      en: The argument is a position, not a size, and dim 1 holds the classes. You want the last dim.
      zh: 参数是位置，不是大小，而第 1 维是类别。你要去掉的是最后一维。

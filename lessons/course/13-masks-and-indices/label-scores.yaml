version: 2
function: label_scores
difficulty: medium

title:
  en: The score of the right answer
  zh: 正确答案的得分
prompt:
  en: |
    `scores` has a row for each sample and a column for each class. `labels`, of shape `(N,)`, holds
    each sample's true class. Write `label_scores(scores, labels)`, which returns each sample's
    score for that class, with shape `(N,)`.
  zh: |
    `scores` 的每行对应一个样本，每列对应一个类别；形状为 `(N,)` 的 `labels` 是各样本的真实类别。编写 `label_scores(scores, labels)`，返回每个样本在其真实类别上的得分，形状为 `(N,)`。
starter: |
  import torch

  def label_scores(scores, labels):
      ...

sizes: {N: 1..5, classes: 2..4}
inputs:
  scores: {shape: [N, classes]}
  labels: {shape: [N], dtype: int64, values: 0..classes - 1, domain: values}
examples:
  - {N: 3, classes: 4, labels: [2, 0, 3]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Each row needs a different column, so pick along dim 1.
    zh: 每一行要取的列不同，所以要沿第 1 维挑选。
  - en: The index of `gather` must be 2-D here, with a row for each sample.
    zh: 这里 `gather` 的索引必须是二维的，每个样本占一行。
  - en: Gather with `labels[:, None]`, and then remove dim 1.
    zh: 用 `labels[:, None]` 做 `gather`，再去掉第 1 维。
solution: |
  def label_scores(scores, labels):
      return scores.gather(1, labels[:, None]).squeeze(1)
explanation:
  en: |
    The result of `gather` has the index's shape, `(N, 1)`, so one `squeeze` remains. Paired indices
    do it too: `scores[torch.arange(len(labels)), labels]`. This pick is the heart of the
    cross-entropy loss.
  zh: |
    `gather` 的结果与索引同形状，即 `(N, 1)`，所以还要 `squeeze` 一次。用成对的索引也行：`scores[torch.arange(len(labels)), labels]`。这一步正是交叉熵损失的核心。

mistakes:
  - misconception: gather-rows
    code: |
      def label_scores(scores, labels):
          return scores[:, labels]
    feedback:
      en: That takes whole columns, so every sample gets every label's score. Each row should give just one element.
      zh: 这样取的是整列，每个样本都拿到了所有标签的得分。每一行应该只取一个元素。
  - misconception: index-rank
    code: |
      def label_scores(scores, labels):
          return scores.gather(1, labels)
    feedback:
      en: The index of `gather` needs as many dims as `scores`. Stand `labels` up as a column.
      zh: 用 `gather` 时，索引的维数必须和 `scores` 相同。请把 `labels` 竖成一列。
  - misconception: column-with-vector
    code: |
      def label_scores(scores, labels):
          return scores.gather(1, labels[:, None])
    feedback:
      en: The values are right, but they have the index's shape, `(N, 1)`. Remove dim 1.
      zh: 数值对了，但形状和索引一样是 `(N, 1)`。请去掉第 1 维。

version: 2
function: accuracy
difficulty: easy

title:
  en: How often is it right?
  zh: 答对了多少？
prompt:
  en: |
    Write `accuracy(logits, labels)` for logits of shape `(N, classes)` and labels of shape `(N,)`.
    Return the share of samples whose highest score is at the right class, as a float32 tensor with
    no dims.
  zh: |
    对形状为 `(N, classes)` 的 logits 和形状为 `(N,)` 的标签编写 `accuracy(logits, labels)`。返回最高分恰好落在正确类别上的样本所占的比例，即**准确率**，结果是零维的 float32 张量。
starter: |
  import torch

  def accuracy(logits, labels):
      ...

sizes: {N: 1..6, classes: 2..4}
inputs:
  logits: {shape: [N, classes], values: -50..50, domain: any}
  labels: {shape: [N], dtype: int64, values: 0..classes - 1, domain: values}
examples:
  - {N: 4, classes: 3, logits: [[5, 1, 0], [0, 2, 7], [-3, -1, -2], [4, 6, 1]], labels: [0, 2, 1, 0]}
  - {N: 3, classes: 2, logits: [[0.001, 0.003], [200, 300], [-300, -200]], labels: [1, 1, 1]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Get one predicted class for each sample with `argmax`. Which dim must go?
    zh: 用 `argmax` 为每个样本得到一个预测类别。该去掉的是哪一维？
  - en: |
      `logits.argmax(dim=1)` has shape `(N,)`, as the labels have.
    zh: |
      `logits.argmax(dim=1)` 的形状是 `(N,)`，与标签相同。
  - en: Compare those with the labels. A mean needs floats, so convert the bools first.
    zh: 把它们与标签比较。求平均需要浮点数，所以先转换布尔值。
solution: |
  def accuracy(logits, labels):
      right = logits.argmax(dim=1) == labels
      return right.float().mean()
explanation:
  en: |
    No softmax is needed, since it keeps the order of the scores. We report accuracy but train on
    cross-entropy, because `argmax` and `==` pass no gradient back.
  zh: |
    不需要 softmax，因为它不改变分数的大小顺序。我们汇报的是准确率，训练却用交叉熵，因为 `argmax` 和 `==` 不会传回梯度。

mistakes:
  - misconception: dim-means-each
    code: |
      def accuracy(logits, labels):
          right = logits.argmax(dim=0) == labels
          return right.float().mean()
    feedback:
      en: That finds the best sample for each class. To get a class for each sample, reduce dim 1.
      zh: 这找的是每个类别得分最高的样本。要为每个样本得到一个类别，应归约第 1 维。
  - misconception: count-for-share
    code: |
      def accuracy(logits, labels):
          right = logits.argmax(dim=1) == labels
          return right.float().sum()
    feedback:
      en: That is how many are right. Divide by the number of samples.
      zh: 这是答对的个数，还要除以样本数。

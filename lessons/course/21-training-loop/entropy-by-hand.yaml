version: 2
function: entropy_by_hand
difficulty: medium

title:
  en: Cross-entropy by hand
  zh: 手写交叉熵
prompt:
  en: |
    Write `entropy_by_hand(logits, labels)`, which gives what `F.cross_entropy` gives. `logits` is
    `(N, classes)` and `labels` is `(N,)`. It must stay finite for scores that are hundreds apart.
  zh: |
    编写 `entropy_by_hand(logits, labels)`，使结果与 `F.cross_entropy` 相同。`logits` 的形状是 `(N, classes)`，`labels` 的形状是 `(N,)`。即使分数相差几百，结果也必须是有限的数。
starter: |
  import torch

  def entropy_by_hand(logits, labels):
      ...

sizes: {N: 1..4, classes: 2..4}
inputs:
  logits: {shape: [N, classes], values: -4..4, domain: any}
  labels: {shape: [N], dtype: int64, values: 0..classes - 1, domain: values}
examples:
  - {N: 2, classes: 3, logits: [[4, 0, 0], [1, 1, 1]], labels: [0, 2]}
  - {N: 1, classes: 2, logits: [[200, 0]], labels: [1]}
  - {N: 1, classes: 2, logits: [[20.3, 20.1]], labels: [0]}
rules: [keeps-inputs, no-loops]
forbidden: [cross_entropy, nll_loss]

hints:
  - en: You need the log of one probability for each sample, that of its right class.
    zh: 每个样本只需要一个概率的对数，即正确类别的那个。
  - en: A tiny probability rounds to 0, whose log is `-inf`. `log_softmax` does both steps without that.
    zh: 极小的概率会被舍入成 0，它的对数是 `-inf`。`log_softmax` 把两步一起做，就没有这个问题。
  - en: Pick one cell of each row, with `[torch.arange(len(labels)), labels]`. Then average, and change the sign.
    zh: 用 `[torch.arange(len(labels)), labels]` 从每行取出一个格子，再求平均并变号。
solution: |
  def entropy_by_hand(logits, labels):
      logs = logits.log_softmax(dim=1)
      rows = torch.arange(len(labels))
      return -logs[rows, labels].mean()
explanation:
  en: |
    This is why `cross_entropy` wants logits. Given the raw scores, it can find the log of a
    probability that is too small for a float to hold.
  zh: |
    这就是 `cross_entropy` 要接收 logits 的原因：有了原始分数，即使概率小到浮点数存不下，它也能算出这个概率的对数。

mistakes:
  - misconception: log-after-softmax
    code: |
      def entropy_by_hand(logits, labels):
          logs = logits.softmax(dim=1).log()
          rows = torch.arange(len(labels))
          return -logs[rows, labels].mean()
    feedback:
      en: This is right on paper, but a tiny probability rounds to 0 and the loss becomes `inf`. Use `log_softmax`.
      zh: 在纸面上没错，但极小的概率会被舍入成 0，损失就成了 `inf`。请用 `log_softmax`。
  - misconception: dim-means-each
    code: |
      def entropy_by_hand(logits, labels):
          logs = logits.log_softmax(dim=0)
          rows = torch.arange(len(labels))
          return -logs[rows, labels].mean()
    feedback:
      en: Each sample's probabilities must add up to 1, so the softmax runs along the classes.
      zh: 每个样本的概率之和应为 1，所以 softmax 要沿类别这一维进行。

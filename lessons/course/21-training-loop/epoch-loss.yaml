version: 2
function: epoch_loss
kind: fix
difficulty: medium

title:
  en: The small batch counts too much
  zh: 最后一小批占得太多
prompt:
  en: |
    `epoch_loss(pred, target, size)` goes through two vectors in batches of `size`. It should return
    the mean squared error of all the samples. It does, unless the last batch is smaller. Fix it,
    and keep the loop.
  zh: |
    `epoch_loss(pred, target, size)` 按批量大小 `size` 遍历两个向量，应返回全部样本的均方误差。可是最后一个批量较小时，结果就不对。请修好它，并保留循环。
starter: &bug |
  import torch
  import torch.nn.functional as F

  def epoch_loss(pred, target, size):
      total = 0
      for p, t in zip(pred.split(size), target.split(size)):
          total += F.mse_loss(p, t).item()
      return total / len(pred.split(size))

sizes: {N: 1..7}
inputs:
  pred: {shape: [N], values: -5..5, domain: any}
  target: {shape: [N], values: -5..5, domain: any}
  size: 1..4
examples:
  - {N: 5, size: 2, pred: [1, 1, 1, 1, 5], target: [1, 1, 1, 1, 0]}
rules: [keeps-inputs]

hints:
  - en: With batches of 2, 2 and 1, how much does the last sample count, against each of the others?
    zh: 三个批量分别有 2、2、1 个样本时，最后一个样本的分量是其他样本的几倍？
  - en: Turn each batch's mean back into a sum, and divide once at the end, by the number of samples.
    zh: 把每个批量的平均值还原成总和，最后再统一除以样本数。
  - en: Multiply each batch's loss by `len(p)`.
    zh: 把每个批量的损失乘以 `len(p)`。
solution: |
  import torch.nn.functional as F

  def epoch_loss(pred, target, size):
      total = 0
      for p, t in zip(pred.split(size), target.split(size)):
          total += F.mse_loss(p, t).item() * len(p)
      return total / len(pred)
explanation:
  en: |
    A mean of means gives each *batch* an equal say. A training loop reports its loss the same way:
    `item()` leaves each batch's graph behind.
  zh: |
    对平均值再求平均，是让每个**批量**分量相同。训练循环汇报损失时也是这样做的：用 `item()` 就不会把每个批量的计算图也带上。

mistakes:
  - misconception: mean-of-means
    code: *bug
    feedback:
      en: Each batch counts equally, so the samples of a small batch count for more. Weigh each batch by its length.
      zh: 每个批量的分量相同，小批量里的样本就占得更多。请按批量的长度加权。
  - misconception: batches-are-full
    code: |
      import torch.nn.functional as F

      def epoch_loss(pred, target, size):
          total = 0
          for p, t in zip(pred.split(size), target.split(size)):
              total += F.mse_loss(p, t).item() * size
          return total / len(pred)
    feedback:
      en: The last batch may hold fewer than `size`. Use its real length.
      zh: 最后一个批量可能不足 `size` 个。请用它的实际长度。

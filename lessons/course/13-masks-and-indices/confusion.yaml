version: 2
function: confusion
difficulty: hard
puzzle: true

title:
  en: What is mistaken for what
  zh: 谁被认成了谁
prompt:
  en: |
    Write `confusion(actual, guessed, n)`. Both tensors hold one class, from 0 to `n - 1`, for each
    sample. Return an `(n, n)` int64 table whose `[a, g]` counts the samples of class `a` that were
    guessed as `g`.
  zh: |
    编写 `confusion(actual, guessed, n)`。两个张量分别给出每个样本的真实类别和预测类别，取值从 0 到 `n - 1`。返回 `(n, n)` 的 int64 表，其中 `[a, g]` 是真实类别为 `a`、却被预测为 `g` 的样本数。
starter: |
  import torch

  def confusion(actual, guessed, n):
      ...

sizes: {samples: 1..9, classes: 2..4}
inputs:
  actual: {shape: [samples], dtype: int64, values: 0..classes - 1, domain: values}
  guessed: {shape: [samples], dtype: int64, values: 0..classes - 1, domain: values}
  n: classes..classes
examples:
  - {samples: 6, classes: 3, n: 3, actual: [0, 0, 1, 2, 2, 2], guessed: [0, 1, 1, 0, 2, 2]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Each sample is a vote for one cell, and cells repeat.
    zh: 每个样本都给某一个格子投一票，而格子是会重复的。
  - en: The address sum turns a row and a column into a single slot number.
    zh: 用地址公式可以把行号和列号合成一个槽位编号。
  - en: Scatter-add ones into `n * n` zeros at `actual * n + guessed`, and view the result as a table.
    zh: 在 `n * n` 个 0 上，按 `actual * n + guessed` 用 `scatter_add` 累加 1，再把结果看成一张表。
solution: |
  def confusion(actual, guessed, n):
      slots = actual * n + guessed
      counts = torch.zeros(n * n, dtype=torch.int64)
      return counts.scatter_add(0, slots, torch.ones_like(slots)).view(n, n)
explanation:
  en: |
    A table with strides `(n, 1)` keeps `[a, g]` in slot `a * n + g`. Working out the slots yourself
    turns counting in two dims into counting in one.
  zh: |
    步长为 `(n, 1)` 的表把 `[a, g]` 存在槽位 `a * n + g`。自己算出槽位，二维的计数就变成了一维的计数。

mistakes:
  - misconception: repeated-indices-add
    code: |
      def confusion(actual, guessed, n):
          counts = torch.zeros(n, n, dtype=torch.int64)
          counts[actual, guessed] += 1
          return counts
    feedback:
      en: No count gets past 1, because `+=` adds once however often a pair repeats.
      zh: 计数永远不超过 1，因为同一对索引无论重复多少次，`+=` 都只加一次。
  - misconception: dims-mixed-up
    code: |
      def confusion(actual, guessed, n):
          slots = guessed * n + actual
          counts = torch.zeros(n * n, dtype=torch.int64)
          return counts.scatter_add(0, slots, torch.ones_like(slots)).view(n, n)
    feedback:
      en: Your table is transposed. The true class is the row, so it takes the stride `n`.
      zh: 你的表是转置的。真实类别是行号，所以乘步长 `n` 的应该是它。

version: 2
function: snapshot
difficulty: easy

title:
  en: A snapshot that lasts
  zh: 留得住的快照
prompt:
  en: |
    Write `snapshot(x)`. It returns a tensor with the values that `x` has now, which no later
    write to `x` can change.
  zh: |
    编写 `snapshot(x)`，返回一个张量，保存 `x` 此刻的值。之后无论怎样写入 `x`，它都不会变。
starter: |
  import torch

  def snapshot(x):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 2, cols: 3}
rules: [copy, keeps-inputs]

hints:
  - en: The result needs a storage of its own.
    zh: 结果需要有自己的存储。
  - en: |
      `x[:]` copies a list, but not a tensor. Nor does `detach`.
    zh: |
      `x[:]` 能复制列表，却不能复制张量。`detach` 也不能。
  - en: One method always copies, and takes no arguments.
    zh: 有一个方法总是会复制，而且不需要参数。
solution: |
  def snapshot(x):
      return x.clone()
explanation:
  en: |
    `clone()` always makes a new storage. For a model's weights, write `x.detach().clone()`, so
    that the snapshot is not tracked for gradients either.
  zh: |
    `clone()` 总会新建一块存储。保存模型权重时请写 `x.detach().clone()`，这样快照也不会被跟踪梯度。

mistakes:
  - misconception: detach-copies
    code: |
      def snapshot(x):
          return x.detach()
    feedback:
      en: This is a new tensor over the same storage, as you get from `detach()` or `x[:]`. You need new memory.
      zh: 这只是同一块存储上的一个新张量，`detach()` 和 `x[:]` 都是如此。你需要的是新内存。
  - misconception: numpy-names
    code: |
      def snapshot(x):
          return x.copy()
    feedback:
      en: Lists and NumPy arrays have `copy()`. For a tensor, the name is `clone()`.
      zh: 列表和 NumPy 数组有 `copy()`，张量的对应方法叫 `clone()`。

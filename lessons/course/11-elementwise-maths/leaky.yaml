version: 2
function: leaky
difficulty: medium

title:
  en: A leaky ReLU
  zh: 带泄漏的 ReLU
prompt:
  en: |
    Write `leaky(x)`. Positive values pass through unchanged, and all others are multiplied by
    0.1. Return a new tensor, and use no loop.
  zh: |
    编写 `leaky(x)`：正数原样保留，其余的值乘以 0.1。请返回新张量，不要用循环。
starter: |
  import torch

  def leaky(x):
      ...

sizes: {rows: 1..3, cols: 2..5}
inputs:
  x: {shape: [rows, cols], dtype: float32}
examples:
  - {rows: 2, cols: 3, x: [[-20, 5, -10], [3, -5, 8]]}
rules: [keeps-inputs, no-loops]
forbidden: [leaky_relu]

hints:
  - en: Each element takes one of two branches.
    zh: 每个元素要走两个分支中的一个。
  - en: Work out both branches for the whole tensor, and then choose with a mask.
    zh: 先对整个张量算出两个分支，再用掩码来选。
  - en: In `torch.where(x > 0, a, b)`, `a` is for the positive values.
    zh: 在 `torch.where(x > 0, a, b)` 中，`a` 对应正数。
solution: |
  def leaky(x):
      return torch.where(x > 0, x, x * 0.1)
explanation:
  en: |
    `x * 0.1` is worked out everywhere, and used only where the mask is false.
    `torch.maximum(x, x * 0.1)` gives the same values with no mask.
  zh: |
    `x * 0.1` 在所有位置都算了，但只在掩码为假的位置被选用。`torch.maximum(x, x * 0.1)` 不用掩码也能得到同样的值。

mistakes:
  - misconception: if-on-a-tensor
    code: |
      def leaky(x):
          return x if x > 0 else x * 0.1
    feedback:
      en: Python's `if` makes one choice for the whole tensor. `torch.where` makes one for each element.
      zh: Python 的 `if` 只能为整个张量做一次选择，`torch.where` 才能为每个元素各选一次。
  - misconception: operands-swapped
    code: |
      def leaky(x):
          return torch.where(x > 0, x * 0.1, x)
    feedback:
      en: The branches are the wrong way round. The first is used where the mask is true.
      zh: 两个分支写反了。掩码为真时选的是第一个。

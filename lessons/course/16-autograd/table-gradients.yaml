version: 2
function: table_gradients
difficulty: hard
puzzle: true

title:
  en: Be the backward pass
  zh: 亲手做反向传播
prompt:
  en: |
    A times table is `y = a[:, None] * b`, and `upstream[i, j]` is the gradient of the loss with
    respect to `y[i, j]`. Write `table_gradients(a, b, upstream)`, which returns the gradients of
    `a` and of `b`. Do it by hand: the tensors are integers, so autograd cannot help.
  zh: |
    乘法表是 `y = a[:, None] * b`，`upstream[i, j]` 是损失对 `y[i, j]` 的梯度。编写 `table_gradients(a, b, upstream)`，返回 `a` 和 `b` 的梯度。请手算：这些张量都是整数，自动求导帮不上忙。
starter: |
  import torch

  def table_gradients(a, b, upstream):
      ...

sizes: {n: 1..4, m: 1..4}
inputs:
  a: {shape: [n], dtype: int64, values: 1..6, domain: any}
  b: {shape: [m], dtype: int64, values: 2..9, domain: any}
  upstream: {shape: [n, m], dtype: int64, values: -3..4, domain: any}
examples:
  - {n: 2, m: 3, a: [1, 2], b: [3, 5, 7], upstream: [[1, 0, 0], [0, 1, 1]]}
rules: [keeps-inputs, no-loops]
forbidden: [backward, grad]

hints:
  - en: Nudge `a[i]`. Which cells of `y` move, and how fast?
    zh: 动一动 `a[i]`：`y` 的哪些格子会跟着变？变得多快？
  - en: All of row `i` moves, and cell `j` moves `b[j]` times as fast. Weigh each cell by `upstream`.
    zh: 第 `i` 行全都会变，其中第 `j` 格的变化是它的 `b[j]` 倍。再用 `upstream` 给每一格加权。
  - en: For each input, multiply `upstream` by the other one, and sum along the dim that was stretched.
    zh: 对每个输入，用 `upstream` 乘以另一个输入，再沿着被拉伸的那一维求和。
solution: |
  def table_gradients(a, b, upstream):
      for_a = (upstream * b).sum(dim=1)
      for_b = (upstream * a[:, None]).sum(dim=0)
      return for_a, for_b
explanation:
  en: |
    A product passes each side the other side's value, and a broadcast turns into a sum. Multiplying
    and then summing is a matrix product, so this is also `upstream @ b, a @ upstream`.
  zh: |
    乘法把另一方的值传给每一方，而广播变成求和。先乘后加就是矩阵乘法，所以答案也可以写成 `upstream @ b, a @ upstream`。

mistakes:
  - misconception: gradient-keeps-broadcast
    code: |
      def table_gradients(a, b, upstream):
          return upstream * b, upstream * a[:, None]
    feedback:
      en: A gradient has the shape of its tensor. Each element was used many times, so add up its shares.
      zh: 梯度的形状与它的张量相同。每个元素都被用了多次，要把各份加起来。
  - misconception: wrong-gradient
    code: |
      def table_gradients(a, b, upstream):
          return upstream.sum(dim=1), upstream.sum(dim=0)
    feedback:
      en: That would be right for `a[:, None] + b`. In a product, each side's rate is the other side's value.
      zh: 这是 `a[:, None] + b` 的梯度。在乘法中，每一方的变化率是另一方的值。

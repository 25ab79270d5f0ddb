version: 2
function: linear_layer
difficulty: easy

title:
  en: A linear layer
  zh: 线性层
prompt:
  en: |
    Write `linear_layer(x, weight, bias)`. `x` is `(N, features)`, `weight` has **a row for each
    output**, `(outputs, features)`, and `bias` is `(outputs,)`. Element `[i, j]` of the result is
    the dot product of `x[i]` and `weight[j]`, plus `bias[j]`.
  zh: |
    编写 `linear_layer(x, weight, bias)`。`x` 的形状是 `(N, features)`；`weight` 的**每一行对应一个输出**，形状是 `(outputs, features)`；`bias` 的形状是 `(outputs,)`。结果的 `[i, j]` 等于 `x[i]` 与 `weight[j]` 的点积再加上 `bias[j]`。
starter: |
  import torch

  def linear_layer(x, weight, bias):
      ...

sizes: {N: 1..4, features: 1..4, outputs: 1..4}
inputs:
  x: {shape: [N, features], values: -4..4, domain: any}
  weight: {shape: [outputs, features], values: -3..3, domain: any}
  bias: {shape: [outputs], values: 1..9, domain: any}
examples:
  - {N: 2, features: 3, outputs: 4}
  - {N: 1, features: 2, outputs: 2, x: [[0.1, 0.7]], weight: [[1.3, 0.9], [2.1, 0.3]], bias: [3.3, 5.7]}
rules: [keeps-inputs, no-loops]
forbidden: [linear]

hints:
  - en: Write the two shapes side by side. Which size must be in the middle?
    zh: 把两个形状并排写出来。哪个大小应该在中间？
  - en: You need `(N, features) @ (features, outputs)`.
    zh: 你需要的是 `(N, features) @ (features, outputs)`。
  - en: Transpose `weight`. The bias then broadcasts by itself.
    zh: 把 `weight` 转置，偏置自己会广播。
solution: |
  def linear_layer(x, weight, bias):
      return x @ weight.t() + bias
explanation:
  en: |
    `torch.nn.Linear` stores its weight in just this way. The transpose is a view, and `(outputs,)`
    lines up with the last dim of the product.
  zh: |
    `torch.nn.Linear` 正是这样存放权重的。转置只是视图，而 `(outputs,)` 恰好与乘积的最后一维对齐。

mistakes:
  - misconception: star-is-matmul
    code: |
      def linear_layer(x, weight, bias):
          return x @ weight + bias
    feedback:
      en: A product pairs rows on the left with columns on the right, but `weight` keeps each output in a row.
      zh: 矩阵乘法让左边的行与右边的列配对，可 `weight` 是把每个输出放在一行里的。
  - misconception: dims-mixed-up
    code: |
      def linear_layer(x, weight, bias):
          return weight @ x.t() + bias[:, None]
    feedback:
      en: The numbers are right, but transposed. The left side supplies the rows, so `x` goes there.
      zh: 数值对了，但结果是转置的。结果的行来自左边，所以 `x` 应该放在左边。

version: 2
function: two_layers
difficulty: easy

title:
  en: A perceptron by hand
  zh: 手写多层感知机
prompt:
  en: |
    Write `two_layers(x, w1, b1, w2, b2)`: a linear layer, a ReLU, and another linear layer, with no
    `torch.nn`. `x` is `(N, features)`. Each weight has a row for each output, as in `nn.Linear`.
  zh: |
    不使用 `torch.nn`，编写 `two_layers(x, w1, b1, w2, b2)`：先是线性层，再是 ReLU，最后又是线性层。`x` 的形状是 `(N, features)`。与 `nn.Linear` 一样，每个权重的一行对应一个输出。
starter: |
  import torch

  def two_layers(x, w1, b1, w2, b2):
      ...

sizes: {N: 1..3, features: 1..3, hidden: 1..4, outputs: 1..3}
inputs:
  x: {shape: [N, features], values: -4..4, domain: values}
  w1: {shape: [hidden, features], values: -3..3, domain: values}
  b1: {shape: [hidden], values: -3..3, domain: values}
  w2: {shape: [outputs, hidden], values: -3..3, domain: values}
  b2: {shape: [outputs], values: -3..3, domain: values}
examples:
  - {N: 3, features: 2, hidden: 4, outputs: 2}
rules: [keeps-inputs, no-loops]
forbidden: [linear]

hints:
  - en: |
      Follow the shapes: `(N, features)`, then `(N, hidden)`, then `(N, outputs)`.
    zh: 跟着形状走：先是 `(N, features)`，再是 `(N, hidden)`，最后是 `(N, outputs)`。
  - en: One layer is `x @ w.T + b`.
    zh: 一层就是 `x @ w.T + b`。
  - en: Call `relu()` on the first layer's result, and give that to the second layer.
    zh: 对第一层的结果调用 `relu()`，再把它交给第二层。
solution: |
  def two_layers(x, w1, b1, w2, b2):
      hidden = (x @ w1.T + b1).relu()
      return hidden @ w2.T + b2
explanation:
  en: |
    This is all that `nn.Sequential` does with those three layers. The last layer has no ReLU after
    it, so the model can give negative answers too.
  zh: |
    `nn.Sequential` 对这三层所做的也就是这些。最后一层之后没有 ReLU，这样模型才能给出负的结果。

mistakes:
  - misconception: missing-activation
    code: |
      def two_layers(x, w1, b1, w2, b2):
          hidden = (x @ w1.T + b1)
          return hidden @ w2.T + b2
    feedback:
      en: With no ReLU between them, the two layers act as a single linear one.
      zh: 中间没有 ReLU，两层就只相当于一个线性层。
  - misconception: activation-at-the-end
    code: |
      def two_layers(x, w1, b1, w2, b2):
          hidden = (x @ w1.T + b1).relu()
          return (hidden @ w2.T + b2).relu()
    feedback:
      en: The ReLU goes between the layers only. After the last one, it wipes out negative answers.
      zh: ReLU 只放在两层之间。放在最后一层之后，会把负的结果全部抹掉。
  - misconception: weight-is-in-by-out
    code: |
      def two_layers(x, w1, b1, w2, b2):
          hidden = (x @ w1 + b1).relu()
          return hidden @ w2 + b2
    feedback:
      en: A weight is `(out, in)`, so it needs a transpose before `x` can meet it.
      zh: 权重的形状是 `(out, in)`，要先转置才能与 `x` 相乘。

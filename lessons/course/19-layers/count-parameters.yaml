version: 2
function: count_parameters
difficulty: easy

title:
  en: Count the parameters
  zh: 数一数参数
prompt:
  en: |
    A model is `nn.Linear(inputs, hidden)`, a ReLU, and `nn.Linear(hidden, outputs)`. Write
    `count_parameters(inputs, hidden, outputs)`, which returns how many numbers it has to learn.
    Work it out with arithmetic, and make no layer.
  zh: |
    一个模型依次由 `nn.Linear(inputs, hidden)`、ReLU 和 `nn.Linear(hidden, outputs)` 组成。编写 `count_parameters(inputs, hidden, outputs)`，返回它一共有多少个数要学。请直接用算术求出，不要创建层。
starter: |
  import torch

  def count_parameters(inputs, hidden, outputs):
      ...

inputs:
  inputs: 1..800
  hidden: 1..200
  outputs: 1..20
examples:
  - {inputs: 4, hidden: 3, outputs: 2}
  - {inputs: 784, hidden: 128, outputs: 10}
forbidden: [Linear]

hints:
  - en: Count each linear layer apart. ReLU has no parameters.
    zh: 两个线性层分开数。ReLU 没有参数。
  - en: A layer has a weight of shape `(out, in)`, and a bias of shape `(out,)`.
    zh: 每层有一个形状为 `(out, in)` 的权重和一个形状为 `(out,)` 的偏置。
  - en: The first layer has `hidden * inputs + hidden` numbers.
    zh: 第一层有 `hidden * inputs + hidden` 个数。
solution: |
  def count_parameters(inputs, hidden, outputs):
      first = hidden * inputs + hidden
      second = outputs * hidden + outputs
      return first + second
explanation:
  en: |
    With 784, 128 and 10 that is 101,770, and nearly all are in the first weight. On a real model,
    use `sum(p.numel() for p in model.parameters())`.
  zh: |
    取 784、128 和 10 时结果是 101,770，其中绝大部分在第一层的权重里。对真实的模型，可以用 `sum(p.numel() for p in model.parameters())`。

mistakes:
  - misconception: forgotten-bias
    code: |
      def count_parameters(inputs, hidden, outputs):
          first = hidden * inputs
          second = outputs * hidden
          return first + second
    feedback:
      en: You counted the weights alone. Each layer also has a bias for each of its outputs.
      zh: 你只数了权重。每一层的每个输出还各有一个偏置。
  - misconception: bias-per-input
    code: |
      def count_parameters(inputs, hidden, outputs):
          first = hidden * inputs + inputs
          second = outputs * hidden + hidden
          return first + second
    feedback:
      en: A bias is added after the product, so there is one for each output, not for each input.
      zh: 偏置是在乘法之后加上的，所以是每个输出一个，而不是每个输入一个。

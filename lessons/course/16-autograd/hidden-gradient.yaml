version: 2
function: hidden_gradient
kind: fix
difficulty: medium

title:
  en: A look at the middle
  zh: 看一眼中间层
prompt:
  en: |
    `hidden_gradient(x, weight)` should return the gradient of the loss with respect to `hidden`,
    the result in the middle. It returns `None`. Fix it.
  zh: |
    `hidden_gradient(x, weight)` 应返回损失对中间结果 `hidden` 的梯度，现在却返回 `None`。请修好它。
starter: &bug |
  import torch

  def hidden_gradient(x, weight):
      w = weight.detach().requires_grad_()
      hidden = x * w
      (hidden**2).sum().backward()
      return hidden.grad

sizes: {n: 1..4}
inputs:
  x: {shape: [n], values: 2..5, domain: any}
  weight: {shape: [n], values: 1..3, domain: any}
examples:
  - {n: 3, x: [2, 3, 4], weight: [1, 2, 1]}
rules: [keeps-inputs]

hints:
  - en: Is `hidden` a leaf?
    zh: 想一想，`hidden` 是叶子张量吗？
  - en: Its gradient is worked out and then dropped, unless you ask in time.
    zh: 它的梯度算出来之后就会被丢掉，除非你事先提出要求。
  - en: Call `hidden.retain_grad()` before `backward`.
    zh: 在 `backward` 之前调用 `hidden.retain_grad()`。
solution: |
  def hidden_gradient(x, weight):
      w = weight.detach().requires_grad_()
      hidden = x * w
      hidden.retain_grad()
      (hidden**2).sum().backward()
      return hidden.grad
explanation:
  en: |
    `retain_grad()` asks `backward` to keep a copy as it passes. Keeping one for each result would
    take about as much memory again as the results themselves.
  zh: |
    `retain_grad()` 让 `backward` 在经过时留下一份梯度。如果每个中间结果都留一份，就要再多用差不多同样多的内存。

mistakes:
  - misconception: every-tensor-gets-grad
    code: *bug
    feedback:
      en: Only leaves keep their gradient, and `hidden` is a result. Ask for it to be kept, before `backward` runs.
      zh: 只有叶子张量会保留梯度，而 `hidden` 是运算结果。请在 `backward` 运行之前要求保留它。
  - misconception: wrong-gradient
    code: |
      def hidden_gradient(x, weight):
          w = weight.detach().requires_grad_()
          hidden = x * w
          (hidden**2).sum().backward()
          return w.grad
    feedback:
      en: That is the gradient of `w`, one step further back. It has been multiplied by `x` on the way.
      zh: 这是 `w` 的梯度，多往回走了一步，途中已经乘上了 `x`。

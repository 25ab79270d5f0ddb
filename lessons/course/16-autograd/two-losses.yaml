version: 2
function: two_losses
kind: fix
difficulty: medium

title:
  en: The penalty that does nothing
  zh: 不起作用的惩罚项
prompt:
  en: |
    `two_losses(weight, target)` should return the gradient of an error plus a penalty. It runs, but
    the penalty has no effect on the result. Fix it.
  zh: |
    `two_losses(weight, target)` 应返回“误差加惩罚项”的梯度。它能运行，可惩罚项对结果毫无影响。请修好它。
starter: &bug |
  import torch

  def two_losses(weight, target):
      w = weight.detach().requires_grad_()
      error = ((w - target) ** 2).sum()
      penalty = (w * w).sum().item()
      (error + 0.5 * penalty).backward()
      return w.grad

sizes: {n: 1..4}
inputs:
  weight: {shape: [n], values: 1..5, domain: any}
  target: {shape: [n], values: -4..0, domain: any}
examples:
  - {n: 3, weight: [1, 2, 3], target: [0, -1, 0]}
  - {n: 2, weight: [3.3, 7.1], target: [1.7, 0.9]}
rules: [keeps-inputs]

hints:
  - en: Follow each path from the loss back to `w`. Is it made of tensors all the way?
    zh: 从损失出发，沿每条路走回 `w`。一路上都是张量吗？
  - en: A Python number has no `grad_fn`.
    zh: Python 的数字没有 `grad_fn`。
  - en: Keep the penalty as a tensor.
    zh: 让惩罚项保持为张量。
solution: |
  def two_losses(weight, target):
      w = weight.detach().requires_grad_()
      error = ((w - target) ** 2).sum()
      penalty = (w * w).sum()
      (error + 0.5 * penalty).backward()
      return w.grad
explanation:
  en: |
    `item()` keeps the value and loses the history, so the loss looks right while its gradient is
    wrong. Use it for printing, and not on the way to `backward`.
  zh: |
    `item()` 保留数值却丢掉计算历史，所以损失看上去没问题，梯度却是错的。它只适合用来打印，不要用在通往 `backward` 的路上。

mistakes:
  - misconception: item-keeps-graph
    code: *bug
    feedback:
      en: The penalty has left the graph, and counts as a constant. Wrapping it in a new tensor does not bring its history back.
      zh: 惩罚项已经脱离了计算图，被当成常数。把它重新包成张量也找不回它的计算历史。
  - misconception: item-keeps-graph
    code: |
      def two_losses(weight, target):
          w = weight.detach().requires_grad_()
          error = ((w - target) ** 2).sum().item()
          penalty = (w * w).sum()
          (error + 0.5 * penalty).backward()
          return w.grad
    feedback:
      en: Now it is the error that has left the graph. Both terms must stay tensors.
      zh: 现在轮到误差脱离计算图了。两项都必须保持为张量。

version: 2
function: descend
kind: fix
difficulty: medium

title:
  en: The loop that overshoots
  zh: 冲过头的循环
prompt:
  en: |
    `descend(start, steps)` should take `steps` steps of size 0.25 down the loss `(w * w).sum()`,
    which halves `w` each time. The first step is right, and the others are not. Fix it.
  zh: |
    `descend(start, steps)` 应沿损失 `(w * w).sum()` 以 0.25 的学习率下降 `steps` 步，每一步都让 `w` 减半。现在第一步是对的，后面的都不对。请修好它。
starter: &bug |
  import torch

  def descend(start, steps):
      w = start.clone().requires_grad_()
      for _ in range(steps):
          (w * w).sum().backward()
          with torch.no_grad():
              w -= 0.25 * w.grad
      return w.detach()

sizes: {n: 1..3}
inputs:
  start: {shape: [n], values: 1..16, domain: any}
  steps: 0..4
examples:
  - {n: 2, steps: 3, start: [8, 16]}
rules: [keeps-inputs]

hints:
  - en: What is in `w.grad` when the second step begins?
    zh: 第二步开始时，`w.grad` 里是什么？
  - en: Each `backward` adds to what is already there.
    zh: 每次 `backward` 都是在已有的值上累加。
  - en: After the update, inside the loop, set `w.grad = None`.
    zh: 在循环内部、更新之后，设置 `w.grad = None`。
solution: |
  def descend(start, steps):
      w = start.clone().requires_grad_()
      for _ in range(steps):
          (w * w).sum().backward()
          with torch.no_grad():
              w -= 0.25 * w.grad
          w.grad = None
      return w.detach()
explanation:
  en: |
    Without the reset, each step uses the sum of all the gradients so far. An optimiser's
    `zero_grad()` is this line, for every weight.
  zh: |
    不清空的话，每一步用的都是迄今所有梯度之和。优化器的 `zero_grad()` 就是对每个权重执行这一行。

mistakes:
  - misconception: backward-overwrites
    code: *bug
    feedback:
      en: The old gradients are still in `w.grad`, and each `backward` adds to them. Clear it in every round.
      zh: 旧的梯度还留在 `w.grad` 里，每次 `backward` 都往上加。每一轮都要清空它。
  - misconception: cleared-too-soon
    code: |
      def descend(start, steps):
          w = start.clone().requires_grad_()
          for _ in range(steps):
              (w * w).sum().backward()
              w.grad.zero_()
              with torch.no_grad():
                  w -= 0.25 * w.grad
          return w.detach()
    feedback:
      en: You clear the gradient before using it, so `w` never moves. Clear it after the update.
      zh: 梯度还没用就被清空了，所以 `w` 一动不动。请在更新之后再清空。

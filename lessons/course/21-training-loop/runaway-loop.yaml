version: 2
function: fit_slope
kind: fix
difficulty: easy

title:
  en: The loop that will not settle
  zh: 停不下来的循环
prompt:
  en: |
    `fit_slope(x, y, steps)` should take `steps` steps of gradient descent, to find a `w` for which
    `w * x` is close to `y`. Its first step is right. After that, `w` swings past the answer and
    back. Fix it, and keep the learning rate.
  zh: |
    `fit_slope(x, y, steps)` 应该做 `steps` 步梯度下降，找到使 `w * x` 接近 `y` 的 `w`。第一步是对的，之后 `w` 却冲过了答案，来回摆动。请修好它，不要改动学习率。
starter: &bug |
  import torch
  import torch.nn.functional as F

  def fit_slope(x, y, steps):
      w = torch.zeros(1, requires_grad=True)
      opt = torch.optim.SGD([w], lr=0.1)
      for step in range(steps):
          loss = F.mse_loss(w * x, y)
          loss.backward()
          opt.step()
      return w.detach()

sizes: {N: 1..3}
inputs:
  x: {shape: [N], values: -2..2, domain: values}
  y: {shape: [N], values: -6..6, domain: values}
  steps: 1..4
examples:
  - {N: 2, steps: 3, x: [1, 2], y: [3, 6]}
  - {N: 1, steps: 2, x: [1], y: [0.05]}
rules: [keeps-inputs]

hints:
  - en: A turn has five jobs. Which one is missing?
    zh: 每次迭代要做五件事，少了哪一件？
  - en: What is in `w.grad` when the second `backward` starts?
    zh: 第二次 `backward` 开始时，`w.grad` 里是什么？
  - en: Call `opt.zero_grad()` at the start of each turn.
    zh: 在每次迭代的开头调用 `opt.zero_grad()`。
solution: |
  import torch.nn.functional as F

  def fit_slope(x, y, steps):
      w = torch.zeros(1, requires_grad=True)
      opt = torch.optim.SGD([w], lr=0.1)
      for step in range(steps):
          opt.zero_grad()
          loss = F.mse_loss(w * x, y)
          loss.backward()
          opt.step()
      return w.detach()
explanation:
  en: |
    Without `zero_grad`, each step uses the sum of all the gradients so far, so `w` is still being
    pushed when it reaches the answer. Clearing them just after `step` works too.
  zh: |
    没有 `zero_grad`，每一步用的都是迄今所有梯度之和，所以 `w` 到达答案时仍在被往前推。紧接在 `step` 之后清空梯度也可以。

mistakes:
  - misconception: gradients-reset-themselves
    code: *bug
    feedback:
      en: |
        `backward` adds to `.grad`, and `step` does not clear it. Each turn must clear the old
        gradient.
      zh: |
        `backward` 往 `.grad` 上累加，`step` 又不会清空它。每次迭代都必须清掉旧的梯度。
  - misconception: cleared-too-late
    code: |
      import torch.nn.functional as F

      def fit_slope(x, y, steps):
          w = torch.zeros(1, requires_grad=True)
          opt = torch.optim.SGD([w], lr=0.1)
          for step in range(steps):
              loss = F.mse_loss(w * x, y)
              loss.backward()
              opt.zero_grad()
              opt.step()
          return w.detach()
    feedback:
      en: The gradient is cleared before `step` can use it, so `w` does not move. Clear it before `backward`.
      zh: 梯度还没被 `step` 用到就清空了，所以 `w` 一动不动。请在 `backward` 之前清空。

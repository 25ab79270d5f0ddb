version: 2
function: one_step
kind: fix
difficulty: easy

title:
  en: Off the record
  zh: 这一步不要记录
prompt:
  en: |
    `one_step(start, target)` should take one step of size 0.25 against the gradient of the squared
    error, and return the new weights. PyTorch refuses the update. Fix it.
  zh: |
    `one_step(start, target)` 应沿平方误差梯度的反方向、以 0.25 的学习率走一步，并返回新的权重。可 PyTorch 拒绝执行更新。请修好它。
starter: &bug |
  import torch

  def one_step(start, target):
      w = start.clone().requires_grad_()
      ((w - target) ** 2).sum().backward()
      w -= 0.25 * w.grad
      return w.detach()

sizes: {n: 1..4}
inputs:
  start: {shape: [n], values: 1..8, domain: any}
  target: {shape: [n], values: -4..0, domain: any}
examples:
  - {n: 3, start: [4, 2, 6], target: [0, -2, 0]}
  - {n: 2, start: [3.3, 7.1], target: [1.7, 0.9]}
rules: [keeps-inputs]

hints:
  - en: Read the error. What kind of tensor may not be changed in place while PyTorch records?
    zh: 读一读报错：PyTorch 正在记录时，哪种张量不允许原地修改？
  - en: The loss must be recorded, and the update must not.
    zh: 损失必须被记录，更新则不能被记录。
  - en: Put the `-=` line, and only that line, under `with torch.no_grad():`.
    zh: 把 `-=` 那一行，而且只把那一行，放到 `with torch.no_grad():` 之下。
solution: |
  def one_step(start, target):
      w = start.clone().requires_grad_()
      ((w - target) ** 2).sum().backward()
      with torch.no_grad():
          w -= 0.25 * w.grad
      return w.detach()
explanation:
  en: |
    Under `no_grad` the write changes the slots and adds no history, so `w` is still a leaf, ready
    for the next step. An optimiser's `step()` does this for every weight.
  zh: |
    在 `no_grad` 之下，写入只改变槽位而不添加计算历史，所以 `w` 仍然是叶子张量，可以接着走下一步。优化器的 `step()` 对每个权重做的就是这件事。

mistakes:
  - misconception: update-is-recorded
    code: *bug
    feedback:
      en: A leaf that requires a gradient cannot be changed in place while PyTorch records. Pause the recording for the update alone.
      zh: PyTorch 正在记录时，需要梯度的叶子张量不能原地修改。请只在更新这一步暂停记录。
  - misconception: wrong-sign
    code: |
      def one_step(start, target):
          w = start.clone().requires_grad_()
          ((w - target) ** 2).sum().backward()
          with torch.no_grad():
              w += 0.25 * w.grad
          return w.detach()
    feedback:
      en: The gradient points uphill, so adding it makes the loss larger.
      zh: 梯度指向上坡的方向，加上它只会让损失变大。

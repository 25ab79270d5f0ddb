version: 2
function: slopes
difficulty: easy

title:
  en: Let PyTorch do the calculus
  zh: 让 PyTorch 来求导
prompt:
  en: |
    Write `slopes(x)`. For each element of the float vector `x`, it returns the slope of the curve
    `x * x.sin()` at that point. `x` arrives as a plain tensor that does not require a gradient.
  zh: |
    编写 `slopes(x)`，对浮点向量 `x` 的每个元素，返回曲线 `x * x.sin()` 在该点的斜率。传入的 `x` 是不需要梯度的普通张量。
starter: |
  import torch

  def slopes(x):
      ...

sizes: {n: 1..5}
inputs:
  x: {shape: [n], values: -3..3, domain: any}
examples:
  - {n: 4, x: [-1, 0, 1, 2]}
rules: [no-loops]

hints:
  - en: Make a leaf first, with `x.detach().requires_grad_()`.
    zh: 先用 `x.detach().requires_grad_()` 得到一个叶子张量。
  - en: To start `backward` you need a single number. Which reduction leaves each element's slope as it is?
    zh: 调用 `backward` 需要单独一个数。哪种归约不会改变各元素的斜率？
  - en: Sum the curve's values, call `backward()`, and return the leaf's `.grad`.
    zh: 把曲线的各个值求和，调用 `backward()`，再返回叶子张量的 `.grad`。
solution: |
  def slopes(x):
      leaf = x.detach().requires_grad_()
      (leaf * leaf.sin()).sum().backward()
      return leaf.grad
explanation:
  en: |
    Each element affects only its own term of the sum, so one `backward` gives all the slopes.
    `detach()` makes a new tensor to mark, and the caller's `x` stays unmarked.
  zh: |
    每个元素只影响总和中属于自己的那一项，所以一次 `backward` 就能得到所有斜率。`detach()` 给出一个新张量供我们标记，调用者的 `x` 不受影响。

mistakes:
  - misconception: backward-needs-scalar
    code: |
      def slopes(x):
          leaf = x.detach().requires_grad_()
          (leaf * leaf.sin()).backward()
          return leaf.grad
    feedback:
      en: A plain `backward()` starts from one number. Sum the values first.
      zh: 不带参数的 `backward()` 要从单独一个数出发。请先求和。
  - misconception: mean-scales-gradient
    code: |
      def slopes(x):
          leaf = x.detach().requires_grad_()
          (leaf * leaf.sin()).mean().backward()
          return leaf.grad
    feedback:
      en: A mean divides every slope by the number of elements. Use a sum.
      zh: 求平均会让每个斜率都除以元素个数。请改用求和。

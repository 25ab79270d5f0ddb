version: 2
function: count_down
difficulty: easy

title:
  en: Lift-off
  zh: 倒计时
prompt:
  en: |
    Write `count_down(n)`. It returns the integers from `n` down to 0, with both ends included.
    Use no loop.
  zh: |
    编写 `count_down(n)`，返回从 `n` 倒数到 0 的整数张量，两端都包含。不要用循环。
starter: |
  import torch

  def count_down(n):
      ...

inputs:
  n: 0..12
examples:
  - {n: 5}
rules: [no-loops]

hints:
  - en: How would you write it with Python's `range`?
    zh: 用 Python 的 `range` 你会怎么写？
  - en: A step may be negative.
    zh: 间隔可以是负数。
  - en: |
      `arange` stops before its end, so to reach 0 the end must be -1.
    zh: |
      `arange` 不含终点，要数到 0，终点就得写 -1。
solution: |
  def count_down(n):
      return torch.arange(n, -1, -1)
explanation:
  en: |
    `arange` leaves out its end in either direction. With whole-number arguments it gives `int64`.
  zh: |
    不管往哪个方向数，`arange` 都不含终点。参数都是整数时，结果是 `int64`。

mistakes:
  - misconception: off-by-one
    code: |
      def count_down(n):
          return torch.arange(n, 0, -1)
    feedback:
      en: This stops at 1, because the end is left out. Go one further.
      zh: 终点不包含在内，所以数到 1 就停了。请再多走一步。
  - misconception: default-is-float
    code: |
      def count_down(n):
          return torch.linspace(n, 0, n + 1)
    feedback:
      en: The values are right, but `linspace` gives floats. For whole numbers, use `arange`.
      zh: 值是对的，但 `linspace` 给出的是浮点数。整数请用 `arange`。

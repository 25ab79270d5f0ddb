version: 2
function: running_average
difficulty: medium

title:
  en: A running average
  zh: 滑动平均
prompt:
  en: |
    Write `running_average(average, x)`. It updates `average` **in place**, to three quarters of
    itself plus one quarter of `x`. Leave `x` as it is, and return nothing.
  zh: |
    编写 `running_average(average, x)`：**原地**更新 `average`，新值是它自身的四分之三加上 `x` 的四分之一。不要改动 `x`，也不要返回任何东西。
starter: |
  import torch

  def running_average(average, x):
      ...

sizes: {n: 1..6}
inputs:
  average: {shape: [n], dtype: float32, values: 1..20, domain: any}
  x: {shape: [n], dtype: float32, values: 21..40, domain: any}
examples:
  - {n: 3, average: [4, 8, 12], x: [24, 40, 28]}
  - {n: 3, average: [0.1, -2.7, 30.3], x: [3.3, 1.1, -20.7]}
rules: [in-place]

hints:
  - en: |
      It takes two writes: shrink `average`, and then add to it.
    zh: 需要写两次：先把 `average` 缩小，再往上加。
  - en: Only the operations on `average` should be in place.
    zh: 只有对 `average` 的操作才应该是原地的。
  - en: Begin with `average.mul_(0.75)`, and then add `x * 0.25`.
    zh: 先写 `average.mul_(0.75)`，再加上 `x * 0.25`。
solution: |
  def running_average(average, x):
      average.mul_(0.75).add_(x * 0.25)
explanation:
  en: |
    `mul_` returns `average` itself, so `add_` writes to the same slots. Optimisers update their
    state like this. `add_(x, alpha=0.25)` saves even the temporary tensor.
  zh: |
    `mul_` 返回的就是 `average` 本身，所以 `add_` 写入的是同一批槽位。优化器就是这样更新状态的。写成 `add_(x, alpha=0.25)`，连临时张量都省了。

mistakes:
  - misconception: rebinding-writes
    code: |
      def running_average(average, x):
          average = average * 0.75 + x * 0.25
    feedback:
      en: The formula is right, but its result goes into a new tensor. The caller's `average` is untouched.
      zh: 公式是对的，但结果放进了新张量，调用者的 `average` 没有变。
  - misconception: in-place-is-local
    code: |
      def running_average(average, x):
          average.mul_(0.75).add_(x.mul_(0.25))
    feedback:
      en: |
        `average` is right, but `x` was scaled in place as well. Use a plain `*` for `x`.
      zh: |
        `average` 算对了，但 `x` 也被原地缩小了。对 `x` 请用普通的 `*`。
  - misconception: methods-mutate
    code: |
      def running_average(average, x):
          average.mul_(0.75).add(x * 0.25)
    feedback:
      en: The shrinking happened, but the sum was thrown away. Each step of the chain needs its underscore.
      zh: 缩小生效了，相加的结果却被丢掉了。链式调用的每一步都要带下划线。

version: 2
function: round_away
difficulty: hard
puzzle: true

title:
  en: Rounding as at school
  zh: 真正的四舍五入
prompt:
  en: |
    Write `round_away(x)`. It rounds each float to the nearest whole number, with halves going
    **away from zero**: 2.5 becomes 3, and −2.5 becomes −3. Keep the dtype, and use no loop.
  zh: |
    编写 `round_away(x)`：把每个浮点数舍入到最近的整数，恰在中间时**远离零**，即 2.5 变成 3，−2.5 变成 −3。保持数据类型不变，不要用循环。
starter: |
  import torch

  def round_away(x):
      ...

sizes: {n: 1..8}
inputs:
  x: {shape: [n], dtype: float32, values: -6..6, domain: any}
examples:
  - {n: 6, x: [-2.5, -1.25, -0.5, 0.5, 1.75, 2.5]}
  - {n: 8, x: [0.499, -0.499, 2.501, -2.501, 20.499, -20.499, 0.5, -0.5]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Solve it for positive values first. What can you add, so that `floor` does the job?
    zh: 先解决正数。加上多少之后，`floor` 就能完成任务？
  - en: |
      A negative value is the mirror image: subtract, and round up.
    zh: 负数正好相反：先减，再向上取整。
  - en: Choose between `(x + 0.5).floor()` and `(x - 0.5).ceil()` with `where`.
    zh: 用 `where` 在 `(x + 0.5).floor()` 和 `(x - 0.5).ceil()` 之间选择。
solution: |
  def round_away(x):
      return torch.where(x >= 0, (x + 0.5).floor(), (x - 0.5).ceil())
explanation:
  en: |
    Push each value half a step away from zero, and then drop its fraction.
    `(x + 0.5 * x.sign()).trunc()` says that without a mask.
  zh: |
    把每个值朝远离零的方向推半格，再去掉小数部分。`(x + 0.5 * x.sign()).trunc()` 是同一个意思，而且不用掩码。

mistakes:
  - misconception: round-half-up
    code: |
      def round_away(x):
          return x.round()
    feedback:
      en: |
        `round` takes a tie to the even side, so 2.5 becomes 2.
      zh: |
        `round` 遇到正中间的数会取偶数，所以 2.5 变成了 2。
  - misconception: sign-lost
    code: |
      def round_away(x):
          return (x + 0.5).floor()
    feedback:
      en: This takes every half upwards, so −2.5 becomes −2. Negative values must go the other way.
      zh: 这样所有的 .5 都向上进位，−2.5 成了 −2。负数应该朝相反的方向。

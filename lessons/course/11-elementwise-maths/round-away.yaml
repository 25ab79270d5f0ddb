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
    **away from zero**: 2.5 becomes 3, and −2.5 becomes −3. Just below a half
    is not a half: 0.49999997 becomes 0. Keep the dtype, and use no loop.
  zh: |
    编写 `round_away(x)`：把每个浮点数舍入到最近的整数，恰在中间时**远离零**，即 2.5 变成 3，−2.5 变成 −3。差一点点也不算一半：0.49999997 要变成 0。保持数据类型不变，不要用循环。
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
  - {n: 2, x: [0.49999997, -0.49999997]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Take each value apart into a whole number and a fraction. Which function gives the first?
    zh: 把每个值拆成整数部分和小数部分。哪个函数能给出整数部分？
  - en: |
      Where the fraction is at least a half, go one further from zero. `x.sign()` is 1, 0 or −1.
    zh: 小数部分达到一半时，就朝远离零的方向再走 1。`x.sign()` 的值是 1、0 或 −1。
  - en: With `whole = x.trunc()`, choose between `whole + x.sign()` and `whole` with `where`.
    zh: 令 `whole = x.trunc()`，再用 `where` 在 `whole + x.sign()` 和 `whole` 之间选择。
solution: |
  def round_away(x):
      whole = x.trunc()
      return torch.where((x - whole).abs() >= 0.5, whole + x.sign(), whole)
explanation:
  en: |
    `x - x.trunc()` is exact, so the test sees the true fraction. The familiar "add a half and round
    down" is not: the sum is itself rounded, and in `float32`, 0.49999997 + 0.5 is 1.
  zh: |
    `x - x.trunc()` 没有误差，所以比较的是真正的小数部分。常见的“加 0.5 再向下取整”则不然：加法本身也要舍入，在 `float32` 中 0.49999997 + 0.5 等于 1。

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
  - misconception: sum-is-rounded
    code: |
      def round_away(x):
          return torch.where(x >= 0, (x + 0.5).floor(), (x - 0.5).ceil())
    feedback:
      en: Nearly. In `float32`, 0.49999997 + 0.5 is rounded to 1. Test the fraction itself, before you add.
      zh: 就差一点。在 `float32` 中，0.49999997 + 0.5 会被舍入成 1。请先判断小数部分本身，再做加法。

version: 2
function: to_pixels
difficulty: medium

title:
  en: Back into bytes
  zh: 变回字节
prompt:
  en: |
    Write `to_pixels(levels)`. `levels` holds floats from 0 to 255. Return each one as the
    **nearest** whole number, in `uint8`. Leave exact halves to `round()`.
  zh: |
    编写 `to_pixels(levels)`。`levels` 是 0 到 255 之间的浮点数，请把每个值变成**最接近**的整数，以 `uint8` 返回。恰在正中间的值交给 `round()` 处理即可。
starter: |
  import torch

  def to_pixels(levels):
      ...

sizes: {n: 2..8}
inputs:
  levels: {shape: [n], dtype: float32, values: 0..255, domain: values}
examples:
  - {n: 4, levels: [0.25, 17.75, 128.0, 254.75]}
  - {n: 6, levels: [0.501, 1.499, 2.501, 127.49, 200.51, 254.501]}
rules: [keeps-inputs]

hints:
  - en: What does converting alone do to 254.75?
    zh: 只做类型转换的话，254.75 会变成多少？
  - en: There are two steps, and one of them needs the fractions to be there still.
    zh: 一共两步，其中一步必须趁小数部分还在时做。
  - en: Call `round()` first, and `to(torch.uint8)` second.
    zh: 先调用 `round()`，再调用 `to(torch.uint8)`。
solution: |
  def to_pixels(levels):
      return levels.round().to(torch.uint8)
explanation:
  en: |
    Converting chops fractions off, so on its own it makes an image slightly darker. `round()`
    changes the values but keeps the dtype, and then there is nothing left to chop.
  zh: |
    类型转换会直接截掉小数，只靠它的话，图像会略微变暗。`round()` 改变值而不改变数据类型，之后再转换就没有什么可截的了。

mistakes:
  - misconception: converting-rounds
    code: |
      def to_pixels(levels):
          return levels.to(torch.uint8)
    feedback:
      en: Converting chops the fraction off, so 17.75 becomes 17. Round before you convert.
      zh: 类型转换会截掉小数，17.75 就成了 17。请先取整，再转换。
  - misconception: dtype-left-wide
    code: |
      def to_pixels(levels):
          return levels.round()
    feedback:
      en: The values are whole now, but the dtype is still `float32`. Convert them to `uint8`.
      zh: 值已经是整数了，但数据类型仍是 `float32`。请转成 `uint8`。

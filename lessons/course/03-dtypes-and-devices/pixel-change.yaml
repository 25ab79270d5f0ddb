version: 2
function: pixel_change
difficulty: medium

title:
  en: Darker or brighter?
  zh: 变暗还是变亮？
prompt:
  en: |
    Write `pixel_change(before, after)`. Both are `uint8` images of one shape. Return how much
    each pixel rose, as `int64`. A pixel that got darker must give a negative number.
  zh: |
    编写 `pixel_change(before, after)`，两者是形状相同的 `uint8` 图像。请以 `int64` 返回每个像素增加了多少，变暗的像素应得到负数。
starter: |
  import torch

  def pixel_change(before, after):
      ...

sizes: {height: 1..3, width: 1..4}
inputs:
  before: {shape: [height, width], dtype: uint8, values: 0..255, domain: values}
  after: {shape: [height, width], dtype: uint8, values: 0..255, domain: values}
examples:
  - {height: 2, width: 2, before: [[100, 50], [255, 0]], after: [[90, 80], [0, 255]]}
rules: [keeps-inputs]

hints:
  - en: The u in `uint8` means unsigned. What is 90 − 100 there?
    zh: |
      `uint8` 里的 u 表示无符号。在这种类型里，90 − 100 等于多少？
  - en: It matters whether you convert before or after subtracting.
    zh: 先转换还是先相减，结果大不相同。
  - en: Start from `after.long()`.
    zh: 从 `after.long()` 开始写。
solution: |
  def pixel_change(before, after):
      return after.long() - before.long()
explanation:
  en: |
    In `uint8`, 90 − 100 wraps around to 246. Converting just one side is enough, because
    promotion then widens the other.
  zh: |
    在 `uint8` 里，90 − 100 会回绕成 246。其实只转换一边就够了，类型提升会把另一边也加宽。

mistakes:
  - misconception: convert-too-late
    code: |
      def pixel_change(before, after):
          return (after - before).long()
    feedback:
      en: The subtraction has already wrapped around by the time that you convert. Convert first.
      zh: 等到转换时，减法已经回绕过了。请先转换。
  - misconception: operands-swapped
    code: |
      def pixel_change(before, after):
          return before.long() - after.long()
    feedback:
      en: Every sign is wrong. A pixel that got brighter should give a positive number.
      zh: 符号全反了。变亮的像素应该得到正数。

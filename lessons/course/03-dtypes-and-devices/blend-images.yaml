version: 2
function: blend_images
kind: fix
difficulty: medium

title:
  en: Two bright images make a dark one
  zh: 两幅亮图混成了暗图
prompt:
  en: |
    `blend_images(a, b)` should average two `uint8` images, rounding down, and return `uint8`.
    Dark images blend well, but 200 and 100 give 22. Fix it.
  zh: |
    `blend_images(a, b)` 应求两幅 `uint8` 图像的平均值（向下取整），并返回 `uint8`。暗的图像没问题，可 200 和 100 却得到了 22。请修好它。
starter: &bug |
  import torch

  def blend_images(a, b):
      return (a + b) // 2

sizes: {height: 1..3, width: 1..4}
inputs:
  a: {shape: [height, width], dtype: uint8, values: 0..255, domain: values}
  b: {shape: [height, width], dtype: uint8, values: 0..255, domain: values}
examples:
  - {height: 2, width: 2, a: [[200, 10], [255, 31]], b: [[100, 30], [255, 41]]}
rules: [keeps-inputs]

hints:
  - en: The average always fits in a byte. Does everything on the way to it?
    zh: 平均值一定装得进一个字节。中间结果也装得下吗？
  - en: Convert to a roomier dtype before you add.
    zh: 相加之前，先转成更宽的类型。
  - en: Add `a.long()` and `b.long()`, halve the sum, and convert back with `to(torch.uint8)`.
    zh: 把 `a.long()` 和 `b.long()` 相加，除以 2，再用 `to(torch.uint8)` 转回去。
solution: |
  def blend_images(a, b):
      total = a.long() + b.long()
      return (total // 2).to(torch.uint8)
explanation:
  en: |
    200 + 100 wraps around to 44 before it is halved. Widen, calculate, and then narrow: every
    value along the way must fit, not only the last.
  zh: |
    200 + 100 还没来得及除以 2，就已经回绕成了 44。先加宽，再计算，最后收窄：不只是最终结果，每一个中间值都得装得下。

mistakes:
  - misconception: overflow-is-an-error
    code: *bug
    feedback:
      en: The sum is worked out in `uint8`, where it wraps around above 255. Convert before you add.
      zh: 加法是按 `uint8` 算的，超过 255 就会回绕。请先转换，再相加。
  - misconception: rounded-twice
    code: |
      def blend_images(a, b):
          return a // 2 + b // 2
    feedback:
      en: |
        Nothing overflows now, but two odd values each lose a half: 255 and 255 give 254.
      zh: 现在不溢出了，但两个奇数会各丢掉 0.5：255 和 255 得到了 254。
  - misconception: dtype-left-wide
    code: |
      def blend_images(a, b):
          return (a.long() + b.long()) // 2
    feedback:
      en: The values are right. Now convert them back to `uint8`.
      zh: 值是对的，还需要转回 `uint8`。

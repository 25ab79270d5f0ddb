version: 2
function: unit_range
difficulty: easy

title:
  en: Pixels for a model
  zh: 把像素交给模型
prompt:
  en: |
    Write `unit_range(image)`. `image` holds `uint8` pixels from 0 to 255. Return them as
    `float32`, scaled so that 0 stays 0 and 255 becomes 1. Dividing a tensor by a number divides
    every element.
  zh: |
    编写 `unit_range(image)`。`image` 是取值 0 到 255 的 `uint8` 像素。请把它们转成 `float32` 并缩放，使 0 仍是 0，255 变成 1。张量除以一个数，就是每个元素都除以这个数。
starter: |
  import torch

  def unit_range(image):
      ...

sizes: {height: 1..4, width: 1..4}
inputs:
  image: {shape: [height, width], dtype: uint8, values: 0..255, domain: values}
examples:
  - {height: 2, width: 3, image: [[0, 51, 102], [153, 204, 255]]}
rules: [keeps-inputs]

hints:
  - en: A fraction needs a float dtype.
    zh: 要表示小数，就得用浮点类型。
  - en: What must you divide 255 by, to get exactly 1?
    zh: 255 除以多少才恰好等于 1？
  - en: Convert with `float()`, and divide with `/`.
    zh: 用 `float()` 转换，再用 `/` 相除。
solution: |
  def unit_range(image):
      return image.float() / 255
explanation:
  en: |
    Nearly every image passes through this line on its way to a model, and it takes four times the
    memory afterwards. `image / 255` works too, because `/` on integers gives floats.
  zh: |
    几乎每幅图像在送进模型之前都要经过这一行，之后占用的内存是原来的四倍。直接写 `image / 255` 也行，因为 `/` 的结果总是浮点数。

mistakes:
  - misconception: off-by-one
    code: |
      def unit_range(image):
          return image.float() / 256
    feedback:
      en: There are 256 levels, but the highest is 255, so white falls just short of 1.
      zh: 亮度有 256 级，但最大值是 255，这样白色就到不了 1。
  - misconception: one-float-dtype
    code: |
      def unit_range(image):
          return image.double() / 255
    feedback:
      en: The values are right, but they are `float64`. In PyTorch, `float()` means `float32`.
      zh: 值是对的，但类型是 `float64`。在 PyTorch 里，`float()` 才是 `float32`。
  - misconception: convert-too-late
    code: |
      def unit_range(image):
          return (image // 255).float()
    feedback:
      en: |
        `//` drops the fractions before you convert, so only 0 and 1 are left. Use `/`.
      zh: |
        `//` 在转换之前就丢掉了小数，只剩下 0 和 1。请用 `/`。

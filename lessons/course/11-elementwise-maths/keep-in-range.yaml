version: 2
function: keep_in_range
difficulty: easy

title:
  en: A speed limit
  zh: 限速
prompt:
  en: |
    Write `keep_in_range(x, limit)`. It returns a new tensor in which values above `limit` become
    `limit`, values below `-limit` become `-limit`, and the rest stay as they are.
  zh: |
    编写 `keep_in_range(x, limit)`，返回一个新张量：大于 `limit` 的值变成 `limit`，小于 `-limit` 的值变成 `-limit`，其余不变。
starter: |
  import torch

  def keep_in_range(x, limit):
      ...

sizes: {n: 1..8}
inputs:
  x: {shape: [n], dtype: [int64, float32], values: -9..9, domain: any}
  limit: 0..5
examples:
  - {n: 5, limit: 4, x: [-8, -3, 0, 2, 7]}
rules: [keeps-inputs, no-loops]

hints:
  - en: One function sets both a floor and a ceiling.
    zh: 有一个函数能同时设置下限和上限。
  - en: The lower end comes first.
    zh: 下限写在前面。
  - en: Call `clamp` with `-limit` and `limit`.
    zh: 调用 `clamp`，传入 `-limit` 和 `limit`。
solution: |
  def keep_in_range(x, limit):
      return x.clamp(-limit, limit)
explanation:
  en: |
    `clamp` moves each value to the nearest point of the range. Training loops do this to
    gradients, so that one wild value cannot wreck a model.
  zh: |
    `clamp` 把每个值移到范围内离它最近的位置。训练时常这样裁剪梯度，以免个别异常值毁掉整个模型。

mistakes:
  - misconception: one-sided
    code: |
      def keep_in_range(x, limit):
          return x.clamp(max=limit)
    feedback:
      en: That is only the ceiling. Large negative values need a floor too.
      zh: 这只设了上限。很小的负数还需要一个下限。
  - misconception: in-place-is-local
    code: |
      def keep_in_range(x, limit):
          return x.clamp_(-limit, limit)
    feedback:
      en: The values are right, but the underscore overwrites the caller's tensor.
      zh: 值是对的，但带下划线的方法改写了调用者的张量。
  - misconception: sign-lost
    code: |
      def keep_in_range(x, limit):
          return x.abs().clamp(max=limit)
    feedback:
      en: |
        `abs` throws the sign away. Negative values should stay negative.
      zh: |
        `abs` 把符号丢掉了。负数应该仍是负数。

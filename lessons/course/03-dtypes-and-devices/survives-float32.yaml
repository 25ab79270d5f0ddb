version: 2
function: survives_float32
difficulty: hard
puzzle: true

title:
  en: Which ids survive?
  zh: 哪些编号能幸存？
prompt:
  en: |
    Someone wants to store large `int64` ids as `float32`. Write `survives_float32(ids)`. It
    returns a `bool` tensor that is `True` for each id that `float32` can hold exactly. `==`
    compares two tensors cell by cell. Use no loop.
  zh: |
    有人想把很大的 `int64` 编号存成 `float32`。编写 `survives_float32(ids)`，返回一个 `bool` 张量：能被 `float32` 精确表示的编号为 `True`。`==` 会逐格比较两个张量。不要用循环。
starter: |
  import torch

  def survives_float32(ids):
      ...

sizes: {n: 2..8}
inputs:
  ids: {shape: [n], dtype: int64, values: 16777200..16777260, domain: any}
examples:
  - {n: 4, ids: [16777215, 16777216, 16777217, 16777218]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Do not reason about bits. Convert, and see what has changed.
    zh: 不必推算二进制位，转换一下，看看哪些变了。
  - en: In which dtype does `==` compare a `float32` with an `int64`?
    zh: |
      `float32` 和 `int64` 用 `==` 比较时，是按哪种类型比的？
  - en: Make the round trip, to `float32` and back to `int64`, before you compare.
    zh: 先转成 `float32`，再转回 `int64`，然后才比较。
solution: |
  def survives_float32(ids):
      return ids.float().long() == ids
explanation:
  en: |
    `ids.float() == ids` promotes the right side to `float32` too, so both sides suffer the same
    rounding and always agree. The round trip brings the damaged value back to a dtype that can
    show the damage.
  zh: |
    `ids.float() == ids` 会把右边也提升成 `float32`，两边经历同样的舍入，自然总是相等。转过去再转回来，才能在看得出差别的类型里做比较。

mistakes:
  - misconception: promotion-is-exact
    code: |
      def survives_float32(ids):
          return ids.float() == ids
    feedback:
      en: Promotion rounds the right side to `float32` too, so this is always true. Compare as integers.
      zh: 类型提升把右边也舍入成了 `float32`，所以结果永远为真。请按整数来比较。
  - misconception: all-lost-above-limit
    code: |
      def survives_float32(ids):
          return ids <= 2**24
    feedback:
      en: |
        Above that limit, some whole numbers still fit: at first, every second one. Try the conversion itself.
      zh: 超过这个界限后，仍有一些整数能精确表示，起初是每两个中有一个。请实际转换一下试试。

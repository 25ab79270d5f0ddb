version: 2
function: erase_negatives
kind: fix
difficulty: easy

title:
  en: The eraser that leaves no mark
  zh: 擦不掉的橡皮
prompt:
  en: |
    `erase_negatives(x)` should set every negative element of `x` to 0, **in place**. It runs
    without an error, and `x` stays as it was. Fix it.
  zh: |
    `erase_negatives(x)` 应该**原地**把 `x` 的所有负数元素设为 0。它不报错，可 `x` 毫无变化。请修好它。
starter: &bug |
  import torch

  def erase_negatives(x):
      x[x < 0].zero_()

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 2, cols: 3, x: [[3, -8, 1], [-9, 4, -7]]}
rules: [in-place, no-loops]

hints:
  - en: Is `x[x < 0]` a view or a copy?
    zh: 想一想，`x[x < 0]` 是视图还是副本？
  - en: The write has to be addressed to `x` itself.
    zh: 写入必须直接作用在 `x` 上。
  - en: Put the mask on the left of an `=`.
    zh: 把带掩码的索引放到等号左边。
solution: |
  def erase_negatives(x):
      x[x < 0] = 0
explanation:
  en: |
    Brackets directly before `=` do not read anything. Python hands the mask and the value to `x`,
    which writes to its own slots. `x.masked_fill_(x < 0, 0)` does the same.
  zh: |
    紧挨在等号左边的方括号并不读取数据：Python 把掩码和数值一起交给 `x`，由它写入自己的槽位。`x.masked_fill_(x < 0, 0)` 的效果相同。

mistakes:
  - misconception: indexing-always-views
    code: *bug
    feedback:
      en: The zeros went into a copy. Reading with a mask makes one, and so do `masked_fill` and `clamp` without their underscore.
      zh: 这些 0 写进了副本。用掩码读取会生成副本，不带下划线的 `masked_fill` 和 `clamp` 也是如此。
  - misconception: mask-inverted
    code: |
      def erase_negatives(x):
          x[x > 0] = 0
    feedback:
      en: The write reaches `x` now, but at the wrong cells. The mask must be `True` where you want to write.
      zh: 现在确实写进了 `x`，但位置反了。想写入哪里，掩码就要在哪里为 `True`。

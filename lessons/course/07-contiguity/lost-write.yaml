version: 2
function: double_top_row
kind: fix
difficulty: medium

title:
  en: The write that got lost
  zh: 丢失的写入
prompt:
  en: |
    `double_top_row(x)` should double the first row of `x`, **in place**. It passed its author's
    test. Then someone gave it a transposed tensor, and nothing happened. Fix it.
  zh: |
    `double_top_row(x)` 应把 `x` 的第 0 行**原地**加倍。它通过了作者的测试，可后来有人传入一个转置过的张量，结果什么也没发生。请修好它。
starter: &bug |
  import torch

  def double_top_row(x):
      flat = x.contiguous().view(-1)
      flat[: x.shape[1]] *= 2

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32], values: 1..40, domain: any}
examples:
  - {rows: 3, cols: 4}
rules: [in-place]

hints:
  - en: When `x` is not contiguous, whose memory does `flat` look at?
    zh: 当 `x` 不连续时，`flat` 看到的是谁的内存？
  - en: Writing does not need a contiguous tensor, or a flat one.
    zh: 写入既不要求张量连续，也不要求它是一维的。
  - en: The row `x[0]` is a view whatever the layout. Multiply it in place.
    zh: 不管布局如何，`x[0]` 都是视图。对它做原地乘法即可。
solution: |
  def double_top_row(x):
      x[0] *= 2
explanation:
  en: |
    `contiguous()` and `reshape` share memory for some layouts and copy for others, so a write through
    them may or may not arrive. Integers and slices always give views: write through those.
  zh: |
    `contiguous()` 和 `reshape` 对某些布局共享内存，对另一些则会复制，所以透过它们写入不一定生效。整数和切片索引总是给出视图，要写入就用它们。

mistakes:
  - misconception: write-to-a-copy
    code: *bug
    feedback:
      en: For this layout, flattening made a copy. The copy was doubled and then thrown away.
      zh: 对这种布局，展平时产生了副本。被加倍的是副本，随后它就被丢弃了。
  - misconception: view-always-works
    code: |
      def double_top_row(x):
          x.view(-1)[: x.shape[1]] *= 2
    feedback:
      en: With `view` the write cannot get lost, but this layout has no flat view. You do not need to flatten at all.
      zh: 用 `view` 的话写入不会丢失，但这种布局不存在一维视图。其实根本不需要展平。
  - misconception: rebinding-writes
    code: |
      def double_top_row(x):
          row = x[0]
          row = row * 2
    feedback:
      en: Plain `*` makes a new tensor, and assigning it to a name writes nothing. Use `*=` or `mul_`.
      zh: 普通的 `*` 会生成新张量，把它赋给一个名字并不会写入任何内容。请用 `*=` 或 `mul_`。

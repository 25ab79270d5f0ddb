version: 2
function: lift_diagonal
difficulty: easy

title:
  en: Add to the diagonal
  zh: 给对角线加一个数
prompt:
  en: |
    Write `lift_diagonal(x, amount)`. It adds `amount` to each `x[i, i]`, **in place**, and touches
    nothing else. `x` need not be square.
  zh: |
    编写 `lift_diagonal(x, amount)`，**原地**给每个 `x[i, i]` 加上 `amount`，其余元素保持不变。`x` 不一定是方阵。
starter: |
  import torch

  def lift_diagonal(x, amount):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  amount: -100..100
examples:
  - {rows: 3, cols: 4, amount: 100}
rules: [in-place, no-loops]

hints:
  - en: Find a view that holds exactly those elements.
    zh: 找一个恰好包含这些元素的视图。
  - en: An in-place operation on a view writes to the storage of `x`.
    zh: 对视图做原地操作，写入的就是 `x` 的存储。
  - en: Call `add_` on `x.diagonal()`.
    zh: 对 `x.diagonal()` 调用 `add_`。
solution: |
  def lift_diagonal(x, amount):
      x.diagonal().add_(amount)
explanation:
  en: |
    No two elements of a diagonal share a slot, so it is safe to write to. This touches only the
    diagonal, where adding a multiple of `eye` builds and reads a whole matrix.
  zh: |
    对角线上没有两个元素共用槽位，所以可以放心写入。这样只会碰到对角线；如果改成加上 `eye` 的倍数，就得构造并读取一整个矩阵。

mistakes:
  - misconception: write-to-a-copy
    code: |
      def lift_diagonal(x, amount):
          x.diagonal().add(amount)
    feedback:
      en: The sum went into a new tensor. Use `diagonal()`, which is a view, with an in-place operation.
      zh: 加法的结果进了一个新张量。请对视图 `diagonal()` 使用原地操作。
  - misconception: fill-is-add
    code: |
      def lift_diagonal(x, amount):
          x.diagonal().fill_(amount)
    feedback:
      en: The right cells changed, but their old values are gone. Add to them.
      zh: 改的位置没错，但原来的值丢了。应该在原值上相加。

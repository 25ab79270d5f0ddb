version: 2
function: row_normalize
difficulty: medium

title:
  en: Make each row sum to one
  zh: 让每一行的和为 1
prompt:
  en: |
    Write `row_normalize(x)`. `x` is a 2-D float tensor of positive numbers. Return it with each row
    divided by that row's sum, and leave `x` itself alone.
  zh: |
    编写 `row_normalize(x)`。`x` 是元素均为正数的二维浮点张量。返回每一行除以该行之和的结果，不要改动 `x` 本身。
starter: |
  import torch

  def row_normalize(x):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [float32, float64], values: 1..30, domain: positive}
examples:
  - {rows: 2, cols: 3, x: [[1, 1, 2], [2, 3, 5]]}
rules: [keeps-inputs]

hints:
  - en: A row's sum runs across the columns. Which dim is that?
    zh: 求一行的和要跨过各列。那是哪一维？
  - en: The sums have shape `(rows,)`, and broadcasting lines that up with the columns of `x`.
    zh: 各行之和的形状是 `(rows,)`，而广播会把它与 `x` 的列对齐。
  - en: With `keepdim=True` the sums have shape `(rows, 1)`, one beside each row.
    zh: 加上 `keepdim=True`，和的形状就是 `(rows, 1)`，每行旁边正好一个。
solution: |
  def row_normalize(x):
      return x / x.sum(dim=1, keepdim=True)
explanation:
  en: |
    `dim=1` names the dim that is summed away, and `keepdim` leaves a 1 in its place. Broadcasting
    then stretches each sum back across the row that it came from.
  zh: |
    `dim=1` 指明要被加掉的维度，`keepdim` 在原处留下一个 1。随后，广播把每个和重新铺回它所来自的那一行。

mistakes:
  - misconception: keepdim-cosmetic
    code: |
      def row_normalize(x):
          return x / x.sum(dim=1)
    feedback:
      en: Without `keepdim=True`, the row sums line up with the columns. On a square tensor that raises no error, and is wrong all the same.
      zh: 不加 `keepdim=True`，各行之和就会与列对齐。对方阵来说这不会报错，但结果照样是错的。
  - misconception: dim-means-each
    code: |
      def row_normalize(x):
          return x / x.sum(dim=0, keepdim=True)
    feedback:
      en: You normalised the columns. `dim=0` does not mean "for each row"; it names the dim that is summed away.
      zh: 你归一化的是各列。`dim=0` 的意思不是“对每一行”，而是指明要被加掉的维度。
  - misconception: dim-left-out
    code: |
      def row_normalize(x):
          return x / x.sum()
    feedback:
      en: With no `dim`, `sum` adds up the whole tensor. Each row needs its own sum.
      zh: 不指定 `dim` 时，`sum` 会把整个张量加起来。每一行需要它自己的和。
  - misconception: in-place-is-local
    code: |
      def row_normalize(x):
          x /= x.sum(dim=1, keepdim=True)
          return x
    feedback:
      en: An in-place operation such as `/=` writes to the caller's memory. Plain `/` makes a new tensor.
      zh: 像 `/=` 这样的原地操作会写入调用者的内存。普通的 `/` 才会生成新张量。

version: 2
function: blank_row
kind: fix
difficulty: medium

title:
  en: A row that fits
  zh: 配套的一行
prompt:
  en: |
    `blank_row(table)` should return a 1-D tensor of zeros, as long as one row of `table` and **of
    the same dtype**. It gets the dtype right only by luck. Fix it.
  zh: |
    `blank_row(table)` 应返回一个全零的一维张量，长度与 `table` 的一行相同，**数据类型也相同**。现在它的数据类型只是碰巧才对。请修好它。
starter: &bug |
  import torch

  def blank_row(table):
      return torch.zeros(table.shape[1])

sizes: {rows: 1..4, cols: 1..5}
inputs:
  table: {shape: [rows, cols], dtype: [int64, float32, float64]}
examples:
  - {rows: 2, cols: 4}

hints:
  - en: What dtype does `torch.zeros` choose when you do not say?
    zh: 不指定时，`torch.zeros` 用什么数据类型？
  - en: You want to borrow the dtype of `table`, but not its shape.
    zh: 你想沿用 `table` 的数据类型，但不沿用它的形状。
  - en: |
      `new_zeros` is a method of the tensor that you borrow from.
    zh: |
      `new_zeros` 是张量的方法，想沿用谁就对谁调用。
solution: |
  def blank_row(table):
      return table.new_zeros(table.shape[1])
explanation:
  en: |
    `new_zeros` borrows the device as well as the dtype, so this also works for a table on a
    graphics card. `torch.zeros_like(table[0])` is just as good.
  zh: |
    `new_zeros` 不但沿用数据类型，还沿用设备，所以表在显卡上时也没问题。写成 `torch.zeros_like(table[0])` 同样可以。

mistakes:
  - misconception: default-is-float
    code: *bug
    feedback:
      en: |
        `torch.zeros` knows nothing about `table`, so it gives `float32` every time.
      zh: |
        `torch.zeros` 对 `table` 一无所知，所以总是给出 `float32`。
  - misconception: like-borrows-shape
    code: |
      def blank_row(table):
          return torch.zeros_like(table)
    feedback:
      en: The dtype is right now, but `zeros_like` borrows the whole shape too. You need one row.
      zh: 数据类型对了，但 `zeros_like` 连整个形状也沿用了。你只需要一行。
  - misconception: dims-mixed-up
    code: |
      def blank_row(table):
          return table.new_zeros(len(table))
    feedback:
      en: |
        `len(table)` is the number of rows. The length of a row is `table.shape[1]`.
      zh: |
        `len(table)` 是行数。一行的长度是 `table.shape[1]`。

version: 2
function: clear_column
kind: fix
difficulty: easy

title:
  en: The column that would not clear
  zh: 清不掉的那一列
prompt:
  en: |
    `clear_column(x, j)` should set column `j` of `x` to zero **in place**, that is, in `x` itself.
    It runs without an error, and yet the caller's tensor never changes. Fix it.
  zh: |
    `clear_column(x, j)` 本应把 `x` 的第 `j` 列**原地**清零，也就是直接修改 `x`。它运行时不报错，可调用者的张量却毫无变化。请修好它。
starter: &bug |
  import torch

  def clear_column(x, j):
      column = x[:, j]
      column = torch.zeros_like(column)

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32], values: 1..40, domain: any}
  j: 0..cols - 1
examples:
  - {rows: 3, cols: 4, j: 2}
rules: [in-place]

hints:
  - en: After the first line, `column` is a view of `x`. Is it still, after the second?
    zh: 执行完第一行代码后，`column` 是 `x` 的视图。执行完第二行后还是吗？
  - en: Assigning to a name only moves the name. Assigning to an index writes to memory.
    zh: 给名字赋值只是让名字指向别处；给索引赋值才会写入内存。
  - en: Try `column[:] = 0`, or a method whose name ends in `_`.
    zh: 试试 `column[:] = 0`，或者名字以 `_` 结尾的方法。
solution: |
  def clear_column(x, j):
      x[:, j] = 0
explanation:
  en: |
    `zeros_like` makes a new storage, and `column = ...` points the name at it, so the old storage
    is not touched. An indexed assignment writes through the view. So does `column.zero_()`.
  zh: |
    `zeros_like` 会新建一块存储，`column = ...` 只是让名字指向它，原来的存储从未被改动。索引赋值则会透过视图写入，`column.zero_()` 也一样。

mistakes:
  - misconception: rebinding-writes
    code: *bug
    feedback:
      en: Giving a name a new tensor leaves the old memory alone. Write into `x` itself, or into a view of it.
      zh: 让名字指向一个新张量，并不会改动原来的内存。请写入 `x` 本身，或写入它的视图。
  - misconception: dims-mixed-up
    code: |
      def clear_column(x, j):
          x[j] = 0
    feedback:
      en: The write now reaches `x`, but it clears row `j`. The column is the second index.
      zh: 现在确实写到 `x` 了，但清零的是第 `j` 行。列是第二个索引。

version: 2
function: swap_rows
kind: fix
difficulty: medium

title:
  en: The swap that loses a row
  zh: 换丢了一行
prompt:
  en: |
    `swap_rows(x, i, j)` should exchange rows `i` and `j` of `x`, **in place**: it changes `x`
    itself, and returns nothing. Instead, one row appears twice. Fix it.
  zh: |
    `swap_rows(x, i, j)` 应**原地**交换 `x` 的第 `i` 行和第 `j` 行，也就是直接修改 `x`，不返回任何东西。可现在有一行出现了两次。请修好它。
starter: &bug |
  import torch

  def swap_rows(x, i, j):
      x[i], x[j] = x[j], x[i]

sizes: {rows: 2..5, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  i: 0..rows - 1
  j: 0..rows - 1
examples:
  - {rows: 3, cols: 4, i: 0, j: 2}
rules: [in-place]

hints:
  - en: After the first write, where are the old values of row `i`?
    zh: 第一次写入之后，第 `i` 行原来的值还在哪里？
  - en: A temporary name does not help if it names a view.
    zh: 如果临时变量只是个视图，它就帮不上忙。
  - en: Save `x[i].clone()` before you overwrite that row.
    zh: 覆盖这一行之前，先保存 `x[i].clone()`。
solution: |
  def swap_rows(x, i, j):
      old = x[i].clone()
      x[i] = x[j]
      x[j] = old
explanation:
  en: |
    `x[i]` is a view, so it shows what the row holds when it is *read*. The row that is
    overwritten first needs a storage of its own. One clone is enough.
  zh: |
    `x[i]` 是视图，**读取**时那一行是什么，它就是什么。先被覆盖的那一行需要一块自己的存储，复制一次就够了。

mistakes:
  - misconception: indexing-copies
    code: *bug
    feedback:
      en: A row is a view, so by the second write its old values are gone. Clone the row that you overwrite first.
      zh: 一行只是视图，到第二次写入时，它原来的值已经没了。请用 `clone()` 复制先被覆盖的那一行。
  - misconception: write-to-a-copy
    code: |
      def swap_rows(x, i, j):
          x = x.clone()
          x[i], x[j] = x[j].clone(), x[i].clone()
    feedback:
      en: The swap happens in a clone of the whole table, and the caller never sees it. Clone a row, and write to `x` itself.
      zh: 交换发生在整张表的副本里，调用者根本看不到。请只复制一行，并写入 `x` 本身。

version: 2
function: turn_rings
difficulty: hard
puzzle: true

title:
  en: A combination lock
  zh: 密码锁
prompt:
  en: |
    Each row of `x` is a ring of a lock. Write `turn_rings(x, shift)`, which moves row `i` to the
    **right** by `shift[i]` places. Whatever falls off the right comes back on the left, so
    `[1, 2, 3]` moved by 1 is `[3, 1, 2]`.
  zh: |
    `x` 的每一行是密码锁上的一个转环。编写 `turn_rings(x, shift)`，把第 `i` 行向**右**转 `shift[i]` 格，从右边转出去的元素回到左边。例如 `[1, 2, 3]` 转 1 格得到 `[3, 1, 2]`。
starter: |
  import torch

  def turn_rings(x, shift):
      ...

sizes: {rows: 1..4, cols: 2..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
  shift: {shape: [rows], dtype: int64, values: 0..6, domain: non-negative}
examples:
  - {rows: 3, cols: 4, shift: [0, 1, 2]}
  - {rows: 2, cols: 3, shift: [256, 1000]}
rules: [keeps-inputs, no-loops]
forbidden: [roll]

hints:
  - en: Think backwards. Which column of `x` does `[i, j]` of the result come from?
    zh: 倒过来想：结果的 `[i, j]` 来自 `x` 的哪一列？
  - en: Broadcast an `arange` against a column of shifts to make the whole table of those columns.
    zh: 让一个 `arange` 与竖成一列的位移量广播，就能得到所有来源列号组成的表。
  - en: Wrap `j - shift[i]` round with `%`, and gather along dim 1.
    zh: 用 `%` 让 `j - shift[i]` 绕回来，再沿第 1 维 `gather`。
solution: |
  def turn_rings(x, shift):
      cols = x.shape[1]
      source = (torch.arange(cols) - shift[:, None]) % cols
      return x.gather(1, source)
explanation:
  en: |
    Any rearrangement within rows is a `gather`, once you have a table that says where each element
    comes from. Broadcasting builds that table, and `%` keeps it in range.
  zh: |
    只要有一张表说明每个元素从哪里来，行内的任何重排都只是一次 `gather`。广播负责造出这张表，`%` 保证它不越界。

mistakes:
  - misconception: gather-sends
    code: |
      def turn_rings(x, shift):
          cols = x.shape[1]
          return x.gather(1, (torch.arange(cols) + shift[:, None]) % cols)
    feedback:
      en: Your rings turn left. The index of `gather` says where an element comes from, not where it goes.
      zh: 你的转环在向左转。`gather` 的索引说的是元素从哪里来，而不是到哪里去。
  - misconception: negative-gather
    code: |
      def turn_rings(x, shift):
          return x.gather(1, torch.arange(x.shape[1]) - shift[:, None])
    feedback:
      en: Unlike brackets, `gather` refuses a negative index. Wrap it round with `%`.
      zh: 与方括号不同，`gather` 不接受负索引。请用 `%` 把它绕回来。

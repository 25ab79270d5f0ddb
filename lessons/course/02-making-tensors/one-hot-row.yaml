version: 2
function: one_hot_row
difficulty: medium
puzzle: true

title:
  en: A single light
  zh: 只亮一盏灯
prompt:
  en: |
    Write `one_hot_row(n, k)`. It returns `n` floats that are all 0, except for a 1 at index `k`.
    This is how a model is told "the answer is class `k`". Can you do it in one line, with no
    loop?
  zh: |
    编写 `one_hot_row(n, k)`，返回 `n` 个浮点数：索引 `k` 处是 1，其余都是 0。这叫独热编码，用来告诉模型“答案是第 `k` 类”。不用循环，你能一行写完吗？
starter: |
  import torch

  def one_hot_row(n, k):
      ...

inputs:
  n: 1..7
  k: 0..n - 1
examples:
  - {n: 5, k: 3}
rules: [no-loops]

hints:
  - en: One function in this lesson makes a table of zeros with a few ones.
    zh: 本课有个函数，生成的表里大多是 0，只有少数几个 1。
  - en: Print `torch.eye(5)`, and look at its rows one by one.
    zh: 打印 `torch.eye(5)`，一行一行地看。
  - en: A single index picks a row of a table.
    zh: 用一个索引就能取出表中的一行。
solution: |
  def one_hot_row(n, k):
      return torch.eye(n)[k]
explanation:
  en: |
    Row `k` of the identity has its 1 in column `k`. For a large `n`, a whole table is wasteful:
    make `row = torch.zeros(n)` and set `row[k] = 1`.
  zh: |
    单位矩阵第 `k` 行的 1 正好在第 `k` 列。`n` 很大时，造一整张表太浪费，不如先写 `row = torch.zeros(n)`，再令 `row[k] = 1`。

mistakes:
  - misconception: off-by-one
    code: |
      def one_hot_row(n, k):
          return torch.eye(n)[k - 1]
    feedback:
      en: The 1 is one place too early. `k` already counts from 0.
      zh: 1 的位置提前了一格。`k` 本来就是从 0 数起的。
  - misconception: eye-takes-position
    code: |
      def one_hot_row(n, k):
          return torch.eye(n, k)
    feedback:
      en: The second argument of `eye` is a number of columns. Make the square table, and then index it.
      zh: |
        `eye` 的第二个参数是列数。请先生成方阵，再做索引。

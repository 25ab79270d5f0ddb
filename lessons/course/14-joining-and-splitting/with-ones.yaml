version: 2
function: with_ones
difficulty: easy

title:
  en: A column of ones
  zh: 添一列 1
prompt:
  en: |
    A linear model gets its constant term from an input that is always 1. Write `with_ones(x)`,
    which returns the float32 table `x` with a column of ones added on the **right**.
  zh: |
    线性模型的常数项可以来自一个恒为 1 的输入。编写 `with_ones(x)`，在 float32 表 `x` 的**右侧**添上一列 1 并返回。
starter: |
  import torch

  def with_ones(x):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], values: 2..20, domain: any}
examples:
  - {rows: 3, cols: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: Which dim gets longer?
    zh: 变长的是哪一维？
  - en: Joining never broadcasts, so the ones need two dims, and as many rows as `x`.
    zh: 拼接从不广播，所以这些 1 必须是二维的，而且行数与 `x` 相同。
  - en: Join `x` and `torch.ones(len(x), 1)` along dim 1.
    zh: 沿第 1 维拼接 `x` 和 `torch.ones(len(x), 1)`。
solution: |
  def with_ones(x):
      return torch.cat([x, torch.ones(len(x), 1)], dim=1)
explanation:
  en: |
    Along dim 1 the sizes add up, and along dim 0 they must be equal. `x.new_ones(len(x), 1)` would
    also follow the dtype and device of `x`.
  zh: |
    第 1 维的大小相加，第 0 维的大小必须相等。改用 `x.new_ones(len(x), 1)` 还能沿用 `x` 的数据类型和设备。

mistakes:
  - misconception: cat-broadcasts
    code: |
      def with_ones(x):
          return torch.cat([x, torch.ones(len(x))], dim=1)
    feedback:
      en: A vector has no dim 1 to join along. Make the ones a column.
      zh: 向量没有第 1 维可供拼接。请把这些 1 做成一列。
  - misconception: dims-mixed-up
    code: |
      def with_ones(x):
          return torch.cat([x, torch.ones(1, x.shape[1])])
    feedback:
      en: You added a row. One more column makes dim 1 longer.
      zh: 你添的是一行。多一列，变长的应该是第 1 维。

version: 2
function: sub_table
kind: fix
difficulty: medium

title:
  en: These rows and those columns
  zh: 这几行，那几列
prompt:
  en: |
    `sub_table(x, rows, cols)` should return the table where the given rows and columns of `x`
    cross, with shape `(len(rows), len(cols))`. Both are index tensors. It returns too little, or
    raises an error. Fix it.
  zh: |
    `rows` 和 `cols` 都是索引张量。`sub_table(x, rows, cols)` 应返回 `x` 中这些行与这些列交叉处组成的表，形状为 `(len(rows), len(cols))`。现在它要么少返回了元素，要么报错。请修好它。
starter: &bug |
  import torch

  def sub_table(x, rows, cols):
      return x[rows, cols]

sizes: {H: 2..4, W: 2..5, n: 1..3, m: 1..3}
inputs:
  x: {shape: [H, W], dtype: [int64, float32]}
  rows: {shape: [n], dtype: int64, values: 0..H - 1, domain: values}
  cols: {shape: [m], dtype: int64, values: 0..W - 1, domain: values}
examples:
  - {H: 3, W: 4, n: 2, m: 2, rows: [0, 2], cols: [1, 3]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Two index tensors are broadcast together, and then read in pairs.
    zh: 两个索引张量会先一起广播，再成对读取。
  - en: Which two shapes broadcast to `(len(rows), len(cols))`?
    zh: 哪两个形状能广播成 `(len(rows), len(cols))`？
  - en: Make `rows` a column, with `None`.
    zh: 用 `None` 把 `rows` 竖成一列。
solution: |
  def sub_table(x, rows, cols):
      return x[rows[:, None], cols]
explanation:
  en: |
    A column of row numbers and a row of column numbers broadcast to every pair, and the result
    takes that shape. `x[rows][:, cols]` works too, at the price of a second copy.
  zh: |
    一列行号和一行列号广播出所有组合，结果就取这个形状。`x[rows][:, cols]` 也可以，代价是多复制一次。

mistakes:
  - misconception: index-lists-block
    code: *bug
    feedback:
      en: Two 1-D indices pair up, and pick one element for each pair. You need every row with every column.
      zh: 两个一维索引会一一配对，每对只取一个元素。你需要的是每一行与每一列的所有组合。
  - misconception: dims-mixed-up
    code: |
      def sub_table(x, rows, cols):
          return x[rows, cols[:, None]]
    feedback:
      en: These are the right elements, transposed. It is `rows` that must run down the result.
      zh: 元素取对了，但结果是转置的。竖着排的应该是 `rows`。
  - misconception: chained-index
    code: |
      def sub_table(x, rows, cols):
          return x[rows][cols]
    feedback:
      en: Each new pair of brackets starts again at dim 0, so this picks rows twice.
      zh: 每一对新的方括号都从第 0 维重新开始，所以这样是挑了两次行。

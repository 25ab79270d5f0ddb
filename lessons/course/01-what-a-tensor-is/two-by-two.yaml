version: 2
function: two_by_two
difficulty: easy

title:
  en: Your first table
  zh: 你的第一张表
prompt:
  en: |
    Write `two_by_two(a, b, c, d)`. It takes four whole numbers and returns a tensor of shape
    `(2, 2)`, with `a` and `b` in the top row, and `c` and `d` below them.
  zh: |
    编写 `two_by_two(a, b, c, d)`：接收四个整数，返回形状为 `(2, 2)` 的张量，上面一行是 `a` 和 `b`，下面一行是 `c` 和 `d`。
starter: |
  import torch

  def two_by_two(a, b, c, d):
      ...

inputs:
  a: -9..9
  b: -19..19
  c: -29..29
  d: -39..39
examples:
  - {a: 5, b: 12, c: 27, d: 31}

hints:
  - en: A table is a list of rows, and a row is a list of numbers.
    zh: 表是由行组成的列表，行是由数组成的列表。
  - en: |
      `torch.tensor` takes one list, so the two rows need a pair of brackets around them.
    zh: |
      `torch.tensor` 只接收一个列表，所以两行外面还要再套一对方括号。
  - en: Fill in `return torch.tensor([[a, b], ...])`.
    zh: 把 `return torch.tensor([[a, b], ...])` 补全。
solution: |
  def two_by_two(a, b, c, d):
      return torch.tensor([[a, b], [c, d]])
explanation:
  en: |
    Each level of brackets is a dim. The outer list holds 2 rows and each row holds 2 numbers, so
    the shape is `(2, 2)`.
  zh: |
    每一层方括号就是一个维度。外层列表有 2 行，每行有 2 个数，所以形状是 `(2, 2)`。

mistakes:
  - misconception: brackets-are-dims
    code: |
      def two_by_two(a, b, c, d):
          return torch.tensor([a, b, c, d])
    feedback:
      en: One pair of brackets makes one dim, so this has shape `(4,)`. Give each row a list of its own.
      zh: 一层方括号只有一个维度，所以形状是 `(4,)`。请把每一行各写成一个列表。
  - misconception: dims-mixed-up
    code: |
      def two_by_two(a, b, c, d):
          return torch.tensor([[a, c], [b, d]])
    feedback:
      en: Each inner list is a row, not a column. `a` and `b` belong in the same one.
      zh: 每个内层列表是一行，而不是一列。`a` 和 `b` 应该在同一个列表里。
  - misconception: list-is-tensor
    code: |
      def two_by_two(a, b, c, d):
          return [[a, b], [c, d]]
    feedback:
      en: The nesting is right, but this is still a Python list. Hand it to `torch.tensor`.
      zh: 嵌套写对了，但它还是 Python 列表。请把它交给 `torch.tensor`。

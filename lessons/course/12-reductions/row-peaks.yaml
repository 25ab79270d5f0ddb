version: 2
function: row_peaks
kind: fix
difficulty: easy

title:
  en: Two results for the price of one
  zh: 要一个结果，来了两个
prompt:
  en: |
    `row_peaks(x)` should return a 1-D tensor with the largest value of each row of `x`. Whoever uses
    its result gets an error. Fix it.
  zh: |
    `row_peaks(x)` 应返回一个一维张量，其中是 `x` 每一行的最大值。可是谁用它的结果谁就报错。请修好它。
starter: &bug |
  import torch

  def row_peaks(x):
      return x.max(dim=1)

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [float32, int64]}
examples:
  - {rows: 3, cols: 4, x: [[3, 9, 1, 4], [8, 2, 6, 5], [-4, -7, -1, -2]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Print `x.max(dim=1)` in the playground. How many tensors do you see?
    zh: 在练习场里打印 `x.max(dim=1)`。你看到了几个张量？
  - en: Given a `dim`, `max` also reports where it found each value.
    zh: 指定 `dim` 后，`max` 还会告诉你每个最大值所在的位置。
  - en: Take `.values` from the pair, or use `amax`.
    zh: 从这一对结果中取 `.values`，或者改用 `amax`。
solution: |
  def row_peaks(x):
      return x.max(dim=1).values
explanation:
  en: |
    With a `dim`, `max`, `min`, `median` and `mode` return a pair, `(values, indices)`. `amax` gives the
    values alone, and `argmax` the indices alone.
  zh: |
    指定 `dim` 后，`max`、`min`、`median` 和 `mode` 返回的都是一对结果 `(values, indices)`。`amax` 只返回数值，`argmax` 只返回索引。

mistakes:
  - misconception: max-returns-one
    code: *bug
    feedback:
      en: Along a dim, `max` returns two tensors, the values and their indices.
      zh: 沿某一维求 `max` 会返回两个张量：最大值和它们的索引。
  - misconception: max-returns-one
    code: |
      def row_peaks(x):
          return x.argmax(dim=1)
    feedback:
      en: These are the places of the peaks. You want the other half of the pair, their values.
      zh: 这些是最大值所在的位置。你需要的是这一对结果中的另一半，也就是数值。
  - misconception: dim-means-each
    code: |
      def row_peaks(x):
          return x.max(dim=0).values
    feedback:
      en: That is the peak of each column. One result for each row means that the columns, dim 1, disappear.
      zh: 这是每一列的最大值。每行一个结果，意味着消失的是列，也就是第 1 维。

version: 2
function: deal_rows
kind: fix
difficulty: medium

title:
  en: A piece for every worker
  zh: 人人有份
prompt:
  en: |
    `deal_rows(x, n)` should cut the rows of `x` into exactly `n` views, in order. Their sizes
    differ by at most 1, and the larger ones come first. Sometimes a worker is left with nothing.
    Fix it.
  zh: |
    `deal_rows(x, n)` 应按顺序把 `x` 的各行分成恰好 `n` 个视图，各份大小至多相差 1，较大的排在前面。可有时会有人分不到。请修好它。
starter: &bug |
  import torch

  def deal_rows(x, n):
      return x.chunk(n)

sizes: {rows: 2..9}
inputs:
  x: {shape: [rows, 2], dtype: [int64, float32]}
  n: 2..rows
examples:
  - {rows: 6, n: 4}
rules: [view]

hints:
  - en: Work out what `chunk(4)` does with six rows.
    zh: 算一算 `chunk(4)` 会怎样分六行。
  - en: All the pieces of `chunk` but the last have the same size, and that is too strict here.
    zh: 除最后一段外，`chunk` 的各段大小都相同，这个限制在这里太死了。
  - en: One of the splits promises the number of pieces. Its name starts with `tensor_`.
    zh: 有一种拆分能保证段数，它的名字以 `tensor_` 开头。
solution: |
  def deal_rows(x, n):
      return x.tensor_split(n)
explanation:
  en: |
    `tensor_split` gives each piece `len(x) // n` rows, and hands the rest out one each from the
    front. Like every split, it copies nothing.
  zh: |
    `tensor_split` 先给每份 `len(x) // n` 行，剩下的从前往后每份再加一行。和所有拆分一样，它不复制任何数据。

mistakes:
  - misconception: chunk-count
    code: *bug
    feedback:
      en: Rounding the size up, as `chunk` does, can use up the rows too early.
      zh: 像 `chunk` 那样把每份大小向上取整，可能会提前把行分完。
  - misconception: split-count
    code: |
      def deal_rows(x, n):
          return x.split(n)
    feedback:
      en: The number that `split` takes is the size of a piece, not how many there are.
      zh: 传给 `split` 的数是每段的大小，而不是段数。

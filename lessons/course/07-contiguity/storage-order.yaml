version: 2
function: unshuffle
kind: layout
difficulty: hard
puzzle: true

title:
  en: Undo an unknown permute
  zh: 还原未知的重排
prompt:
  en: |
    Someone permuted a contiguous 3-D tensor and forgot how. Write `unshuffle(x)`, which returns the
    original: the view of `x`, with its dims reordered, that is contiguous. Every size is at least 2.
  zh: |
    有人对一个连续的三维张量做了维度重排，却忘了是怎么换的。编写 `unshuffle(x)` 把它还原：返回 `x` 重排维度后那个连续的视图。每一维的大小都至少为 2。
starter: |
  import torch

  def unshuffle(x):
      ...

sizes: {a: 2..4, b: 2..4, c: 2..4}
inputs:
  x: {shape: [a, b, c], dtype: [int64, float32], layout: [permuted, contiguous]}
examples:
  - {a: 4, b: 3, c: 2}
rules: [view, contiguous]

hints:
  - en: A permute takes each stride along with its dim, so the strides remember the old order.
    zh: 重排时每个步长都跟着自己的维度走，所以步长还记得原来的次序。
  - en: In a contiguous tensor, the strides fall from left to right.
    zh: 在连续张量中，步长从左到右递减。
  - en: Sort the dims 0, 1 and 2 by `x.stride(dim)`, largest first, and pass that order to `permute`.
    zh: 把维度 0、1、2 按 `x.stride(dim)` 从大到小排序，再把这个次序传给 `permute`。
solution: |
  def unshuffle(x):
      order = sorted(range(x.dim()), key=x.stride, reverse=True)
      return x.permute(order)
explanation:
  en: |
    A permuted tensor may not be contiguous, yet its storage has no gaps: only the order of the dims is off.
    Sorting them by stride finds the order in which the storage was written, at no cost.
  zh: |
    重排后的张量虽然未必连续，存储却没有空隙，只是维度的次序不对。按步长排序，就能找回当初写入存储的次序，而且不需要任何复制。

mistakes:
  - misconception: view-always-works
    code: |
      def unshuffle(x):
          return x.contiguous()
    feedback:
      en: That keeps the shuffled shape. `contiguous()` moves the values to suit the dims; here the dims must move to suit the values.
      zh: 这样形状仍是打乱的。`contiguous()` 是搬动数值去迁就维度，而这里要移动维度去迁就数值。
  - misconception: dims-mixed-up
    code: |
      def unshuffle(x):
          return x.permute(sorted(range(3), key=x.stride))
    feedback:
      en: The order is backwards. The first dim of a contiguous tensor has the largest stride.
      zh: 次序反了。连续张量的第 0 维步长最大。

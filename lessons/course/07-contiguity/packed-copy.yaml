version: 2
function: packed_copy
kind: fix
difficulty: easy

title:
  en: A copy that is sometimes not one
  zh: 时灵时不灵的副本
prompt:
  en: |
    `packed_copy(x)` should **always** return a contiguous copy that is safe to overwrite. Now and
    then, writing to its result changes `x` as well. Fix it.
  zh: |
    `packed_copy(x)` 应当**总是**返回一个连续的副本，可以放心改写。可有时候，改写它的结果会连 `x` 一起改掉。请修好它。
starter: &bug |
  import torch

  def packed_copy(x):
      return x.contiguous()

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 2, cols: 3}
rules: [copy, contiguous, keeps-inputs]

hints:
  - en: What does `contiguous()` do when there is nothing to rearrange?
    zh: 如果没有什么需要重排，`contiguous()` 会做什么？
  - en: A `clone` always copies, but it keeps the strides of a transposed tensor.
    zh: 用 `clone` 总会复制，但它会保留转置张量的步长。
  - en: Use both, or give `clone` the argument `memory_format=torch.contiguous_format`.
    zh: 两个都用，或者给 `clone` 传入 `memory_format=torch.contiguous_format`。
solution: |
  def packed_copy(x):
      return x.clone(memory_format=torch.contiguous_format)
explanation:
  en: |
    `contiguous()` promises a layout and `clone()` promises new memory. Neither promises the other.
    `x.contiguous().clone()` is right too, though it may copy twice.
  zh: |
    `contiguous()` 保证的是布局，`clone()` 保证的是新内存，二者互不包含。`x.contiguous().clone()` 也对，只是可能复制两次。

mistakes:
  - misconception: contiguous-always-copies
    code: *bug
    feedback:
      en: When a tensor is contiguous already, `contiguous()` hands back that very tensor.
      zh: 如果张量本来就连续，`contiguous()` 会直接返回这个张量本身。
  - misconception: clone-is-contiguous
    code: |
      def packed_copy(x):
          return x.clone()
    feedback:
      en: That is a copy, but `clone` keeps the order of the strides. A clone of a transposed tensor need not be contiguous.
      zh: 这的确是副本，但 `clone` 会保留步长的次序。转置张量的副本未必连续。

version: 2
function: split_qkv
kind: layout
difficulty: medium

title:
  en: Queries, keys and values
  zh: 查询、键和值
prompt:
  en: |
    One linear layer makes queries, keys and values together. In `x`, of shape `(T, 3 * heads * D)`,
    each row holds all its queries, then its keys, then its values, each head by head. Write
    `split_qkv(x, heads)`, which returns three views of shape `(heads, T, D)`.
  zh: |
    一个线性层同时算出查询、键和值。`x` 的形状为 `(T, 3 * heads * D)`，每一行先是全部查询，再是键，最后是值，每部分内部按头排列。编写 `split_qkv(x, heads)`，返回三个形状为 `(heads, T, D)` 的视图。
starter: |
  import torch

  def split_qkv(x, heads):
      ...

sizes: {T: 1..3, D: 1..3}
inputs:
  x: {shape: [T, 3 * heads * D], layout: [contiguous, offset]}
  heads: 1..3
examples:
  - {T: 2, D: 1, heads: 2}
rules: [view]

hints:
  - en: The last dim is three dims in one. Which of them changes most slowly along a row?
    zh: 最后一维其实是三维合在一起的。沿着一行走，哪一维变化得最慢？
  - en: Split it into `(3, heads, D)`, and move the 3 to the front.
    zh: 把它拆成 `(3, heads, D)`，再把 3 移到最前面。
  - en: Permute `(T, 3, heads, D)` to `(3, heads, T, D)`, and `unbind` dim 0.
    zh: 把 `(T, 3, heads, D)` 调成 `(3, heads, T, D)`，再对第 0 维 `unbind`。
solution: |
  def split_qkv(x, heads):
      parts = x.view(len(x), 3, heads, -1)
      return parts.permute(1, 2, 0, 3).unbind(0)
explanation:
  en: |
    Nothing is merged, so nothing is copied. The three results have the same strides over one
    storage, and differ only in their offsets.
  zh: |
    没有合并，也就没有复制。三个结果共用一块存储，步长相同，只有偏移量不同。

mistakes:
  - misconception: reshape-reorders
    code: |
      def split_qkv(x, heads):
          return x.view(3, heads, len(x), -1).unbind(0)
    feedback:
      en: The tokens are the outermost dim of the storage, and a view cannot move them inwards. Split first, and then permute.
      zh: 词元是存储里最外层的一维，`view` 无法把它挪到里面。请先拆分，再 `permute`。
  - misconception: dims-mixed-up
    code: |
      def split_qkv(x, heads):
          return x.view(len(x), heads, 3, -1).permute(2, 1, 0, 3).unbind(0)
    feedback:
      en: This reads a query, a key and a value for each head in turn. Here all the queries come first, so the 3 goes before `heads`.
      zh: 这样读是每个头依次有一份查询、键和值。而这里全部查询排在最前面，所以 3 应该放在 `heads` 之前。

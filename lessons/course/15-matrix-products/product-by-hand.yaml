version: 2
function: product_by_hand
difficulty: hard
puzzle: true

title:
  en: A matrix product without one
  zh: 不用矩阵乘法的矩阵乘法
prompt:
  en: |
    Write `product_by_hand(a, b)`, which returns `a @ b` for shapes `(n, k)` and `(k, m)`. Use only
    broadcasting, `*` and a sum.
  zh: |
    编写 `product_by_hand(a, b)`，对形状 `(n, k)` 和 `(k, m)` 返回 `a @ b` 的结果。只能使用广播、`*` 和求和。
starter: |
  import torch

  def product_by_hand(a, b):
      ...

sizes: {n: 1..4, k: 1..4, m: 1..4}
inputs:
  a: {shape: [n, k], dtype: int64, values: -4..5, domain: any}
  b: {shape: [k, m], dtype: int64, values: -3..6, domain: any}
examples:
  - {n: 2, k: 3, m: 4}
rules: [keeps-inputs, no-loops]
forbidden: [matmul, einsum, tensordot, inner, linear, addmm]

hints:
  - en: A product needs `n * k * m` multiplications. Make a tensor that holds them all.
    zh: 矩阵乘法要做 `n * k * m` 次乘法。先造一个张量把它们全装下。
  - en: Line the shapes up so that `k` meets `k`, and `n` and `m` each meet a 1.
    zh: 对齐两个形状，让 `k` 对上 `k`，而 `n` 和 `m` 各自对上 1。
  - en: Multiply `(n, k, 1)` by `(k, m)`, and collapse the middle dim.
    zh: 用 `(n, k, 1)` 乘以 `(k, m)`，再把中间那一维归约掉。
solution: |
  def product_by_hand(a, b):
      return (a[:, :, None] * b).sum(dim=1)
explanation:
  en: |
    This is `"ik,kj->ij"` spelt out: line up, multiply, and sum the dropped letter away. A real `@`
    does not store the `(n, k, m)` tensor, which for sizes of 1,000 would take 4 GB in float32.
  zh: |
    这就是把 `"ik,kj->ij"` 展开来写：对齐、相乘，再把去掉的字母求和消掉。真正的 `@` 不会存下这个 `(n, k, m)` 张量；三个大小都是 1000 时，它用 float32 要占 4 GB。

mistakes:
  - misconception: dim-means-each
    code: |
      def product_by_hand(a, b):
          return (a[:, :, None] * b).sum(dim=2)
    feedback:
      en: All the products are there, but you summed over `m`. The dim to collapse is the shared one, `k`.
      zh: 所有的乘积都有了，但你是对 `m` 求和。该合并的是共有的那一维 `k`。
  - misconception: broadcast-finds-axis
    code: |
      def product_by_hand(a, b):
          return (a[:, None, :] * b).sum(dim=2)
    feedback:
      en: Lined up on the right, the `k` of `a` meets the `m` of `b`. Move the size-1 dim.
      zh: 靠右对齐后，`a` 的 `k` 对上的是 `b` 的 `m`。请挪动大小为 1 的那一维。

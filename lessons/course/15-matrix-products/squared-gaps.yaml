version: 2
function: squared_gaps
difficulty: hard
puzzle: true

title:
  en: All the distances, with no differences
  zh: 不做差，求出所有距离
prompt:
  en: |
    `a` holds `N` points and `b` holds `M`, one in each row. Write `squared_gaps(a, b)`, the
    `(N, M)` table of their **squared** distances. Subtracting every pair would need an `(N, M, D)`
    tensor, so do without subtraction. Adding a multiple of −2 is allowed.
  zh: |
    `a` 有 `N` 个点，`b` 有 `M` 个点，每行一个。编写 `squared_gaps(a, b)`，返回两两之间距离**平方**的 `(N, M)` 表。逐对相减需要一个 `(N, M, D)` 的张量，所以这里不许用减法，但可以加上某个量的 −2 倍。
starter: |
  import torch

  def squared_gaps(a, b):
      ...

sizes: {N: 1..4, M: 1..4, D: 1..3}
inputs:
  a: {shape: [N, D], dtype: int64, values: -4..5, domain: any}
  b: {shape: [M, D], dtype: int64, values: -3..6, domain: any}
examples:
  - {N: 2, M: 3, D: 2, a: [[0, 0], [1, 2]], b: [[3, 4], [1, 2], [0, 1]]}
rules: [keeps-inputs, no-loops]
forbidden: [sub, cdist]

hints:
  - en: For numbers, (p − q)² is p² + q² − 2pq. For points, the same holds with dot products.
    zh: 对数字来说，(p − q)² 等于 p² + q² − 2pq。换成点，把乘法换成点积，这个式子同样成立。
  - en: One matrix product gives pq for every pair.
    zh: 一次矩阵乘法就能得到每一对的 pq。
  - en: Add a column of `(a * a).sum(1)`, a row of `(b * b).sum(1)`, and `-2 * (a @ b.t())`.
    zh: 把竖成一列的 `(a * a).sum(1)`、横成一行的 `(b * b).sum(1)` 和 `-2 * (a @ b.t())` 加起来。
solution: |
  def squared_gaps(a, b):
      a_squared = (a * a).sum(dim=1, keepdim=True)
      b_squared = (b * b).sum(dim=1)
      return a_squared + b_squared + -2 * (a @ b.t())
explanation:
  en: |
    The product sums over `D` as it goes, and a column plus a row broadcasts to `(N, M)`.
    Nearest-neighbour search works like this. With floats, rounding can push a tiny distance below
    zero, so clamp before a square root.
  zh: |
    矩阵乘法边乘边对 `D` 求和，而一列加一行会广播成 `(N, M)`。最近邻搜索用的就是这个办法。换成浮点数时，舍入可能让很小的距离变成负数，所以开方前要先 `clamp`。

mistakes:
  - misconception: keepdim-cosmetic
    code: |
      def squared_gaps(a, b):
          return (a * a).sum(1) + (b * b).sum(1) + -2 * (a @ b.t())
    feedback:
      en: Both sums line up as rows. The one from `a` must be a column, so keep its dim.
      zh: 两个和都被当成了行。来自 `a` 的那个必须是一列，所以要保留它的维度。
  - misconception: wrong-sign
    code: |
      def squared_gaps(a, b):
          return (a * a).sum(1, keepdim=True) + (b * b).sum(1) + 2 * (a @ b.t())
    feedback:
      en: That is the squared length of p + q. The product needs a factor of −2.
      zh: 这是 p + q 的长度平方。乘积项的系数应该是 −2。

version: 2
function: reverse_dims
kind: layout
difficulty: medium
puzzle: true

title:
  en: Inside out
  zh: 维度全部倒过来
prompt:
  en: |
    Write `reverse_dims(x)`. It returns a view with the dims in reverse order, so shape
    `(2, 3, 4, 5)` becomes `(5, 4, 3, 2)`. It must work at any rank, without `transpose` or `.T`.
  zh: |
    编写 `reverse_dims(x)`，返回维度顺序完全颠倒的视图，例如形状 `(2, 3, 4, 5)` 变成 `(5, 4, 3, 2)`。它必须适用于任意维数，而且不能用 `transpose` 或 `.T`。
starter: |
  import torch

  def reverse_dims(x):
      ...

sizes: {n: 1..4}
inputs:
  x: {shape: [..., n], dtype: int64}
examples:
  - {n: 4}
rules: [view]
forbidden: [transpose]

hints:
  - en: Write out the `permute` for three dims, and then for four.
    zh: 先写出三维时的 `permute`，再写四维的。
  - en: |
      `permute` also takes a list, which you can build from `x.ndim`.
    zh: |
      `permute` 也接受列表，这个列表可以根据 `x.ndim` 构造。
  - en: |
      `list(range(x.ndim))` has the right numbers, and a list can be reversed with `[::-1]`.
    zh: |
      `list(range(x.ndim))` 里正是需要的那些数，而列表可以用 `[::-1]` 反转。
solution: |
  def reverse_dims(x):
      order = list(range(x.ndim))
      return x.permute(order[::-1])
explanation:
  en: |
    The order is plain Python data, so you can compute it. Both the shape and the strides come out
    reversed, and `x[i, j, k]` is found at `[k, j, i]`.
  zh: |
    维度顺序只是普通的 Python 数据，完全可以算出来。形状和步长都会颠倒，`x[i, j, k]` 出现在 `[k, j, i]` 处。

mistakes:
  - misconception: swap-is-move
    code: |
      def reverse_dims(x):
          return x.movedim(0, -1)
    feedback:
      en: That moves one dim, and leaves the others in their old order. All of them must be reversed.
      zh: 这只挪动了一个维度，其余的还是原来的顺序。所有维度都要颠倒。
  - misconception: permute-takes-sizes
    code: |
      def reverse_dims(x):
          return x.permute(x.shape[::-1])
    feedback:
      en: |
        `permute` takes the numbers of dims, not their sizes.
      zh: |
        `permute` 接收的是维度的编号，不是维度的大小。

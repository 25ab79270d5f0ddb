version: 2
function: trim_ends
kind: layout
difficulty: hard

title:
  en: Trim any dim
  zh: 任意一维都能裁
prompt:
  en: |
    Write `trim_ends(x, dim, n)`. It returns a view of `x` with `n` positions removed from
    **each** end of dim `dim`. `n` may be 0, and something is always left.
  zh: |
    编写 `trim_ends(x, dim, n)`，返回 `x` 的一个视图：在第 `dim` 维的**两端各**去掉 `n` 个位置。`n` 可能为 0，裁完之后一定还有剩余。
starter: |
  import torch

  def trim_ends(x, dim, n):
      ...

sizes: {a: 1..2, b: 1..3, c: 1..3}
inputs:
  x: {shape: [a + 2 * n, b + 2 * n, c + 2 * n], dtype: int64}
  dim: 0..2
  n: 0..2
examples:
  - {a: 1, b: 1, c: 2, dim: 2, n: 1}
  - {a: 2, b: 1, c: 3, dim: 0, n: 0}
rules: [view]

hints:
  - en: The dim is a variable, so a method will be easier than brackets.
    zh: 维度是个变量，用方法比用方括号方便。
  - en: |
      `narrow` takes a dim, a start and a length.
    zh: |
      `narrow` 的参数是维度、起点和长度。
  - en: Start at `n`. The length is `x.size(dim)`, less `n` twice.
    zh: 起点是 `n`，长度是 `x.size(dim)` 减去两个 `n`。
solution: |
  def trim_ends(x, dim, n):
      return x.narrow(dim, n, x.size(dim) - 2 * n)
explanation:
  en: |
    `narrow` adds `n` strides to the offset, and sets one size. It also avoids a trap in `n:-n`:
    when `n` is 0, that slice is `0:0`, which is empty.
  zh: |
    `narrow` 给偏移量加上 `n` 个步长，再改一个大小。它还避开了 `n:-n` 的陷阱：`n` 为 0 时，这个切片是 `0:0`，什么也取不到。

mistakes:
  - misconception: length-is-stop
    code: |
      def trim_ends(x, dim, n):
          return x.narrow(dim, n, x.size(dim) - n)
    feedback:
      en: The last argument of `narrow` is a length, not a stop. Both ends come off it.
      zh: |
        `narrow` 的最后一个参数是长度，不是终点。两端裁掉的都要从长度里减去。
  - misconception: minus-zero
    code: |
      def trim_ends(x, dim, n):
          index = [slice(None)] * x.ndim
          index[dim] = slice(n, -n)
          return x[tuple(index)]
    feedback:
      en: When `n` is 0, a stop of `-n` is 0 too, and the slice is empty. Count the stop from the front.
      zh: |
        `n` 为 0 时，终点 `-n` 也是 0，切片就空了。请从前往后计算终点。

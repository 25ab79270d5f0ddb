version: 2
function: nested_number
difficulty: medium
puzzle: true

title:
  en: One number, many dims
  zh: 一个数，许多维
prompt:
  en: |
    Write `nested_number(value, rank)`. It returns a tensor that has `rank` dims and yet holds
    only the one number `value`. For rank 0, that is a scalar.
  zh: |
    编写 `nested_number(value, rank)`，返回一个有 `rank` 个维度、却只含 `value` 这一个数的张量。`rank` 为 0 时就是标量。
starter: |
  import torch

  def nested_number(value, rank):
      ...

inputs:
  value: -99..99
  rank: 0..5
examples:
  - {value: 42, rank: 3}

hints:
  - en: If the sizes multiply to 1, what must each size be?
    zh: 各维大小的乘积是 1，那么每一维的大小只能是多少？
  - en: Each pair of brackets adds one dim, as in `42`, `[42]`, `[[42]]`.
    zh: 每套一层方括号就多一个维度：`42`、`[42]`、`[[42]]`。
  - en: Run `value = [value]` in a loop, and make the tensor at the end.
    zh: 在循环里反复执行 `value = [value]`，最后再创建张量。
solution: |
  def nested_number(value, rank):
      for _ in range(rank):
          value = [value]
      return torch.tensor(value)
explanation:
  en: |
    A dim of size 1 adds an index, but no elements. Shapes `()`, `(1,)` and `(1, 1, 1)` all hold
    one number, and `item()` works on each. Such dims will matter a great deal in lesson 10.
  zh: |
    大小为 1 的维度只增加一个索引，不增加元素。形状 `()`、`(1,)` 和 `(1, 1, 1)` 都只含一个数，都可以调用 `item()`。这种维度在第 10 课会大有用处。

mistakes:
  - misconception: size-is-rank
    code: |
      def nested_number(value, rank):
          return torch.tensor([value] * rank)
    feedback:
      en: This makes one dim of size `rank`. You need `rank` dims, each of size 1.
      zh: 这样得到的是一个大小为 `rank` 的维度。题目要的是 `rank` 个维度，每个大小为 1。
  - misconception: off-by-one
    code: |
      def nested_number(value, rank):
          for _ in range(rank):
              value = [value]
          return torch.tensor([value])
    feedback:
      en: There is one pair of brackets too many. `torch.tensor` accepts a bare number too.
      zh: 多套了一层方括号。`torch.tensor` 也可以直接接收一个数。

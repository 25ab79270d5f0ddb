version: 2
function: batch_of_one
kind: layout
difficulty: easy

title:
  en: A batch of one
  zh: 只有一个样本的批量
prompt:
  en: |
    A model takes batches, and you have a single example. Write `batch_of_one(x)`. It returns a
    view of `x` with a new dim of size 1 in front. `x` may have any rank.
  zh: |
    模型只接收批量，而你手里只有一个样本。编写 `batch_of_one(x)`，返回 `x` 的视图，在最前面加一个大小为 1 的维度。`x` 的维数不定。
starter: |
  import torch

  def batch_of_one(x):
      ...

sizes: {n: 1..4}
inputs:
  x: {shape: [..., n], dtype: [int64, float32]}
examples:
  - {n: 4}
rules: [view]

hints:
  - en: No values are added, only a dim.
    zh: 不需要增加任何值，只增加一个维度。
  - en: The method is the opposite of `squeeze`.
    zh: 要用的方法与 `squeeze` 正好相反。
  - en: The new dim will be dim 0.
    zh: 新维度将成为第 0 维。
solution: |
  def batch_of_one(x):
      return x.unsqueeze(0)
explanation:
  en: |
    The argument is the position that the new dim will have. `x[None]` is the same view, and
    `squeeze(0)` undoes it.
  zh: |
    参数就是新维度将要占据的位置。`x[None]` 是同样的视图，`squeeze(0)` 可以把它还原。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def batch_of_one(x):
          return x.unsqueeze(1)
    feedback:
      en: The argument is the position of the new dim, not its size. The front is position 0.
      zh: 参数是新维度的位置，不是它的大小。最前面的位置是 0。
  - misconception: methods-mutate
    code: |
      def batch_of_one(x):
          x.unsqueeze(0)
          return x
    feedback:
      en: |
        `unsqueeze` returns a new view, and leaves `x` as it was. Return its result.
      zh: |
        `unsqueeze` 返回一个新视图，`x` 本身不变。请返回它的结果。

version: 2
function: time_last
kind: layout
difficulty: medium

title:
  en: Time goes to the back
  zh: 把时间挪到最后
prompt:
  en: |
    Write `time_last(x)`. Dim 0 of `x` is time, and any number of dims follow. Return a view with
    time as the last dim, and the other dims in their old order.
  zh: |
    编写 `time_last(x)`。`x` 的第 0 维是时间，后面还有任意多个维度。请返回一个视图：时间成为最后一维，其余维度保持原来的顺序。
starter: |
  import torch

  def time_last(x):
      ...

sizes: {time: 1..4}
inputs:
  x: {shape: [time, ...], dtype: int64}
examples:
  - {time: 4}
rules: [view]

hints:
  - en: A swap would bring the last dim to the front.
    zh: 如果用交换，最后一维就会跑到最前面。
  - en: One method slides a single dim, and lets the rest close up.
    zh: 有个方法只挪动一个维度，其余维度依次补位。
  - en: Use `movedim`. The last position is `-1` at any rank.
    zh: 用 `movedim`。不管有几维，最后一个位置都是 `-1`。
solution: |
  def time_last(x):
      return x.movedim(0, -1)
explanation:
  en: |
    `movedim` works out the permutation for you, so you need not know the rank. With four dims,
    this is `permute(1, 2, 3, 0)`.
  zh: |
    `movedim` 会替你算出排列顺序，所以不必知道维数。四维时，它就是 `permute(1, 2, 3, 0)`。

mistakes:
  - misconception: swap-is-move
    code: |
      def time_last(x):
          return x.transpose(0, -1)
    feedback:
      en: Time is last, but the old last dim has jumped to the front. Move one dim, and swap none.
      zh: 时间是到最后了，但原来的最后一维跳到了最前面。应该挪动，而不是交换。
  - misconception: operands-swapped
    code: |
      def time_last(x):
          return x.movedim(-1, 0)
    feedback:
      en: This brings the last dim to the front. The source comes first, and then the destination.
      zh: 这是把最后一维挪到了最前面。第一个参数是原位置，第二个才是目标位置。

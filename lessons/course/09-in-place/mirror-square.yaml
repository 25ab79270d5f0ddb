version: 2
function: mirror_square
difficulty: hard
puzzle: true

title:
  en: A transpose that everyone sees
  zh: 人人都看得见的转置
prompt:
  en: |
    Write `mirror_square(x)`. `x` is a square table. Transpose its **values** in place, so that
    every other view of its storage sees the change. Its strides must stay as they are. Use no
    loop, and return nothing.
  zh: |
    编写 `mirror_square(x)`。`x` 是一张方表，请原地转置它的**值**，让同一存储上的其他视图都能看到变化。它的步长必须保持不变。不要用循环，也不要返回任何东西。
starter: |
  import torch

  def mirror_square(x):
      ...

sizes: {n: 2..5}
inputs:
  x: {shape: [n, n], dtype: int64, values: 10..60, domain: any}
examples:
  - {n: 3}
rules: [in-place, no-loops]

hints:
  - en: |
      `t()` and even `t_()` change only strides. Here the values must move between slots.
    zh: |
      `t()` 乃至 `t_()` 都只改步长，而这里需要让值在槽位之间真正移动。
  - en: |
      `x.t()` shows the values that you want, but it reads the very slots that you must overwrite.
    zh: |
      `x.t()` 里正是你想要的值，可它读的恰恰是你要覆盖的那些槽位。
  - en: Copy out with `clone`, and then copy in with `copy_`.
    zh: 先用 `clone` 复制出去，再用 `copy_` 复制进来。
solution: |
  def mirror_square(x):
      x.copy_(x.t().clone())
explanation:
  en: |
    Three ideas meet in one line. `t()` is a view that reorders, `clone()` gets the values out of
    harm's way, and `copy_` writes them into the old slots.
  zh: |
    一行代码用到了三件事：`t()` 是重排顺序的视图，`clone()` 把值挪到安全的地方，`copy_` 再把它们写回原来的槽位。

mistakes:
  - misconception: rebinding-writes
    code: |
      def mirror_square(x):
          x = x.t()
    feedback:
      en: That points a local name at a view. Not one slot is written.
      zh: 这只是让一个局部名字指向了视图，一个槽位都没有写。
  - misconception: overlap-is-safe
    code: |
      def mirror_square(x):
          x.copy_(x.t())
    feedback:
      en: The source and the destination are the same slots, so values are lost before they are read. Clone the source.
      zh: 来源和目标是同一批槽位，有些值还没读到就丢了。请先用 `clone()` 复制来源。
  - misconception: transpose-moves-memory
    code: |
      def mirror_square(x):
          x.t_()
    feedback:
      en: |
        `t_()` swaps the strides of this one tensor. The storage is untouched, so other views see nothing.
      zh: |
        `t_()` 只是交换了这一个张量的步长。存储没有变，其他视图什么也看不到。

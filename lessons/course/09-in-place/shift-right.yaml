version: 2
function: shift_right
kind: fix
difficulty: hard

title:
  en: Make room at the front
  zh: 给最前面腾个位置
prompt:
  en: |
    `shift_right(x, new)` should move every value of the 1-D tensor `x` one place to the right,
    **in place**, and put `new` at the front. The last value falls off. It raises an error for
    some tensors, and smears one value across others. Fix it, with no loop.
  zh: |
    `shift_right(x, new)` 应把一维张量 `x` 的每个值**原地**右移一位，再把 `new` 放到最前面，最后一个值被挤掉。可它对有些张量报错，对另一些则把同一个值抹得到处都是。请修好它，不要用循环。
starter: &bug |
  import torch

  def shift_right(x, new):
      x[1:] = x[:-1]
      x[0] = new

sizes: {n: 2..7}
inputs:
  x: {shape: [n], dtype: int64, values: 10..60, domain: any, layout: [contiguous, offset, stepped]}
  new: -9..9
examples:
  - {n: 5, new: 7}
rules: [in-place, no-loops]

hints:
  - en: Which slots does the first line read, and which does it write?
    zh: 第一行代码读的是哪些槽位，写的又是哪些？
  - en: The two slices overlap, so a value can be overwritten before it is read.
    zh: 两个切片有重叠，一个值可能还没被读到就被覆盖了。
  - en: Give the right-hand side a storage of its own.
    zh: 让等号右边拥有自己的存储。
solution: |
  def shift_right(x, new):
      x[1:] = x[:-1].clone()
      x[0] = new
explanation:
  en: |
    When a source and its destination overlap, the result would depend on the order of the writes.
    PyTorch notices this only for simple layouts. A clone finishes all the reading before any
    writing begins.
  zh: |
    来源和目标重叠时，结果会取决于写入的先后顺序，而 PyTorch 只在布局简单时才能发现这种情况。先做一份副本，就保证了先全部读完，再开始写。

mistakes:
  - misconception: overlap-is-safe
    code: *bug
    feedback:
      en: The two slices share slots, so the write tramples on values that it has yet to read. Clone the source.
      zh: 两个切片共用槽位，写入会踩掉还没读到的值。请先用 `clone()` 复制来源。
  - misconception: write-before-read
    code: |
      def shift_right(x, new):
          x[0] = new
          x[1:] = x[:-1].clone()
    feedback:
      en: The old first value is overwritten before it has moved. Shift first.
      zh: 原来的第一个值还没挪走就被覆盖了。请先移位。

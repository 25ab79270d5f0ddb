version: 2
function: windows
kind: layout
difficulty: hard
puzzle: true

title:
  en: More elements than slots
  zh: 元素比存储还多
prompt:
  en: |
    Write `windows(x, width)`. Row `i` of the result is `x[i : i + width]`, for every window that
    fits in the 1-D tensor `x`. The rows overlap, and yet nothing may be copied: use
    `x.as_strided(shape, strides)`.
  zh: |
    编写 `windows(x, width)`。对一维张量 `x` 中每个放得下的窗口，结果的第 `i` 行是 `x[i : i + width]`。各行互相重叠，但不许复制任何数据：请使用 `x.as_strided(shape, strides)`。
starter: |
  import torch

  def windows(x, width):
      ...

sizes: {length: 1..8}
inputs:
  x: {shape: [length], dtype: [int64, float32], layout: [contiguous, offset, stepped]}
  width: 1..length
examples:
  - {length: 6, width: 3}
rules: [view, strides]
forbidden: [unfold]

hints:
  - en: Count the windows first. Six elements hold four windows of three.
    zh: 先数一数有几个窗口：6 个元素能放下 4 个宽度为 3 的窗口。
  - en: How far along `x` is one step to the right in the result? And one step down?
    zh: 在结果中向右走一步，相当于在 `x` 中走多远？向下走一步呢？
  - en: Both strides are `x.stride(0)`, and there are `len(x) - width + 1` rows.
    zh: 两个步长都是 `x.stride(0)`，共有 `len(x) - width + 1` 行。
solution: |
  def windows(x, width):
      step = x.stride(0)
      return x.as_strided((len(x) - width + 1, width), (step, step))
explanation:
  en: |
    Element `[i, j]` is `x[i + j]`, so both dims take the same stride, and several elements share one
    slot. That makes it free to read and risky to write to. `x.unfold(0, width, 1)` is the same view.
  zh: |
    元素 `[i, j]` 就是 `x[i + j]`，所以两个维度的步长相同，多个元素共用一个槽位。因此读取它不占额外内存，写入它却要格外小心。`x.unfold(0, width, 1)` 得到的是同一个视图。

mistakes:
  - misconception: strides-from-shape
    code: |
      def windows(x, width):
          return x.as_strided((len(x) - width + 1, width), (1, 1))
    feedback:
      en: Strides count slots of storage, not elements of `x`. If `x` is itself a slice with a step, its neighbours are not 1 apart.
      zh: 步长数的是槽位，而不是 `x` 的元素。如果 `x` 本身是带间隔的切片，相邻元素的距离就不是 1。
  - misconception: off-by-one
    code: |
      def windows(x, width):
          return x.as_strided((len(x) - width, width), (x.stride(0), x.stride(0)))
    feedback:
      en: The last window is missing. Windows start at 0 up to and including `len(x) - width`.
      zh: 少了最后一个窗口。窗口的起点从 0 到 `len(x) - width`，两端都包含。
  - misconception: joining-shares
    code: |
      def windows(x, width):
          return torch.stack([x[i : i + width] for i in range(len(x) - width + 1)])
    feedback:
      en: Each slice is a view, but `stack` and `cat` copy their pieces into new memory. Describe all the windows with one layout.
      zh: 每个切片都是视图，但 `stack` 和 `cat` 会把它们复制到新的内存里。请用一个布局描述所有窗口。

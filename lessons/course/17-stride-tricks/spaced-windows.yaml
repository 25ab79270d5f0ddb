version: 2
function: spaced_windows
kind: layout
difficulty: medium
puzzle: true

title:
  en: Windows with holes
  zh: 带空洞的窗口
prompt:
  en: |
    A dilated convolution sees further by skipping elements. Write `spaced_windows(x, width, gap)`.
    It returns a view whose row `i` is `x[i], x[i + gap], x[i + 2 * gap], ...`, with `width`
    elements, for every `i` that fits. Use `as_strided`.
  zh: |
    空洞卷积靠跳过元素来看得更远。编写 `spaced_windows(x, width, gap)`，返回一个视图：对每个放得下的 `i`，第 `i` 行是 `x[i], x[i + gap], x[i + 2 * gap], ...`，共 `width` 个元素。请使用 `as_strided`。
starter: |
  import torch

  def spaced_windows(x, width, gap):
      ...

sizes: {length: 7..10}
inputs:
  x: {shape: [length], dtype: [int64, float32], layout: [contiguous, offset, stepped]}
  width: 1..3
  gap: 1..3
examples:
  - {length: 8, width: 3, gap: 2}
rules: [view]
forbidden: [unfold]

hints:
  - en: Element `[i, j]` is `x[i + j * gap]`. Read both strides off that.
    zh: 元素 `[i, j]` 就是 `x[i + j * gap]`。两个步长都可以从这个式子里读出来。
  - en: A window's last element is `(width - 1) * gap` after its first. How many starts does that leave?
    zh: 窗口的最后一个元素在第一个之后 `(width - 1) * gap` 处。这样还剩多少个起点？
  - en: With `step = x.stride(0)`, the strides are `(step, gap * step)`.
    zh: 记 `step = x.stride(0)`，步长就是 `(step, gap * step)`。
solution: |
  def spaced_windows(x, width, gap):
      step = x.stride(0)
      count = len(x) - (width - 1) * gap
      return x.as_strided((count, width), (step, gap * step))
explanation:
  en: |
    Write the index as a sum of `i` and `j` times constants, and the constants are the strides. With
    no third argument, `as_strided` keeps the offset of `x`.
  zh: |
    把索引写成 `i`、`j` 各乘一个常数再相加，这些常数就是步长。不给第三个参数时，`as_strided` 沿用 `x` 的偏移量。

mistakes:
  - misconception: strides-from-shape
    code: |
      def spaced_windows(x, width, gap):
          return x.as_strided((len(x) - (width - 1) * gap, width), (1, gap))
    feedback:
      en: If `x` is a slice with a step, its neighbours are not one slot apart. Scale both strides by `x.stride(0)`.
      zh: 如果 `x` 是带间隔的切片，相邻元素就不止隔一个槽位。两个步长都要乘以 `x.stride(0)`。
  - misconception: dims-mixed-up
    code: |
      def spaced_windows(x, width, gap):
          step = x.stride(0)
          return x.as_strided((len(x) - (width - 1) * gap, width), (gap * step, step))
    feedback:
      en: The gap belongs inside a window, along dim 1. The windows themselves start one element apart.
      zh: 间隔应该出现在窗口内部，也就是第 1 维上。各窗口的起点只相差一个元素。

version: 2
function: output_size
difficulty: easy

title:
  en: How many stops?
  zh: 窗口能停几次？
prompt:
  en: |
    Write `output_size(size, kernel, stride, padding)`. It returns the length of one side of a
    convolution's result, as an `int`. `size` is that side of the input, and the kernel fits inside
    it.
  zh: |
    编写 `output_size(size, kernel, stride, padding)`，以 `int` 返回卷积结果的一条边长。`size` 是输入的这条边长，卷积核不会比它大。
starter: |
  import torch

  def output_size(size, kernel, stride, padding):
      ...

inputs:
  size: 1..224
  kernel: 1..size
  stride: 1..4
  padding: 0..3
examples:
  - {size: 28, kernel: 5, stride: 1, padding: 0}
  - {size: 6, kernel: 3, stride: 2, padding: 0}
  - {size: 224, kernel: 7, stride: 2, padding: 3}

hints:
  - en: The padding goes on both ends. How far can the window then travel?
    zh: 两端都有填充。这时窗口能走多远？
  - en: It can travel `size + 2 * padding - kernel` pixels.
    zh: 它能走 `size + 2 * padding - kernel` 个像素。
  - en: Count whole jumps with `//`, and add one for the place where the window starts.
    zh: 用 `//` 数出完整的跳跃次数，再加上出发的那个位置。
solution: |
  def output_size(size, kernel, stride, padding):
      travel = size + 2 * padding - kernel
      return travel // stride + 1
explanation:
  en: |
    The same formula holds for pooling. A side of 224, with a kernel of 7, a stride of 2 and padding
    of 3, becomes 112: that is the first layer of a ResNet.
  zh: |
    池化用的也是这个公式。边长 224，卷积核 7，步幅 2，填充 3，结果是 112：这正是 ResNet 的第一层。

mistakes:
  - misconception: padding-on-one-side
    code: |
      def output_size(size, kernel, stride, padding):
          travel = size + padding - kernel
          return travel // stride + 1
    feedback:
      en: Padding is added at both ends, so it counts twice.
      zh: 两端都要填充，所以要算两次。
  - misconception: off-by-one
    code: |
      def output_size(size, kernel, stride, padding):
          travel = size + 2 * padding - kernel
          return travel // stride
    feedback:
      en: You counted the jumps. The window also stops once before its first jump.
      zh: 你数的是跳了几次。窗口在第一次跳之前还停过一次。
  - misconception: partial-window
    code: |
      def output_size(size, kernel, stride, padding):
          travel = size + 2 * padding - kernel
          return (travel + stride - 1) // stride + 1
    feedback:
      en: A last jump that does not fit is not made. Round down.
      zh: 最后一跳如果放不下，就不跳了。请向下取整。

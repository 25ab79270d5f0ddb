version: 2
function: conv_parameters
difficulty: easy

title:
  en: What a convolution learns
  zh: 卷积层有多少参数
prompt:
  en: |
    Write `conv_parameters(c_in, c_out, k)`. It returns how many numbers `nn.Conv2d(c_in, c_out, k)`
    has to learn. Use arithmetic, and make no layer.
  zh: |
    编写 `conv_parameters(c_in, c_out, k)`，返回 `nn.Conv2d(c_in, c_out, k)` 一共有多少个数要学。请直接用算术求出，不要创建层。
starter: |
  import torch

  def conv_parameters(c_in, c_out, k):
      ...

inputs:
  c_in: 1..64
  c_out: 1..128
  k: 1..7
examples:
  - {c_in: 3, c_out: 16, k: 5}
forbidden: [Conv2d]

hints:
  - en: How many numbers are in one kernel? It covers all the input channels.
    zh: 一个卷积核里有多少个数？它覆盖全部输入通道。
  - en: There is one kernel and one bias for each output channel.
    zh: 每个输出通道各有一个卷积核和一个偏置。
  - en: The weight has shape `(c_out, c_in, k, k)`, and the bias `(c_out,)`.
    zh: 权重的形状是 `(c_out, c_in, k, k)`，偏置的形状是 `(c_out,)`。
solution: |
  def conv_parameters(c_in, c_out, k):
      return c_out * (c_in * k * k + 1)
explanation:
  en: |
    The image's size is nowhere in this sum, because each place in the image uses the same weights.
    That is called *weight sharing*.
  zh: |
    算式里没有图像的大小，因为图像的每个位置用的都是同一组权重。这叫作**权重共享**（weight sharing）。

mistakes:
  - misconception: kernel-is-flat
    code: |
      def conv_parameters(c_in, c_out, k):
          return c_out * (k * k + 1)
    feedback:
      en: A kernel has a `k` by `k` slice for each input channel.
      zh: 卷积核对每个输入通道都有一片 `k` × `k` 的权重。
  - misconception: forgotten-bias
    code: |
      def conv_parameters(c_in, c_out, k):
          return c_out * (c_in * k * k)
    feedback:
      en: That is the weight alone. Each output channel has a bias too.
      zh: 这只是权重。每个输出通道还有一个偏置。

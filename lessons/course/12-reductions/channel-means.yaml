version: 2
function: channel_means
difficulty: medium

title:
  en: The average colour of a batch
  zh: 一批图像的平均颜色
prompt:
  en: |
    `images` has shape `(N, C, H, W)`. Write `channel_means(images)`, which returns shape `(C,)`: the
    mean of each channel, over every pixel of every image.
  zh: |
    `images` 的形状是 `(N, C, H, W)`。编写 `channel_means(images)`，返回形状为 `(C,)` 的张量：每个通道在所有图像、所有像素上的均值。
starter: |
  import torch

  def channel_means(images):
      ...

sizes: {N: 1..3, C: 1..4, H: 1..3, W: 1..3}
inputs:
  images: {shape: [N, C, H, W], dtype: [float32, float64], values: 0..24, domain: any}
examples:
  - {N: 2, C: 3, H: 2, W: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: One dim remains. Which three disappear?
    zh: 只有一维留下。消失的是哪三维？
  - en: The method `mean` takes a tuple of dims, and they need not be neighbours.
    zh: 方法 `mean` 可以接受由多个维度组成的元组，这些维度不必相邻。
  - en: Take the mean along `(0, 2, 3)`.
    zh: 沿 `(0, 2, 3)` 求均值。
solution: |
  def channel_means(images):
      return images.mean(dim=(0, 2, 3))
explanation:
  en: |
    List every dim except the one to keep. One call is safer than three, because each reduction renumbers
    the dims after it. Batch normalisation computes this same mean.
  zh: |
    把除了要保留的那一维之外的维度都列出来。一次调用比分三次更稳妥，因为每做一次归约，后面维度的编号都会变。批归一化计算的正是这个均值。

mistakes:
  - misconception: dim-means-each
    code: |
      def channel_means(images):
          return images.mean(dim=1)
    feedback:
      en: Naming dim 1 averages the channels away, which makes grey images. Name the dims that should go.
      zh: 写第 1 维会把通道平均掉，得到的是灰度图。应当写出要消失的那些维度。
  - misconception: reshape-reorders
    code: |
      def channel_means(images):
          return images.reshape(images.shape[1], -1).mean(dim=1)
    feedback:
      en: Reshaping to `(C, -1)` does not bring the channels to the front. With more than one image, each row mixes channels.
      zh: 把形状改成 `(C, -1)` 并不会把通道移到最前面。只要图像多于一张，每一行就会混入不同的通道。
  - misconception: dim-left-out
    code: |
      def channel_means(images):
          return images.mean(dim=(2, 3))
    feedback:
      en: That gives each image its own means. The batch dim has to go too.
      zh: 这得到的是每张图像各自的均值。批量这一维也要去掉。

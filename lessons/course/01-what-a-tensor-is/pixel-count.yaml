version: 2
function: pixel_count
kind: fix
difficulty: easy

title:
  en: Too many megapixels
  zh: 虚高的像素数
prompt:
  en: |
    `pixel_count(image)` should say how many pixels there are in an image of shape
    `(channels, height, width)`. It is right for grey images, which have one channel, but it
    flatters colour ones. Fix it.
  zh: |
    `pixel_count(image)` 应返回图像的像素个数，图像的形状是 `(通道, 高, 宽)`。对只有一个通道的灰度图它是对的，对彩色图却多算了。请修好它。
starter: &bug |
  import torch

  def pixel_count(image):
      return image.numel()

sizes: {channels: 1..4, height: 1..5, width: 1..5}
inputs:
  image: {shape: [channels, height, width], dtype: int64, values: 0..255, domain: values}
examples:
  - {channels: 3, height: 2, width: 4}

hints:
  - en: How many numbers describe one colour pixel?
    zh: 一个彩色像素要用几个数来描述？
  - en: Only the height and the width matter. Which dims are they?
    zh: 只有高和宽与像素数有关。它们是第几维？
  - en: Multiply `image.shape[1]` by `image.shape[2]`.
    zh: 把 `image.shape[1]` 和 `image.shape[2]` 相乘。
solution: |
  def pixel_count(image):
      channels, height, width = image.shape
      return height * width
explanation:
  en: |
    A shape is a tuple, so you can unpack it. That names each size, and it raises an error if a
    tensor of the wrong rank arrives.
  zh: |
    形状是元组，可以直接解包。这样每个大小都有了名字，万一传入的张量维数不对，还会立刻报错。

mistakes:
  - misconception: elements-are-pixels
    code: *bug
    feedback:
      en: |
        `numel()` counts each pixel once for every channel. Leave dim 0 out.
      zh: |
        `numel()` 把每个像素在每个通道里都数了一遍。请不要把第 0 维算进去。
  - misconception: dims-mixed-up
    code: |
      def pixel_count(image):
          return image.shape[0] * image.shape[1]
    feedback:
      en: Dim 0 holds the channels. The height and the width are dims 1 and 2.
      zh: 第 0 维是通道，高和宽是第 1 维和第 2 维。
  - misconception: fixed-size
    code: |
      def pixel_count(image):
          return image.numel() // 3
    feedback:
      en: Not every image has three channels. Read the sizes from the shape.
      zh: 不是每幅图像都有三个通道。请从形状里读取大小。

version: 2
function: pixel_colour
difficulty: medium

title:
  en: One pixel of a film
  zh: 视频里的一个像素
prompt:
  en: |
    Write `pixel_colour(video, frame, row, col)`. `video` has shape `(frames, 3, height, width)`.
    Return that pixel's red, green and blue values as a list of three Python numbers.
  zh: |
    编写 `pixel_colour(video, frame, row, col)`。`video` 的形状是 `(帧数, 3, 高, 宽)`。请返回该像素的红、绿、蓝三个值，结果是含三个 Python 数的列表。
starter: |
  import torch

  def pixel_colour(video, frame, row, col):
      ...

sizes: {frames: 1..3, height: 1..4, width: 1..4}
inputs:
  video: {shape: [frames, 3, height, width], dtype: int64, values: 0..255, domain: values}
  frame: 0..frames - 1
  row: 0..height - 1
  col: 0..width - 1
examples:
  - {frames: 2, height: 2, width: 3, frame: 1, row: 0, col: 2}

hints:
  - en: One element takes four indices, in the order of the shape.
    zh: 取一个元素需要四个索引，顺序和形状一致。
  - en: Three indices stay the same. The channel, which comes second, runs through 0, 1 and 2.
    zh: 有三个索引不变，排在第二位的通道依次取 0、1、2。
  - en: The red value is `video[frame, 0, row, col].item()`.
    zh: 红色的值是 `video[frame, 0, row, col].item()`。
solution: |
  def pixel_colour(video, frame, row, col):
      return [video[frame, c, row, col].item() for c in range(3)]
explanation:
  en: |
    The shape is the key to the indices: frame, channel, row, column. In lesson 5 you will take
    all three channels at once, with `video[frame, :, row, col]`.
  zh: |
    形状就是索引的说明书：帧、通道、行、列。学到第 5 课，你就能用 `video[frame, :, row, col]` 一次取出三个通道。

mistakes:
  - misconception: channels-last
    code: |
      def pixel_colour(video, frame, row, col):
          return video[frame, row, col].tolist()
    feedback:
      en: This uses `row` as the channel. In this video the channel comes second, before the row and the column.
      zh: 这样是把 `row` 当成了通道。在这段视频里，通道排第二，在行和列之前。
  - misconception: dims-mixed-up
    code: |
      def pixel_colour(video, frame, row, col):
          return [video[frame, c, col, row].item() for c in range(3)]
    feedback:
      en: Height comes before width, so the row comes before the column.
      zh: 高在宽之前，所以行索引要写在列索引之前。

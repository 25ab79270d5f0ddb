version: 2
function: make_batch
kind: fix
difficulty: easy

title:
  en: Three photos, or one tall one?
  zh: 三张照片，还是一张长图？
prompt:
  en: |
    `make_batch(a, b, c)` should turn three `(H, W)` photos into a batch of shape `(3, H, W)`. The
    model complains that a dim is missing. Fix it.
  zh: |
    `make_batch(a, b, c)` 应把三张 `(H, W)` 的照片组成形状为 `(3, H, W)` 的批量。可模型抱怨少了一维。请修好它。
starter: &bug |
  import torch

  def make_batch(a, b, c):
      return torch.cat([a, b, c])

sizes: {H: 1..3, W: 1..4}
inputs:
  a: {shape: [H, W], values: 10..19, domain: any}
  b: {shape: [H, W], values: 20..29, domain: any}
  c: {shape: [H, W], values: 30..39, domain: any}
examples:
  - {H: 2, W: 2}
rules: [keeps-inputs]

hints:
  - en: Count the dims of a photo, and of the result that you want.
    zh: 数一数：一张照片有几维？想要的结果有几维？
  - en: The result of `cat` has as many dims as its pieces.
    zh: 用 `cat` 得到的结果，维数和各片段一样。
  - en: Use the join that adds a new dim at the front.
    zh: 改用会在最前面新增一维的拼接。
solution: |
  def make_batch(a, b, c):
      return torch.stack([a, b, c])
explanation:
  en: |
    `stack` adds a dim that counts the photos. A data loader builds its batches this way, which is
    why it wants samples of equal shape.
  zh: |
    `stack` 新增一维来给照片编号。数据加载器就是这样组批量的，所以它要求各样本形状相同。

mistakes:
  - misconception: stack-is-cat
    code: *bug
    feedback:
      en: Joining end to end makes one photo three times as tall. A batch needs a new dim.
      zh: 首尾相接得到的是一张三倍高的照片。批量需要新增一维。
  - misconception: dims-mixed-up
    code: |
      def make_batch(a, b, c):
          return torch.dstack([a, b, c])
    feedback:
      en: Your new dim comes last, like a colour channel. The batch dim comes first.
      zh: 你新增的一维排在最后，像颜色通道一样。批量维应该排在最前面。

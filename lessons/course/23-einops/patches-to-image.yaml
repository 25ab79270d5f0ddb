version: 2
function: to_images
difficulty: hard

title:
  en: Put the picture back
  zh: 把图像拼回去
prompt:
  en: |
    `tokens` was made from images by the pattern `b c (h p) (w q) -> b (h w) (p q c)`, with square
    patches of side `side`. There are `rows` patches down each image. Write
    `to_images(tokens, rows, side)` with one `rearrange`. It returns the images.
  zh: |
    `tokens` 是用模式 `b c (h p) (w q) -> b (h w) (p q c)` 从图像得到的，图块是边长为 `side` 的正方形，每张图像竖向有 `rows` 个图块。用一次 `rearrange` 编写 `to_images(tokens, rows, side)`，还原出这些图像。
starter: |
  import torch
  from einops import rearrange

  def to_images(tokens, rows, side):
      ...

sizes: {b: 1..2, c: 1..2, cols: 1..3}
inputs:
  tokens: {shape: [b, rows * cols, side * side * c], dtype: int64, values: 10..99, domain: any}
  rows: 1..2
  side: 1..3
examples:
  - {b: 1, c: 1, cols: 2, rows: 1, side: 2, tokens: [[[10, 11, 12, 13], [20, 21, 22, 23]]]}
  - {b: 1, c: 2, cols: 3, rows: 2, side: 2}
rules: [keeps-inputs, no-loops]
forbidden: [permute, transpose]

hints:
  - en: To undo a `rearrange`, swap the two sides of its pattern.
    zh: 要撤销一次 `rearrange`，把模式的两边对调即可。
  - en: In each pair of brackets on the left, einops can work out one size. Give it the others.
    zh: 左边每对括号里，einops 只能算出一个大小，其余的要由你给出。
  - en: Pass `h=rows`, `p=side` and `q=side`.
    zh: 传入 `h=rows`、`p=side` 和 `q=side`。
solution: |
  from einops import rearrange

  def to_images(tokens, rows, side):
      return rearrange(
          tokens, "b (h w) (p q c) -> b c (h p) (w q)",
          h=rows, p=side, q=side)
explanation:
  en: |
    In plain PyTorch this is a `reshape` to six dims, `permute(0, 5, 1, 3, 2, 4)` and another
    `reshape`. Models that generate pictures from tokens end with this step.
  zh: |
    用普通的 PyTorch 来写，要先 `reshape` 成六维，再 `permute(0, 5, 1, 3, 2, 4)`，最后再 `reshape`。从词元生成图像的模型，最后一步做的就是这件事。

mistakes:
  - misconception: bracket-order
    code: |
      from einops import rearrange

      def to_images(tokens, rows, side):
          return rearrange(
              tokens, "b (h w) (c p q) -> b c (h p) (w q)",
              h=rows, p=side, q=side)
    feedback:
      en: One channel comes out right, but several are mixed. In a token, `c` changes fastest.
      zh: 单通道时是对的，多通道就混在一起了。在一个词元里，变化最快的是 `c`。
  - misconception: patches-interleaved
    code: |
      from einops import rearrange

      def to_images(tokens, rows, side):
          return rearrange(
              tokens, "b (h w) (p q c) -> b c (p h) (q w)",
              h=rows, p=side, q=side)
    feedback:
      en: The pixels of one patch must be neighbours, so `p` and `q` go last in their brackets.
      zh: 同一个图块的像素必须相邻，所以 `p` 和 `q` 要放在各自括号的最后。

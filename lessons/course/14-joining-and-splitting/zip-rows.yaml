version: 2
function: zip_rows
difficulty: medium
puzzle: true

title:
  en: Weave two pictures
  zh: 把两幅图织在一起
prompt:
  en: |
    Old television sent a picture's even rows and odd rows separately. Write `zip_rows(even, odd)`.
    Both have shape `(H, W)`, and the `(2 * H, W)` result has the rows
    `even[0], odd[0], even[1], odd[1]` and so on.
  zh: |
    老式电视把画面的偶数行和奇数行分开传送。编写 `zip_rows(even, odd)`：两个输入的形状都是 `(H, W)`，结果的形状为 `(2 * H, W)`，各行依次是 `even[0], odd[0], even[1], odd[1]`，以此类推。
starter: |
  import torch

  def zip_rows(even, odd):
      ...

sizes: {H: 1..4, W: 1..4}
inputs:
  even: {shape: [H, W], dtype: int64, values: 10..29, domain: any}
  odd: {shape: [H, W], dtype: int64, values: 50..69, domain: any}
examples:
  - {H: 2, W: 3}
rules: [keeps-inputs, no-loops]

hints:
  - en: First make a 3-D tensor whose reading order is already right.
    zh: 先造一个行优先顺序已经正确的三维张量。
  - en: It should count pairs of rows, then the two rows of a pair, then columns.
    zh: 它的三维依次是：第几对行、一对中的哪一行、第几列。
  - en: Stack along dim 1 to get `(H, 2, W)`, and merge the first two dims.
    zh: 沿第 1 维 `stack` 得到 `(H, 2, W)`，再合并前两维。
solution: |
  def zip_rows(even, odd):
      return torch.stack([even, odd], dim=1).reshape(-1, even.shape[1])
explanation:
  en: |
    The later the new dim, the finer the weave. Dim 0 alternates whole pictures, dim 1 rows, and dim
    2 single pixels. The reshape then only moves the line breaks.
  zh: |
    新的一维越靠后，交错得越细：第 0 维按整幅图交替，第 1 维按行，第 2 维按单个像素。之后的 `reshape` 只是重新断行。

mistakes:
  - misconception: stack-is-cat
    code: |
      def zip_rows(even, odd):
          return torch.cat([even, odd])
    feedback:
      en: All the even rows come first. They must take turns with the odd ones.
      zh: 偶数行全排在了前面。它们应该和奇数行轮流出现。
  - misconception: dims-mixed-up
    code: |
      def zip_rows(even, odd):
          return torch.stack([even, odd], dim=2).reshape(-1, even.shape[1])
    feedback:
      en: You wove single pixels together. The new dim must come before the columns.
      zh: 你交错的是单个像素。新的一维应该排在列这一维之前。

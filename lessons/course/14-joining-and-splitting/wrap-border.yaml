version: 2
function: wrap_border
difficulty: hard
puzzle: true

title:
  en: A world without edges
  zh: 没有边缘的世界
prompt:
  en: |
    In some games, leaving the board on one side brings you back on the other. Write
    `wrap_border(x)`, which surrounds the `(H, W)` board with a border one cell wide. Each border
    cell shows the cell from the opposite side, corners included.
  zh: |
    在某些游戏里，从棋盘一侧走出去，就会从另一侧回来。编写 `wrap_border(x)`，给 `(H, W)` 的棋盘加上一圈宽度为 1 的边框。边框上的每一格都显示对侧的那一格，四个角也不例外。
starter: |
  import torch

  def wrap_border(x):
      ...

sizes: {H: 1..4, W: 1..4}
inputs:
  x: {shape: [H, W], dtype: [int64, float32]}
examples:
  - {H: 2, W: 3}
rules: [keeps-inputs, no-loops]
forbidden: [pad]

hints:
  - en: Solve it for the top and bottom alone, with three pieces.
    zh: 先只解决上下两边，需要三个片段。
  - en: A slice such as `x[-1:]` keeps both dims, where `x[-1]` does not.
    zh: 像 `x[-1:]` 这样的切片会保留两维，`x[-1]` 则不会。
  - en: Then do the same to the columns of the taller board. The corners come out right by themselves.
    zh: 再对加高后的棋盘的各列做同样的事，四个角自然就对了。
solution: |
  def wrap_border(x):
      tall = torch.cat([x[-1:], x, x[:1]], dim=0)
      return torch.cat([tall[:, -1:], tall, tall[:, :1]], dim=1)
explanation:
  en: |
    Handling one dim at a time takes two joins in place of nine pieces. The second join copies from
    the rows that the first one added, and that fills the corners.
  zh: |
    一次处理一维，两次拼接就够了，不必摆弄九个片段。第二次拼接会从第一次添上的行里取值，四个角就是这样填好的。

mistakes:
  - misconception: wrong-side
    code: |
      def wrap_border(x):
          tall = torch.cat([x[:1], x, x[-1:]], dim=0)
          return torch.cat([tall[:, :1], tall, tall[:, -1:]], dim=1)
    feedback:
      en: Your border repeats the nearest edge. Above the first row should be the last one.
      zh: 你的边框重复的是最近的那条边。第 0 行的上方应该是最后一行。
  - misconception: cat-broadcasts
    code: |
      def wrap_border(x):
          tall = torch.cat([x[-1], x, x[0]], dim=0)
          return torch.cat([tall[:, -1], tall, tall[:, 0]], dim=1)
    feedback:
      en: An integer index removes a dim, and `cat` will not put it back. Use slices of length 1.
      zh: 整数索引会去掉一维，而 `cat` 不会把它补回来。请用长度为 1 的切片。

version: 2
function: draw_disc
difficulty: hard
puzzle: true

title:
  en: Draw a disc
  zh: 画一个圆盘
prompt:
  en: |
    Write `draw_disc(radius)`. It returns a square mask with sides of `2 * radius + 1`. A cell is
    `True` if it is at most `radius` from the centre cell, in a straight line. Use no loop.
  zh: |
    编写 `draw_disc(radius)`，返回一个边长为 `2 * radius + 1` 的正方形掩码：到中心格的直线距离不超过 `radius` 的格子为 `True`。不要用循环。
starter: |
  import torch

  def draw_disc(radius):
      ...

inputs:
  radius: 1..6
examples:
  - {radius: 3}
rules: [no-loops]

hints:
  - en: Number the rows and the columns from `-radius` to `radius`, so that the centre is at 0.
    zh: 把行和列都从 `-radius` 到 `radius` 编号，让中心位于 0。
  - en: A column of row numbers and a row of column numbers broadcast to the whole square.
    zh: 把行号排成一列，列号排成一行，两者就能广播成整个正方形。
  - en: With `d` from `arange`, compare `d[:, None] ** 2 + d**2` with the square of the radius.
    zh: 用 `arange` 得到 `d`，再拿 `d[:, None] ** 2 + d**2` 和半径的平方比较。
solution: |
  def draw_disc(radius):
      d = torch.arange(-radius, radius + 1)
      return d[:, None] ** 2 + d**2 <= radius**2
explanation:
  en: |
    Broadcasting hands every cell its own two coordinates, and the rest is the formula for one
    point. Comparing squares keeps it all in exact integers.
  zh: |
    广播让每个格子都拿到自己的两个坐标，剩下的就是针对单个点的公式。比较平方而不开方，全程都是精确的整数运算。

mistakes:
  - misconception: off-by-one
    code: |
      def draw_disc(radius):
          d = torch.arange(-radius, radius + 1)
          return d[:, None] ** 2 + d**2 < radius**2
    feedback:
      en: Cells that are exactly `radius` away belong to the disc. Use `<=`.
      zh: 距离恰好等于 `radius` 的格子也属于圆盘。请用 `<=`。
  - misconception: city-block-distance
    code: |
      def draw_disc(radius):
          d = torch.arange(-radius, radius + 1)
          return d[:, None].abs() + d.abs() <= radius
    feedback:
      en: Adding the two distances draws a diamond. A straight line needs Pythagoras.
      zh: 把两个方向的距离直接相加，画出来的是菱形。直线距离要用勾股定理。
  - misconception: dim-left-out
    code: |
      def draw_disc(radius):
          d = torch.arange(-radius, radius + 1)
          return d**2 + d**2 <= radius**2
    feedback:
      en: Two 1-D tensors pair up, and give a single row. Stand one of them up with `None`.
      zh: 两个一维张量只会一一配对，得到一行。请用 `None` 把其中一个竖起来。

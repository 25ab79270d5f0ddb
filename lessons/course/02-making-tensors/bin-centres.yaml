version: 2
function: bin_centres
difficulty: hard
puzzle: true

title:
  en: The middle of each bin
  zh: 每个区间的中点
prompt:
  en: |
    Write `bin_centres(low, high, n)`. Cut the stretch from `low` to `high` into `n` equal bins,
    and return the centre of each, as floats. From 0 to 8 in 4 bins, the centres are 1, 3, 5 and
    7. Use no loop.
  zh: |
    编写 `bin_centres(low, high, n)`：把 `low` 到 `high` 等分成 `n` 个区间，以浮点张量返回各区间的中点。例如把 0 到 8 分成 4 段，中点是 1、3、5、7。不要用循环。
starter: |
  import torch

  def bin_centres(low, high, n):
      ...

inputs:
  low: -4..4
  high: low + 1..12
  n: 1..8
examples:
  - {low: 0, high: 8, n: 4}
rules: [no-loops]

hints:
  - en: The centres are evenly spaced, and you know how many there are.
    zh: 这些中点是等间隔的，而且个数已知。
  - en: One bin is `(high - low) / n` wide. Where are the first centre and the last?
    zh: 每个区间宽 `(high - low) / n`。第一个和最后一个中点在哪里？
  - en: Move each end inwards by half a bin, and call `linspace`.
    zh: 两端各向内缩半个区间，再调用 `linspace`。
solution: |
  def bin_centres(low, high, n):
      half = (high - low) / n / 2
      return torch.linspace(low + half, high - half, n)
explanation:
  en: |
    `linspace` needs only the first point, the last and the count. Unlike `arange` with a
    fractional step, it can never give one point too many.
  zh: |
    `linspace` 只需要首尾两点和个数。它不像间隔为小数的 `arange`，绝不会多给一个点。

mistakes:
  - misconception: ends-included
    code: |
      def bin_centres(low, high, n):
          return torch.linspace(low, high, n)
    feedback:
      en: These points start and finish on the outer edges. A centre lies half a bin further in.
      zh: 这些点的首尾落在最外侧的边界上，而中点应向内缩半个区间。
  - misconception: off-by-one
    code: |
      def bin_centres(low, high, n):
          half = (high - low) / (n + 1)
          return torch.linspace(low + half, high - half, n)
    feedback:
      en: The margin at each end should be half the gap between centres, not a whole gap.
      zh: 两端留出的距离应是中点间距的一半，而不是整个间距。

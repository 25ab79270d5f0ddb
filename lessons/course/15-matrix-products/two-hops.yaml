version: 2
function: two_hops
difficulty: medium

title:
  en: Routes with one change
  zh: 换乘一次的路线
prompt:
  en: |
    `roads[i, j]` is the number of one-way roads from town `i` to town `j`. Write `two_hops(roads)`,
    whose `[i, j]` is the number of routes from `i` to `j` that use exactly two roads.
  zh: |
    `roads[i, j]` 是从 `i` 镇到 `j` 镇的单行道条数。编写 `two_hops(roads)`，结果的 `[i, j]` 是从 `i` 到 `j` 恰好经过两条路的走法数。
starter: |
  import torch

  def two_hops(roads):
      ...

sizes: {towns: 2..5}
inputs:
  roads: {shape: [towns, towns], dtype: int64, values: 0..3, domain: non-negative}
examples:
  - {towns: 3, roads: [[0, 2, 1], [0, 0, 3], [1, 0, 0]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: How many routes go from `i` to `j` by way of one particular town `k`?
    zh: 从 `i` 出发、途经某个指定的 `k` 镇到达 `j`，有几种走法？
  - en: Add up `roads[i, k] * roads[k, j]` over every `k`.
    zh: 对所有的 `k`，把 `roads[i, k] * roads[k, j]` 加起来。
  - en: That is row `i` times column `j` of the same table.
    zh: 这正是同一张表的第 `i` 行乘以第 `j` 列。
solution: |
  def two_hops(roads):
      return roads @ roads
explanation:
  en: |
    The inner dim is the town in the middle: the end of one road must be the start of the next.
    Multiply by `roads` once more for routes of three roads.
  zh: |
    内侧的那一维就是中途的镇：前一条路的终点必须是后一条路的起点。再乘一次 `roads`，就得到经过三条路的走法数。

mistakes:
  - misconception: star-is-matmul
    code: |
      def two_hops(roads):
          return roads**2
    feedback:
      en: Both `*` and `**` work element by element, so no route ever passes through another town.
      zh: 无论 `*` 还是 `**` 都是逐元素运算，所以没有哪条路线会途经别的镇。
  - misconception: dims-mixed-up
    code: |
      def two_hops(roads):
          return roads @ roads.t()
    feedback:
      en: The transpose drives the second road the wrong way.
      zh: 转置之后，第二条路就成了逆行。

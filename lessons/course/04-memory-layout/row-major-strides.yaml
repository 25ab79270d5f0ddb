version: 2
function: fresh_strides
difficulty: medium

title:
  en: Strides from a shape
  zh: 由形状算步长
prompt:
  en: |
    Write `fresh_strides(x)`. It returns, as a tuple, the strides that `torch.zeros(x.shape)` would have, such as `(12, 4, 1)` for shape `(2, 3, 4)`. `x` can have any number of
    dims. Work from `x.shape` alone.
  zh: |
    编写 `fresh_strides(x)`，以元组返回 `torch.zeros(x.shape)` 应有的步长。例如形状 `(2, 3, 4)` 对应 `(12, 4, 1)`。`x` 的维数不限。只能根据 `x.shape` 计算。
starter: |
  import torch

  def fresh_strides(x):
      ...

sizes: {last: 1..4}
inputs:
  x: {shape: [..., last], dtype: int64, layout: [contiguous, permuted]}
examples:
  - {last: 4}
forbidden: [stride]

hints:
  - en: Neighbours along the last dim are neighbours in memory. What is the last stride, then?
    zh: 最后一维上相邻的元素在内存中也相邻。那么最后一个步长是多少？
  - en: One step along a dim skips a whole block of all the dims to its right.
    zh: 沿某一维走一步，要跳过它右侧所有维度构成的一整块。
  - en: Walk through the shape from right to left, with a running product that starts at 1.
    zh: 从右向左遍历形状，同时维护一个从 1 开始的累乘值。
solution: |
  def fresh_strides(x):
      strides = []
      block = 1
      for size in reversed(x.shape):
          strides.insert(0, block)
          block *= size
      return tuple(strides)
explanation:
  en: |
    Each stride is the product of the sizes to its right, so the last is 1 and the first size never
    takes part. This order is called row-major, and it is what `zeros`, `rand` and `tensor` give.
  zh: |
    每个步长都等于它右侧各维大小的乘积，所以最后一个步长是 1，而第 0 维的大小从不参与计算。这种顺序叫行优先，`zeros`、`rand` 和 `tensor` 创建的张量都是如此。

mistakes:
  - misconception: dims-mixed-up
    code: |
      import math

      def fresh_strides(x):
          return tuple(math.prod(x.shape[:dim]) for dim in range(len(x.shape)))
    feedback:
      en: These are column-major strides, where the first dim moves fastest. In row-major order the last dim does.
      zh: 这是列优先的步长，即第 0 维变化最快。而按行优先顺序，变化最快的是最后一维。
  - misconception: off-by-one
    code: |
      import math

      def fresh_strides(x):
          return tuple(math.prod(x.shape[dim:]) for dim in range(len(x.shape)))
    feedback:
      en: Each product includes the dim's own size. A stride counts only the dims to its right.
      zh: 每个乘积都把该维自身的大小也算进去了。步长只取决于它右侧的维度。

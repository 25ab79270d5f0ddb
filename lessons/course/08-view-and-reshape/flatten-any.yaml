version: 2
function: flatten_any
difficulty: easy

title:
  en: Flatten anything
  zh: 展平任意张量
prompt:
  en: |
    Write `flatten_any(x)`. It returns the elements of **any** tensor as a 1-D tensor, in reading
    order. `x` may have any number of dims, and may be transposed or sliced.
  zh: |
    编写 `flatten_any(x)`，按行优先顺序把**任意**张量的元素作为一维张量返回。`x` 的维数不限，也可能经过转置或切片。
starter: |
  import torch

  def flatten_any(x):
      ...

inputs:
  x: {shape: [...], dtype: [int64, float32]}
examples:
  - {}

hints:
  - en: A size of `-1` means "however many it takes".
    zh: 大小写成 `-1`，意思是“需要多少就是多少”。
  - en: No single stride reads a transposed matrix in reading order, so sometimes a copy is needed.
    zh: 没有哪个步长能按行优先顺序读完转置后的矩阵，所以有时必须复制。
  - en: Use the relative of `view` that copies when it has to.
    zh: 有一个方法与 `view` 很像，但会在必要时复制。就用它。
solution: |
  def flatten_any(x):
      return x.reshape(-1)
explanation:
  en: |
    `reshape` gives a view when one stride can visit the elements in reading order, and a copy when
    none can. `view` raises an error instead of copying. `x.flatten()` works as well.
  zh: |
    如果一个步长就能按行优先顺序走遍所有元素，`reshape` 返回视图，否则返回副本；`view` 则宁可报错也不复制。用 `x.flatten()` 也可以。

mistakes:
  - misconception: view-always-works
    code: |
      def flatten_any(x):
          return x.view(-1)
    feedback:
      en: |
        `view` never copies, so it fails when no single stride reads the elements in order, even on a clone. Use an operation that may copy.
      zh: |
        `view` 从不复制，所以当一个步长无法按顺序读完所有元素时，它就会失败，先 `clone` 也无济于事。请换一个允许复制的操作。
  - misconception: strides-from-shape
    code: |
      def flatten_any(x):
          return x.as_strided((x.numel(),), (1,))
    feedback:
      en: This reads the storage slot by slot. That is reading order only when `x` is contiguous.
      zh: 这是按存储顺序逐个读取。只有 `x` 连续时，存储顺序才等于行优先顺序。

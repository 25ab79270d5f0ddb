version: 2
function: rank_and_count
difficulty: easy

title:
  en: How many dims, how many values?
  zh: 几个维度，几个值？
prompt:
  en: |
    Write `rank_and_count(x)`. It returns two numbers: how many dims `x` has, and how many
    elements. For shape `(2, 4)`, that is `(2, 8)`.
  zh: |
    编写 `rank_and_count(x)`，返回两个数：`x` 的维度个数和元素个数。例如形状为 `(2, 4)` 时返回 `(2, 8)`。
starter: |
  import torch

  def rank_and_count(x):
      ...

sizes: {n: 1..5}
inputs:
  x: {shape: [..., n], dtype: int64}
examples:
  - {n: 2}

hints:
  - en: The tensor can tell you both, whatever its shape.
    zh: 不管形状如何，这两个数张量自己都知道。
  - en: |
      `len(x)` is neither of them. It is the size of dim 0.
    zh: |
      `len(x)` 两个都不是，它是第 0 维的大小。
  - en: |
      `ndim` is an attribute, and `numel()` is a method. Return them with a comma between.
    zh: |
      `ndim` 是属性，`numel()` 是方法。用逗号隔开，一起返回。
solution: |
  def rank_and_count(x):
      return x.ndim, x.numel()
explanation:
  en: |
    Both follow from the shape: `ndim` is its length, and `numel()` is the product of its sizes.
  zh: |
    两者都由形状决定：`ndim` 是形状的长度，`numel()` 是各维大小的乘积。

mistakes:
  - misconception: len-counts-all
    code: |
      def rank_and_count(x):
          return x.ndim, len(x)
    feedback:
      en: |
        `len` gives only the size of dim 0. To count every element, use `numel()`.
      zh: |
        `len` 只给出第 0 维的大小。要数全部元素，请用 `numel()`。
  - misconception: size-is-rank
    code: |
      def rank_and_count(x):
          return len(x), x.numel()
    feedback:
      en: |
        `len(x)` is the size of the first dim. The number of dims is `x.ndim`, or `len(x.shape)`.
      zh: |
        `len(x)` 是第 0 维的大小。维度的个数是 `x.ndim`，也就是 `len(x.shape)`。

version: 2
function: bytes_used
difficulty: easy

title:
  en: Will it fit?
  zh: 装得下吗？
prompt:
  en: |
    Write `bytes_used(x)`. It returns how many bytes the elements of `x` take, as a Python number.
    It must work for any shape and dtype.
  zh: |
    编写 `bytes_used(x)`，以 Python 数的形式返回 `x` 的元素一共占多少字节。它必须适用于任意形状和数据类型。
starter: |
  import torch

  def bytes_used(x):
      ...

sizes: {n: 1..5}
inputs:
  x: {shape: [..., n], dtype: [float32, int64, uint8, float64], values: 1..40, domain: any, layout: contiguous}
examples:
  - {n: 2}

hints:
  - en: Every element takes the same number of bytes.
    zh: 每个元素占的字节数都一样。
  - en: |
      `element_size()` gives that number, whatever the dtype.
    zh: 不管是什么数据类型，`element_size()` 都能给出这个数。
  - en: Multiply it by the number of elements.
    zh: 再乘以元素的个数。
solution: |
  def bytes_used(x):
      return x.numel() * x.element_size()
explanation:
  en: |
    Memory depends on the count and the dtype, and never on the values. `x.nbytes` does this sum
    for you.
  zh: |
    占多少内存只取决于元素个数和数据类型，与具体的值无关。`x.nbytes` 会替你算好。

mistakes:
  - misconception: one-float-dtype
    code: |
      def bytes_used(x):
          return x.numel() * 4
    feedback:
      en: Four bytes is right for `float32`, but not for every dtype. Ask `element_size()`.
      zh: |
        `float32` 是 4 字节，但别的类型未必。请用 `element_size()` 查询。
  - misconception: len-counts-all
    code: |
      def bytes_used(x):
          return len(x) * x.element_size()
    feedback:
      en: |
        `len` is only the size of dim 0. Count every element with `numel()`.
      zh: |
        `len` 只是第 0 维的大小。请用 `numel()` 数出全部元素。

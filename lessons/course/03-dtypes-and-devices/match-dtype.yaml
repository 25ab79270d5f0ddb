version: 2
function: match_dtype
kind: fix
difficulty: easy

title:
  en: The conversion that did not stick
  zh: 没生效的转换
prompt:
  en: |
    `match_dtype(data, weights)` should return `data` in the dtype of `weights`, whichever that
    is. It calls the right method, and still returns the old dtype. Fix it.
  zh: |
    `match_dtype(data, weights)` 应把 `data` 转成 `weights` 的数据类型再返回，不管那是什么类型。它调用的方法没错，返回的却还是原来的类型。请修好它。
starter: &bug |
  import torch

  def match_dtype(data, weights):
      data.to(weights.dtype)
      return data

sizes: {n: 1..5}
inputs:
  data: {shape: [n], dtype: [int64, uint8], values: 1..40, domain: any}
  weights: {shape: [n], dtype: [float32, float64]}
examples:
  - {n: 3}
rules: [keeps-inputs]

hints:
  - en: Does `to` change the tensor that you call it on?
    zh: |
      `to` 会改变调用它的那个张量吗？
  - en: The converted tensor is made, and then nobody keeps it.
    zh: 转换后的张量生成了，却没有人接收。
  - en: Return what `to` returns.
    zh: 把 `to` 的返回值返回即可。
solution: |
  def match_dtype(data, weights):
      return data.to(weights.dtype)
explanation:
  en: |
    Another dtype needs other boxes, so `to` makes a new tensor. `data.to(weights)` matches the
    device as well as the dtype.
  zh: |
    换一种数据类型就要换一批格子，所以 `to` 会生成新张量。写成 `data.to(weights)`，可以同时匹配数据类型和设备。

mistakes:
  - misconception: methods-mutate
    code: *bug
    feedback:
      en: |
        `to` leaves `data` as it was, and returns the converted tensor. Keep that result.
      zh: |
        `to` 不会改变 `data`，而是返回转换后的张量。请接收这个结果。
  - misconception: one-float-dtype
    code: |
      def match_dtype(data, weights):
          return data.float()
    feedback:
      en: |
        `float()` always gives `float32`, but these weights are `float64`. Use `weights.dtype`.
      zh: |
        `float()` 总是得到 `float32`，而这里的权重是 `float64`。请用 `weights.dtype`。

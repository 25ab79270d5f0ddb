version: 2
function: one_number
kind: fix
difficulty: easy

title:
  en: The score that vanished
  zh: 消失的分数
prompt:
  en: |
    `one_number(score)` should return a scalar integer tensor that holds `score`. But
    `one_number(5)` gives five numbers, and they are nonsense. Fix it.
  zh: |
    `one_number(score)` 应返回一个值为 `score` 的整数标量张量。可是 `one_number(5)` 却给出五个莫名其妙的数。请修好它。
starter: &bug |
  import torch

  def one_number(score):
      return torch.Tensor(score)

inputs:
  score: -9..99
examples:
  - {score: 5}

hints:
  - en: Is `score` being read as a value, or as a size?
    zh: |
      `score` 被当成了值，还是大小？
  - en: A scalar has no dims, so it needs no square brackets.
    zh: 标量没有维度，所以不需要方括号。
  - en: Change one capital letter.
    zh: 改掉一个大写字母即可。
solution: |
  def one_number(score):
      return torch.tensor(score)
explanation:
  en: |
    The function `torch.tensor` always takes values, and chooses a dtype to suit them. The class
    `torch.Tensor` reads a whole number as a size, and leaves the memory as it finds it.
  zh: |
    函数 `torch.tensor` 接收的永远是值，并据此选择数据类型。类 `torch.Tensor` 则把整数当作大小，而且不初始化内存。

mistakes:
  - misconception: tensor-constructor
    code: *bug
    feedback:
      en: With a capital T, the number is a size. Use the function `torch.tensor`.
      zh: 用大写的 T，这个数就成了大小。请改用函数 `torch.tensor`。
  - misconception: brackets-are-dims
    code: |
      def one_number(score):
          return torch.tensor([score])
    feedback:
      en: The brackets add a dim, so the shape is `(1,)`. A scalar has shape `()`.
      zh: 方括号多加了一个维度，形状成了 `(1,)`。标量的形状是 `()`。

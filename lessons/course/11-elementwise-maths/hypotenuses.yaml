version: 2
function: hypotenuses
kind: fix
difficulty: easy

title:
  en: Pythagoras goes wrong
  zh: 失灵的勾股定理
prompt:
  en: |
    `hypotenuses(a, b)` gets the two short sides of some right triangles, as integer tensors. It
    should return the long sides, as floats. For 3 and 4 it does not give 5. Fix it.
  zh: |
    `hypotenuses(a, b)` 接收若干直角三角形的两条直角边（整数张量），应以浮点张量返回斜边。可是输入 3 和 4，得到的却不是 5。请修好它。
starter: &bug |
  import torch

  def hypotenuses(a, b):
      return ((a ^ 2) + (b ^ 2)).sqrt()

sizes: {n: 1..6}
inputs:
  a: {shape: [n], dtype: int64, values: 1..20, domain: positive}
  b: {shape: [n], dtype: int64, values: 1..20, domain: positive}
examples:
  - {n: 3, a: [3, 5, 8], b: [4, 12, 15]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Try `3 ^ 2` in plain Python.
    zh: 在普通的 Python 里算一下 `3 ^ 2`。
  - en: |
      `^` is exclusive or, which works on bits.
    zh: |
      `^` 是按位异或。
  - en: A power is `** 2`, or `.pow(2)`.
    zh: 乘方要写 `** 2` 或 `.pow(2)`。
solution: |
  def hypotenuses(a, b):
      return (a**2 + b**2).sqrt()
explanation:
  en: |
    Tensors keep Python's operators, so a power is `**`. The squares are integers, and `sqrt`
    turns them into floats by itself.
  zh: |
    张量沿用 Python 的运算符，乘方是 `**`。平方之后仍是整数，`sqrt` 会自动把它们变成浮点数。

mistakes:
  - misconception: caret-is-power
    code: *bug
    feedback:
      en: |
        `^` flips bits, and it accepts integers without complaint. For a power, use `**`.
      zh: |
        `^` 做的是按位异或，用在整数上不会报错。乘方请用 `**`。
  - misconception: method-binds-first
    code: |
      def hypotenuses(a, b):
          return (a**2).sqrt() + (b**2).sqrt()
    feedback:
      en: The root must be taken of the whole sum. Add first, inside one pair of parentheses.
      zh: 应该对整个和开方。请先在同一对括号里相加。

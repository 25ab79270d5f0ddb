version: 2
function: undo_permute
kind: layout
difficulty: hard
puzzle: true

title:
  en: Put them back
  zh: 各归各位
prompt:
  en: |
    Someone ran `y = x.permute(order)`, and lost `x`. Write `undo_permute(y, order)`. It returns a
    view of `y` with the dims back where they were. `order` is a tuple such as `(2, 0, 1)`.
  zh: |
    有人执行了 `y = x.permute(order)`，然后把 `x` 弄丢了。编写 `undo_permute(y, order)`，返回 `y` 的视图，让各个维度回到原位。`order` 是形如 `(2, 0, 1)` 的元组。
starter: |
  import torch

  def undo_permute(y, order):
      ...

sizes: {a: 1..4, b: 1..3, c: 1..3, first: 0..2, turn: 1..2}
inputs:
  y: {shape: [a, b, c], dtype: int64}
  order: (first, (first + turn) % 3, (first + 2 * turn) % 3)
examples:
  - {a: 4, b: 2, c: 3, first: 2, turn: 1}
  - {a: 2, b: 3, c: 2, first: 1, turn: 2}
rules: [view]

hints:
  - en: Permuting by the same order again undoes a swap, but not `(2, 0, 1)`. Try it on paper.
    zh: 按同样的顺序再排一次，可以撤销一次交换，却撤销不了 `(2, 0, 1)`。在纸上试试。
  - en: You want the old dim 0 first. At which position of `y` is it now?
    zh: 你希望原来的第 0 维排在最前。它现在在 `y` 的哪个位置？
  - en: The old dim `d` is now at `order.index(d)`.
    zh: 原来的第 `d` 维现在位于 `order.index(d)`。
solution: |
  def undo_permute(y, order):
      back = [order.index(dim) for dim in range(y.ndim)]
      return y.permute(back)
explanation:
  en: |
    `order` says where each new dim came from, so looking a dim up in it says where that dim went.
    `(2, 0, 1)` is undone by `(1, 2, 0)`. `y.movedim((0, 1, 2), order)` also sends each dim home.
  zh: |
    `order` 记录的是每个新维度从哪里来，所以在其中查找某一维，就知道它去了哪里。`(2, 0, 1)` 的逆是 `(1, 2, 0)`。`y.movedim((0, 1, 2), order)` 也能把每一维送回原位。

mistakes:
  - misconception: permute-undoes-itself
    code: |
      def undo_permute(y, order):
          return y.permute(order)
    feedback:
      en: This undoes a swap of two dims. When all three have moved, it only turns them further.
      zh: 这能撤销两个维度的交换；但三个维度都动过时，它只会让它们再转一轮。
  - misconception: reversed-is-inverse
    code: |
      def undo_permute(y, order):
          return y.permute(order[::-1])
    feedback:
      en: Reading the order backwards does not undo it. Look up where each old dim went.
      zh: 把顺序倒着念并不能撤销它。请查出原来的每一维去了哪里。

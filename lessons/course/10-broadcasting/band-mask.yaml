version: 2
function: window_mask
difficulty: hard
puzzle: true

title:
  en: Look back, but not too far
  zh: 只回看最近几步
prompt:
  en: |
    A model reads a text of `n` tokens. Token `i` may see itself and the tokens just before it,
    `span` in all, and no later one. Write `window_mask(n, span)`. It returns an `(n, n)` bool tensor in which
    `[i, j]` is `True` when token `i` sees token `j`.

    A comparison gives such a tensor. To ask for two at once, write `(a > 0) & (a < 5)`, with the
    parentheses.
  zh: |
    模型在读一段有 `n` 个词元的文本。词元 `i` 能看到自己和紧挨在它前面的词元，总共 `span` 个，而看不到后面的词元。编写 `window_mask(n, span)`，返回 `(n, n)` 的布尔张量：词元 `i` 能看到词元 `j` 时，`[i, j]` 为 `True`。

    比较运算得到的就是布尔张量。要求两个条件同时成立，可以写 `(a > 0) & (a < 5)`，括号不能省。
starter: |
  import torch

  def window_mask(n, span):
      ...

inputs:
  n: 1..7
  span: 1..n
examples:
  - {n: 6, span: 3}
rules: [no-loops]
forbidden: [tril, triu]

hints:
  - en: Whether `i` sees `j` depends on one number, how far back `j` is.
    zh: 词元 `i` 能否看到 `j`，只取决于一个数：`j` 在它前面多远。
  - en: Build the table of `i - j` from one `arange`, used once as a column and once as a row.
    zh: 用同一个 `arange`，一次作为列、一次作为行，构造出 `i - j` 的表。
  - en: Make two comparisons on that table, and join them with `&`, each in its own brackets.
    zh: 对这张表做两次比较，各自加上括号，再用 `&` 连接。
solution: |
  def window_mask(n, span):
      place = torch.arange(n)
      behind = place[:, None] - place
      return (behind >= 0) & (behind < span)
explanation:
  en: |
    `behind[i, j]` is `i - j`, which is constant along each diagonal. Any band is then a range of that
    table: 0 is the token itself, and negative numbers are the future.
  zh: |
    `behind[i, j]` 等于 `i - j`，它在每条对角线上都是常数。于是任何带状区域都对应这张表的一个取值范围：0 是词元自己，负数则是未来。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def window_mask(n, span):
          place = torch.arange(n)
          behind = place - place[:, None]
          return (behind >= 0) & (behind < span)
    feedback:
      en: Your tokens look ahead. The column holds `i` and the row holds `j`, so subtract the other way round.
      zh: 你的词元在往后面看。列代表 `i`，行代表 `j`，所以减法的方向要反过来。
  - misconception: off-by-one
    code: |
      def window_mask(n, span):
          place = torch.arange(n)
          behind = place[:, None] - place
          return (behind >= 0) & (behind <= span)
    feedback:
      en: The band is one too wide. The token itself, at distance 0, is one of the `span`.
      zh: 带宽多了 1。距离为 0 的词元自己也算在 `span` 个之内。
  - misconception: chained-comparison
    code: |
      def window_mask(n, span):
          place = torch.arange(n)
          return 0 <= place[:, None] - place < span
    feedback:
      en: Python's `and` and `a <= b < c` want one truth value, not a tensor of them. Use `&`.
      zh: Python 的 `and` 和 `a <= b < c` 需要的是单个真值，而不是一整个张量。请用 `&`。

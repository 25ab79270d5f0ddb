version: 2
function: every_pairing
difficulty: hard
puzzle: true

title:
  en: Every user with every film
  zh: 每位用户配每部电影
prompt:
  en: |
    `users` has shape `(N, D)` and `films` has shape `(M, E)`. Write `every_pairing(users, films)`.
    It returns shape `(N, M, D + E)`, in which `[i, j]` is row `i` of `users` followed by row `j` of
    `films`.
  zh: |
    `users` 的形状为 `(N, D)`，`films` 的形状为 `(M, E)`。编写 `every_pairing(users, films)`，返回形状 `(N, M, D + E)`，其中 `[i, j]` 是 `users` 的第 `i` 行后面接上 `films` 的第 `j` 行。
starter: |
  import torch

  def every_pairing(users, films):
      ...

sizes: {N: 1..4, M: 1..4, D: 1..3, E: 1..3}
inputs:
  users: {shape: [N, D], dtype: int64, values: 1..9, domain: any}
  films: {shape: [M, E], dtype: int64, values: 20..39, domain: any}
examples:
  - {N: 2, M: 3, D: 1, E: 2}
rules: [keeps-inputs, no-loops]

hints:
  - en: Arithmetic would broadcast `(N, 1, D)` with `(1, M, E)` along the first two dims. A join will not.
    zh: 算术运算会在前两维上广播 `(N, 1, D)` 和 `(1, M, E)`，拼接却不会。
  - en: Do the stretching yourself, to `(N, M, D)` and `(N, M, E)`.
    zh: 自己动手把它们拉伸成 `(N, M, D)` 和 `(N, M, E)`。
  - en: Add each size-1 dim with `None`, `expand` it, and join along the last dim.
    zh: 用 `None` 添上大小为 1 的维度，`expand` 之后再沿最后一维拼接。
solution: |
  def every_pairing(users, films):
      N, D = users.shape
      M, E = films.shape
      left = users[:, None].expand(N, M, D)
      right = films[None].expand(N, M, E)
      return torch.cat([left, right], dim=2)
explanation:
  en: |
    `expand` is broadcasting by hand, and costs nothing. The only copy is the one that `cat` has to
    make anyway; `repeat` would make two more.
  zh: |
    `expand` 就是手动广播，不占内存。唯一的一次复制是 `cat` 本来就要做的；改用 `repeat` 则会再多复制两次。

mistakes:
  - misconception: cat-broadcasts
    code: |
      def every_pairing(users, films):
          return torch.cat([users[:, None], films[None]], dim=2)
    feedback:
      en: The size-1 dims are in the right places, but `cat` does not stretch them. Use `expand` first.
      zh: 大小为 1 的维度放对了位置，但 `cat` 不会拉伸它们。请先 `expand`。
  - misconception: repeat-is-numpy
    code: |
      def every_pairing(users, films):
          N, M = len(users), len(films)
          return torch.cat([users.repeat(M, 1), films.repeat(N, 1)], dim=1).view(N, M, -1)
    feedback:
      en: Both tables cycle at once, because `repeat` tiles the whole tensor. One user must stay put while the films go by.
      zh: 两张表在同时循环，因为 `repeat` 是把整个张量平铺。应该让一位用户保持不动，把所有电影过一遍。

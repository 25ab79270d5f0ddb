version: 2
function: share_heads
difficulty: medium
puzzle: true

title:
  en: Heads that share their keys
  zh: 共用键的注意力头
prompt:
  en: |
    To save memory, some models let each `group` neighbouring heads use the same keys. Write
    `share_heads(keys, group)`. It turns `(heads, T, D)` into `(heads * group, T, D)`, in the order
    0, 0, 1, 1 for a group of 2. Use a broadcast and a merge.
  zh: |
    为了节省内存，有些模型让每 `group` 个相邻的头共用同一份键。编写 `share_heads(keys, group)`，把 `(heads, T, D)` 变成 `(heads * group, T, D)`；`group` 为 2 时，顺序是 0、0、1、1。请用广播加合并来完成。
starter: |
  import torch

  def share_heads(keys, group):
      ...

sizes: {heads: 1..3, T: 1..3, D: 1..3}
inputs:
  keys: {shape: [heads, T, D]}
  group: 1..3
examples:
  - {heads: 2, T: 2, D: 2, group: 2}
rules: [keeps-inputs, no-loops]
forbidden: [repeat_interleave]

hints:
  - en: Give the copies a dim of their own, and merge it with the heads afterwards.
    zh: 先让各份重复单独占一维，之后再把它与头合并。
  - en: In a merge, the later dim changes faster. Should that be the head, or the copy?
    zh: 合并时，靠后的那一维变化得更快。它应该是头，还是重复的份数？
  - en: Expand `keys[:, None]` to `(heads, group, T, D)`, and reshape.
    zh: 把 `keys[:, None]` 扩展成 `(heads, group, T, D)`，再 `reshape`。
solution: |
  def share_heads(keys, group):
      heads, T, D = keys.shape
      return keys[:, None].expand(heads, group, T, D).reshape(-1, T, D)
explanation:
  en: |
    The `expand` is free. The merge has to copy when there are several heads and several copies,
    since no one stride can stand still and then jump. If you keep the four dims, `@` can broadcast
    over the group for you. That is shorter, but not free: `matmul` makes the same copy inside.
  zh: |
    `expand` 不花代价。头数和份数都大于 1 时，合并就必须复制，因为没有哪个步长能一会儿原地不动、一会儿向前跳。如果保留四维，`@` 可以替你在组这一维上广播。这样写更短，却不是没有代价：`matmul` 内部照样会做这次复制。

mistakes:
  - misconception: repeat-is-numpy
    code: |
      def share_heads(keys, group):
          return keys.repeat(group, 1, 1)
    feedback:
      en: Your order is 0, 1, 0, 1, which hands heads the wrong keys. The copies of one head must be neighbours.
      zh: 你的顺序是 0、1、0、1，各个头会拿错键。同一个头的各份重复必须相邻。
  - misconception: view-always-works
    code: |
      def share_heads(keys, group):
          heads, T, D = keys.shape
          return keys[:, None].expand(heads, group, T, D).view(-1, T, D)
    feedback:
      en: The plan is right, but a dim of stride 0 cannot merge with the heads as a view. Let `reshape` copy.
      zh: 思路是对的，但步长为 0 的那一维无法以视图的形式与头合并。请让 `reshape` 去复制。

version: 2
function: roll_dice
difficulty: medium

title:
  en: Dice that you can replay
  zh: 可以重放的骰子
prompt:
  en: |
    Write `roll_dice(seed, n)`. It sets the seed, and then uses one call of `randint` to roll `n`
    six-sided dice. The result has shape `(n,)`.
  zh: |
    编写 `roll_dice(seed, n)`：先设置随机种子，再调用一次 `randint`，掷 `n` 个六面骰子。结果的形状是 `(n,)`。
starter: |
  import torch

  def roll_dice(seed, n):
      ...

inputs:
  seed: 0..50
  n: 4..12
examples:
  - {seed: 7, n: 8}

hints:
  - en: The seed must be set before you draw.
    zh: 必须先设置种子，再取随机数。
  - en: |
      `randint(low, high, shape)` never gives `high` itself.
    zh: |
      `randint(low, high, shape)` 永远取不到 `high`。
  - en: The ends are 1 and 7. A shape with one dim is written `(n,)`, with the comma.
    zh: 上下界是 1 和 7。一维的形状写作 `(n,)`，别漏了逗号。
solution: |
  def roll_dice(seed, n):
      torch.manual_seed(seed)
      return torch.randint(1, 7, (n,))
explanation:
  en: |
    The same seed and the same calls give the same numbers, which is how this answer can be
    checked at all. In a real program, set the seed once at the start, or every roll will be
    alike.
  zh: |
    种子相同、调用相同，得到的数就相同，这道题正因如此才能判分。在真正的程序里，种子只在开头设置一次，否则每次掷出的点数都一样。

mistakes:
  - misconception: off-by-one
    code: |
      def roll_dice(seed, n):
          torch.manual_seed(seed)
          return torch.randint(1, 6, (n,))
    feedback:
      en: These dice never show a 6. The upper end is left out.
      zh: 这样永远掷不出 6，因为上界不包含在内。
  - misconception: starts-at-zero
    code: |
      def roll_dice(seed, n):
          torch.manual_seed(seed)
          return torch.randint(6, (n,))
    feedback:
      en: With one bound, `randint` starts at 0. Dice start at 1.
      zh: 只给一个界限时，`randint` 从 0 开始，而骰子从 1 开始。
  - misconception: shape-needs-tuple
    code: |
      def roll_dice(seed, n):
          torch.manual_seed(seed)
          return torch.randint(1, 7, n)
    feedback:
      en: |
        `randint` wants its shape as a tuple, even for one dim. Write `(n,)`.
      zh: 即使只有一维，`randint` 的形状也要写成元组：`(n,)`。

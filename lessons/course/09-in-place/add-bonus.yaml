version: 2
function: add_bonus
kind: fix
difficulty: easy

title:
  en: The bonus that nobody got
  zh: 谁也没拿到的加分
prompt:
  en: |
    `add_bonus(scores, bonus)` should add `bonus` to every score, **in place**. The caller's
    scores never change. Fix it.
  zh: |
    `add_bonus(scores, bonus)` 应给每个分数**原地**加上 `bonus`，可调用者的分数始终没变。请修好它。
starter: &bug |
  import torch

  def add_bonus(scores, bonus):
      scores = scores + bonus

sizes: {n: 1..6}
inputs:
  scores: {shape: [n], dtype: [int64, float32], values: 40..90, domain: any}
  bonus: -9..9
examples:
  - {n: 4, bonus: 5}
rules: [in-place]

hints:
  - en: The sum is worked out correctly. Where does it go?
    zh: 和是算对了，可它被放到哪里去了？
  - en: Assigning to a bare name moves only that name, which is local to the function.
    zh: 给一个名字赋值，只会改变这个名字的指向，而它是函数的局部变量。
  - en: Use `+=`, or `add_`.
    zh: 用 `+=` 或 `add_`。
solution: |
  def add_bonus(scores, bonus):
      scores += bonus
explanation:
  en: |
    `scores += bonus` writes into the storage that the caller's tensor reads. `scores.add_(bonus)`
    is the same operation.
  zh: |
    `scores += bonus` 写入的正是调用者的张量所读的那块存储。`scores.add_(bonus)` 是同一个操作。

mistakes:
  - misconception: rebinding-writes
    code: *bug
    feedback:
      en: The sum goes into a new tensor, which is lost when the function ends. Use `+=`, or `add_` with its underscore.
      zh: 和被放进了一个新张量，函数一结束它就没了。请用 `+=`，或者带下划线的 `add_`。
  - misconception: fill-is-add
    code: |
      def add_bonus(scores, bonus):
          scores.fill_(bonus)
    feedback:
      en: The write arrives now, but it replaces each score. Add to what is there.
      zh: 现在确实写进去了，但它把分数整个替换掉了。应该在原来的值上加。

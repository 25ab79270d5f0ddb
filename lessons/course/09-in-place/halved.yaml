version: 2
function: halved
kind: fix
difficulty: medium

title:
  en: The helper with a side effect
  zh: 带副作用的函数
prompt:
  en: |
    `halved(x)` should return a new tensor that holds half of each value. Its result is right, but
    the caller's data shrinks with every call. Fix it.
  zh: |
    `halved(x)` 应返回一个新张量，每个值都是原来的一半。结果是对的，可每调用一次，调用者的数据就缩小一次。请修好它。
starter: &bug |
  import torch

  def halved(x):
      result = x
      result /= 2
      return result

sizes: {rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [rows, cols], dtype: float32, values: 1..40, domain: any}
examples:
  - {rows: 2, cols: 3}
rules: [copy, keeps-inputs]

hints:
  - en: How many storages does this function use?
    zh: 这个函数一共用到了几块存储？
  - en: |
      `result = x` makes a second name, not a second tensor.
    zh: |
      `result = x` 只是多了一个名字，并没有多出一个张量。
  - en: Plain `/` makes a new tensor.
    zh: 普通的 `/` 会生成新张量。
solution: |
  def halved(x):
      return x / 2
explanation:
  en: |
    Ordinary arithmetic already puts its result in a new storage, so there is nothing to clone.
    Cloning and then dividing in place also works, but it passes over the data twice.
  zh: |
    普通的算术运算本来就把结果放进新存储，不需要 `clone()`。先复制再原地相除也行，只是要把数据过两遍。

mistakes:
  - misconception: in-place-is-local
    code: *bug
    feedback:
      en: |
        `result` shares the storage of `x`, so `/=` overwrites the caller's values. Make a new tensor.
      zh: |
        `result` 和 `x` 共用存储，所以 `/=` 改写了调用者的值。请生成一个新张量。
  - misconception: methods-mutate
    code: |
      def halved(x):
          result = x.clone()
          result.div(2)
          return result
    feedback:
      en: |
        `x` is safe now, but `div` has no underscore, so its result is thrown away.
      zh: |
        `x` 现在安全了，但 `div` 不带下划线，它的结果被丢掉了。

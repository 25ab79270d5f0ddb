version: 2
function: load_values
difficulty: medium

title:
  en: Load without replacing
  zh: 只换内容，不换张量
prompt:
  en: |
    Write `load_values(weights, saved)`. Both have the same shape. Other parts of the program hold
    views of `weights`, so put the values of `saved` into it **in place**, and return nothing.
  zh: |
    编写 `load_values(weights, saved)`，两者形状相同。程序的其他部分持有 `weights` 的视图，所以请把 `saved` 的值**原地**写入 `weights`，不要返回任何东西。
starter: |
  import torch

  def load_values(weights, saved):
      ...

sizes: {rows: 1..4, cols: 1..4}
inputs:
  weights: {shape: [rows, cols], dtype: float32, values: 1..9, domain: any}
  saved: {shape: [rows, cols], dtype: float32, values: 20..50, domain: any}
examples:
  - {rows: 2, cols: 3}
rules: [in-place]

hints:
  - en: The views must see the new values, so the old storage has to be written to.
    zh: 那些视图必须看到新的值，所以得写入原来的存储。
  - en: |
      `clone` copies out of a tensor. Which method copies in?
    zh: |
      `clone` 是往外复制。哪个方法是往里复制？
  - en: In `a.copy_(b)`, it is `a` that changes.
    zh: 在 `a.copy_(b)` 中，改变的是 `a`。
solution: |
  def load_values(weights, saved):
      weights.copy_(saved)
explanation:
  en: |
    `copy_` writes each value into the matching slot, whatever the strides of either side.
    `weights[:] = saved` does too. This is how PyTorch loads a checkpoint into a model.
  zh: |
    不管两边的步长如何，`copy_` 都会把每个值写进对应的槽位，`weights[:] = saved` 也一样。PyTorch 把检查点载入模型时，用的就是这个办法。

mistakes:
  - misconception: rebinding-writes
    code: |
      def load_values(weights, saved):
          weights = saved.clone()
    feedback:
      en: Assigning to the name `weights` writes nothing. Use `copy_`, with the tensor that should change before the dot.
      zh: 给名字 `weights` 赋值不会写入任何东西。请用 `copy_`，并把要改变的张量写在点号前面。
  - misconception: add-is-copy
    code: |
      def load_values(weights, saved):
          weights += saved
    feedback:
      en: The write arrives, but the old values are still part of the result. Replace them.
      zh: 确实写进去了，但旧的值还留在结果里。应该把它们替换掉。

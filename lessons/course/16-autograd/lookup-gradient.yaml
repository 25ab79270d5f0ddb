version: 2
function: lookup_gradient
difficulty: hard
puzzle: true

title:
  en: Back through a look-up
  zh: 穿过查表往回走
prompt:
  en: |
    A model looked up `y = table[ids]` in a table of shape `(words, D)`, and `upstream` is the
    gradient of `y`. Write `lookup_gradient(ids, upstream, words)`, which returns the gradient of
    `table`, as int64. Do it by hand, without autograd.
  zh: |
    模型在形状为 `(words, D)` 的表里查了 `y = table[ids]`，`upstream` 是 `y` 的梯度。编写 `lookup_gradient(ids, upstream, words)`，返回 `table` 的梯度（int64）。请手算，不要用自动求导。
starter: |
  import torch

  def lookup_gradient(ids, upstream, words):
      ...

sizes: {T: 1..6, D: 1..3, rows: 2..4}
inputs:
  ids: {shape: [T], dtype: int64, values: 0..rows - 1, domain: values}
  upstream: {shape: [T, D], dtype: int64, values: 1..9, domain: any}
  words: rows..rows
examples:
  - {T: 3, D: 2, rows: 4, words: 4, ids: [2, 0, 2]}
rules: [keeps-inputs, no-loops]
forbidden: [backward, grad]

hints:
  - en: Each row of `upstream` goes back to the row of the table that it came from.
    zh: 把 `upstream` 的每一行送回它在表中的来处。
  - en: A word that was never used gets zeros. What about a word that was used twice?
    zh: 没用到的词得到 0。那么用了两次的词呢？
  - en: Start from zeros, and call `index_add(0, ids, upstream)`.
    zh: 从全 0 开始，调用 `index_add(0, ids, upstream)`。
solution: |
  def lookup_gradient(ids, upstream, words):
      zeros = upstream.new_zeros(words, upstream.shape[1])
      return zeros.index_add(0, ids, upstream)
explanation:
  en: |
    Picking on the way forward is scatter-adding on the way back. It is the rule for broadcasts
    again: whatever is read twice collects two gradients. An embedding layer learns in this way.
  zh: |
    前向是挑选，反向就是按位置累加。这和广播是同一条规律：被读了两次的元素，就收到两份梯度。嵌入层就是这样学习的。

mistakes:
  - misconception: repeated-indices-add
    code: |
      def lookup_gradient(ids, upstream, words):
          total = upstream.new_zeros(words, upstream.shape[1])
          total[ids] += upstream
          return total
    feedback:
      en: A repeated word keeps only one of its gradients. They must all be added.
      zh: 重复出现的词只留下了一份梯度。每一份都应该加上。
  - misconception: gather-rows
    code: |
      def lookup_gradient(ids, upstream, words):
          zeros = upstream.new_zeros(words, upstream.shape[1])
          return zeros.scatter_add(0, ids[:, None], upstream)
    feedback:
      en: Only column 0 arrives, because `scatter_add` moves one element for each index. Expand the index, or use `index_add`.
      zh: 只有第 0 列送到了，因为 `scatter_add` 对每个索引只搬一个元素。请把索引 `expand` 开，或者改用 `index_add`。

version: 2
function: kth_value
difficulty: hard

title:
  en: Counting through a block
  zh: 数到第 k 个
prompt:
  en: |
    Write `kth_value(x, k)`. `x` has three dims. Count its elements from 0, in the order in which
    `print` shows them, and return element number `k` as a Python number. Work out its three
    indices from the shape: no loops, and no reshaping.
  zh: |
    编写 `kth_value(x, k)`。`x` 有三个维度。按 `print` 显示的顺序从 0 开始给元素编号，以 Python 数的形式返回第 `k` 号元素。请根据形状算出它的三个索引：不用循环，也不改变形状。
starter: |
  import torch

  def kth_value(x, k):
      ...

sizes: {tables: 1..3, rows: 1..4, cols: 1..4}
inputs:
  x: {shape: [tables, rows, cols], dtype: int64, values: 10..99, domain: any}
  k: 0..tables * rows * cols - 1
examples:
  - {tables: 2, rows: 3, cols: 4, k: 18}
  - {tables: 3, rows: 2, cols: 3, k: 11}
rules: [no-loops]
forbidden: [view, reshape, flatten, take]

hints:
  - en: It is like turning seconds into hours, minutes and seconds. The last index changes fastest.
    zh: 这就像把秒数换算成时、分、秒。最后一个索引变得最快。
  - en: The column is `k % cols`, and `k // cols` whole rows come before the element.
    zh: 列号是 `k % cols`，而这个元素前面有 `k // cols` 个整行。
  - en: Those rows fill whole tables first. Split their number again, with `// rows` and `% rows`.
    zh: 这些整行会先填满一张张表。再用 `// rows` 和 `% rows` 把行数拆一次。
solution: |
  def kth_value(x, k):
      tables, rows, cols = x.shape
      line, col = divmod(k, cols)
      table, row = divmod(line, rows)
      return x[table, row, col].item()
explanation:
  en: |
    Each row takes `cols` numbers and each table takes `rows` rows, so two divisions give the
    three indices. PyTorch does the reverse sum to find an element in memory, as you will see in
    lesson 4.
  zh: |
    每行有 `cols` 个数，每张表有 `rows` 行，所以做两次除法就得到三个索引。PyTorch 在内存里找元素时，做的正是相反的计算，第 4 课就会见到。

mistakes:
  - misconception: index-runs-over
    code: |
      def kth_value(x, k):
          tables, rows, cols = x.shape
          return x[k // (rows * cols), k // cols, k % cols].item()
    feedback:
      en: The row number must start again at 0 in each table. Take it modulo the number of rows.
      zh: 每换一张表，行号都要从 0 重新开始。请把它对行数取余。
  - misconception: dims-mixed-up
    code: |
      def kth_value(x, k):
          tables, rows, cols = x.shape
          return x[k % tables, k // tables % rows, k // (tables * rows)].item()
    feedback:
      en: Here the first index changes fastest. `print` runs along a row first, so it should be the last.
      zh: 这样写是第一个索引变得最快。`print` 先沿着一行往右走，所以变得最快的应是最后一个索引。

version: 2
function: is_packed
difficulty: hard

title:
  en: Write is_contiguous yourself
  zh: 自己实现 is_contiguous
prompt:
  en: |
    Write `is_packed(x)`. It returns `True` if reading `x` in order visits one slot after the next,
    and `False` if not. Decide from `x.shape` and `x.stride()`. `x` has any number of dims, and is
    never empty.
  zh: |
    编写 `is_packed(x)`：如果按顺序读取 `x` 时访问的槽位一个紧挨着一个，就返回 `True`，否则返回 `False`。请根据 `x.shape` 和 `x.stride()` 来判断。`x` 的维数不限，且不会为空。
starter: |
  import torch

  def is_packed(x):
      ...

inputs:
  x: {shape: [...], dtype: int64, layout: [contiguous, offset, permuted, stepped, expanded]}
examples:
  - {}
forbidden: [is_contiguous, contiguous]

hints:
  - en: Go from the last dim to the first. Each stride must equal the number of elements to its right.
    zh: 从最后一维往前检查：每个步长都必须等于它右侧的元素个数。
  - en: A `(1, 5)` tensor transposed has strides `(1, 5)`, and it is contiguous. Why does the 5 not matter?
    zh: 形状为 `(1, 5)` 的张量转置后步长是 `(1, 5)`，却是连续的。为什么这个 5 无关紧要？
  - en: Skip every dim of size 1. Ignore the offset.
    zh: 跳过所有大小为 1 的维度，也不用管偏移量。
solution: |
  def is_packed(x):
      block = 1
      for size, stride in zip(reversed(x.shape), reversed(x.stride())):
          if size != 1 and stride != block:
              return False
          block *= size
      return True
explanation:
  en: |
    The only index of a size-1 dim is 0, so its stride is never used and may be anything. The offset
    says where the walk starts, not whether it has gaps. The other strides must be the row-major ones.
  zh: |
    大小为 1 的维度只有索引 0，它的步长永远用不到，取什么值都可以。偏移量只决定从哪里开始，与有没有空隙无关。其余每个步长都必须等于行优先的步长。

mistakes:
  - misconception: size-one-stride
    code: |
      def is_packed(x):
          return x.stride() == torch.empty(x.shape).stride()
    feedback:
      en: Nobody ever steps along a dim of size 1, so its stride cannot break contiguity.
      zh: 大小为 1 的维度上根本不会迈步，所以它的步长不会破坏连续性。
  - misconception: offset-breaks-contiguity
    code: |
      def is_packed(x):
          fresh = torch.empty(x.shape).stride()
          packed = all(n == 1 or a == b for n, a, b in zip(x.shape, x.stride(), fresh))
          return packed and x.storage_offset() == 0
    feedback:
      en: A contiguous tensor may start anywhere in its storage, as `x[1:]` does.
      zh: 连续张量可以从存储的任何槽位开始，`x[1:]` 就是一个例子。

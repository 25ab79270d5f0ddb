version: 2
function: column_major
kind: layout
difficulty: medium
puzzle: true

title:
  en: Store it column by column
  zh: 按列存放
prompt:
  en: |
    Fortran and MATLAB store a matrix one column after another. Write `column_major(x)`, which returns
    a tensor with the **same shape and values** as the 2-D tensor `x`, and with strides `(1, rows)`.
  zh: |
    Fortran 和 MATLAB 按列依次存放矩阵。编写 `column_major(x)`，返回一个与二维张量 `x` **形状和数值都相同**、但步长为 `(1, 行数)` 的张量。
starter: |
  import torch

  def column_major(x):
      ...

sizes: {rows: 1..5, cols: 1..5}
inputs:
  x: {shape: [rows, cols], dtype: [int64, float32]}
examples:
  - {rows: 3, cols: 4}
rules: [strides, keeps-inputs]

hints:
  - en: The storage has to be rewritten, and a plain `contiguous()` writes row by row.
    zh: 存储必须重写，而 `contiguous()` 只会按行写入。
  - en: The columns of `x` are the rows of which tensor?
    zh: 哪个张量的行正好是 `x` 的列？
  - en: Transpose, pack, and transpose back.
    zh: 先转置，再变连续，最后转置回来。
solution: |
  def column_major(x):
      return x.t().contiguous().t()
explanation:
  en: |
    Packing the transpose puts each column of `x` in one run of slots. The second transpose restores
    the shape and leaves that storage alone. The result equals `x`, and only its strides tell them apart.
  zh: |
    把转置结果变连续后，`x` 的每一列就占据一段相邻的槽位。第二次转置恢复形状，但不改动这块存储。结果与 `x` 相等，只有步长不同。

mistakes:
  - misconception: dims-mixed-up
    code: |
      def column_major(x):
          return x.t().contiguous()
    feedback:
      en: The storage is right now, but you are reading it as the transpose. One more view restores `x`'s shape.
      zh: 存储已经对了，但你仍在把它当作转置来读。再加一个视图操作就能恢复 `x` 的形状。
  - misconception: transpose-moves-memory
    code: |
      def column_major(x):
          return x.t().t()
    feedback:
      en: The storage is in its old order, because views move nothing. Something has to copy the values.
      zh: 视图不会移动数据，所以存储还是原来的顺序。必须有一步真正复制数值。
  - misconception: strides-move-values
    code: |
      def column_major(x):
          return x.as_strided(x.shape, (1, x.shape[0]))
    feedback:
      en: New strides over the old storage read different values. The values must move to where those strides will look.
      zh: 在旧存储上换一组步长，读到的就是别的数值了。必须把数值搬到新步长所指向的槽位。

version: 2
function: unscramble
kind: fix
difficulty: medium

title:
  en: Rescue the face
  zh: 把笑脸救回来
prompt:
  en: |
    Someone turned an `(H, W, 3)` photo into `bad` with `reshape(3, H, W)`, and deleted the
    original. `unscramble(bad)` should return the picture that they wanted, with shape `(3, H, W)`
    and true colour planes. This attempt only scrambles it further. Fix it.
  zh: |
    有人用 `reshape(3, H, W)` 把一张 `(H, W, 3)` 的照片变成了 `bad`，还删掉了原图。`unscramble(bad)` 应返回他本来想要的图片：形状为 `(3, H, W)`，每个通道都是真正的颜色平面。现在的写法只会越弄越乱。请修好它。
starter: &bug |
  import torch

  def unscramble(bad):
      C, H, W = bad.shape
      return bad.permute(1, 2, 0).reshape(C, H, W)

sizes: {H: 1..4, W: 1..4}
inputs:
  bad: {shape: [3, H, W], dtype: int64}
examples:
  - {H: 2, W: 2, bad: [[[10, 20], [30, 11]], [[21, 31], [12, 22]], [[32, 13], [23, 33]]]}
rules: [keeps-inputs, no-loops]

hints:
  - en: A reshape loses nothing. The numbers are still in the photo's reading order.
    zh: 用 `reshape` 不会丢失任何东西，这些数字仍然保持着照片的行优先顺序。
  - en: Undo the mistake first, with the same kind of operation that made it.
    zh: 先撤销那个错误：它是用哪种操作造成的，就用哪种操作撤销。
  - en: Reshape to `(H, W, 3)`, and then permute.
    zh: 先 `reshape` 成 `(H, W, 3)`，再 `permute`。
solution: |
  def unscramble(bad):
      C, H, W = bad.shape
      return bad.reshape(H, W, C).permute(2, 0, 1)
explanation:
  en: |
    A reshape undoes a reshape, and a permute undoes a permute. Neither can stand in for the other.
    Once the photo is back, `permute` does what was meant.
  zh: |
    `reshape` 要用 `reshape` 撤销，`permute` 要用 `permute` 撤销，两者不能互相代替。照片恢复之后，再用 `permute` 完成原本想做的事。

mistakes:
  - misconception: reshape-reorders
    code: *bug
    feedback:
      en: The dims of `bad` mean nothing, so moving them cannot help. Restore the photo's shape first.
      zh: 现在 `bad` 的各维没有任何含义，移动它们无济于事。请先恢复照片的形状。
  - misconception: dims-mixed-up
    code: |
      def unscramble(bad):
          C, H, W = bad.shape
          return bad.reshape(H, W, C).transpose(0, 2)
    feedback:
      en: The colours are sorted out, but height and width have swapped as well.
      zh: 颜色理顺了，但高和宽也被对调了。

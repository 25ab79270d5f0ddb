version: 2
function: channel_peaks
difficulty: easy

title:
  en: The peak of each map
  zh: 每张特征图的峰值
prompt:
  en: |
    `x` holds feature maps, `(b, c, h, w)`. Write `channel_peaks(x)` with one `reduce`. It returns
    the largest number in each map, with shape `(b, c)`.
  zh: |
    `x` 是一批特征图，形状为 `(b, c, h, w)`。用一次 `reduce` 编写 `channel_peaks(x)`，返回每张特征图中最大的数，形状为 `(b, c)`。
starter: |
  import torch
  from einops import reduce

  def channel_peaks(x):
      ...

sizes: {b: 1..2, c: 1..3, h: 1..3, w: 1..3}
inputs:
  x: {shape: [b, c, h, w], values: -9..30, domain: any}
examples:
  - {b: 1, c: 3, h: 2, w: 2}
rules: [keeps-inputs, no-loops]
forbidden: [max]

hints:
  - en: Name all four axes on the left. On the right, list those that stay.
    zh: 左边写出全部四根轴，右边只写要保留的。
  - en: The pattern is `b c h w -> b c`.
    zh: 模式是 `b c h w -> b c`。
  - en: The third argument says how to reduce. Here it is `"max"`.
    zh: 第三个实参说明归约的方式，这里是 `"max"`。
solution: |
  from einops import reduce

  def channel_peaks(x):
      return reduce(x, "b c h w -> b c", "max")
explanation:
  en: |
    This is *global max pooling*, or `x.amax(dim=(2, 3))`. To get the effect of `keepdim`, write
    `b c 1 1` on the right.
  zh: |
    这就是**全局最大池化**，即 `x.amax(dim=(2, 3))`。想要 `keepdim` 的效果，就在右边写 `b c 1 1`。

mistakes:
  - misconception: dim-means-each
    code: |
      from einops import reduce

      def channel_peaks(x):
          return reduce(x, "b c h w -> h w", "max")
    feedback:
      en: The right side lists the axes that stay, not those that are reduced.
      zh: 右边列出的是保留下来的轴，而不是被归约掉的轴。
  - misconception: names-know-meanings
    code: |
      from einops import reduce

      def channel_peaks(x):
          return reduce(x, "b h w c -> b c", "max")
    feedback:
      en: einops matches names to dims by position. In this input the channels come second.
      zh: einops 按位置把名字对应到各维。在这个输入里，通道紧跟在批量之后。

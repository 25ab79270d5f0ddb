version: 2
function: skip_padding
difficulty: medium

title:
  en: Ignore the padding
  zh: 忽略填充
prompt:
  en: |
    Short sentences are filled out with dummy tokens, so that a batch has one length. Write
    `skip_padding(scores, lengths)` for scores of shape `(B, L, S)`. In sentence `b`, only the first
    `lengths[b]` **keys** are real, and there is at least one. Return the attention weights, with 0
    for the other keys.
  zh: |
    为了让一个批量里的句子等长，短句要用占位的词元填充。对形状为 `(B, L, S)` 的分数编写 `skip_padding(scores, lengths)`。在句子 `b` 中，只有前 `lengths[b]` 个**键**是真实的，且至少有一个。返回注意力权重，其余键的权重为 0。
starter: |
  import torch

  def skip_padding(scores, lengths):
      ...

sizes: {B: 1..3, L: 1..3, S: 1..4}
inputs:
  scores: {shape: [B, L, S], values: -2..2, domain: any}
  lengths: {shape: [B], dtype: int64, values: 1..S, domain: values}
examples:
  - {B: 2, L: 3, S: 4, lengths: [2, 3]}
rules: [keeps-inputs, no-loops]

hints:
  - en: Compare `torch.arange(S)` with the lengths, to mark the padding.
    zh: 把 `torch.arange(S)` 与各句的长度比较，标出填充的位置。
  - en: The mask is the same for each query, so it needs the shape `(B, 1, S)`. Try `lengths[:, None, None]`.
    zh: 掩码对每个查询都一样，所以形状应为 `(B, 1, S)`。试试 `lengths[:, None, None]`。
  - en: Fill the masked scores with `-torch.inf`, and then take the softmax.
    zh: 把被遮住的分数填成 `-torch.inf`，再做 softmax。
solution: |
  def skip_padding(scores, lengths):
      place = torch.arange(scores.shape[-1])
      padding = place >= lengths[:, None, None]
      return scores.masked_fill(padding, -torch.inf).softmax(dim=-1)
explanation:
  en: |
    `nn.MultiheadAttention` takes this mask as `key_padding_mask`, with shape `(B, S)`. Each row
    needs one real key: the softmax of nothing but `-inf` is NaN.
  zh: |
    在 `nn.MultiheadAttention` 中，这个掩码叫 `key_padding_mask`，形状为 `(B, S)`。每一行至少要有一个真实的键：对全是 `-inf` 的一行做 softmax，结果是 NaN。

mistakes:
  - misconception: zero-is-masked
    code: |
      def skip_padding(scores, lengths):
          place = torch.arange(scores.shape[-1])
          padding = place >= lengths[:, None, None]
          return scores.masked_fill(padding, 0).softmax(dim=-1)
    feedback:
      en: A score of 0 still gets some weight. Use `-inf`.
      zh: 分数为 0 仍然会分到权重。请用 `-inf`。
  - misconception: mask-after-softmax
    code: |
      def skip_padding(scores, lengths):
          place = torch.arange(scores.shape[-1])
          padding = place >= lengths[:, None, None]
          return scores.softmax(dim=-1).masked_fill(padding, 0)
    feedback:
      en: The padding has already taken its share, so the rows add up to less than 1. Mask before the softmax.
      zh: 填充已经分走了一部分权重，所以每行之和不足 1。请在 softmax 之前加掩码。
  - misconception: broadcast-finds-axis
    code: |
      def skip_padding(scores, lengths):
          place = torch.arange(scores.shape[-1])
          padding = place >= lengths[:, None]
          return scores.masked_fill(padding, -torch.inf).softmax(dim=-1)
    feedback:
      en: A mask of shape `(B, S)` lines its sentences up with the queries. It needs a dim of size 1 in the middle.
      zh: 形状为 `(B, S)` 的掩码会把句子这一维对到查询上。中间还需要一个大小为 1 的维度。

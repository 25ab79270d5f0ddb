# Words of each lesson, the figure whose code they are about, any edit to that code, and what
# then holds, one expression a line. test_prose.py runs them.

what-a-tensor-is:
  - says: '`torch.Size` is just a kind of tuple'
    figure: two-cities
    holds: |
      isinstance(noon.shape, tuple)
  - says: 'With whole numbers alone you get `int64`'
    figure: one-dtype
    edit: ['21.5', '21']
    holds: |
      x.dtype == torch.int64
  - says: '`item()` needs a tensor with exactly one element'
    figure: four-days
    holds: |
      refuses("4 elements", "noon.item()")
  - says: 'the same values without any gradient tracking'
    figure: attributes
    holds: |
      not x.requires_grad_().data.requires_grad

making-tensors:
  - says: 'All are floats except `sevens`'
    figure: constants
    holds: |
      blank.dtype == lit.dtype == identity.dtype == torch.float32
      sevens.dtype == torch.int64
  - says: '`Tensor([3])` takes values, and both give floats'
    figure: capital-t
    edit: ['Tensor(3)', 'Tensor([3])']
    holds: |
      (b.tolist(), b.dtype) == ([3], torch.float32)
  - says: 'Add `dtype=torch.float32` to keep it'
    figure: like-ints
    edit: ['2.5)', '2.5, dtype=torch.float32)']
    holds: |
      y[0, 0] == 2.5
  - says: 'With two numbers, it needs a size as well'
    figure: four-normals
    holds: |
      refuses("normal", "torch.normal(50., 1.)")

dtypes-and-devices:
  - says: 'about 3 digits, up to 65,504'
    figure: convert
    holds: |
      (torch.finfo(x.half().dtype).max, torch.finfo(torch.float16).resolution) == (65504, 1e-3)
  - says: 'about 2 digits, up to 10³⁸'
    figure: convert
    holds: |
      torch.finfo(torch.bfloat16).resolution == 1e-2
      1e38 < torch.finfo(torch.bfloat16).max < 1e39
  - says: 'neighbouring `float32` values are 8 apart'
    figure: lost-one
    holds: |
      torch.nextafter(big, 2 * big) - big == 8
  - says: 'Above 2²⁴, about 16.8 million'
    figure: lost-one
    edit: ['100_000_000.0', '2.0**24']
    holds: |
      gain == 0 and big - (big - 1) == 1
  - says: 'In `(x + 10).float()`, the damage is already done'
    figure: brighter
    holds: |
      ((x.float() + 10)[2], y.float()[2]) == (260, 4)
  - says: 'Floats win over integers, and integers over bools'
    figure: brighter
    holds: |
      ((x + 0.5).dtype, (x + (x > 0)).dtype) == (torch.float32, torch.uint8)

memory-layout:
  - says: '`corner` starts at slot 6 and keeps the strides of `x`'
    figure: corner
    holds: |
      (corner.storage_offset(), corner.stride()) == (6, x.stride())
  - says: 'Offset 1 and stride 4 describe them exactly'
    figure: column-strides
    holds: |
      (column.storage_offset(), column.stride()) == (1, (4,))
  - says: 'so they are the same for every dtype'
    figure: block-strides
    holds: |
      x.to(torch.uint8).stride() == x.double().stride() == x.stride()
  - says: 'The same table, stored column by column'
    figure: columns-first
    holds: |
      y.as_strided((6,), (1,)).equal(x.t().flatten())

slices:
  - says: 'Starting at row 1 changes only the offset, to 6'
    figure: stepped-strides
    holds: |
      y.storage_offset() == 6
  - says: '`a` is `x[:, 2]`, and `b` is `x[:, 1:3]`'
    figure: by-method
    holds: |
      a.equal(x[:, 2]) and b.equal(x[:, 1:3])
  - says: '`x.flip(0)`, which reverses dim 0 into a copy'
    figure: backwards
    edit: ['x[::-1]', 'x.flip(0)']
    holds: |
      y.tolist() == x.tolist()[::-1] and not shares(y, x)
  - says: '`x[[0, 2]]`, makes a copy'
    figure: crop
    holds: |
      not shares(x[[0, 2]], x)

moving-axes:
  - says: 'A swap and a move agree only when the two dims are neighbours'
    figure: move-or-swap
    holds: |
      all((x.movedim(a, b).shape == x.transpose(a, b).shape) == (abs(a - b) <= 1) for a in range(3) for b in range(3))
  - says: 'size is not 1, the call quietly does nothing'
    figure: last-batch
    holds: |
      scores.squeeze(1).shape == scores.shape
  - says: '`t()` takes two dims at most'
    figure: each-table
    holds: |
      refuses("<= 2 dimensions", "x.t()")

contiguity:
  - says: 'calls for strides `(3, 1)`. It has `(4, 1)`'
    figure: right-columns
    holds: |
      (y.contiguous().stride(), y.stride()) == ((3, 1), (4, 1))
  - says: 'its storage reads 10, 13, 11, 14, 12, 15'
    figure: packed-strides
    holds: |
      z.view(6).tolist() == [10, 13, 11, 14, 12, 15]
  - says: 'Change `x[1:]` to `x[:, 1:]` and run it again: now `x` is untouched'
    figure: write-after-packing
    edit: ['x[1:]', 'x[:, 1:]']
    holds: |
      x.all()
  - says: '`y.clone(memory_format=torch.contiguous_format)`'
    figure: cloned-strides
    edit: ['clone()', 'clone(memory_format=torch.contiguous_format)']
    holds: |
      z.is_contiguous() and not shares(z, y)

view-and-reshape:
  - says: '`y` had shape `(3, 2)` and strides `(4, 2)`'
    figure: every-second
    holds: |
      (y.shape, y.stride()) == ((3, 2), (4, 2))
  - says: '**Splitting** one dim into several always works'
    figure: line-breaks
    holds: |
      all(shares(x.as_strided((4, 2), (outer, inner)).reshape(2, 2, 2), x) for outer in range(4) for inner in range(3))
  - says: 'works when the outer stride equals the inner stride times the inner size'
    figure: line-breaks
    holds: |
      all(shares(x.as_strided((2, 3), (outer, inner)).flatten(), x) == (outer == 3 * inner) for outer in range(8) for inner in range(3))
  - says: 'With `view(-1)` you would have had an error'
    figure: lost-write
    holds: |
      refuses("view size", "x[:, :2].view(-1)")
  - says: 'The first head gets the left half of every row, and nothing is copied'
    figure: two-heads
    holds: |
      heads[0].equal(x[:, :2]) and shares(heads, x)

in-place:
  - says: 'Each returns its own tensor'
    figure: underscores
    holds: |
      x.add_(1) is x.mul_(2) is x.fill_(3) is x.zero_() is x
  - says: 'There is no `x.copy()`'
    figure: out-and-in
    holds: |
      not hasattr(x, "copy")
  - says: 'can change neither the dtype nor the shape'
    figure: out-and-in
    holds: |
      refuses("broadcast shape", "x.add_(x[:, None].clone())")
  - says: 'Write `w.detach().clone()`'
    figure: detached
    edit: ['detach()', 'detach().clone()']
    holds: |
      not shares(saved, w)

broadcasting:
  - says: 'A million rows would take no more memory than one'
    figure: expanded-strides
    edit: ['expand(2,', 'expand(1_000_000,']
    holds: |
      wide.untyped_storage().nbytes() == row.nbytes
  - says: 'Six slots this time, and the write changes one cell'
    figure: real-copies
    holds: |
      wide.untyped_storage().nbytes() == 6 * wide.element_size()
      (wide != row).sum() == 1
  - says: '`repeat` lays whole copies end to end, as `tile` does'
    figure: repeated
    holds: |
      y.equal(x.tile(2))
  - says: 'a perfect model gets a loss of 2.22'
    figure: perfect-model
    holds: |
      round(loss.item(), 2) == 2.22
  - says: 'with `pred.squeeze(1)` or `target[:, None]`'
    figure: perfect-model
    holds: |
      not (pred.squeeze(1) - target).any() and not (pred - target[:, None]).any()

elementwise-maths:
  - says: 'which spreads to every sum or product that it enters'
    figure: negative-root
    holds: |
      y.sum().isnan() and (y * 0)[1].isnan()
  - says: 'Dividing 1 by 0 likewise gives `inf`'
    figure: negative-root
    holds: |
      (x / 0).isinf().all()
  - says: 'squashes between 0 and 1 is `sigmoid`'
    figure: squashed
    edit: ['tanh', 'sigmoid']
    holds: |
      y.round()[[0, -1]].tolist() == [0, 1]
  - says: '`a` is `[2, 1]`'
    figure: remainders
    holds: |
      a.tolist() == [2, 1]
  - says: 'it returns a view, marked'
    figure: conjugate
    holds: |
      shares(mirror, z)
  - says: 'write `(0 < x) & (x < 5)`'
    figure: choose
    holds: |
      refuses("ambiguous", "0 < x < 5")
      ((0 < x) & (x < 5)).tolist() == [0 < n < 5 for n in x.tolist()]

reductions:
  - says: 'Leave `keepdim` out of that example and you get an error'
    figure: shares
    holds: |
      refuses("must match", "x / x.sum(dim=1)")
  - says: 'It refuses integers'
    figure: down-the-columns
    holds: |
      refuses("could not infer output dtype", "x.mean()")
  - says: '`min`, `median` and `mode` return such a pair too'
    figure: winners
    holds: |
      all(each(dim=1).indices.shape == (2,) for each in (x.min, x.median, x.mode))
  - says: 'For n values they divide by n − 1'
    figure: two-archers
    holds: |
      (x[1].var(), x[1].var(correction=0)) == (36 / 3, 36 / 4)
  - says: '`dist` the distance between two'
    figure: two-archers
    holds: |
      torch.dist(x[0], x[1]) == (x[0] - x[1]).norm()
  - says: '`x.quantile(0.5)` gives 5'
    figure: middle
    holds: |
      x.quantile(0.5) == 5
  - says: 'The shares add up to 1 along the dim that you name'
    figure: along-a-dim
    holds: |
      share.sum(dim=1).allclose(torch.ones(2)) and growth.shape == x.shape

masks-and-indices:
  - says: 'a mask cannot promise a stride, so it always copies'
    figure: above-five
    holds: |
      not shares(big, x) and not shares(x[x > 0], x)
  - says: '`x.masked_fill(high, 0)` gives the same values in a new tensor'
    figure: write-to-the-picked
    edit: ['x[high][0] = 0', 'filled = x.masked_fill(high, 0); x[high] = 0']
    holds: |
      filled.equal(x) and not shares(filled, x)
  - says: '`a` and `b` are the same four rows'
    figure: look-up
    holds: |
      a.equal(b) and len(a) == 4
      c.equal(table.flatten()[ids])
  - says: 'Try `x[[[0], [2]], [1, 3]] = 0`'
    figure: two-lists
    edit: ['[0, 2],', '[[0], [2]],']
    holds: |
      (x == 0).nonzero().tolist() == [[0, 1], [0, 3], [2, 1], [2, 3]]
  - says: '`take_along_dim` is `gather` with broadcasting'
    figure: cheapest-shop
    holds: |
      trip.equal(km.gather(1, best))
      km.take_along_dim(best[:1], 1).shape == (2, 1)
  - says: '`index_add` does the same with whole rows'
    figure: counted-votes
    holds: |
      torch.zeros(3, 2).index_add(0, votes, torch.ones(4, 2))[:, 1].tolist() == tally.tolist()

joining-and-splitting:
  - says: 'Change `b` to `b[:, None]` in the last line, and you get `(2, 4)`'
    figure: one-more-column
    edit: ['[a, b]', '[a, b[:, None]]']
    holds: |
      c.shape == (2, 4)
  - says: 'as if you had called `unsqueeze(dim)` on each piece, and then `cat`'
    figure: two-photos
    holds: |
      all(torch.stack([a, b], d).equal(torch.cat([a.unsqueeze(d), b.unsqueeze(d)], d)) for d in range(3))
  - says: 'joins vertically, `hstack` horizontally, and `dstack` in depth'
    figure: two-photos
    holds: |
      [join([a, b]).shape for join in (torch.vstack, torch.hstack, torch.dstack)] == [(4, 3), (2, 6), (2, 3, 2)]
  - says: '`columns` has shape `(3, 2)`'
    figure: side-by-side
    holds: |
      columns.shape == (3, 2)
  - says: 'give `(2, 3)` twice and then `(1, 3, 2)`'
    figure: directions
    holds: |
      (rows.shape, same.shape, deep.shape) == ((2, 3), (2, 3), (1, 3, 2))
  - says: 'Here the sizes are 2, 2, 1 and 1'
    figure: fair-shares
    holds: |
      [len(part) for part in parts] == [2, 2, 1, 1]
  - says: '`e` is `(2, 2, 1)` and `g` is `(2, 2)`'
    figure: four-cuts
    holds: |
      [piece.shape for piece in (a, c, e, g)] == [(1, 2, 2), (2, 1, 2), (2, 2, 1), (2, 2)]
      all(shares(piece, x) for piece in (a, c, e, g))

matrix-products:
  - says: 'Change it to `@`, and the first row becomes `[7, 10]`'
    figure: star
    edit: ['a * a', 'a @ a']
    holds: |
      y[0].tolist() == [7, 10]
  - says: 'use `b.t()`: that gives `(2, 2)`'
    figure: same-shapes
    edit: ['(a, b)', '(a, b.t())']
    holds: |
      y.shape == (2, 2)
  - says: 'would need `baskets.float()` first'
    figure: every-bill
    holds: |
      refuses("dtype", "baskets @ prices.float()")
  - says: 'so this is `a @ b`'
    figure: named-dims
    holds: |
      y.equal(a @ b)
  - says: 'keep `k` with `ikj`'
    figure: named-dims
    edit: ['->ij', '->ikj']
    holds: |
      y.equal(a[:, :, None] * b)
  - says: 'It goes further than `bmm`'
    figure: shared-weights
    holds: |
      (x @ w[None]).equal(y) and refuses("batch2", "torch.bmm(x, w[None])")
  - says: '`x.mT`, which is `x.transpose(-2, -1)`'
    figure: shared-weights
    holds: |
      x.mT.equal(x.transpose(-2, -1))

autograd:
  - says: 'unless you call `h.retain_grad()` before `backward`'
    figure: in-between
    edit: ['loss.backward()', 'h.retain_grad(); loss.backward()']
    holds: |
      h.grad == 12
  - says: 'twice as fast as `w`, which makes 24'
    figure: the-graph
    holds: |
      w.grad == 24
  - says: 'the leaf is the nameless vector'
    figure: weighted-sum
    holds: |
      not w.view(1, 3).is_leaf and x.view(1, 3).requires_grad_().is_leaf
  - says: 'a plain `backward()` needs a single number'
    figure: weighted-sum
    holds: |
      refuses("scalar outputs", "(w * x).backward()")
  - says: 'its result has the same values and no history'
    figure: the-graph
    holds: |
      h.detach() == h and h.detach().grad_fn is None
  - says: 'Delete `w.grad = None`, and watch it overshoot'
    figure: training
    edit: ['w.grad = None', 'pass']
    holds: |
      w < -1

stride-tricks:
  - says: 'takes the same steps from one slot later'
    figure: slanted
    holds: |
      (x.diagonal(1).stride(), x.diagonal(1).storage_offset()) == (d.stride(), 1)
  - says: 'Notice that 17 is left out'
    figure: hops
    holds: |
      17 in x and 17 not in w
  - says: 'that no stride is negative'
    figure: staircase
    holds: |
      refuses("Negative strides", "x.as_strided((2,), (-1,), 5)")
  - says: '`w += 1` can add to a shared slot several times'
    figure: one-write
    edit: ['w[1, 1] = 0', 'w += 1']
    holds: |
      (x - torch.arange(10, 16)).max() > 1
  - says: 'its result has a slot for each element'
    figure: one-write
    holds: |
      (w + 1).untyped_storage().nbytes() == w.numel() * w.element_size()
  - says: 'The strides are `(4, 1, 4, 1)`'
    figure: square-windows
    holds: |
      w.stride() == (4, 1, 4, 1)
  - says: 'by copying 12 pixels into 24 slots'
    figure: find-the-edge
    holds: |
      (image.numel(), rows.numel(), shares(rows, image)) == (12, 24, False)
  - says: 'it responds where dark turns to bright'
    figure: find-the-edge
    holds: |
      edges.tolist() == [[0, 16, 0], [0, 8, 8]]

real-models:
  - says: 'Those are really the top third of the picture'
    figure: ruined
    holds: |
      bad[0].flatten().equal(photo.flatten()[: photo.numel() // 3])
  - says: 'But `y.view(1, -1)` now fails'
    figure: pixel-by-pixel
    holds: |
      refuses("view size", "y.view(1, -1)")
  - says: 'This layout has a name, **channels last**'
    figure: face
    holds: |
      photo[None].permute(0, 3, 1, 2).is_contiguous(memory_format=torch.channels_last)
  - says: 'Splitting and moving copied nothing'
    figure: head-scores
    holds: |
      shares(q, x)
  - says: '`out.view(3, 4)` runs, has the right shape, and mixes different tokens in one row'
    figure: heads-together
    edit: ['out.transpose(0, 1)', 'out']
    holds: |
      y[0].equal(torch.cat([out[0, 0], out[0, 1]]))

"""The autograd machinery, against PyTorch. Each operation's own gradient is tested with it."""

import gc

import pytest

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal
from tests.support.snippets import each_line, each_paragraph, fails_alike, works_alike


@each_line("""
    (w * w).sum().backward(); w.grad, w.is_leaf, w.grad_fn, (w * 2).is_leaf, x.grad
    y = (w + w).sum(); y.backward(); y.backward(); w.grad
    y = (w * w).sum(); y.backward(retain_graph=True); g = w.grad; y.backward(); g, w.grad
    (w * 2).backward(A(2, 3)); w.grad.zero_(); (w * 3).backward(gradient=x); w.grad
    u = t.clone().requires_grad_(); (u * 2).sum().backward(); u.grad
    u = A(3).double().requires_grad_(); (w * u).sum().backward(); u.grad, w.grad
    y = w * 2; y.retain_grad(); (y * y).sum().backward(); y.grad, y.retains_grad, (w * 2).grad
    y = w * 2; y.retain_grad(); y.mul_(3); y.sum().backward(); y.grad, w.grad
    y = w * 2; u = y[0]; u.retain_grad(); y.mul_(3); u.sum().backward(); u.grad, w.grad
    y = w * 2; (y * w).sum().backward(inputs=[y]); y.grad, w.grad
    torch.autograd.backward([w.sum(), w * w], [None, x]); w.grad
    w.grad = x; w.sum().backward(); w.grad; del w.grad; w.grad
    w.requires_grad = False; x.requires_grad = True; v.requires_grad_().requires_grad_(False)
    y = w * 2; y.detach(), y.data, y.requires_grad_(), y.detach_(), y.is_leaf
    w.data -= 1; w.data.mul_(2); w._version, w.detach().add_(1), w._version
    y = (w * w).sum(); w.data.zero_(); y.backward(); w.grad
    torch.autograd.grad((w * w).sum(), w), w.grad
    y = w * 2; torch.autograd.grad([y * y, y], [w, y], [x, x]), w.grad
    torch.autograd.grad(w.sum(), [w, v.requires_grad_()], allow_unused=True)
    torch.autograd.grad(w.sum(), v.requires_grad_(), materialize_grads=True)
    (g,) = torch.autograd.grad((w**3).sum(), w, create_graph=True); g.sum().backward(); w.grad
    (w * w).sum().backward(create_graph=True); torch.autograd.grad(w.grad.sum(), w)[0].tolist()
    y = w * 1; y[0] = 5; y[:, 1] *= w[:, 0]; y.sum().backward(); y, w.grad
    y = w * 1; u = y[1]; y.mul_(w); u.sum().backward(); u, w.grad
    y = w * 1; u = y.t()[1:]; u.exp_(); (y * x).sum().backward(); u, y, w.grad
    x[0] = w[1] * 2; c[0, :2, :3] += w; (x.sum() + c.sum()).backward(); w.grad, t
    y = w * 1; y[[0, 0], [1, 2]] = w[1, :2]; y[y > 5] = 0; y.sum().backward(); y, w.grad
    y = w * 1; y[0].square_(); y[1].clamp_(max=5); y.t().floor_(); y.sum().backward(); w.grad
    y = w * 1; y += w.double(); y[0] *= w[1].double(); y.sum().backward(); y, w.grad
    y = w * 1; y[:] = x; u = w * 1; u[...] = 0; y, u
    y = w * 1; y.unfold(1, 2, 1).add_(w[0, :2]); y.sum().backward(); y, w.grad
    y = (w * 1).relu_(); y.sum().backward(); y, w.grad
    a, b = w.unbind(); (b * b).sum().backward(); a, b.output_nr, w.grad
    n = (w * 2 + x).grad_fn; n.name(), [(type(f), i) for f, i in n.next_functions], type(n)
    n = (w * w).grad_fn.next_functions; n[0][0] is n[1][0], n[0][0].variable, n[0][0].name()
    y = w * 1; y[0] += w[1]; y.grad_fn.name(), [type(f) for f, _ in y.grad_fn.next_functions]
    (w * 3).grad_fn(x)
    V = torch.autograd.Variable; V(x, requires_grad=True), V(w), isinstance(x, V)
""")
def test_gradients(code):
    works_alike(code)


@each_line("""
    x.sum().backward()
    (w * 2).backward()
    (w * 2).backward(v)
    (w * 2).backward([1, 2])
    (w * 1j).sum().backward()
    w.sum().backward(inputs=[])
    w.sum().backward(inputs=[x])
    y = (w * w).sum(); y.backward(); y.backward()
    y = w.exp(); y.add_(1); y.sum().backward()
    y = (w * 1).exp_(); y.add_(1); y.sum().backward()
    y = w * 1; u = y * y; y[0] = 1; u.sum().backward()
    y = w * x; x.add_(1); y.sum().backward()
    y = w * w; w.detach().zero_(); y.sum().backward()
    w += 1
    w[0] = 1
    w.view(6).mul_(2)
    w.zero_()
    w.copy_(x)
    a, b = (w * 1).unbind(); a.add_(1)
    y = w * 1; a, b = y.split(1); y.add_(1); a * 2
    x.long().requires_grad_()
    x.long().requires_grad = True
    (w * 2).requires_grad = False
    (w * 2).requires_grad = True
    (w * 2).requires_grad_(False)
    x.requires_grad = 1
    x.retain_grad()
    x.register_hook(print)
    (w * 2).register_post_accumulate_grad_hook(print)
    w.register_hook(lambda g: g.long()); w.sum().backward()
    w.register_hook(lambda g: g[0]); w.sum().backward()
    w.register_hook(lambda g: 1); w.sum().backward()
    w.grad = v
    w.grad = x.double()
    w.grad = 0
    w.grad = w
    w.data = x.long()
    w[0].detach_()
    torch.add(w, 1, out=x)
    torch.autograd.grad(w.sum(), x)
    torch.autograd.grad(w.sum(), v.requires_grad_())
    torch.autograd.grad(w * 2, w)
    torch.autograd.grad(w.sum(), [])
    torch.autograd.Variable([1])
""")
def test_mistakes(code):
    fails_alike(code)


@each_paragraph("""
    with torch.no_grad():
        y, u, on = w * 2, w[0], torch.is_grad_enabled()
        w -= 1
        with torch.enable_grad():
            again = w * 2
    y, u.requires_grad, on, again, torch.is_grad_enabled()

    u = w.t()
    with torch.no_grad():
        w.add_(1)
    u.sum().backward()
    u, w.grad

    @torch.no_grad()
    def one(a): return a * 2
    @torch.no_grad
    def two(a): return a * 2
    @torch.set_grad_enabled(False)
    def three(a): return a * 2
    @torch.inference_mode()
    def four(a): yield a * 2
    one(w), two(w), three(w), [(y, w * 2) for y in four(w)], one.__name__

    torch.set_grad_enabled(False)
    off = w * 2
    with torch.set_grad_enabled(True):
        on = w * 2
    still_off = w * 2
    torch.set_grad_enabled(True)
    off, on, still_off

    with torch.inference_mode():
        y = w * 2
        y += 1
        inside = torch.is_inference_mode_enabled()
    y, y.is_inference(), y[0].is_inference(), y.clone().is_inference(), y + w, inside

    seen = []
    y = w * 2
    y.register_hook(lambda g: seen.append(("y", g.clone())))
    y.register_hook(lambda g: g * 10)
    y.retain_grad()
    w.register_hook(lambda g: g * 100).remove()
    w.register_hook(lambda g: seen.append(("w", g.clone())))
    w.register_post_accumulate_grad_hook(lambda leaf: seen.append(leaf.grad.clone()))
    (y * x).sum().backward()
    seen, y.grad, w.grad

    order = []
    a, b = w * 2, w * 3
    d = a * 4
    for name, tensor in dict(a=a, b=b, d=d, w=w).items():
        tensor.register_hook(lambda g, name=name: order.append(name))
    (b + d + a).sum().backward()
    order

    y = w * 2
    y.grad_fn.register_prehook(lambda grads: (grads[0] * 3,))
    y.grad_fn.register_hook(lambda passed, grads: (passed[0] + 1, None))
    y.sum().backward()
    w.grad

    u = (w * w).t()[1:].unfold(0, 2, 1).diagonal().as_strided((2, 2), (1, 1))
    (g,) = torch.autograd.grad((u * u).sum(), w, create_graph=True)
    torch.autograd.grad((g * g).sum(), w)[0].tolist()

    y = w * 1
    y[0].mul_(w[1])
    (g,) = torch.autograd.grad((y * y).sum(), w, create_graph=True)
    torch.autograd.grad((g * g).sum(), w)[0].tolist()

    class Scale(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a, factor):
            ctx.save_for_backward(a)
            ctx.factor = factor
            return a * a * factor
        @staticmethod
        def backward(ctx, grad):
            (a,) = ctx.saved_tensors
            seen.append(ctx.needs_input_grad)
            return 2 * a * grad * ctx.factor, None
    seen = []
    y = Scale.apply(w, 3)
    (g,) = torch.autograd.grad(y.sum(), w, create_graph=True)
    g.sum().backward()
    y, repr(y), len(y.grad_fn.next_functions), w.grad, seen, Scale.apply(x, factor=2)

    class Several(torch.autograd.Function):
        @staticmethod
        def forward(a, b):
            return a, a * b, a + 1, "text"
        @staticmethod
        def setup_context(ctx, inputs, output):
            ctx.mark_non_differentiable(output[2])
        @staticmethod
        def backward(ctx, first, second, third, text):
            return -first + second + third, second
    out = Several.apply(w, A(3).requires_grad_())
    out[0].sum().backward()
    out, w.grad

    class Double(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a):
            ctx.mark_dirty(a.mul_(2))
            return a
        @staticmethod
        def backward(ctx, grad):
            return grad * 2
    y = w * 1
    same = Double.apply(y)
    y.sum().backward()
    y, same, w.grad
""")
def test_modes_hooks_and_custom_functions(code):
    works_alike(code)


_FUNCTION = """
    class F(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a, k):
            ctx.save_for_backward(a)
            return a if k else a * 2
        @staticmethod
        def backward(ctx, g):
            ctx.saved_tensors
            return {returned}
    {use}
"""


@pytest.mark.parametrize(
    ("returned", "use"),
    [
        ("g", "F.apply(w, 0).sum().backward()"),
        ("g, g", "F.apply(w, 0).sum().backward()"),
        ("g.t(), None", "F.apply(w, 0).sum().backward()"),
        ("1, None", "F.apply(w, 0).sum().backward()"),
        ("g, None", "y = F.apply(w, 0).sum(); y.backward(); y.backward()"),
        ("g, None", "y = w * 1; u = F.apply(y, 0); y += 1; u.sum().backward()"),
        ("g, None", "F.apply(w * 1, 1).add_(1)"),
        ("g, None", "F()(w, 0)"),
        ("g, None", "del F.backward; F.apply(w, 0).sum().backward()"),
    ],
)
def test_mistakes_in_custom_functions(returned, use):
    fails_alike(_FUNCTION.format(returned=returned, use=use))


@each_paragraph("""
    with torch.no_grad():
        u = (w * 1)[0]
    u.add_(w[0])

    y = w * 1
    with torch.no_grad():
        u = y[0]
    y.add_(1)
    u * 2

    with torch.inference_mode():
        u = x[0]
    u.add_(w[0])

    with torch.inference_mode():
        y = x * 2
    y * w

    with torch.inference_mode():
        y = x * 2
    y += 1

    with torch.inference_mode():
        y = x * 2
    y.requires_grad_()
""")
def test_mistakes_across_modes(code):
    fails_alike(code)


def test_a_long_graph_needs_no_recursion():
    leaf = engine.ones((), requires_grad=True)
    total = leaf
    for _ in range(2000):
        total = total * 1 + leaf
    total.backward()
    assert leaf.grad.item() == 2001
    del total
    gc.collect()


def test_what_autograd_cannot_follow_is_refused():
    z = engine.ones(2, dtype=engine.complex64, requires_grad=True) * 1
    with pytest.raises(Refusal, match="parts or conjugate"):
        z.real.mul_(2)
    with pytest.raises(Refusal, match="_saved_self"):
        _ = z.grad_fn._saved_self

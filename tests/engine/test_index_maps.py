"""What the ops that move and multiply elements report as sources, and when they refuse work."""

import pytest
import torch

from tensor_tutor.tutor import engine
from tensor_tutor.tutor.engine._core import Refusal
from tests.support.oracle import A, agree, observed, to_engine
from tests.support.tensor_calls import snippets

MOVES = """
    x[i] ; x[:,i] ; x[i,:,i] ; x[1,:,i] ; x[x>7] ; x[:,x[0]>4] ; x[i[:,None],i] ; x[...,[3,0]]
    x.index_select(1,i) ; x.gather(2,i.expand(2,3,2)) ; x.take(i+5) ; x.masked_select(x[0]>4)
    x.take_along_dim(i.view(1,1,2),2) ; torch.cat([x,y],1) ; torch.cat([y,x,y],2)
    torch.stack([x,y],2) ; torch.hstack([x,y]) ; torch.column_stack([x[0,0],y[0].t()])
    torch.block_diag(x[0],y[1]) ; x.split(2,1) ; x.chunk(3,2) ; x.unbind(1) ; x.tensor_split([1],2)
    x.flip(0,2) ; x.roll((1,2),(1,2)) ; x.roll(5) ; x.rot90(1,(1,2)) ; x.repeat(2,1,2)
    x.repeat_interleave(2,1) ; x.repeat_interleave(i+1,0) ; x.tril() ; x.triu_(1) ; x[0].diag()
    x.diag_embed(1) ; torch.meshgrid(x[0,0],y[0,:,0],indexing='xy')
    torch.cartesian_prod(x[0,0],y[0,0]) ; F.pad(x,(1,2,0,1)) ; F.pad(x,(2,1),'reflect')
    F.unfold(x,2,padding=1) ; F.pixel_shuffle(x.view(4,2,3),2) ; F.embedding(i,x[0])
    F.max_pool2d(x,2) ; x.scatter(1,i.expand(1,1,2),y) ; x.scatter_(1,i.expand(1,1,2),y)
    x.index_copy(0,i,y) ; x.masked_scatter(x>7,y) ; x.select_scatter(y[0],0,1)
    x.__setitem__(i,y) or x ; x.__setitem__((1,i),y[0,0]) or x ; x.__setitem__(x>7,y[0,0,0]) or x
"""


def last_step(code, **tensors):
    scope = dict(zip(tensors, to_engine(*tensors.values()), strict=True))
    scope |= {"torch": engine, "F": engine.nn.functional}
    return observed(lambda: eval(code, scope))[-1]


@pytest.mark.parametrize("code", snippets(MOVES))
def test_each_source_holds_the_value_that_pytorch_moved(code):
    tensors = {"x": A(2, 3, 4) + 1, "y": A(2, 3, 4) + 101, "i": torch.tensor([1, 0])}
    before = []

    class Keeper:
        """Reads the inputs before a write changes them."""

        def before(self, call):
            before[:] = [tensor._values() for tensor in call.inputs]

        def after(self, call):
            pass

    scope = dict(zip(tensors, to_engine(*tensors.values()), strict=True))
    engine._core.set_observer(Keeper())
    try:
        eval(code, scope | {"torch": engine, "F": engine.nn.functional})
    finally:
        engine._core.set_observer(None)
    step = last_step(code, **tensors)
    real = eval(code, tensors | {"torch": torch, "F": torch.nn.functional})
    outputs = real if isinstance(real, tuple) else (real,)
    for output, sources in zip(outputs, step.sources, strict=True):
        moved = [before[found[0][0]][found[0][1]] if found else 0 for found in sources]
        assert moved == output.flatten().tolist()


@pytest.mark.parametrize(
    ("code", "sources"),
    [
        ("x[i]", [[(0, 3 + n), (1, 0)] for n in range(3)] + [[(0, n), (1, 1)] for n in range(3)]),
        ("x[i,j]", [[(0, 5), (1, 0), (2, 0)], [(0, 2), (1, 1), (2, 1)]]),
        ("x[x>3]", [[(0, 4), (1, 4)], [(0, 5), (1, 5)]]),
        ("x.gather(1,j.view(2,1))", [[(0, 2), (1, 0)], [(0, 5), (1, 1)]]),
        ("x.nonzero()", [[(0, n)] for n in range(1, 6) for _ in range(2)]),
        (
            "x[0].scatter_add(0,j,x[1])",
            [[(0, 0)], [(0, 1)], [(0, 2), (2, 0), (1, 0), (2, 1), (1, 1)]],
        ),
    ],
)
def test_the_index_element_follows_the_element_that_it_chose(code, sources):
    step = last_step(code, x=A(2, 3), i=torch.tensor([1, 0]), j=torch.tensor([2, 2]))
    assert step.sources == [sources]


@pytest.mark.parametrize(
    ("code", "left", "right"),
    [
        ("a@b", (3,), (3,)),
        ("a@b", (2, 3), (3,)),
        ("a@b", (3,), (3, 2)),
        ("a@b", (2, 3), (3, 4)),
        ("a@b", (2, 2, 3), (3, 4)),
        ("a@b", (2, 3), (2, 3, 4)),
        ("a@b", (2, 1, 2, 3), (3, 3, 2)),
        ("a.outer(b)", (2,), (3,)),
        ("torch.tensordot(a,b)", (2, 2, 3), (2, 3, 2)),
        ("torch.einsum('ij,jk->ik',a,b)", (2, 3), (3, 4)),
        ("torch.einsum('ij,jk->ki',a,b)", (2, 3), (3, 4)),
        ("torch.einsum('bij,bkj->bik',a,b)", (2, 2, 3), (2, 4, 3)),
    ],
)
def test_a_products_sources_are_pairs_that_multiply_to_pytorchs_value(code, left, right):
    a, b = A(*left) + 1, A(*right) ** 2
    [sources] = last_step(code, a=a, b=b).sources
    for found, value in zip(sources, eval(code).flatten(), strict=True):
        assert [source[0] for source in found] == [0, 1] * (len(found) // 2)
        pairs = zip(found[::2], found[1::2], strict=True)
        assert sum(a.flatten()[i] * b.flatten()[j] for (_, i), (_, j) in pairs) == value


@pytest.mark.parametrize(
    "code",
    snippets("""
        x[[1,1,0]] ; x.flip(1) ; x@x.t() ; torch.cat([x,x]).split(1)[2] ; F.gelu(x)
        x.scatter_add(1,torch.tensor([[0,0,2]]*2),x) ; F.layer_norm(x,(3,)) ; F.linear(x,x,x[:,0])
        F.cross_entropy(x,torch.tensor([0,2])) ; torch.inverse(x[:,1:]) ; torch.det(x[:,1:])
    """),
)
def test_second_derivatives(code):
    def slope(torch, x):
        result = eval(code, {"torch": torch, "F": torch.nn.functional, "x": x})
        return torch.autograd.grad((result**3).sum(), x, create_graph=True)[0]

    agree(slope, (A(2, 3, dtype=torch.float64) ** 2).sin(), grad=True, names=False, strides=False)


@pytest.mark.parametrize(
    "code",
    snippets("""
        big@big ; big.repeat(100,100) ; big.inverse() ; torch.cat([big]*100) ; big.view(-1).diag()
        big[torch.zeros(10**5,dtype=torch.long)] ; F.pad(big,(10**9,0))
        F.conv2d(big[None],torch.ones(64,1,3,3)) ; torch.cdist(big,big) ; torch.linalg.svdvals(big)
        torch.einsum('ij,jk',big,big) ; F.one_hot(torch.tensor([10**12])) ; big.kron(big)
    """),
)
def test_work_too_large_for_python_goes_on_with_shapes_only(code):
    scope = {"torch": engine, "F": engine.nn.functional, "big": engine.ones(1000, 1000)}
    result = eval(code, scope)
    with pytest.raises(Refusal, match="values that were not computed"):
        result.sum().item()
    Refusal.raised.clear()

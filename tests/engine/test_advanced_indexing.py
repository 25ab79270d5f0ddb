"""Masks, index tensors, gather and scatter, against PyTorch."""

import random

import pytest
import torch

from tests.support.oracle import A, agree
from tests.support.tensor_calls import agree_in, snippets

READING = """
    x[[5]] ; x[:,[5]] ; x[:,[-5]] ; c[0,:,[7]] ; c[[0],:,[7]] ; x[T([0.])] ; x[[0,1],[0,1,2]]
    x[T([True])] ; x[:,T([True])] ; c[0,T([True])] ; x[m,0] ; x[i,i,i] ; x[T([1,0],dtype=uint8)]
    x[[[0,1],[1,2]]] ; x[i.short()] ; x[i.int()] ; x[[]] ; A(0,3)[[0]] ; A(0,3)[[]] ; A(3,0)[[5]]
    A(3,0)[[5],[0]] ; x[True,i] ; x[False] ; x[T(True)] ; s[T(True)] ; s[[0]] ; g[i] ; g[m]
    g[True] ; x[['a']] ; x[[0.5]] ; x[[0,None]] ; x[range(2)] ; x[(0,1),(0,1)] ; x[[True,False]]
    x[None,T([True])] ; x[[slice(None),0]]
"""

WRITING = """
    x[i]=A(3,3) ; x[m]=A(3) ; x[i]=i[0] ; x[i]=T([1,2,3]) ; x[i]=x ; x[[5]]=1 ; x[:,[5]]=1
    x[m]=A(2,2) ; A(1).expand(3)[i]=1 ; x[i]=[1,2,3] ; I[I]=1 ; x[m]=T(1) ; x[m]=T([1])
    x[m]=T([1,1,1,1]) ; g[i]=1 ; x.index_put((i,),s,True) ; g.index_put((i,),s)
    g.clone().index_put_((i,),s) ; x.index_put((i,i,i),s) ; x.index_put((i,),A(1,1,3))
    x[i]=A(1,1,3) ; x[i]=A(2,2,3) ; t.index_put((i,),s) ; m[m]=False ; x[T([0.])]=1
"""

GATHER_AND_SCATTER = """
    g.gather(0,I) ; x.gather(0,i) ; x.gather(0,I+1) ; x.gather(0,-I) ; x.gather(0,I.float())
    x.gather(0,I.int()) ; x.gather(0,I.repeat(1,2)) ; x.gather(0,T([])) ; x.gather(2,I)
    g.scatter(0,I,x) ; g.scatter(0,I,1) ; x.scatter(0,I,I) ; x.scatter(0,i,x) ; x.scatter(0,I,v)
    x.scatter(0,I,x[:1]) ; x.scatter(0,I.repeat(1,2),1) ; x.scatter(0,I.repeat(1,2),x)
    x.scatter(0,I+1,x) ; x.scatter(0,I.float(),x) ; x.scatter(0,I,x,reduce='add')
    g.scatter(0,I,2,reduce='multiply') ; x.scatter(0,I,2,reduce='z') ; x.scatter_(0,I,x)
    g.scatter_add(0,I,x) ; x.scatter_add(0,I,I) ; g.scatter_reduce(0,I,x,'sum')
    x.scatter_reduce(0,I,x,'z') ; x.scatter_reduce(0,I,I,'sum') ; g.index_select(0,i)
    x.index_select(0,I) ; x.index_select(0,i+1) ; x.index_select(1,i+3) ; v.index_select(0,i+4)
    x.index_select(1,-i) ; x.index_select(0,i.float()) ; s.index_select(0,i)
    A(0,2).index_select(0,i) ; A(2,0).index_select(0,i+5) ; g.take(i) ; x.take(i+9)
    x.take(i.int()) ; A(0).take(i) ; g.take_along_dim(I,0) ; g.take_along_dim(I)
    x.take_along_dim(i,0) ; x.take_along_dim(I.int(),0) ; x.take_along_dim(-I,0)
    x.take_along_dim(I+5,0) ; x.take_along_dim(I.t(),0) ; g.masked_select(m) ; x.masked_select(I)
    x.masked_select(m.t()) ; g.masked_scatter(m,x) ; t.masked_scatter(m.t(),x)
    x.masked_scatter(m,s) ; x.masked_scatter(m,I) ; x.masked_scatter(I,x) ; x.nonzero()
    s.nonzero() ; x.nonzero(as_tuple=True) ; s.nonzero(as_tuple=True) ; zeros(2,2).nonzero()
    A(1,2).nonzero() ; v.nonzero() ; x.argwhere() ; gather(x,0,I,out=x)
    x[:1].masked_scatter_(m,A(44)) ; x.scatter(0,I[:1,:2],g) ; g.clone().masked_scatter_(m,G(5))
    g.clone()[:,1:].scatter_add_(0,I[:,1:],G(2,2))
"""

WHOLE_SLICES = """
    g.index_add(0,i,x) ; x.index_add(0,i,I) ; x.index_add(0,I,x) ; x.index_add(0,i,t)
    x.index_add(0,i,A(2,2)) ; x.index_add(0,i+1,x) ; x.index_add(0,-i,x) ; v.index_add(0,i+9,A(2))
    x.index_add(1,i+9,A(2,2)) ; x.index_add(0,i.float(),x) ; x.index_add(1,i,v)
    t.index_add(1,i,t) ; g.index_copy(0,i,x) ; x.index_copy(0,i,I) ; x.index_copy(0,I,x)
    x.index_copy(0,i,t) ; x.index_copy(0,i[:1],x) ; x.index_copy(0,i+1,x)
    x.index_copy(0,i.int(),x) ; x.index_copy(0,i,v) ; x.index_copy(0,i,s) ; g.index_fill(0,i,1)
    g.index_fill(0,i,s) ; t.index_fill(0,-i,1) ; x.index_fill(0,i+5,1) ; x.index_fill(0,I,1)
    x.index_fill(0,i.int(),1) ; x.index_fill(0,i,v) ; g.index_reduce(0,i,x,'prod')
    x.index_reduce(0,i,x,'sum') ; g.put(i,A(2)) ; x.put_(i,v) ; x.put_(i+9,A(2)) ; x.put_(i,i)
    x.put_(i.int(),A(2))
"""

AS_LEARNERS_WRITE_IT = """
    x[i,1:] ; x[T([[0],[1]]),T([0,2])] ; x[i]+=1 ; x[m]*=2 ; x[[0,0,1]]+=1 ; x[[0,1]]=x[[1,0]]
    x[i][0]=9 ; x[:,[0,2]]=T([[1.,2]]) ; x[m]=x[m]*2 ; x[i]=True ; I[m]=2.7 ; x[m,None]
    x[...,m[0]] ; c[m] ; c[m,1] ; c[m,i[:1]] ; x[i.tolist(),-1] ; x[[T(0),T(1)]] ; x[(T(0),T(1)),]
    x[torch.Size([0,1])] ; x[T(1),i] ; [h:=g*2,h.__setitem__(i,G(3))][0]
    [h:=g*2,h.__setitem__(m,0)][0] ; [h:=g*2,h.__setitem__(m,G())][0]
    [h:=g*2,h.__setitem__((0,i),G(2))][0] ; [h:=g*2,h.__setitem__((slice(None),i),G(2))][0]
    [h:=x*2,h.__setitem__(i,G(3))][0]
"""


@pytest.mark.parametrize(
    "code", snippets(AS_LEARNERS_WRITE_IT + READING + WRITING + GATHER_AND_SCATTER + WHOLE_SLICES)
)
def test_agrees_with_pytorch(code):
    agree_in(code)


def scrambled(chance, tensor):
    """The same values, with the dims in a random order in memory and sometimes with gaps."""
    order = chance.sample(range(tensor.ndim), tensor.ndim)
    stored = tensor.permute(order).contiguous()
    if chance.random() < 0.3:
        stored = torch.stack([stored, stored], -1)[..., 1]
    return stored.permute([order.index(dim) for dim in range(tensor.ndim)])


def random_index(chance, shape):
    block = [chance.choice((1, 2, 3)) for _ in range(chance.randint(1, 2))]
    items, dim = [], 0
    while dim < len(shape) and chance.random() < 0.9:
        kind = chance.choice(["tensor"] * 4 + ["slice"] * 3 + ["mask", "int", "new", "list"])
        size, used = shape[dim], 1
        if kind == "tensor":
            sizes = [chance.choice((n, n, 1)) for n in block[chance.randrange(len(block)) :]]
            values = [chance.randint(-size, max(size - 1, 0)) for _ in range(A(*sizes).numel())]
            dtype = chance.choice((torch.int64, torch.int64, torch.int32))
            items.append(scrambled(chance, torch.tensor(values, dtype=dtype).view(sizes)))
        elif kind == "mask":
            used = chance.randint(1, 2)
            items.append(scrambled(chance, A(*shape[dim : dim + used]) % 3 != chance.randrange(3)))
        elif kind == "new":
            used = 0
            items.append(chance.choice((None, True)))
        else:
            slices = (slice(None), slice(1, None), slice(None, None, 2))
            items.append({"slice": chance.choice(slices), "int": -1, "list": [0]}[kind])
        dim += used
    return tuple(items)


def assign(library, tensor, index, values):
    target = tensor.clone()
    target[index] = values
    return target


@pytest.mark.parametrize("seed", range(8))
def test_random_indices_read_and_write_as_in_pytorch(seed):
    chance = random.Random(seed)
    for _ in range(50):
        shape = [chance.choice((0, 1, 2, 2, 3, 3, 4, 4)) for _ in range(chance.randint(1, 4))]
        tensor, index = scrambled(chance, A(*shape)), random_index(chance, shape)
        read = agree(lambda library, tensor, index: tensor[index], tensor, index, grad=True)
        if isinstance(read, torch.Tensor):
            # Writes to one element carry one value, since their order is not defined.
            agree(assign, tensor, index, -read.detach(), grad=True)

"""Joining, splitting, flipping, repeating and diagonals, against PyTorch."""

import pytest

from tests.support.tensor_calls import agree_in, snippets

JOINS = """
    cat([]) ; cat([s,s]) ; cat([x,s]) ; cat([x,v]) ; cat([x,t]) ; cat([x,x],2) ; cat(x) ; cat(x,x)
    cat([x,1]) ; cat([g,g]) ; cat([T([]),T([])],3) ; cat([x,x],out=I) ; cat([x,x],axis=1)
    cat([x,x],out=x) ; stack([]) ; stack([x,t]) ; stack([x,x],3) ; stack([g,g]) ; stack([g,g],2)
    stack(x) ; stack([1,2]) ; hstack([]) ; vstack([]) ; dstack([]) ; column_stack([])
    hstack([g,g]) ; block_diag(g,g) ; block_diag(c) ; block_diag() ; atleast_2d(G(3))
    atleast_1d(G()) ; atleast_3d(g) ; atleast_2d(v,v) ; atleast_2d([v,v]) ; cat([t])
    cat(k for k in [x]) ; x.split([1,2],1) ; broadcast_tensors(g,G(3)) ; broadcast_tensors(x,x)
    broadcast_tensors(x,v) ; torch.broadcast_shapes((2,1),3) ; torch.broadcast_shapes((2,),(3,))
    torch.broadcast_shapes((-1,)) ; torch.broadcast_shapes()
"""

SPLITS = """
    g.split(1) ; g.split([1,1]) ; g.split([1,2]) ; g.split(0) ; g.split(-1) ; g.split([-1,3])
    s.split(1) ; s.split([1]) ; g.chunk(2) ; g.chunk(0) ; s.chunk(1) ; A(0,2).chunk(3)
    A(0,2).split(0) ; g.unbind() ; s.unbind() ; g.tensor_split(2) ; g.tensor_split([1])
    g.tensor_split(0) ; s.tensor_split(1) ; x.tensor_split(s) ; x.tensor_split(I) ; x.hsplit(2)
    x.vsplit(3) ; x.dsplit(2) ; v.vsplit(2) ; s.hsplit(1) ; x.hsplit(0) ; g.split(1)[0].add_(1)
    g.clone().split(1)[0].add_(1) ; x.split(1.5) ; torch.split(x,split_size_or_sections=1)
    x.split(split_size=1) ; g.narrow_copy(0,0,1)
"""

COPIES = """
    g.flip(0) ; x.flip(0,0) ; x.flip([]) ; x.flip() ; torch.flip(x,0) ; v.fliplr() ; s.flipud()
    g.roll(1) ; g.roll(1,0) ; x.roll((1,1)) ; x.roll((1,1),0) ; x.roll(()) ; x.roll(1,2)
    s.roll(1,0) ; t.roll(0,0) ; g.rot90() ; g.rot90(0) ; g.rot90(2) ; g.rot90(3) ; v.rot90()
    x.rot90(1,(0,)) ; x.rot90(1,(0,0)) ; x.rot90(1,(0,3)) ; x.rot90(1,(3,0)) ; g.repeat(2,2)
    x.repeat(2) ; x.repeat(-1,1) ; g.tile(2) ; g.repeat_interleave(2) ; g.repeat_interleave(2,0)
    g.repeat_interleave(i,0) ; g.repeat_interleave(i,1) ; x.repeat_interleave(-1)
    x.repeat_interleave(-i,0) ; x.repeat_interleave(I,0) ; x.repeat_interleave(i.float(),0)
    x.repeat_interleave(2,output_size=3) ; x.repeat_interleave(i,0,output_size=3)
    repeat_interleave(i.int()) ; repeat_interleave(I) ; t.repeat_interleave(1,0)
    t.repeat_interleave(T(2),0) ; g.tril() ; g.triu() ; v.tril() ; v.triu() ; g.clone().tril_()
    g.diag() ; G(3).diag() ; c.diag() ; g.diag_embed() ; g.diagflat() ; x.diag_embed(0,1,1)
    s.diag_embed() ; g.trace() ; I.int().trace() ; v.trace() ; m.trace() ; meshgrid(G(2),G(3))
    meshgrid(G(2),G(3),indexing='xy') ; meshgrid(v,i,indexing='ij') ; meshgrid(v,v,indexing='a')
    meshgrid([],indexing='ij') ; cartesian_prod(G(2),G(3)) ; cartesian_prod(x,x)
    combinations(G(3)) ; combinations(x) ; tril_indices(3,3) ; x.fill_diagonal_(1)
    v.fill_diagonal_(1) ; c.fill_diagonal_(1) ; g.clone().fill_diagonal_(1)
    g.select_scatter(A(3),0,0) ; g.select_scatter(A(2),0,0) ; g.slice_scatter(x)
    g.diagonal_scatter(A(2)) ; t.slice_scatter(t) ; c[:,::2].slice_scatter(c[:,::2])
"""

EDGE_CASES = """
    x.roll(1,1).stride() ; A(0,3).t().roll(1) ; x.repeat(1,1) ; x.repeat(0,1) ; x.repeat(1,-1)
    A(0,2).repeat(-1,1) ; s.repeat(()) ; s.repeat() ; x.tile() ; A(1,3).t().repeat(1,1)
    t.diag_embed(0,0,2) ; x.index_select(1,i+3).sum() ; I.index_select(1,i+3)
    c.index_select(2,i+9) ; c.index_select(1,i+9) ; t.index_select(1,i+9)
    c.index_add(1,i+9,A(2,2,4)) ; c.index_add(0,i+9,c) ; x.index_add(0,i+9,x,alpha=2)
    x.index_add(0,i.int()+9,x) ; x.index_reduce(0,i+9,x,'prod')
"""

SPELLINGS = """
    torch.cat(tensors=[x,x],dim=-1) ; torch.cat((x,I)) ; torch.cat([m,I]) ; torch.cat([I,x.half()])
    torch.stack([s,s]) ; torch.stack([x,I]) ; torch.stack(list(x))
    torch.concatenate([x,x],axis=1) ; torch.split(x,[1,2],dim=1) ; torch.split(x,T(1))
    x.split((1,2),1) ; x.split(torch.Size([1,2]),1) ; x.chunk(chunks=2,dim=-1)
    x.tensor_split(2,1) ; x.tensor_split((1,2),1) ; x.tensor_split(1,2,dim=1)
    x.tensor_split(T([1]),1) ; x.hsplit([1]) ; x.hsplit(3) ; x.repeat(2,1,1) ; x.repeat([2,1])
    x.repeat(repeats=(1,2)) ; torch.tile(x,(2,)) ; torch.tile(x,2) ; torch.repeat(x,2)
    x.flip(dims=[0]) ; x.flip(dims=0) ; x.flip(dim=0) ; torch.roll(x,shifts=1,dims=0)
    x.roll(1,dim=0) ; torch.repeat_interleave(x,repeats=2,dim=1)
    torch.gather(input=x,dim=1,index=I) ; x.gather(1,[[0]]) ; x.index_select(0,[0])
    x.scatter(dim=1,index=I,value=2) ; x.scatter_(1,I,s) ; zeros(2,3).scatter_(1,i[:,None],1)
    x.index_add_(0,i,t.t()*1,alpha=2) ; torch.where(m) ; torch.nonzero(m,as_tuple=False)
    x.take_along_dim(x.argsort(1),dim=1) ; torch.mm(x,mat2=t) ; torch.dot(v,v)
    torch.dot(v,other=v) ; torch.matmul(input=x,other=t) ; x.__rmatmul__(t)
    torch.einsum('i j, j k -> i k',x,t) ; torch.einsum('...ij,...jk->...ik',c,c.mT)
    torch.einsum('ij,jk',[x,t]) ; torch.einsum('bi,ij,bj->b',g,q,g)
    torch.einsum('...ii->...i',G(2,3,3)) ; torch.einsum('b c h, b c -> b',c,x)
    torch.einsum('batch i->i',x) ; torch.tensordot(c,c,dims=([1,0],[1,0]))
    torch.meshgrid([v,v],indexing='ij') ; torch.tril(ones(3,3,dtype=torch.bool),diagonal=-1)
    L.norm(x,ord=1,dim=1) ; L.norm(x,axis=1,keepdims=True) ; L.vector_norm(input=x)
"""


@pytest.mark.parametrize("code", snippets(SPELLINGS + JOINS + SPLITS + COPIES + EDGE_CASES))
def test_agrees_with_pytorch(code):
    agree_in(code)

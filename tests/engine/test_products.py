"""Matrix products, einsum and linear algebra, against PyTorch."""

import random

import pytest

from tests.support.oracle import A, agree
from tests.support.tensor_calls import agree_in, snippets

MATMUL = """
    g@q ; G(3)@G(3) ; g@G(3) ; G(3)@q ; G(2,2,3)@q ; g@G(2,3,3) ; x@A(2,3,3) ; x@G(2,3,3)
    g@A(2,3,3) ; G(2,2,3)@G(2,3,3) ; G(2,2,3)@G(3) ; G(3)@G(2,3,3) ; G(1,2,3)@G(2,3,3)
    G(2,2,3)@G(1,3,3) ; G(2,3,3).mT@A(3,3) ; G(2,3,3).mT@A(3) ; x@x ; x@v ; v@x ; v@A(3) ; s@x
    c@x ; x@A(2,4,4) ; c@c ; c@A(3,4,2) ; c@A(3) ; v@c ; x@I.t() ; x.double()@t ; x@T([1,2,3])
    i@A(2) ; c@c.mT.double() ; c@A(4,2).double() ; m@m.t() ; x.half()@t.half() ; x.mm(v) ; v.mm(x)
    x.bmm(x) ; c.bmm(x) ; c.bmm(A(3,4,2)) ; x.dot(x) ; x.mv(x) ; v.mv(v) ; x.outer(v) ; v.outer(x)
    G(2).outer(G(3)) ; v.outer(i) ; G(2).vdot(G(2)) ; g.inner(g) ; G(2).inner(G(2)) ; x.inner(t)
    g.inner(s) ; x@2 ; x@[1] ; m[0]@m[0] ; m@m[0] ; m[None]@m.t()[None]
"""

OTHER_PRODUCTS = """
    addmm(G(3),g,q) ; addmm(v,g,q) ; addmm(c,g,q) ; addmm(i,g,q) ; addmm(s,v,q) ; addmm(s,q,v)
    addmm(s,x,I.t()) ; addmm(s,x,x) ; addmv(G(2),g,G(3)) ; addmv(v,x,A(3)) ; addmv(i,x,A(3))
    addmv(x,x,A(3)) ; addr(g,G(2),G(3)) ; addr(x,x,v) ; addr(x,v,v) ; baddbmm(s,G(2,2,3),G(2,3,3))
    addbmm(s,G(2,2,3),G(2,3,3)) ; addbmm(s,c,c) ; addbmm(s,c,A(3,4,2)) ; addbmm(s,x,x)
    x.clone()[:1].addmm_(x,A(3,3)) ; kron(g,g) ; kron(t,t) ; tensordot(g,q,1) ; tensordot(g,g)
    tensordot(x,x,1) ; tensordot(x,x,3) ; tensordot(x,x,-1) ; tensordot(x,x,([0],[0,1]))
    tensordot(x,I) ; cross(g,g) ; cross(v,v) ; L.cross(g,g) ; L.cross(v,v) ; L.cross(x,A(3))
    L.cross(x,I) ; L.cross(t,t,dim=0) ; cdist(g,g) ; cdist(v,v) ; cdist(x,t) ; cdist(I,I)
    cdist(x,x,-1) ; cdist(g,g,1) ; L.vecdot(g,g) ; L.multi_dot([g,q,q])
    g.clone().addbmm_(G(2,2,3),G(2,3,3))
"""

EINSUM = """
    einsum('ij->ji',g) ; einsum('ij->ij',g) ; einsum('ij->',g) ; einsum('ij->i',g)
    einsum('ii->i',q) ; einsum('ii',q) ; einsum('ij,jk->ik',g,q) ; einsum('ij,jk->ki',g,q)
    einsum('ij,ij->ij',g,g) ; einsum('ij,ij->',g,g) ; einsum('i,j->ij',G(2),G(3))
    einsum('bij,bjk->bik',G(2,2,3),G(2,3,4)) ; einsum('ij,j->i',g,G(3)) ; einsum('ij,jk,kl',g,q,q)
    einsum('ijk',x) ; einsum('i',x) ; einsum('ijk...',x) ; einsum('ij,jk',x) ; einsum('ij',x,x)
    einsum('ij,jk',x,x) ; einsum('ii',x) ; einsum('ij->k',x) ; einsum('ij->ii',x) ; einsum('i1',x)
    einsum('ij->1',x) ; einsum('..i',x) ; einsum('......',x) ; einsum('...->......',x)
    einsum('...->..',x) ; einsum('...,...',x,t) ; einsum('ij') ; einsum('ij',[])
    einsum('ij,kj',x,I) ; einsum(x,[0,1],[1,0]) ; einsum(x,[0,60]) ; einsum('ij->',I.int())
    einsum('ij,jk->ki',A(2,3),A(3,4)) ; einsum('bhqd,bhkd->bhqk',A(2,3,4,5),A(2,3,6,5))
    einsum('bqhd,bkhd->bhqk',A(2,4,3,5),A(2,6,3,5))
    einsum('bhqk,bkhd->bqhd',A(2,3,4,6),A(2,6,3,5)) ; einsum('ij,jk->ki',A(2,1),A(1,4))
    einsum('ij,jk->ik',A(2,1),A(3,4)) ; einsum('ijk,kl->lji',A(2,3,4),A(4,5))
    einsum('ijk,kl->jli',A(2,3,4),A(4,5)) ; A(1,2,3)@A(2,3,3) ; A(1,2,3)@G(2,3,3)
    G(1,2,3)@G(1,3,3) ; A(2,0,3)@A(3,3) ; A(2,2,3)@G(1,3,4) ; x@A(0,3,3) ; A(0,3).t()@A(0,2)
"""

LINALG = """
    L.norm(g) ; L.norm(g,'fro') ; L.norm(g,1) ; L.norm(g,2) ; L.norm(g,'nuc') ; L.norm(g,dim=1)
    L.norm(I) ; L.norm(c,2) ; L.norm(c,dim=(0,1,2)) ; L.norm(x,3) ; L.norm(v,'fro') ; L.norm(x,'a')
    L.vector_norm(I) ; L.matrix_norm(I) ; L.matrix_norm(v) ; L.matrix_norm(x,dim=(0,0))
    L.matrix_norm(g,-inf) ; L.vector_norm(A(0),inf) ; L.vector_norm(A(0,2),-1,0)
    L.vector_norm(x.double(),dtype=float32) ; L.inv(q+eye(3)) ; L.inv(zeros(2,2))
    L.inv(zeros(2,2,2)) ; L.inv(x) ; L.inv(v) ; L.inv(eye(2).long()) ; L.inv(eye(2).half())
    L.det(q) ; L.det(x) ; L.det(eye(2).long()) ; L.det(eye(2).half()) ; L.slogdet(q) ; q.logdet()
    L.solve(q+eye(3),G(3)) ; L.solve(q+eye(3),G(3,2)) ; L.solve(zeros(2,2),A(2))
    L.solve(eye(2),v) ; L.solve(eye(2),i) ; L.solve(x,v) ; L.cholesky(q@q.t()+eye(3))
    L.cholesky(q@q.t()+eye(3),upper=True) ; L.cholesky(-eye(2)) ; (q@q.t()+eye(3)).cholesky()
    (q@q.t()+eye(3)).cholesky(True) ; q.cholesky_inverse() ; q.cholesky_solve(q)
    q.triangular_solve(q) ; q.matrix_power(0) ; q.matrix_power(1) ; q.matrix_power(2)
    q.matrix_power(3) ; (q+eye(3)).matrix_power(-1) ; x.matrix_power(2) ; q.matrix_exp()
    L.matrix_rank(q) ; L.svdvals(q) ; L.pinv(g) ; g.cov() ; g.corrcoef() ; c.cov()
    repr(det(T([[1.,2],[3,4]]))) ; repr(inverse(T([[1.,2],[3,4]])))
    L.solve(q.expand(2,3,3),G(2,3)) ; L.solve(q,G(2,3),left=False) ; L.solve(q,G(3),left=False)
    det(A(3,3).requires_grad_()) ; x.cov(fweights=v) ; v.cov() ; m.cov() ; c.corrcoef()
"""


@pytest.mark.parametrize("code", snippets(MATMUL + OTHER_PRODUCTS + EINSUM + LINALG))
def test_agrees_with_pytorch(code):
    agree_in(code)


@pytest.mark.parametrize("seed", range(4))
def test_random_equations_give_pytorchs_values_and_strides(seed):
    chance = random.Random(seed)
    for _ in range(50):
        sizes = {letter: chance.choice((1, 2, 2, 3)) for letter in "abcD"}
        terms = [
            chance.choices("abcD", k=chance.randint(0, 3)) for _ in range(chance.randint(1, 3))
        ]
        used = sorted({letter for term in terms for letter in term})
        equation = ",".join(map("".join, terms))
        if chance.random() < 0.8:
            equation += "->" + "".join(chance.sample(used, chance.randint(0, len(used))))
        operands = [A(*(sizes[letter] for letter in term)) % 5 - 1 for term in terms]
        agree(lambda torch, *given: torch.einsum(*given), equation, *operands, grad=True)

"""`torch.nn.functional`, against PyTorch."""

import pytest

from tests.support.tensor_calls import agree_in, snippets

LAYERS = """
    F.softmax(g,1) ; F.softmax(g) ; F.softmax(I,1) ; F.log_softmax(g) ; F.softmin(g,1) ; F.relu(g)
    F.relu(g+1,True) ; F.relu(m) ; F.relu6(g) ; F.gelu(g) ; F.gelu(I) ; F.gelu(x,approximate='a')
    F.silu(g) ; F.silu(I) ; F.mish(g) ; F.elu(g) ; F.elu(g+1,inplace=True) ; F.selu(g) ; F.celu(g)
    F.leaky_relu(g) ; F.leaky_relu(I) ; F.leaky_relu(g+1,inplace=True) ; F.softplus(g)
    F.softsign(g) ; F.hardtanh(g) ; F.hardsigmoid(g) ; F.hardswish(g) ; F.logsigmoid(g)
    F.logsigmoid(t) ; F.tanhshrink(g) ; F.softshrink(g) ; F.hardshrink(g) ; F.threshold(g,1,2)
    F.glu(g,0) ; F.glu(g) ; F.one_hot(i) ; F.one_hot(x) ; F.one_hot(-i) ; F.one_hot(i,1)
    F.one_hot(i[:0]) ; F.one_hot(I.t()) ; F.pad(g,(1,1)) ; F.pad(t,(1,1)) ; F.pad(t,(0,0))
    F.pad(t,(-1,0)) ; F.pad(x,(1,)) ; F.pad(v,(1,1,1,1)) ; F.pad(x,(-3,-3)) ; F.pad(x,(-2,-2))
    F.pad(g,(1,1),'reflect') ; F.pad(im,(1,1,1,1),'reflect') ; F.pad(g,(1,1),'replicate')
    F.pad(g,(1,1),'circular') ; F.pad(v,(1,1),'reflect') ; F.pad(x,(3,1),'reflect')
    F.pad(im,(1,1,4,1),'reflect') ; F.pad(x,(4,1),'circular') ; F.pad(x,(1,1),'a')
    F.pad(x,(1,1),'reflect',2) ; F.unfold(im,2) ; F.unfold(x,2) ; F.unfold(im,5)
    F.unfold(im.long(),2) ; F.fold(G(1,4,9),4,2) ; F.fold(G(1,4,8),4,2) ; F.fold(G(1,5,9),4,2)
    F.normalize(g) ; F.pixel_shuffle(G(1,4,2,2),2) ; F.pixel_shuffle(im,2) ; F.pixel_shuffle(x,2)
    F.pixel_unshuffle(im,2) ; F.pixel_unshuffle(im,3) ; F.linear(g,q) ; F.linear(g,q,G(3))
    F.linear(G(3),q,G(3)) ; F.linear(G(2,2,3),q,G(3)) ; F.linear(G(2,2,3),q) ; F.linear(x,t)
    F.embedding(I,q) ; F.embedding(I+5,q) ; F.embedding(x,q) ; F.embedding(I,v)
    F.layer_norm(g,(3,)) ; F.layer_norm(t,(2,)) ; F.layer_norm(g,(2,)) ; F.layer_norm(g,(3,),v)
    F.layer_norm(I,(3,)) ; F.rms_norm(g,(3,)) ; F.batch_norm(g,None,None,training=True)
    F.dropout(g,2) ; F.dropout(I) ; F.cosine_similarity(g,g) ; F.pairwise_distance(g,g)
    F.scaled_dot_product_attention(im,im,im)
    F.scaled_dot_product_attention(*[im.transpose(1,2)]*3) ; F.scaled_dot_product_attention(g,g,g)
    F.scaled_dot_product_attention(*[G(2,2,2)]*3) ; F.scaled_dot_product_attention(x,x,x,I[:,:2])
    F.scaled_dot_product_attention(x,x,x,m[:,:2],is_causal=True)
    F.scaled_dot_product_attention(x,I,x) ; F.rms_norm(x,(2,))
    F.relu(F.linear(g,q,G(3)),inplace=True) ; F.softshrink(x,-1)
    (manual_seed(3),F.dropout(t,0.25))[1] ; F.dropout(x,training=False)
    F.scaled_dot_product_attention(im,im,im,is_causal=True)
    F.scaled_dot_product_attention(g,g,g,m[:,:2]) ; F.embedding(I,q,padding_idx=1)
"""

IMAGES = """
    F.conv2d(im,G(3,2,2,2)) ; F.conv2d(im[0],G(3,2,2,2)) ; F.conv2d(im,G(3,1,2,2))
    F.conv2d(im,G(3,2,5,5)) ; F.conv2d(x,x) ; F.conv2d(im,x) ; F.conv2d(im,G(3,2,2,2),v)
    F.conv2d(im.double(),G(3,2,2,2)) ; F.conv2d(im.long(),G(3,2,2,2).long())
    F.conv2d(im,G(3,2,2,2),padding='same') ; F.conv2d(im,G(3,2,2,2),stride=0)
    F.conv2d(im,G(3,1,2,2),groups=2) ; F.conv1d(G(1,2,4),G(3,2,2)) ; F.max_pool2d(im,2)
    F.max_pool2d(im,5) ; F.max_pool2d(x,2) ; F.max_pool2d(im,2,padding=2) ; F.max_pool1d(g,2)
    F.avg_pool2d(im,2) ; F.avg_pool2d(x,2) ; F.avg_pool1d(g,2) ; F.adaptive_avg_pool2d(im,1)
    F.adaptive_avg_pool2d(im,2) ; F.interpolate(im,scale_factor=2)
    F.interpolate(im,scale_factor=2,mode='bilinear') ; F.interpolate(x,3)
    F.conv2d(im.double(),G(3,1,2,2),G(3)) ; F.conv2d(im.byte(),G(3,2,5,5),G(3))
    F.conv2d(x.double(),G(3,2,2,2),G(3)) ; F.conv1d(c.double(),G(3,2,2),G(3))
    F.conv2d(im.double(),G(3,1,3,3),G(3),padding='same')
    F.conv2d(im.double(),G(3,2,3,3),G(3),padding='same')
"""

LOSSES = """
    F.mse_loss(g,x) ; F.mse_loss(g,A(3)) ; F.mse_loss(g,I) ; F.mse_loss(I,I)
    F.mse_loss(t,t,reduction='none') ; F.mse_loss(x,x,reduction='a') ; F.l1_loss(g,x)
    F.smooth_l1_loss(g,x) ; F.huber_loss(g,x) ; F.cross_entropy(g,i) ; F.cross_entropy(g,x)
    F.cross_entropy(g,i,label_smoothing=.1) ; F.cross_entropy(g,i+5) ; F.cross_entropy(g,i.float())
    F.cross_entropy(g,i.int()) ; F.cross_entropy(g,I) ; F.cross_entropy(g,i[:1])
    F.cross_entropy(g,I[:,:1]) ; F.cross_entropy(g,i,v) ; F.cross_entropy(G(3),i[0])
    F.cross_entropy(G(3),i) ; F.cross_entropy(G(2,3,3),I)
    F.cross_entropy(G(2,3,3),I,reduction='none') ; F.cross_entropy(G(2,3,4),I)
    F.cross_entropy(G(2,3,4),i) ; F.cross_entropy(im,zeros(1,4,4).long())
    F.cross_entropy(im,zeros(1,4,3).long()) ; F.cross_entropy(im,i[:1]) ; F.cross_entropy(I,i)
    F.nll_loss(g,i) ; F.nll_loss(I,i) ; F.binary_cross_entropy(g/9,x/9)
    F.binary_cross_entropy(g,x/9) ; F.binary_cross_entropy(g/9,x) ; F.binary_cross_entropy(g/9,I)
    F.binary_cross_entropy(g/9,v) ; F.binary_cross_entropy_with_logits(g,x)
    F.binary_cross_entropy_with_logits(g,v) ; F.binary_cross_entropy_with_logits(g,I)
    F.kl_div(g,x) ; F.kl_div(g,x,reduction='batchmean')
    F.mse_loss(g,m) ; F.smooth_l1_loss(g,m) ; F.mse_loss(m,g) ; F.mse_loss(m,m)
    F.huber_loss(g,x.double()) ; F.huber_loss(g,I) ; F.huber_loss(x,g.double())
    F.huber_loss(I,g) ; F.huber_loss(m,x) ; F.huber_loss(I,m)
    F.huber_loss(x,x.double()+1) ; F.huber_loss(x,m) ; F.huber_loss(x.double(),I,reduction='none')
"""

SPELLINGS = """
    F.pad(x,pad=[1,1],mode='constant',value=-inf) ; F.pad(I,(1,1),value=2.7) ; F.pad(m,(1,0))
    F.pad(x,1) ; F.one_hot(i,num_classes=3).float() ; F.one_hot(input=i) ; F.one_hot(i[0],3)
    F.softmax(x,dim=-1) ; F.softmax(input=x,dim=0) ; F.layer_norm(x,3) ; F.layer_norm(x,[3])
    F.layer_norm(x,x.shape[-1:]) ; F.normalize(x,p=1,dim=0) ; F.normalize(I) ; F.normalize(v)
    F.unfold(im,kernel_size=(2,2),stride=2) ; F.cosine_similarity(v,v,dim=0)
    F.cosine_similarity(v,v) ; F.cross_entropy(g,T([0,-100]))
    F.cross_entropy(g,i,reduction='none') ; F.mse_loss(G(3,1),A(3)) ; F.mse_loss(g,x.double())
    F.linear(x,q,A(2)) ; F.linear(I,q) ; F.linear(x.double(),q,A(3))
    F.conv2d(im,G(1,2,3,3),padding=1) ; F.conv2d(im.long(),G(1,2,3,3))
    F.max_pool2d(im,kernel_size=2,stride=2) ; F.max_pool2d(im.long(),2)
    F.interpolate(im,size=(3,5),mode='bilinear',align_corners=False) ; F.sigmoid(x)
    F.gelu(g,approximate='tanh') ; torch.nn.functional.relu(I) ; torch.conv2d(im,G(1,2,3,3))
    torch.cosine_similarity(x,x) ; torch.pixel_shuffle(G(4,1,1),2) ; torch.pairwise_distance(x,x)
"""


@pytest.mark.parametrize("code", snippets(SPELLINGS + LAYERS + IMAGES + LOSSES))
def test_agrees_with_pytorch(code):
    agree_in(code)

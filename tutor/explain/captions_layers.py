"""Captions for linear layers, sliding windows, embeddings, norms, attention, dropout and losses."""

from math import prod

from ..i18n import _, ngettext, paragraph
from ..trace.model import Step, TensorState
from .layer_rules import NORMS, Sizes, Sliding, given, normalising_of, setting, sliding_of
from .words import code, dims_text, say


def layer_caption(step: Step) -> str | None:
    if not step.outputs or step.effect not in ("compute", "copy"):
        return None
    if sliding := sliding_of(step):
        return _slid(step, sliding)
    writer = _normalised if step.op in NORMS else _BY_OP.get(step.op)
    return writer(step) if writer else None


def _name(step: Step) -> str:
    return code(step.layer.name if step.layer else step.op)


def _by(sizes: Sizes) -> str:
    return " × ".join(map(str, sizes))


def _once(sizes: Sizes) -> object:
    """As a person would pass it: one number if it serves every dim."""
    return sizes[0] if len(set(sizes)) == 1 else sizes


def _linear(step: Step) -> str | None:
    source, weight = given(step, "input"), given(step, "weight")
    if not (source and weight and len(weight.shape) == 2):
        return None
    new, old = weight.shape
    change = ngettext("{old} feature becomes {new}", "{old} features become {new}", old)
    text = _("{name} multiplies each row of {x} by every row of its weight: {change}.")
    if given(step, "bias"):
        text = _(
            "{name} multiplies each row of {x} by every row of its weight, and adds a bias: "
            "{change}."
        )
    return say(text, name=_name(step), x=source, change=say(change, old=old, new=new))


def _slid(step: Step, sliding: Sliding) -> str:
    weight = given(step, "weight")
    count = weight.shape[0] if weight else 0
    if weight:
        text = ngettext(
            "{name} slides {count} filter of {kernel} over {x}.",
            "{name} slides {count} filters of {kernel} over {x}, one for each new channel.",
            count,
        )
    elif sliding.kind == "max_pool":
        text = _("{name} keeps the largest of each window of {x}, channel by channel.")
    else:
        text = _("{name} takes the mean of each window of {x}, channel by channel.")
    source, kernel = given(step, "input"), _by(sliding.kernel)
    sentence = say(text, name=_name(step), x=source, kernel=kernel, count=count)
    return paragraph([sentence, _resized(sliding)])


def _resized(sliding: Sliding) -> str:
    old, new = _by(sliding.sizes), _by(sliding.results)
    if not sliding.kernel:
        return say(_("The windows are cut so that {old} becomes {new}."), old=old, new=new)
    text = _("With a window of {kernel} and stride {stride}, {old} becomes {new}.")
    if any(sliding.after):
        text = _(
            "With a window of {kernel}, stride {stride} and padding {padding}, {old} becomes {new}."
        )
    if sliding.kind == "conv":
        text = _("With stride {stride} and padding {padding}, {old} becomes {new}.")
    padding = _once(sliding.after) if sliding.before == sliding.after else '`"same"`'
    sentence = say(
        text,
        kernel=_by(sliding.kernel),
        stride=_once(sliding.stride),
        padding=padding,
        old=old,
        new=new,
    )
    if set(sliding.dilation) == {1}:
        return sentence
    return paragraph([sentence, say(_("The dilation is {gap}."), gap=_once(sliding.dilation))])


def _embedded(step: Step) -> str | None:
    indices, weight = given(step, "input"), given(step, "weight")
    if not (indices and weight):
        return None
    text = _(
        "Each index in {x} picks one of the {rows:,} rows of {weight}, "
        "so the result gains a last dim of {size}."
    )
    return say(text, x=indices, weight=weight, rows=weight.shape[0], size=weight.shape[-1])


def _normalised(step: Step) -> str | None:
    rule, source = normalising_of(step), given(step, "input")
    if rule is None or source is None:
        return None
    fields = {"name": _name(step), "x": source}
    if rule.is_running:
        text = _(
            "In evaluation, {name} shifts and scales each channel of {x} by its stored mean and "
            "variance, not by this batch's."
        )
        return say(text, **fields)
    if step.op == "group_norm":
        text = _(
            "{name} normalises each sample of {x} in groups of {channels} along dim 1: "
            "{count:,} elements share each mean and variance."
        )
    elif step.op == "rms_norm":
        text = _("{name} scales {x} along {dims}: {count:,} elements share each root mean square.")
    elif step.op == "batch_norm":
        text = _(
            "{name} normalises each channel of {x} across the batch, along {dims}: "
            "{count:,} elements share each mean and variance."
        )
    else:
        text = _(
            "{name} normalises {x} along {dims}: {count:,} elements share each mean and variance."
        )
    count = rule.channels * prod(source.shape[dim] for dim in rule.dims)
    return say(text, **fields, dims=dims_text(rule.dims), count=count, channels=rule.channels)


def _attended(step: Step) -> str | None:
    query, key = given(step, "query"), given(step, "key")
    if not (query and key):
        return None
    heads = setting(step, "num_heads")
    dim = -2 if heads is None or setting(step, "batch_first") else 0
    text = _(
        "Each of {queries} queries is scored against {keys} keys. "
        "Softmax turns its scores into weights, which mix the values."
    )
    sentences = [say(text, queries=query.shape[dim], keys=key.shape[dim])]
    if heads is not None and heads > 1:
        text = _("{name} does this in {heads} heads, each on its own projection.")
        sentences.append(say(text, name=_name(step), heads=heads))
    if given(step, "attn_mask") or given(step, "key_padding_mask"):
        sentences.append(_("The mask is applied to the scores."))
    elif setting(step, "is_causal"):
        sentences.append(_("No query sees a later key."))
    return paragraph(sentences)


def _dropped(step: Step) -> str | None:
    share = setting(step, "p", 0.5)
    if not 0 < share < 1:
        return None
    text = _(
        "{name} zeroes each element of {x} with probability {share:g}, "
        "and multiplies the others by {scale:.3g}."
    )
    return say(text, name=_name(step), x=step.inputs[0], share=share, scale=1 / (1 - share))


def _plain_loss(step: Step) -> tuple[TensorState, TensorState] | None:
    """The prediction and the target, unless an option makes the loss more than a mean."""
    is_mean = setting(step, "reduction", "mean") == "mean"
    is_mean &= setting(step, "size_average", True) and not setting(step, "label_smoothing")
    if len(step.inputs) != 2 or not is_mean:
        return None
    return None if step.outputs[0].shape else (step.inputs[0], step.inputs[1])


def _squared_error(step: Step) -> str | None:
    pair = _plain_loss(step)
    text = _("{name} squares each difference between {x} and {target}, and takes the mean.")
    return pair and say(text, name=_name(step), x=pair[0], target=pair[1])


def _cross_entropy(step: Step) -> str | None:
    pair = _plain_loss(step)
    if not pair or len(pair[0].shape) != 2 or len(pair[1].shape) != 1:
        return None
    text = _(
        "{name} takes a softmax of each row of {x}, picks the probability of the class in "
        "{target}, and averages minus its log."
    )
    return say(text, name=_name(step), x=pair[0], target=pair[1])


_BY_OP = {
    "dropout": _dropped,
    "mse_loss": _squared_error,
    "cross_entropy": _cross_entropy,
    "linear": _linear,
    "embedding": _embedded,
    "scaled_dot_product_attention": _attended,
    "multi_head_attention_forward": _attended,
}

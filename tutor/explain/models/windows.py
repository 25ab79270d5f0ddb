"""What convolutions and poolings are given: channels, missing dims, and kernels that do not fit."""

from ...i18n import _
from ..diagnosis import Case, Diagnosis, Rule
from ..words import dim_count, integers, say
from . import history
from .building import constructor
from .history import name_of, on_input, setting, shaper, spatial_dims, times

_CHANNELS = r"to have (\d+) channels, but got (\d+) channels"
_RANK = (
    r"Expected \dD \(unbatched\) or \dD \(batched\) input|non-empty \dD or \dD|Expected \dD or \dD"
)


def layout(count: int) -> str:
    """What the dims of a batch are, where `count` of them are positions."""
    forms = (
        _("(batch, channels)"),
        _("(batch, channels, length)"),
        _("(batch, channels, height, width)"),
        _("(batch, channels, depth, height, width)"),
    )
    return forms[count]


def channels_first(rank: int, dim: int = 1) -> str:
    """The method call that brings the last dim to `dim`."""
    if rank - dim == 2:
        return f".transpose({dim}, {dim + 1})"
    return f".permute({', '.join(map(str, [*range(dim), rank - 1, *range(dim, rank - 1)]))})"


def _reads(case: Case) -> str:
    text = _("{layer} reads its input as {layout}, and gets shape {shape}.")
    count = spatial_dims(case.step)
    if not count:
        raise LookupError("this is no convolution or pooling")
    return say(text, layer=name_of(case.step), layout=layout(count), shape=case.shape(case.x))


def _counts(case: Case) -> str:
    text = _("So the channels come to {got}, where it expects {wanted}.")
    return say(text, got=case.found[2], wanted=case.found[1])


def _after_window(case: Case) -> bool:
    step = shaper(case, case.x)
    return step is not None and bool(spatial_dims(step) or step.op == "cat")


def _channels_last(case: Case) -> Diagnosis | None:
    rank = len(case.x.shape)
    if case.x.shape[-1] != int(case.found[1]) or _after_window(case):
        return None
    cause = _("The channels are in the last dim. Move them; `view` or `reshape` would mix them up.")
    method = channels_first(rank, rank - spatial_dims(case.step) - 1)
    return Diagnosis(
        [_reads(case), _counts(case), cause],
        *on_input(case, method, _("Move the channels in front of the positions.")),
        misconception="reshape-reorders",
    )


def _missing_channel(case: Case) -> Diagnosis | None:
    is_short = len(case.x.shape) == spatial_dims(case.step) + 1
    if case.found[1] != "1" or not is_short or _after_window(case):
        return None
    text = _(
        "With a dim too few, that counts as one sample with {got} channels. "
        "Even a single channel needs its dim."
    )
    edits = on_input(case, ".unsqueeze(1)", _("Add a channel dim of size 1."))
    return Diagnosis([_reads(case), say(text, got=case.found[2])], *edits)


def _in_channels(case: Case) -> Diagnosis:
    dim = len(case.x.shape) - spatial_dims(case.step) - 1
    rule = Diagnosis([_reads(case), _counts(case)]).text
    step = shaper(case, case.x)
    if step is not None and step.op == "cat" and step.dims == (0,) and dim == 1:
        text = _("`cat` on {line} joined along the batch. Channels are joined with `dim=1`.")
        call = case.program.code(step.span)
        reason = _("Join the channels.")
        written = call.keyword("dim") or next(iter(call.arguments[1:]), call.at(None))
        edit = written.replace("1", reason) or call.add_argument("dim=1", reason)
        if sum(part.shape[1] for part in step.inputs) == int(case.found[1]):
            return Diagnosis([rule, say(text, line=case.where(step))], edit)
    return history.wrong_size(case, rule, "in_channels", dim)


def _rank(case: Case) -> Diagnosis | None:
    rule, count, shape = _reads(case), spatial_dims(case.step), case.x.shape
    if len(shape) in (count + 1, count + 2):
        return None
    text = _("That is {dims}, and it takes {wanted}, or one fewer for a single sample.")
    sentences = [rule, say(text, dims=dim_count(len(shape)), wanted=count + 2)]
    step, edits = shaper(case, case.x), []
    if step is not None and step.inputs and len(step.inputs[0].shape) == count + 2:
        text = _("It had them until {op} on {line}.")
        sentences.append(say(text, op=name_of(step), line=case.where(step)))
    elif len(shape) == count and setting(case.step, "in_channels", 1) == 1:
        reason = _("Add a batch dim and a channel dim, each of size 1.")
        edits = on_input(case, "[None, None]", reason)
    if len(shape) == count + 3 and 1 in shape[:2]:
        reason = _("Remove the extra dim of size 1.")
        edits = on_input(case, f".squeeze({shape.index(1)})", reason)
    return Diagnosis(sentences, *edits)


def _kernel(case: Case) -> Diagnosis | None:
    step, count = case.step, spatial_dims(case.step)
    if not count:
        return None
    is_conv = step.op.startswith("conv")
    kernel = step.inputs[1].shape[2:] if is_conv else integers(setting(step, "kernel_size"))
    gaps = integers(setting(step, "dilation")) or (1,)
    if not kernel:
        return None
    pairs = zip((kernel * count)[:count], (gaps * count)[:count], strict=True)
    reach = tuple(gap * (size - 1) + 1 for size, gap in pairs)
    text = _("The window of {layer} spans {kernel}, but its input {shape} is only {size}.")
    facts = {
        "kernel": times(reach),
        "shape": case.shape(case.x),
        "size": times(case.x.shape[-count:]),
    }
    stages, edit = history.stages(case, case.x), None
    advice = _("Give it a larger input, or shrink less before it.")
    if is_conv and not any(integers(setting(step, "padding")) or ()) and len(set(reach)) == 1:
        reason = _("Pad the input, so that the window fits.")
        made = constructor(case, step)
        edit = made.set("padding", str(reach[0] // 2), reason)
    sentence = say(text, layer=name_of(step), **facts)
    return Diagnosis([sentence, stages, history.made_on(case, step), advice], edit)


RULES = (
    Rule("channels-last", _CHANNELS, _channels_last),
    Rule("missing-channel", _CHANNELS, _missing_channel),
    Rule("in-channels", _CHANNELS, _in_channels),
    Rule("layer-rank", _RANK + "|Dimension out of range", _rank),
    Rule(
        "kernel-size",
        "Kernel size can't be greater|Output size is too small|Invalid computed output",
        _kernel,
    ),
)

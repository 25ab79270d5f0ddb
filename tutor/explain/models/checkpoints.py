"""A `state_dict` that does not fit the model which loads it."""

import ast
import re

from ...i18n import _, ngettext
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Edit
from ..words import code, listed, say
from .building import Written, callee, calls_of, definition

_MISMATCH = (
    r"size mismatch for (\S+): copying a param with shape torch.Size\(\[([\d, ]*)\]\)"
    r".*torch.Size\(\[([\d, ]*)\]\)"
)


def _made_by(model: Written) -> Written:
    """The call that a variable was given, without going into a helper function."""
    made = model.value()
    while made.caller is not None and isinstance(
        definition(model.code.program, callee(made.caller.code.node)), ast.FunctionDef
    ):
        made = made.caller
    return made


def _like_the_saved(case: Case, model: Written) -> tuple[str, Edit | None]:
    """If the program made the saved model by the same class or function, with other arguments."""
    made = _made_by(model).code
    if not definition(case.program, callee(made.node)):
        return "", None
    owners = [case.code.at(call).receiver for call in calls_of(case.program, "state_dict")]
    others = [_made_by(Written(owner)).code for owner in owners]
    texts = {each.text for each in others if callee(each.node) == callee(made.node)} - {made.text}
    if len(texts) != 1:
        return "", None
    text = _("The saved model was made as {saved}, and this one as {own}, on {line}.")
    [saved] = texts
    cause = say(text, saved=code(saved), own=code(made.text), line=case.where(made))
    return cause, made.replace(saved, _("Make the model as the saved one was made."))


def _shapes(case: Case) -> Diagnosis:
    key, count = case.found[1], len(re.findall(_MISMATCH, case.failure.message))
    text = _(
        "A checkpoint fits only a model of the same sizes. "
        "{key} was saved with shape {saved}, and here has {own}."
    )
    sentences = [say(text, key=code(key), saved=case.sizes(2), own=case.sizes(3))]
    if count > 1:
        more = ngettext("{count} more tensor differs.", "{count} more tensors differ.", count - 1)
        sentences.append(more.format(count=count - 1))
    model = Written(case.code.receiver)
    cause, edit = _like_the_saved(case, model)
    layer = model.below(key.rpartition(".")[0])
    if not cause and isinstance(layer.code.node, ast.Call):
        cause = say(_("Its layer is made on {line}."), line=case.where(layer.code))
        edit = _resized(layer, case.sizes(2), case.sizes(3))
    if case.code.keyword("strict").text == "False":
        sentences.append(_("`strict=False` forgives missing names, never other shapes."))
    layers = {
        name.rpartition(".")[0] for name, *_sizes in re.findall(_MISMATCH, case.failure.message)
    }
    is_new_head = len(layers) == 1 and "." in key and case.sizes(2)[1:] == case.sizes(3)[1:]
    return Diagnosis(
        [*sentences, cause], _without(case, layers.pop()) if is_new_head else None, edit
    )


def _without(case: Case, layer: str) -> Edit | None:
    saved = next(iter(case.code.arguments), None)
    if saved is None:
        return None
    rest = f'{{k: v for k, v in {saved.atom}.items() if not k.startswith("{layer}.")}}'
    reason = say(
        _("If {layer} is new on purpose, load the rest and train it afresh."), layer=code(layer)
    )
    return case.code.replace(
        f"{case.code.receiver.atom}.load_state_dict({rest}, strict=False)", reason
    )


def _resized(layer: Written, saved: tuple[int, ...], own: tuple[int, ...]) -> Edit | None:
    names = {
        "Line": ("out_features", "in_features"),
        "Conv": ("out_channels", "in_channels"),
        "Embe": ("num_embeddings", "embedding_dim"),
    }.get(callee(layer.code.node)[:4], ())
    reason = _("Make the layer with the sizes that were saved.")
    changed = [(name, new) for name, new, old in zip(names, saved, own, strict=False) if new != old]
    return together(*(layer.argument(name).replace(str(size), reason) for name, size in changed))


def _keys(case: Case) -> Diagnosis:
    def named(heading: str) -> list[str]:
        lines = re.findall(rf"{heading} key\(s\) in state_dict: (.*)", case.failure.message)
        return re.findall(r'"([^"]*)"', "".join(lines))

    missing, extra = named("Missing"), named("Unexpected")
    sentences = [_("`load_state_dict` matches tensors by name.")]
    if missing:
        sentences.append(say(_("The checkpoint lacks {keys}."), keys=listed(map(code, missing))))
    if extra:
        sentences.append(say(_("The model has no {keys}."), keys=listed(map(code, extra))))
    given = next(iter(case.code.arguments), case.code.at(None))
    if missing and extra:
        prefix = next(
            (key.removesuffix(missing[0]) for key in extra if key.endswith(f".{missing[0]}")), ""
        )
        if prefix and all(key.startswith(prefix) for key in extra[:-1] or extra):
            text = _(
                "The saved names start with {prefix}, as when the model was saved inside a wrapper."
            )
            renamed = f'{{k.removeprefix("{prefix}"): v for k, v in {given.atom}.items()}}'
            edit = given.replace(renamed, _("Take the prefix off the names."))
            return Diagnosis([*sentences, say(text, prefix=code(prefix))], edit)
        inner = [
            key for key in extra if re.search("model|state|net|weights", key) and "optim" not in key
        ]
        if inner and not any("." in key for key in extra):
            text = _("This is a whole checkpoint, and the model's tensors are one entry of it.")
            edits = [given.append(f'["{key}"]', _("Load that entry.")) for key in inner]
            return Diagnosis([*sentences, text], *edits)
    cause, edit = _like_the_saved(case, Written(case.code.receiver))
    advice = _(
        "Name the layers as they were named then: `strict=False` would leave these unloaded."
    )
    return Diagnosis([*sentences, cause or advice], edit)


def _not_a_dict(case: Case) -> Diagnosis:
    text = _(
        "`load_state_dict` takes the dictionary that `state_dict()` gives, not a model, a method "
        "or a path."
    )
    given, kind = case.code.arguments[0], case.found[1]
    if kind in ("str", "pathlib.PosixPath", "pathlib.WindowsPath"):
        return Diagnosis(
            text,
            given.replace(f"{case.program.torch}.load({given.text})", _("Read the file first.")),
        )
    if kind == "method":
        return Diagnosis(text, given.append("()", _("Add the round brackets.")))
    return Diagnosis(text, given.append(".state_dict()", _("Take the model's tensors.")))


RULES = (
    Rule("checkpoint-keys", r"(Missing|Unexpected) key\(s\) in state_dict", _keys),
    Rule("checkpoint-shapes", _MISMATCH, _shapes),
    Rule(
        "checkpoint-keys",
        r"Expected state_dict to be dict-like, got <class '([\w.]+)'",
        _not_a_dict,
    ),
)

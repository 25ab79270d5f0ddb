"""Mistakes in how a module's class is written, or in how a module is made and called."""

import ast
import difflib

from ...i18n import _
from ..diagnosis import Case, Diagnosis, Rule, together
from ..program import Code, Edit
from ..words import code, say
from .building import Written, callee, definition, enclosing


def _method(owner: ast.AST | None, name: str) -> ast.FunctionDef | None:
    methods = [node for node in getattr(owner, "body", ()) if isinstance(node, ast.FunctionDef)]
    return next((method for method in methods if method.name == name), None)


def _missing_super(case: Case) -> Diagnosis | None:
    owner = enclosing(case.code, ast.ClassDef).node
    if case.found["owner"]:
        owner = definition(case.program, case.found["owner"])
    init = _method(owner, "__init__")
    if init is None or not isinstance(owner, ast.ClassDef):
        return None
    text = _(
        "`nn.Module.__init__` sets up the tables that hold a module's layers and parameters, "
        "so `__init__` of {name}, on {line}, has to call `super().__init__()` first."
    )
    rule = say(text, name=code(owner.name), line=case.where(case.code.at(init)))
    reason = _("Call `super().__init__()` first.")
    for statement in init.body:
        match statement:
            case ast.Expr(value=ast.Attribute(attr="__init__") as uncalled):
                return Diagnosis(rule, case.code.at(uncalled).append("()", reason))
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="__init__"))):
                return Diagnosis(rule, _moved_first(case, init, statement, reason))
    first = case.code.at(init.body[bool(ast.get_docstring(init)) and len(init.body) > 1])
    indent = case.program.syntax.indent(getattr(first.node, "lineno", 0))
    return Diagnosis(rule, first.replace(f"super().__init__()\n{indent}{first.text}", reason))


def _moved_first(case: Case, init: ast.FunctionDef, call: ast.stmt, reason: str) -> Edit | None:
    """Called again where it was, it would drop the layers that had been added."""
    syntax, place = case.program.syntax, init.body.index(call)
    if place == 0:
        return None
    stretch = (*syntax.place(init.body[0])[:2], *syntax.place(init.body[place - 1])[2:])
    start, stop = syntax.offsets(stretch)
    text = f"{syntax.text(call)}\n{syntax.indent(call.lineno)}{syntax.source[start:stop]}"
    return Edit((*stretch[:2], *syntax.place(call)[2:]), text, reason)


def _missing_forward(case: Case) -> Diagnosis:
    name = case.found[1]
    if name in ("ModuleList", "ModuleDict"):
        text = _(
            "A {kind} only holds layers, and cannot be called. Loop over it, or use a `Sequential`."
        )
        return Diagnosis(say(text, kind=code(name)))
    rule = say(_("Calling a module runs its `forward`, and {name} has none."), name=code(name))
    owner, syntax = definition(case.program, name), case.program.syntax
    functions = (
        {n.name: n for n in ast.walk(owner) if isinstance(n, ast.FunctionDef)} if owner else {}
    )
    if inner := functions.get("forward"):
        text = _("The `forward` on {line} is indented too far, so it is inside another method.")
        outer = enclosing(case.code.at(inner), ast.FunctionDef).node
        line, *_columns, last, end = syntax.place(inner)
        start, stop = syntax.offsets((line, 0, last, end))
        deep, right = syntax.indent(line), syntax.indent(getattr(outer, "lineno", 0))
        lines = [
            right + each.removeprefix(deep) if each else ""
            for each in syntax.source[start:stop].split("\n")
        ]
        edit = Edit((line, 0, last, end), "\n".join(lines), _("Make it a method of the class."))
        return Diagnosis([rule, say(text, line=case.where(case.code.at(inner)))], edit)
    for near in difflib.get_close_matches("forward", functions, n=1):
        method = case.code.at(functions[near])
        cause = say(
            _("The method on {line} is spelt {name}."), line=case.where(method), name=code(near)
        )
        line = functions[near].lineno
        column = len(syntax.indent(line)) + method.text.index(near, len("def"))
        reason = say(_("Write {right}."), right="`forward`")
        return Diagnosis(
            [rule, cause], Edit((line, column, line, column + len(near)), "forward", reason)
        )
    return Diagnosis(rule)


def _missing_return(case: Case) -> Diagnosis | None:
    if ".grad" in case.code.text:
        return None
    calls = [call for call in case.trace.modules if not call.failed] if case.trace else []
    for call in reversed(calls):
        forward = (
            None if call.outputs else _method(definition(case.program, call.layer.type), "forward")
        )
        if forward is None or any(isinstance(n, ast.Return) and n.value for n in ast.walk(forward)):
            continue
        text = _(
            "`forward` of {name}, on {line}, has no `return`, so calling the module gives None."
        )
        rule = say(text, name=code(call.layer.type), line=case.where(case.code.at(forward)))
        last, reason = case.code.at(forward.body[-1]), _("Return the result.")
        match last.node:
            case ast.Assign(targets=[ast.Name(id=name)], lineno=line):
                ending = f"\n{case.program.syntax.indent(line)}return {name}"
                return Diagnosis(rule, last.replace(last.text + ending, reason))
            case ast.Expr():
                return Diagnosis(rule, last.replace(f"return {last.text}", reason))
        return Diagnosis(rule)
    return None


def _is_layer(case: Case, node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    root = case.code.at(node.func).text.partition(".")[0]
    is_built_in = "torch" in case.program.imported.get(root, "") and callee(node)[:1].isupper()
    return is_built_in or isinstance(definition(case.program, callee(node)), ast.ClassDef)


def _no_parameters(case: Case) -> Diagnosis:
    rule = _("The optimizer was given no parameters.")
    given = case.code.keyword("params") or next(iter(case.code.arguments), case.code.at(None))
    owner = definition(case.program, callee(Written(given.receiver).value().code.node))
    for node in ast.walk(owner) if owner else ():
        if not isinstance(node, ast.Assign) or not case.code.at(node.targets[0]).text.startswith(
            "self."
        ):
            continue
        name, value = case.code.at(node.targets[0]).text, case.code.at(node.value)
        facts = {"name": code(name), "line": case.where(value)}
        adds = [
            n
            for n in ast.walk(owner or node)
            if callee(n) == "append" and case.code.at(n).receiver.text == name
        ]
        holds = any(_is_layer(case, n) for each in (node.value, *adds) for n in ast.walk(each))
        if isinstance(node.value, ast.List | ast.ListComp | ast.Dict | ast.DictComp) and holds:
            kind = "ModuleDict" if isinstance(node.value, ast.Dict | ast.DictComp) else "ModuleList"
            text = _(
                "{name} on {line} is a plain Python container, so the module does not see the "
                "layers in it."
            )
            return Diagnosis([rule, say(text, **facts)], _wrapped(case, value, kind))
        if value.keyword("requires_grad").text == "True":
            text = _(
                "{name} on {line} is a plain tensor. Only an `nn.Parameter` counts as a parameter."
            )
            return Diagnosis([rule, say(text, **facts)], _wrapped(case, value, "Parameter"))
    if owner and not _method(owner, "__init__"):
        return Diagnosis(
            [rule, say(_("{name} has no `__init__`. Check its spelling."), name=code(owner.name))]
        )
    return Diagnosis(
        [rule, _("A module has those of the layers that `__init__` assigns to `self`.")]
    )


def _wrapped(case: Case, value: Code, kind: str) -> Edit | None:
    names = {full: name for name, full in case.program.imported.items()}
    wrapper = f"{names.get('torch.nn', f'{case.program.torch}.nn')}.{kind}"
    return value.replace(
        f"{wrapper}({value.text})", say(_("Register it with {kind}."), kind=code(wrapper))
    )


def _class_called(case: Case) -> Diagnosis | None:
    call = case.code
    named = Written(call.at(getattr(call.node, "func", None)))
    target = named.code if "." in named.code.text else _alias(named)
    kind = target.text.rpartition(".")[2]
    if not kind.endswith("Loss") or len(call.arguments) != 2 or definition(case.program, kind):
        return None
    text = _(
        "{kind} is a class: the tensors went to its constructor. "
        "Make the loss first, then call that."
    )
    return Diagnosis(say(text, kind=code(kind)), target.append("()", _("Add the round brackets.")))


def _alias(name: Written) -> Code:
    """The `nn.MSELoss` of `criterion = nn.MSELoss`."""
    stores = [
        n
        for n in name.code.program.mentions.get(name.code.text, ())
        if isinstance(n.ctx, ast.Store)
    ]
    value = (
        getattr(name.code.at(stores[0]).parent.node, "value", None) if len(stores) == 1 else None
    )
    return (
        name.code.at(value if isinstance(value, ast.Attribute) else None) if stores else name.code
    )


def _class_as_layer(case: Case) -> Diagnosis | None:
    classes = [
        given
        for given in case.code.arguments
        if isinstance(given.node, ast.Attribute) and given.node.attr == case.found[1]
    ]
    if not classes:
        return None
    text = _("{kind} is a class. A `Sequential` holds layers, which are made by calling one.")
    edit = together(*(each.append("()", _("Add the round brackets.")) for each in classes))
    return Diagnosis(say(text, kind=code(classes[0].text)), edit)


def _list_as_layer(case: Case) -> Diagnosis | None:
    if callee(case.code.node) != "Sequential" or len(case.code.arguments) != 1:
        return None
    [layers] = case.code.arguments
    edit = layers.replace(f"*{layers.text}", _("Unpack the list with `*`."))
    return Diagnosis(_("`Sequential` takes its layers one by one, not as a list."), edit)


RULES = (
    Rule(
        "missing-super",
        r"before Module.__init__\(\) call|'(?P<owner>\w+)' object has no attribute '_(modules"
        r"|parameters|\w*hooks)'",
        _missing_super,
    ),
    Rule(
        "missing-forward", r'Module \[(\w+)\] is missing the required "forward"', _missing_forward
    ),
    Rule("missing-return", "NoneType", _missing_return),
    Rule("no-parameters", "optimizer got an empty parameter list", _no_parameters),
    Rule(
        "class-for-layer",
        "Boolean value of Tensor with more|has no attribute 'backward'",
        _class_called,
    ),
    Rule("class-for-layer", r"(\w+) is not a Module subclass", _class_as_layer),
    Rule("class-for-layer", "^list is not a Module subclass", _list_as_layer),
)

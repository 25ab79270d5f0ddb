"""Finds `$…$` and `$$…$$` in Markdown, and sets them as the MathML that every browser draws."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from html import escape, unescape
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tensor_tutor.tutor.i18n import _

LONGEST = 2000
"""Characters in one formula."""

# Pandoc's rule, which leaves prices alone: no space inside either dollar, and no digit outside.
# A formula never reaches into `code`.
_INLINE = re.compile(
    r"\$\$(?P<displayed>(?:\\.|[^\\$`])+)\$\$"
    r"|(?<![0-9$])\$(?!\s)(?P<inline>(?:\\.|[^\\$`])+)(?<!\s)\$(?![0-9$])",
    re.DOTALL,
)
# A macro would last for one formula only, and can grow without end.
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)\b")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align)\}")
_KEPT_ATTRIBUTES = frozenset(
    {"accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form"}
    | {"height", "largeop", "linethickness", "lspace", "mathcolor", "mathsize", "mathvariant"}
    | {"maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel", "stretchy"}
    | {"voffset", "width"}
)
_CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3, "munderover": 3}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_WORD = re.compile(r"[A-Za-z][A-Za-z\s]+")


class FormulaError(Exception):
    """The message says what is wrong with it."""


def formulas(reader: MarkdownIt) -> None:
    """A plugin. Its tokens have the type `formula`, and the LaTeX as their content."""
    reader.inline.ruler.before("escape", "formula", _read_inline)
    reader.block.ruler.before("table", "formula", _read_block, {"alt": ["paragraph"]})
    reader.add_render_rule("formula", _render)


def mathml(latex: str, *, displayed: bool = False) -> str:
    """Raises `FormulaError`."""
    # Importing it reads a table of symbols, which most commands never need.
    from latex2mathml.converter import convert_to_element

    if len(latex) > LONGEST:
        raise FormulaError(_("A formula may have {most} characters.").format(most=LONGEST))
    if macro := _MACRO.search(latex):
        raise _unknown(macro[0])
    unreadable = _("This formula cannot be read: `{formula}`.")
    unreadable = unreadable.format(formula=" ".join(latex.split()))
    plain = re.sub(r"\\.", "", latex)
    if plain.count("{") != plain.count("}"):
        raise FormulaError(unreadable)
    try:
        unnumbered = _ALIGNED.sub(r"\1{align*}", latex)
        tree = convert_to_element(unnumbered, display="block" if displayed else "inline")
    # The library's errors have no class in common, and some are Python's own.
    except Exception as error:
        raise FormulaError(unreadable) from error
    if any(len(node) != _CHILDREN.get(node.tag, len(node)) for node in tree.iter()):
        raise FormulaError(unreadable)
    return _written(tree)


def _read_inline(state: StateInline, silent: bool) -> bool:
    found = _INLINE.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content = found["displayed"] or found["inline"]
        token.markup = "$$" if found["displayed"] else "$"
    state.pos = found.end()
    return True


def _read_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Inside `$$`, a line that starts with `-` or `=` is no list or heading."""
    if state.is_code_block(start) or not state.src.startswith(
        "$$", state.bMarks[start] + state.tShift[start]
    ):
        return False
    text, line = "", start
    while line < end and not state.isEmpty(line) and text.count("$$") < 2:
        text += state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]] + "\n"
        line += 1
    found = _INLINE.fullmatch(text.strip())
    if found and not silent:
        token = state.push("formula", "math", 0)
        token.content, token.markup, token.map = found["displayed"], "$$", [start, line]
        state.line = line
    return found is not None


def _render(_renderer: object, tokens: Sequence[Token], place: int, *_rest: object) -> str:
    token = tokens[place]
    try:
        html = mathml(token.content.strip(), displayed=token.markup == "$$")
    except FormulaError:
        html = f"<code>{escape(token.markup + token.content + token.markup)}</code>"
    return f"<p>{html}</p>\n" if token.block else html


def _written(node: Element, *, in_script: bool = False) -> str:
    """The library's own writer lets markup in `\\text` through, and links and styles too."""
    text = unescape(node.text or "")
    if node.tag == "mi" and re.match(r"\\[A-Za-z]", text):
        raise _unknown(text)
    kept = {name: value for name, value in node.attrib.items() if name in _KEPT_ATTRIBUTES}
    if text and kept.get("mathvariant", "normal") != "normal":
        variant = kept.pop("mathvariant")
        text = "".join(_styled(letter, variant) for letter in text)
    tag = node.tag
    if tag == "mtext":
        text = re.sub(r"\\([_%$&#{}])", r"\1", text)
    elif tag in ("mi", "mo") and _WORD.fullmatch(text):
        # Or `\log x` would read "logx".
        tag, kept = "mo", kept | {"lspace": "0.1em", "rspace": "0.1em"}
    elif tag == "mo" and in_script:
        kept |= {"lspace": "0", "rspace": "0"}
    inside = "".join(
        _written(child, in_script=in_script or (place > 0 and tag in _SCRIPTED))
        for place, child in enumerate(node)
    )
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    return f"<{tag}{attributes}>{escape(text)}{inside}</{tag}>"


def _styled(letter: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, so a bold x has to be the character for a bold x."""
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for styled in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(styled)
    return letter


def _unknown(command: str) -> FormulaError:
    return FormulaError(_("Formulas cannot use `{command}`.").format(command=command))

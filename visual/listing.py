"""Source text as coloured tokens, for the pane beside the picture."""

from functools import cache

from pygments.lexers.python import PythonLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    _TokenType,
    is_token_subtype,
)

_KINDS = (
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "number"),
    (Name.Builtin, "builtin"),
)


def listing(source: str) -> list[list[tuple[str, str]]]:
    """For each line, its tokens and their kinds. Joined up, the tokens are the line exactly."""
    lines: list[list[tuple[str, str]]] = [[]]
    for _start, token, text in PythonLexer().get_tokens_unprocessed(source.rstrip()):
        kind = _kind_of(token)
        for count, part in enumerate(text.split("\n")):
            if count:
                lines.append([])
            line = lines[-1]
            if line and line[-1][1] == kind:
                line[-1] = (line[-1][0] + part, kind)
            elif part:
                line.append((part, kind))
    return lines


@cache
def _kind_of(token: _TokenType) -> str:
    return next((kind for family, kind in _KINDS if is_token_subtype(token, family)), "")

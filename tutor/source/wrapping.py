"""Takes code out of what surrounds it: fences, prompts, line numbers and a common indent.

Every function keeps the number of lines, so that an error's line is the one that the learner sees.
"""

import re

from .scanner import line_starts

_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([\w+-]*)[^`]*")
_PYTHON_FENCES = frozenset({"", "python", "python3", "py", "py3", "pycon", "ipython", "ipython3"})
_PROMPT = re.compile(r"(\s*)(>>>|In\s?\[[\d\s*]*\]:)\s?")
_IPYTHON_CONTINUATION = re.compile(r"\s*\.{3,}:\s?")
_IPYTHON_OUTPUT = re.compile(r"\s*Out\s?\[\d*\]:")
_LONGEST_STATEMENT = 40
_NUMBERED = re.compile(r"\s*(\d{1,5})(?:[.:|]?[ \t]|[.:|]?$| \|)")


def _first_match(pattern: re.Pattern[str], text: str) -> int | None:
    """The first line that starts with `pattern`, other than inside a string."""
    for number, (line, start) in enumerate(zip(text.split("\n"), line_starts(text), strict=True)):
        if not start.in_string and pattern.match(line):
            return number
    return None


def remove_fences(text: str) -> str:
    """Keep what is inside Markdown's Python fences."""
    if _first_match(_FENCE, text) is None:
        return text
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if len(fences) == 1 and not "".join(lines[fences[0] + 1 :]).strip():
        # The selection began after the opening fence.
        lines[fences[0]] = ""
        return "\n".join(lines)
    blocks: list[tuple[str, range]] = []
    for opening, closing in zip(fences[::2], [*fences[1::2], len(lines)], strict=False):
        fence = _FENCE.fullmatch(lines[opening])
        blocks.append((fence[2].lower() if fence else "", range(opening + 1, closing)))
    # Beside blocks that are marked as Python, an unmarked one shows their output.
    wanted = _PYTHON_FENCES - {""}
    if not any(language in wanted for language, _inside in blocks):
        wanted = _PYTHON_FENCES
    kept = {number for language, inside in blocks if language in wanted for number in inside}
    if not kept:
        return text
    return "\n".join(line if number in kept else "" for number, line in enumerate(lines))


def remove_prompts(text: str) -> str:
    """Keep what was typed in a Python or IPython session, and drop what it printed."""
    first = _first_match(_PROMPT, text)
    if first is None:
        return text
    lines = text.split("\n")
    kept = lines[:first]
    if any(line.startswith(("Python 3", "IPython ", "Type ")) for line in kept):
        kept = [""] * first
    continuation: re.Pattern[str] | None = None
    in_cell = False
    statement = first
    for line in lines[first:]:
        if prompt := _PROMPT.match(line):
            statement = len(kept)
            kept.append(line[prompt.end() :])
            python = prompt[2] == ">>>"
            dots = re.compile(re.escape(prompt[1]) + r"\.\.\.(?:\s|$)")
            continuation = dots if python else _IPYTHON_CONTINUATION
            # Copied from a notebook, the prompt stands alone above its cell.
            in_cell = not python and not kept[-1].strip()
        elif continuation and (more := continuation.match(line)):
            kept.append(line[more.end() :])
        elif in_cell and not _IPYTHON_OUTPUT.match(line):
            kept.append(line)
        elif continuation and _awaits_more(kept[statement:]):
            # IDLE and some tutorials show no dots before the rest of a statement.
            kept.append(line)
        else:
            kept.append(line if line.lstrip().startswith("#") else "")
            continuation, in_cell = None, False
    return "\n".join(kept)


def _awaits_more(statement: list[str]) -> bool:
    if len(statement) > _LONGEST_STATEMENT:
        return False
    opens_block = statement[-1].rstrip().endswith(":")
    return opens_block or line_starts("\n".join(statement) + "\n")[-1].continued


def remove_line_numbers(text: str) -> str:
    """Drop the numbers that come along when a listing is copied from a web page."""
    lines = text.split("\n")
    matches = {place: _NUMBERED.match(line) for place, line in enumerate(lines) if line.strip()}
    numbers = [int(found[1]) for found in matches.values() if found]
    if len(numbers) < max(2, len(matches)) or numbers != sorted(set(numbers)):
        return text
    for place, found in matches.items():
        lines[place] = lines[place][found.end() :] if found else ""
    return "\n".join(lines)


def remove_indent(text: str) -> str:
    """Drop the indent that every statement has."""
    lines = text.split("\n")
    statements = [
        line
        for line, start in zip(lines, line_starts(text), strict=True)
        if not start.continued and line.strip() and not line.lstrip().startswith("#")
    ]
    indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in statements]
    margin = _shared(indents)
    if not margin and len(statements) > 1:
        opens_block = statements[0].partition("#")[0].rstrip().endswith(":")
        if indents[0] and not any(indents[1:2]) and not opens_block:
            # A stray space before the first line alone.
            return text.replace(statements[0], statements[0].lstrip(), 1)
        if not indents[0] and not opens_block:
            # The selection began at the first line's first letter, after its indent.
            margin = _shared(indents[1:])
    return "\n".join(line.removeprefix(margin) for line in lines)


def _shared(indents: list[str]) -> str:
    margin = min(indents, key=len, default="")
    return margin if all(indent.startswith(margin) for indent in indents) else ""


def expand_tabs(text: str) -> str:
    """Make indents that mix tabs and spaces all spaces."""
    lines = text.split("\n")
    own = [place for place, start in enumerate(line_starts(text)) if not start.continued]
    indents = {p: lines[p][: len(lines[p]) - len(lines[p].lstrip(" \t"))] for p in own}
    if set("".join(indent for p, indent in indents.items() if lines[p].strip())) != {" ", "\t"}:
        return text
    for place, indent in indents.items():
        lines[place] = indent.expandtabs(4) + lines[place].removeprefix(indent)
    return "\n".join(lines)

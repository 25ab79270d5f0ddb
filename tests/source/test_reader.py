"""Pasted and saved text gives the same program as clean text, or a clear error."""

import ast
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensor_tutor.tutor.source import MAX_FILE_BYTES, SourceError, read_bytes, read_source, repair

PROGRAMS = [
    json.loads(line)["code"]
    for line in (Path(__file__).parents[1] / "data/programs.jsonl")
    .read_text(encoding="utf-8")
    .splitlines()
]


def tree(text):
    return ast.dump(ast.parse(text))


PASTED = {
    "prompts": (">>> x = 1\n>>> x\n1\n>>> print(x)\n1", "x = 1\nx\nprint(x)", "prompts"),
    "continued": (">>> if x:\n...     y = 2\n...\n>>> y\n2", "if x:\n    y = 2\ny", "prompts"),
    "elided output": (">>> x\ntensor([[1],\n        ...,\n        [2]])", "x", "prompts"),
    "traceback": (">>> f()\nTraceback (most recent call last):\n  ...\nE: it's", "f()", "prompts"),
    "no dots": (">>> x = f([1,\n       2])\n>>> x\n3", "x = f([1, 2])\nx", "prompts"),
    "indented prompts": ("    >>> x = 1\n    >>> x\n    1", "x = 1\nx", "prompts"),
    "code then prompts": ("import a\n>>> a.b\n3", "import a\na.b", "prompts"),
    "banner": ('Python 3.11.7 (main)\nType "help".\n>>> x = 1', "x = 1", "prompts"),
    "prompt with hard space": (">>>\xa0x = 1", "x = 1", "prompts"),
    "ipython that parses": ("In [1]: x = 1", "x = 1", "prompts"),
    "ipython": ("In [1]: f(1,\n   ...:   2)\nOut[1]: 3\n\nIn [2]: y", "f(1, 2)\ny", "prompts"),
    "jupyter": ("In [1]:\nx = 1\nx\nOut[1]:\n1\nIn [ ]:\ny = 2", "x = 1\nx\ny = 2", "prompts"),
    "fence": ("Here's how:\n```python\nx = 1\n```\nThat's it.", "x = 1", "fences"),
    "output fence": ("```py\nx = 1\n```\n```\ntensor(1\n```\n```sh\nls -l\n```", "x = 1", "fences"),
    "closing fence only": ("x = 1\n```\n", "x = 1", "fences"),
    "opening fence only": ("```\nx = 1\n", "x = 1", "fences"),
    "fenced prompts": ("```pycon\n>>> x = 1\n>>> x\n1\n```", "x = 1\nx", "prompts"),
    "curly": ("print(“a, b”, ‘c’)", "print('a, b', 'c')", "quotes"),
    "half curly": ('print("a”)\nprint(“b")', "print('a')\nprint('b')", "quotes"),
    "curly in a string": ('print("他说“好”，（对）"，1)', "print('他说“好”，（对）', 1)", "ASCII"),
    "wide in curly": ("print（“形状：（2，3）”）", "print('形状：（2，3）')", "ASCII"),
    "full width": ("y ＝ x【0，1：】。t（）＃ 注释", "y = x[0, 1:].t()", "ASCII"),
    "minus": ("x.view(−1, –2)", "x.view(-1, -2)", "ASCII"),
    "spaces": ("if\xa0x:\n\xa0\xa0y\u200b = 1", "if x:\n  y = 1", "spaces"),
    "wide indent": ("if x:\n\u3000\u3000y = 1\n    z = 2", "if x:\n y = 1\n z = 2", "spaces"),
    "indent": ("    if x:\n# note\n        y = 1\n", "if x:\n    y = 1", "indentation"),
    "first line cut": ("x = 1\n    y = 2\n    z = 3", "x = 1\ny = 2\nz = 3", "indentation"),
    "stray space": (" x = 1\ny = 2", "x = 1\ny = 2", "indentation"),
    "tabs": ("if x:\n\ty = 1\n    z = 2", "if x:\n y = 1\n z = 2", "tabs"),
    "numbers": ("1 if x:\n2     y = 1\n3\n4 z = 2", "if x:\n y = 1\nz = 2", "numbers"),
    "magics": ("!echo it's (\n%matplotlib inline\nx.view?\nx = 1", "x = 1", "notebook"),
    "timed": ("%%time\n%timeit -n 10 y = f(x)", "y = f(x)", "notebook"),
    "magic in a block": ("if x:\n    !ls\ny = 1", "if x:\n    pass\ny = 1", "notebook"),
    "remainder": ("!ls\nx = (7\n% 2)\ny = (7\n%n)\n!ls", "x = 7 % 2\ny = 7 % n", "notebook"),
    "colab": ("from google.colab import drive\ndrive.mount('/a')\nx = 1", "x = 1", "notebook"),
    "colab timed": (
        "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
        "# if x:\n#     # why\n#     y = 1\n\n# a comment\nz = 2",
        "if x:\n    y = 1\nz = 2",
        "Colab",
    ),
}


@pytest.mark.parametrize(("pasted", "clean", "said"), PASTED.values(), ids=PASTED)
def test_pasted_text_becomes_the_clean_program_on_the_same_lines(pasted, clean, said):
    source = repair(pasted)
    assert tree(source.text) == tree(clean)
    assert source.text.count("\n") == pasted.count("\n")
    assert any(said in sentence for sentence in source.repairs)
    assert repair(source.text).repairs == ()


@pytest.mark.parametrize(
    "text",
    [
        *PROGRAMS[::8],
        'def f():\n    """\n    >>> f()\n    1\n    ```\n    """\n',
        "x = (7\n% 2)\n",
        "s = '“a”，\xa0'  # （注释）\n",
        "try:\n    import google.colab\nexcept ImportError:\n    pass\n",
        "",
        # Broken, but by a mistake that is the learner's to see.
        'def f():\n    """\n    >>> f()\n    """\n    return (\n',
        "if x:\ny = 1\n",
        "x = 1\n  y = 2\nz = 3\n",
        "print('a)\n",
    ],
)
def test_other_text_is_left_alone(text):
    assert (repair(text).text, repair(text).repairs) == (text, ())


def test_every_sample_program_survives_a_session_with_hard_spaces_inside_a_fence():
    for code in PROGRAMS:
        lines = [
            f"...\xa0{line}" if line.startswith((" ", "except", "else")) else f">>>\xa0{line}"
            for line in code.splitlines()
        ]
        pasted = "Try it:\r\n```python\r\n" + "\r\n".join(lines) + "\r\ntensor([1,\r\n 2])\r\n```"
        assert tree(repair(pasted).text) == tree(code)


def test_comments_keep_their_punctuation_and_the_repair_names_its_lines():
    source = repair("a = 1\nb = f（1）  # 形状（2，3）\nc = f（2）\nd = 1\ne = f（3）")
    assert "b = f(1)  # 形状（2，3）" in source.text
    assert source.repairs == (
        "Replaced full-width or typeset punctuation with ASCII (lines 2-3, 5).",
    )


@pytest.mark.parametrize(
    ("words", "encoding", "guess"),
    [
        ("张量的形状", "utf-8", None),
        ("张量的形状", "utf-8-sig", None),
        ("张量的形状", "utf-16", None),
        ("张量的形状", "utf-32", None),
        ("张量的形状", "utf-16-le", "UTF-16"),
        ("张量的形状", "utf-16-be", "UTF-16"),
        ("张量的形状", "gbk", "GBK"),
        ("和", "gbk", "GBK"),
        ("这个张量的形状不对，请重新计算一遍 — 谢谢", "gbk", "GBK"),
        ("résultat", "cp1252", "cp1252"),
        ("Größe für Zeilen", "cp1252", "cp1252"),
        ("it’s “2×3”", "cp1252", "cp1252"),
        ("αβ→∑", "utf-8", None),
        ("😀 ✓ ──▶", "utf-8", None),
    ],
)
def test_encodings(words, encoding, guess):
    text = f"import torch\nprint('{words}')\n"
    source = read_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert source.text == text
    assert [guess in sentence for sentence in source.repairs] == ([True] if guess else [])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_few_chinese_words_in_a_long_program(encoding):
    text = "x = 1\n" * 150 + "# 作业一\n" + "y = open('a', encoding='latin1')\n" * 500
    assert read_bytes(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["big5", "cp932", "cp1251"])
def test_a_comment_in_another_code_page_leaves_the_code_whole(encoding):
    words = {"big5": "張量的形狀", "cp932": "テンソルの形", "cp1251": "размер тензора"}[encoding]
    source = read_bytes(f"import torch\n# {words}\nx = torch.ones(3)\n".encode(encoding))
    assert tree(source.text) == tree("import torch\nx = torch.ones(3)")
    assert "a guess" in source.repairs[0]


def test_a_notebook_gives_its_code_cells(tmp_path):
    image = {"output_type": "display_data", "data": {"image/png": "A" * 300_000}}
    cells = [
        {"cell_type": "markdown", "source": "# It's a title"},
        {"cell_type": "code", "source": ["!pip install x\n", "x = 1"], "outputs": [image]},
        {"cell_type": "code", "source": "%%bash\nls -l"},
        {"cell_type": "code", "source": "%%time\ny = f（x）"},
        {"cell_type": "code", "source": []},
    ]
    path = tmp_path / "hw.ipynb.txt"
    path.write_text(json.dumps({"nbformat": 4, "cells": cells}), encoding="utf-8-sig")
    source = read_source(path)
    assert tree(source.text) == tree("x = 1\ny = f(x)")
    assert "4 code cells" in source.repairs[0]
    assert source.repairs[-1].endswith("(line 6).")
    assert source.text.split("\n")[5] == "y = f(x)"


@pytest.mark.parametrize(
    "text",
    [
        '{"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": ["x = 1"],'
        ' "outputs": []}, {"cell_type": "heading", "source": ["Week 1"]}]}]}',
        '{"nbformat": "4", "cells": [{"cell_type": "Code", "source": "x = 1"}]}',
        '```json\n{"cells": [{"cell_type": "code", "source": "x = 1"}]}\n```\n',
    ],
)
def test_a_notebook_that_is_old_or_not_from_jupyter(text):
    assert repair(text).text == "x = 1\n"


@pytest.mark.parametrize(
    ("newer", "meaning"),
    [
        ("d = {'k': 2}\nx = f'{d['k']:>{d['k']}}!'", " 2!"),
        ('x = f"{1 +\n 1}"', "2"),
        ("class Box[T: (int, str)]:\n    n = 1\nx = Box.n", 1),
        ("type Pair[T] = tuple[T, Unknown]\nx = 1", 1),
        ("try:\n    1 / 0\nexcept KeyError, ZeroDivisionError:\n    x = 1", 1),
        ("lazy import math\nx = math.floor(1.5)", 1),
    ],
)
def test_newer_syntax_keeps_its_meaning(newer, meaning):
    names = {}
    exec(repair(newer).text, names)
    assert names["x"] == meaning


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04", "zip"),
        (b"{\\rtf1 x = 1}", "RTF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10", "not a text file"),
        (b"\xff\xfex\0y", "not a text file"),
        (b'{"cells": [\n{"cell_type": "co', "damaged at line 2"),
        (b'{"cells": 3}', "not a notebook"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "not a notebook"),
        (b'{"cells": [{"cell_type": "code", "source": "\\n\\ud800"}]}', "Line 2"),
        (b'{"cells": ' + b"[" * 100_000, "not a notebook"),
        (b"x = 1\n" * 40_000, "235 KB long, and the limit is 200 KB"),
        (b" " * (MAX_FILE_BYTES + 1), "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_code_is_refused_by_name(tmp_path, data, cause):
    path = tmp_path / "answer.py"
    path.write_bytes(data)
    with pytest.raises(SourceError, match=f"answer.py: .*{cause}"):
        read_source(path)


def test_an_empty_file_is_pointed_out():
    assert read_bytes(b"").repairs == ("The file is empty.",)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(SourceError, match="no such file"):
        read_source(tmp_path / "absent.py")
    with pytest.raises(SourceError, match="folder"):
        read_source(tmp_path)


FRAGMENTS = [
    *"\n\n\n \t'\"“”‘（）()[]#\\%!x1:，\xa0\u2028",
    ">>> ",
    "... ",
    "```",
    "In [1]:",
    '"""',
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_any_text_keeps_its_lines_and_every_change_is_reported(text):
    source = repair(text)
    assert source.text.count("\n") == text.count("\n")
    assert bool(source.repairs) == (source.text != text)

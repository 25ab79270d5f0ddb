"""Right work earns its marks: 0 means that an answer ran and was wrong, or that there is none."""

import json
import sys
from textwrap import indent

import pytest

from tensor_tutor.tutor.exercises import check
from tensor_tutor.tutor.homework.files import Entry
from tensor_tutor.tutor.homework.grader import Grader
from tensor_tutor.tutor.homework.roster import Student
from tensor_tutor.tutor.homework.submissions import Submission
from tensor_tutor.tutor.homework.work import read_work
from tensor_tutor.tutor.source import repair
from tests.support.exercises import course_exercise
from tests.support.homework import COLUMN, ROWS, assignment_with, notebook, write_all


def rows(result, above=""):
    return f"{above}def row_normalize(x):\n    return {result}\n"


def helper(dim):
    return f"def helper(x):\n    return x.sum({dim}, keepdim=True)\n"


def cells(*given):
    """A notebook of (kind, text, the number in `In [7]`)."""
    keys = ("cell_type", "source", "execution_count")
    return json.dumps({"cells": [dict(zip(keys, cell, strict=True)) for cell in given]})


WRONG = rows("x / x.sum(0)")
STARTER = "def row_normalize(x):\n    ...\n"
BY_DIM = rows("x / x.sum(dim, keepdim=True)")
BY_HELPER = rows("x / helper(x)")
BY_F = rows("F.normalize(x, p=1, dim=1)")
BY_SUM = rows("torch.stack([row / sum(row) for row in x])")
IMPORT_F = "import torch.nn.functional as F\n"
TRY = "print(row_normalize(torch.rand(2, 3)))\n"
GUARD = "if __name__ == '__main__':\n"
OTHER_USE = "def other(x):\n    return x.mean(dim)\n"

# Each is one text, so it holds for `check` and the app as well as for `grade`.
RIGHT = {
    "constant rebound": f"dim = 1\n{BY_DIM}dim = 0\n",
    "constant rebound for the next answer": f"dim = 1\n{BY_DIM}dim = 0\n{OTHER_USE}",
    "constant rebound after a trial": f"dim = 1\n{BY_DIM}{TRY}dim = 0\n{TRY}",
    "constant as a loop variable": f"dim = 1\n{BY_DIM}for dim in (1, 0):\n    print(dim)\n{TRY}",
    "constant deleted": f"dim = 1\n{BY_DIM}del dim\n",
    "constant counted down": f"dim = 1\n{BY_DIM}dim -= 1\n",
    "constant corrected": f"dim = 0\n{BY_DIM}dim = 1\n",
    "constant corrected and tried": f"dim = 0\n{BY_DIM}{TRY}dim = 1\n{TRY}{OTHER_USE}",
    "constant set below": f"{BY_DIM}dim = 1\ndim = 0\n",
    "constant set by a function": f"def setup():\n    global dim\n    dim = 1\nsetup()\n{BY_DIM}",
    "constant made by a function": f"n = 1\ndef get():\n    return n\ndim = get()\nn = 0\n{BY_DIM}",
    "default from a later cell": BY_DIM.replace("(x)", "(x, dim=LAST)") + "LAST = -1\n",
    "list changed later": rows("x / x.sum(DIMS, True)", "DIMS = [1]\n") + "DIMS.append(0)\n",
    "list filled later": rows("x / x.sum(DIMS, True)", "DIMS = []\n") + "DIMS.append(1)\n",
    "list filled by a function": "DIMS = []\ndef fill():\n    DIMS.append(1)\nfill()\n"
    + rows("x / x.sum(DIMS, True)"),
    "constant used by an endless experiment": f"dim = 1\nwhile True:\n    abs(dim)\n{BY_DIM}",
    "module rebound": f"{IMPORT_F}{BY_F}B, T, F = 2, 3, 4\n{TRY}",
    "module rebound beside a needed name": IMPORT_F
    + rows("F.normalize(x, p=1, dim=T)")
    + "B, T, F = 2, 1, 4\n",
    "module rebound above": f"{IMPORT_F}B, T, F = 2, 3, 4\n{BY_F}",
    "built-in rebound": f"{BY_SUM}sum = torch.ones(2).sum()\n{TRY}",
    "built-in rebound above": f"sum = 0\n{BY_SUM}",
    "built-in replaced by a star": rows("x / x.sum(max(0, 1), True)") + "from torch import *\n",
    "second helper": f"{helper(1)}{BY_HELPER}{helper(0)}",
    "helper below": f"{BY_HELPER}{helper(1)}{helper(0)}",
    "helper below, with its own constant": f"{BY_HELPER}dim = 1\n{helper('dim')}dim = 0\n",
    "helper corrected": f"{helper(0)}{BY_HELPER}{helper(1)}",
    "own name as a loop variable": f"{ROWS}for row_normalize in range(3):\n    pass\n",
    "own name for a tensor": f"{ROWS}row_normalize = torch.ones(3)\n",
    "own name for the result": f"{ROWS}row_normalize = row_normalize(torch.eye(2))\n",
    "own name for another function": f"{STARTER}{ROWS.replace('row_normalize', 'mine')}"
    "row_normalize = mine\n",
    "made by partial": f"from functools import partial\n{IMPORT_F}"
    "row_normalize = partial(F.normalize, p=1)\nrow_normalize = torch.ones(2)\n",
    "guard with input": f"dim = 1\n{BY_DIM}{GUARD}    dim = int(input())\n    {TRY}",
    "guard with another value": f"dim = 1\n{BY_DIM}{GUARD}    dim = 0\n    {TRY}",
    "guard with the constant": f"{BY_DIM}{GUARD}    n = input()\n    dim = 1\n    exit()\n",
    "guard with the answer": f"{GUARD}{indent(ROWS, '    ')}    input()\n",
    "guard with a function": f"{ROWS}{GUARD}    def show():\n        {TRY}    input()\n    show()",
    "input above": f"dim = 1\nprint(dim, input())\n{BY_DIM}",
    "script": "@torch.jit.script\n" + ROWS,
    "script by another name": "from torch.jit import script as fast\n@fast\n" + ROWS,
    "scripted helper": f"import torch as th\n@th.jit.script\n{helper(1)}{BY_HELPER}",
    "compile": "@torch.compile\n" + ROWS,
    "compile with options": "@torch.compile(dynamic=True)\n" + ROWS,
    "compiled afterwards": f"{ROWS}row_normalize = torch.compile(row_normalize, mode='default')\n",
    "typing only": "from jaxtyping import Float\nfrom torch import Tensor\n"
    "Matrix = Float[Tensor, 'n m']\n" + ROWS.replace("(x)", "(x: Matrix) -> Float[Tensor, 'n m']"),
    "type checker": "from jaxtyping import jaxtyped\nfrom beartype import beartype\n"
    "@jaxtyped(typechecker=beartype)\n" + ROWS,
    "absent library on the same line": f"import absent, torch.nn.functional as F\n{BY_F}",
    "unused submodule": "import torch.utils.tensorboard\n" + rows("x / torch.sum(x, 1, True)"),
    "unused relative import": "from . import tools\nfrom .tools import *\n" + ROWS,
    "late future import": f"x = 1\nfrom __future__ import annotations\n{ROWS}",
    "GPU if there is one": "device = 'cuda' if torch.cuda.is_available() else 'cpu'\n"
    + rows("(x / x.sum(1, True)).to(device)"),
    "GPU in a trial": f"{ROWS}x = torch.ones(2, 2).cuda()\nprint(row_normalize(x))\n",
    "type parameters": ROWS.replace("(x)", "[T: (list[int], str)](x: T)"),
    "type statement": "type Matrix[T] = list[T]\n" + ROWS.replace("(x)", "(x: Matrix)"),
    "quotes in an f-string": ROWS.replace("return", 'print(f"{"shape"}: {x.shape}"); return'),
    "except without brackets": "def row_normalize(x):\n    try:\n"
    "        return x / x.sum(1, True)\n    except TypeError, ValueError:\n        pass\n",
    "a notebook's display": ROWS.replace("return", "display(x); return"),
    "starter copied below": ROWS + STARTER,
    "syntax error elsewhere": f"{ROWS}print(row_normalize(x)\n",
    "camel case": ROWS.replace("row_normalize", "rowNormalize"),
    "British spelling": f"dim = 1\n{BY_DIM.replace('ize', 'ise')}dim = 0\n",
    "written to a file": f"%%writefile hw.py\n{ROWS}",
}
TO_REVIEW = {
    "tried only with the later constant": (f"dim = 1\n{BY_DIM}dim = 0\n{TRY}", "`dim` is given"),
    "tried only with the later helper": (
        f"{helper(1)}{BY_HELPER}{helper(0)}def main():\n    {TRY}main()\n",
        "`helper` is given",
    ),
    "right by another's constant": (f"dim = 0\n{BY_DIM}dim = 1\n{OTHER_USE}", "`dim` is given"),
    "to cuda": (rows("x.to('cuda') / x.to('cuda').sum(1, True)"), "GPU"),
    "to mps": (rows("x.to('mps') / x.to('mps').sum(1, True)"), "GPU"),
    "constant on the GPU": (
        rows("ONE * x / x.sum(1, True)", "ONE = torch.ones(()).cuda()\n"),
        "GPU",
    ),
    "constant from the keyboard": (f"dim = int(input())\n{BY_DIM}", "input()"),
    "constant from a file": (f"dim = int(open('dim.txt').read())\n{BY_DIM}", "dim.txt"),
    "absent relative import": (f"from .tools import helper\n{BY_HELPER}", "did not come with"),
    "another name": (ROWS.replace("row_normalize", "question_2"), "`question_2` gives the right"),
}
if sys.version_info < (3, 12):
    TO_REVIEW["backslash in an f-string"] = (
        ROWS.replace("return", 'print(f"{"\\n".join([])}"); return'),
        "newer Python",
    )
if sys.version_info < (3, 14):
    TO_REVIEW["template string in a helper"] = (
        helper(1).replace("return", 'print(t"{x}"); return') + BY_HELPER,
        "newer Python",
    )
WRONG_ANYHOW = {
    "by both readings": (f"dim = 0\n{BY_DIM}dim = -2\n", "The shape is right"),
    "with its name rebound": (f"{WRONG}row_normalize = torch.ones(2)\n", "the columns"),
    "last draft": (ROWS + WRONG, "the columns"),
    "compiled": ("@torch.compile\n" + WRONG, "the columns"),
    "misspelt": (WRONG.replace("row_normalize", "rowNormalize"), "Rename `rowNormalize`"),
    "beside an absent library": ("from absent import *\n" + rows("x.view(-1, abs(7))"), "Runtime"),
    "beside a broken line": (f"{WRONG}x = torch.ones(\n", "the columns"),
    "by a broken helper": (helper(1).replace(")\n", "\n") + BY_HELPER, "Python cannot read"),
    "with only other functions": (helper(1), "There is no function called"),
}

USES_TOOLS = f"from tools import helper\n{BY_HELPER}"
RIGHT_FILES = {
    "helper file": {"hw.py": USES_TOOLS, "tools.py": helper(1) + "input()\n"},
    "imported whole": {
        "hw.py": rows("x / t.helper(x)", "import tools as t\n"),
        "tools.py": helper(1),
    },
    "imported by a star": {"hw.py": f"from tools import *\n{BY_HELPER}", "tools.py": helper(1)},
    "imported in the function": {
        "hw.py": BY_HELPER.replace("return", "from tools import helper; return"),
        "tools.py": helper(1),
    },
    "relative": {"a/hw.py": USES_TOOLS.replace("tools", ".tools"), "a/tools.py": helper(1)},
    "relative, whole": {
        "hw.py": rows("x / tools.helper(x)", "from . import tools\n"),
        "tools.py": helper(1),
        "__init__.py": "",
    },
    "renamed by Canvas": {"ann_1_20_hw.py": USES_TOOLS, "ann_1_21_tools-1.py": helper(1)},
    "downloaded twice": {"hw.py": USES_TOOLS, "tools (1).py": helper(1)},
    "with experiments of its own": {"hw.py": USES_TOOLS, "tools.py": helper(1) + "sum = input()\n"},
    "in a package": {
        "hw.py": rows("x / src.tools.helper(x)", "import src.tools\n"),
        "src/tools.py": helper(1),
    },
    "the nearest of two": {"b/hw.py": USES_TOOLS, "a/tools.py": helper(0), "b/tools.py": helper(1)},
    "with names of its own": {
        "hw.py": rows("x / helper(x) + dim", "from tools import helper\ndim = 0\n"),
        "tools.py": f"from config import dim\n{helper('dim')}def broken(:\n",
        "config.py": f"dim = 1\n{GUARD}    dim = 0\n",
    },
    "run": {"hw.ipynb": notebook("%run './my tools.py'", BY_HELPER), "my tools.py": helper(1)},
    "run notebook": {
        "hw.ipynb": notebook("%run t.ipynb", BY_HELPER),
        "t.ipynb": notebook(helper(1)),
    },
    "exec": {"hw.py": f"exec(open('tools.py').read())\n{BY_HELPER}", "tools.py": helper(1)},
    "written helper": {"hw.ipynb": notebook(f"%%writefile tools.py\n{helper(1)}", USES_TOOLS)},
    "written and run": {"hw.ipynb": notebook(f"%%writefile hw.py\n{ROWS}", "%run hw.py", TRY)},
    "written and imported": {
        "hw.ipynb": notebook(f"%%writefile sol.py\n{ROWS}", "from sol import row_normalize", TRY)
    },
    "written, in Colab's export": {
        "hw.py": "# Commented out IPython magic to ensure Python compatibility.\n"
        + indent(f"%%writefile sol.py\n{ROWS}", "# ")
    },
    "imported under the right name": {
        "hw.py": "from tools import f as row_normalize\n",
        "tools.py": ROWS.replace("row_normalize", "f"),
    },
    "own tests": {
        "hw.py": ROWS,
        "test_hw.py": f"import pytest\nfrom hw import row_normalize\n{TRY}",
    },
    "own tests, of a file since renamed": {"a.py": ROWS, "try.py": "from hw import row_normalize"},
    "own tests, with a wrong twin": {"hw.py": ROWS, "tests/twin.py": WRONG},
    "only a file called test": {"test.py": ROWS},
    "scratch file": {"hw.py": ROWS, "scratch.py": "row_normalize = torch.ones(2)\n"},
    "misspelt beside the starter": {"hw.py": STARTER + ROWS.replace("row_n", "Row_N")},
}
FILES_TO_REVIEW = {
    "absent helper file": ({"hw.py": USES_TOOLS}, "tools"),
    "absent file to run": ({"hw.ipynb": notebook("%run tools.py", BY_HELPER)}, "tools"),
    "absent answer file": ({"hw.py": "from solution import row_normalize\n"}, "solution"),
    "right only in a test file": ({"hw.py": WRONG, "test.py": ROWS}, "earn different marks"),
    "in a class": ({"hw.py": COLUMN + "class Solution:\n" + indent(ROWS, "    ")}, "a class"),
    "in a text cell": (
        {"hw.ipynb": cells(("code", STARTER, 1), ("markdown", ROWS, None))},
        "a text cell",
    ),
    "upper cell run last": (
        {"hw.ipynb": cells(("code", ROWS, 9), ("code", WRONG, 2))},
        "hw.ipynb [9] earn different marks",
    ),
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    """On the engine alone, as on Gradescope."""
    with Grader(assignment_with(tmp_path_factory.mktemp("fair"), "backend: engine\n")) as grader:
        yield grader


def graded(grader, files):
    entries = [Entry(("ann", *name.split("/")), text.encode) for name, text in files.items()]
    (grade,) = grader.grades([read_work(grader.assignment, Submission(Student("ann"), entries))])
    return grade


def verdicts(grader, text):
    """Of a file that is handed in, and of the same text as it is typed into the app."""
    problem = grader.assignment.problems[1]
    typed = grader.verdict(problem, repair(text).text, Student("ann"))
    return graded(grader, {"hw.py": f"{COLUMN}{text}"}).marks[1].verdict, typed.result()


@pytest.mark.parametrize("case", RIGHT)
def test_a_right_answer_passes(grader, case):
    for verdict in verdicts(grader, RIGHT[case]):
        assert verdict.passed, verdict.feedback


@pytest.mark.parametrize("case", TO_REVIEW)
def test_what_cannot_be_settled_goes_to_review_with_the_reason(grader, case):
    text, reason = TO_REVIEW[case]
    for verdict in verdicts(grader, text):
        assert (verdict.status, reason in verdict.feedback) == ("unchecked", True), verdict.feedback


@pytest.mark.parametrize("case", WRONG_ANYHOW)
def test_a_wrong_answer_still_fails(grader, case):
    text, words = WRONG_ANYHOW[case]
    for verdict in verdicts(grader, text):
        assert (verdict.status, words in verdict.feedback) == ("failed", True), verdict.feedback


@pytest.mark.parametrize("case", RIGHT_FILES)
def test_right_work_in_several_files_earns_full_marks(grader, case):
    grade = graded(grader, RIGHT_FILES[case] | {"first.py": COLUMN})
    assert (grade.total, grade.duplicates) == (5, ()), grade.marks[1].verdict.feedback


@pytest.mark.parametrize("case", FILES_TO_REVIEW)
def test_an_answer_that_may_be_elsewhere_goes_to_review(grader, case):
    files, reason = FILES_TO_REVIEW[case]
    mark = graded(grader, files).marks[1]
    assert (mark.outcome, reason in mark.verdict.feedback) == ("review", True), (
        mark.verdict.feedback
    )


def test_a_wrong_helper_file_fails_and_is_shown(grader):
    mark = graded(grader, {"hw.py": USES_TOOLS, "tools.py": helper(0)}).marks[1]
    assert (mark.outcome, helper(0) in mark.answer) == ("failed", True)


def test_another_answers_helper_is_no_answer(grader):
    text = "def pick(x):\n    return x.T\ndef column(x, j):\n    return pick(x)[j]\n"
    assert [mark.outcome for mark in graded(grader, {"hw.py": text}).marks] == ["passed", "missing"]


@pytest.mark.parametrize("case", ["script", "compile", "module rebound", "to cuda", "to mps"])
def test_pytorch_gives_the_same_verdicts(runner, case):
    text = RIGHT.get(case) or TO_REVIEW[case][0]
    verdict = check(course_exercise("row-normalize"), text, runner, backend="torch")
    assert verdict.status == ("passed" if case in RIGHT else "unchecked"), verdict.feedback


def test_check_reads_the_files_beside_an_answer_and_holds_them_to_the_rules(command, tmp_path):
    files = {
        "hw.py": f"{USES_TOOLS}import loops\ndef student_totals(m):\n    return loops.add(m)\n",
        "tools.py": helper(1),
        "loops.py": "def add(m):\n    return torch.stack([m.sum(0) for _ in 'x'])[0]\n",
    }
    write_all(tmp_path / "work", files)
    assert command("check", "row-normalize", "work/hw.py").status == 0
    assert "no loops" in command("check", "column-totals", "work/hw.py").out

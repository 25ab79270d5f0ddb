"""Whole beginner programs print on the engine what they print on PyTorch."""

import json
from pathlib import Path

import pytest

from tests.support import sessions

DATA = Path(__file__).parents[1] / "data"
PROGRAMS = [
    json.loads(line) for line in (DATA / "programs.jsonl").read_text(encoding="utf-8").splitlines()
]
SESSIONS = {
    path.stem: path.read_text(encoding="utf-8") for path in sorted(DATA.glob("sessions/*.txt"))
}


@pytest.fixture(scope="module")
def printed():
    outputs = sessions.run("engine", [program["code"] for program in PROGRAMS])
    return {program["id"]: output for program, output in zip(PROGRAMS, outputs, strict=True)}


@pytest.fixture(scope="module")
def shown():
    sources = list(SESSIONS.values())
    both = (sessions.run(backend, sources, as_sessions=True) for backend in ("engine", "torch"))
    return dict(zip(SESSIONS, zip(*both, strict=True), strict=True))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program["id"])
def test_a_program_prints_what_pytorch_printed(program, printed):
    assert printed[program["id"]] == program["stdout"]


@pytest.mark.parametrize("name", SESSIONS)
def test_every_statement_of_a_session_shows_the_same(name, shown):
    differences = [
        f"{statement}\n  engine:  {ours}\n  PyTorch: {real}"
        for (statement, ours), (_, real) in zip(*shown[name], strict=True)
        if ours != real
    ]
    assert not differences, "\n".join(differences)


@pytest.mark.parametrize("name", SESSIONS)
def test_no_statement_of_a_session_is_lost_to_an_earlier_error(name, shown):
    assert [statement for statement, real in shown[name][1] if "NameError" in real] == []

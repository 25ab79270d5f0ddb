"""Testing an exercise's inputs: does a solution with one small change still pass?"""

from dataclasses import dataclass, field

from tensor_tutor.tutor.exercises.cases import Case, make_cases, probes
from tensor_tutor.tutor.exercises.checker import check
from tensor_tutor.tutor.exercises.model import Exercise
from tensor_tutor.tutor.exercises.observation import arguments_of, form_of, plan_of
from tensor_tutor.tutor.exercises.python_cases import is_model, python_cases, python_probes
from tensor_tutor.tutor.runner import BackendName, Runner, Task
from tensor_tutor.tutor.trace.model import Failure

_TRY_MUTANTS = Task("tensor_tutor.tutor.exercises.worker.mutation", "try_mutants")
_PROBES = 300
_PROBES_BEYOND = 150


@dataclass(frozen=True)
class Survivor:
    """A mutant that passes the checker, though it is wrong on `case`."""

    source: str
    line: int
    before: str
    after: str
    case: Case
    is_beyond: bool
    """The case has values that the exercise does not give, and that its prompt may rule out."""


@dataclass
class Mutation:
    """What came of trying every mutant of a solution."""

    tried: int = 0
    survivors: list[Survivor] = field(default_factory=list)
    flaws: list[Case] = field(default_factory=list)
    """Cases that the exercise allows, on which the solution itself raises or gives NaN."""
    failure: Failure | None = None
    """What kept the mutants from being tried."""


def mutate(exercise: Exercise, runner: Runner, *, backend: BackendName = "engine") -> Mutation:
    """Only the visible cases may catch a mutant, so what is caught is caught under any secret."""
    python = exercise.python
    if python:
        graded = tuple(python_cases(exercise, 0, runner, backend))
        cases = allowed = [*graded, *python_probes(exercise, runner, backend)]
    else:
        graded = make_cases(exercise, seed=0)
        allowed = [*graded, *probes(exercise, _PROBES)]
        cases = [*allowed, *probes(exercise, _PROBES_BEYOND, beyond=True)]
    payload = {
        "source": exercise.solution,
        "function": exercise.function,
        "rules": exercise.rules,
        "means_nan": exercise.means_nan,
        "cases": [arguments_of(case) for case in cases],
        "leeways": [max(case.leeway, python.tolerance if python else 1) for case in cases],
        "form": form_of(exercise),
        "plans": python and [plan_of(case) | {"draws": 0} for case in cases],
        "checks": python and {"source": python.source, "names": python.checks},
        "compare": python is None or python.compare,
        "is_model": is_model(exercise, graded),
        "graded": len(graded),
    }
    found = Mutation()
    first = 0
    while True:
        reply = runner.call(_TRY_MUTANTS, payload | {"first": first}, backend=backend)
        last = first
        for note in reply.progress:
            match note:
                case {"count": count, "flaws": flaws}:
                    found.tried = count
                    found.flaws = [cases[number] for number in flaws if number < len(allowed)]
                case {"trying": number} | {"done": number}:
                    last = number
                case {"survivor": mutant, "case": number}:
                    survivor = Survivor(
                        **mutant, case=cases[number], is_beyond=number >= len(allowed)
                    )
                    if check(exercise, survivor.source, runner, backend=backend).passed:
                        found.survivors.append(survivor)
        if len(reply.progress) < 2:
            found.failure = reply.failure
            return found
        # A mutant that was cut short starts the next worker. If it ends that one too, it hangs
        # or crashes, which no answer may.
        first = max(last, first + 1)
        if first >= found.tried:
            return found

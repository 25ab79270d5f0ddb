"""Has workers try a lesson's claims, and says which do not hold."""

from collections.abc import Iterator

from tensor_tutor.lessons.catalog.absolutes import paragraphs
from tensor_tutor.lessons.catalog.model import Claim, Example, Lesson, Prediction
from tensor_tutor.tutor.claims.trials import TRIALS
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import BackendChoice, Reply, Runner, Task, simulates_gpu

Fault = tuple[int, str]
"""A line of the lesson's file, and a cause."""

_TASK = Task("tensor_tutor.tutor.claims.trials", "try_claim")


def claim_faults(lesson: Lesson, runner: Runner, backend: BackendChoice) -> Iterator[Fault]:
    """`auto` tries each claim on every back end that is installed and can run it."""
    text, said = lesson.original, paragraphs(lesson)
    figures = {each.id: each for each in text.blocks if isinstance(each, Example | Prediction)}
    for claim in text.claims:
        for quote in claim.quotes:
            if not any(quote in paragraph for paragraph in said):
                yield claim.line, _("The lesson does not say: {quote}").format(quote=quote)
        if claim.figure is None:
            yield from _try(claim, "", runner, backend)
        elif claim.figure in figures:
            yield from _try(claim, figures[claim.figure].code.source, runner, backend)
        else:
            cause = _("No example or prediction here has the id `{id}`.")
            yield claim.line, cause.format(id=claim.figure)


def _try(claim: Claim, figure: str, runner: Runner, choice: BackendChoice) -> list[Fault]:
    backends = runner.backends if choice == "auto" else (choice,)
    if simulates_gpu(f"{figure}\n{claim.code.source}"):
        backends = ("engine",)
    for backend in backends:
        reply = runner.call(_TASK, {"source": claim.code.source, "figure": figure}, backend=backend)
        if reply.failure and reply.failure.kind == "refusal" and backend != backends[-1]:
            continue
        if faults := list(_faults_in(reply, claim)):
            return [(line, f"{cause} [{backend}]") for line, cause in faults]
    return []


def _faults_in(reply: Reply, claim: Claim) -> Iterator[Fault]:
    if reply.failure:
        yield claim.line, f"{reply.failure.type}: {reply.failure.message}"
    elif failure := reply.value.get("failure"):
        cause = f"{failure['type']}: {failure['message']}"
        if failure["type"] == "AssertionError":
            cause = _("This claim is false: {quote}").format(quote=claim.quotes[0])
        if drawn := reply.value["drawn"]:
            cause += " · " + _("Inputs: {inputs}").format(inputs="; ".join(drawn))
        yield claim.code.line_offset + failure["line"], " ".join(cause.split())
    elif "held" in reply.value:
        cause = _("`assume` let only {count} inputs through, and a claim needs {needed}.")
        yield claim.line, cause.format(count=reply.value["held"], needed=TRIALS)
    else:
        for line in reply.value["unreached"]:
            yield claim.code.line_offset + line, _("No input reached this `assert`.")

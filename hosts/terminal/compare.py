"""`tensor-tutor compare`: shows where the engine and PyTorch agree on a program, or part."""

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.runner import PoolRunner
from tensor_tutor.tutor.runner.compare import run_on_both


def compare_file(file: str) -> int:
    with PoolRunner(once=True) as runner:
        source = terminal.read_program(file, runner.limits).text
        _on_engine, on_torch, comparison = run_on_both(runner, source)
    terminal.require_that_it_ran(on_torch)
    if comparison.lacks_gpu and not comparison.agree:
        raise terminal.WrongCall(
            _("This program uses the simulated GPU, and PyTorch has no GPU here to compare with.")
        )
    for pair in comparison.steps:
        step = pair.first or pair.second
        assert step
        mark = "≠" if pair.differences else "="
        print(f"{mark} {step.span.line:>4}  {step.op:<18}{step.effect}")
        for difference in pair.differences:
            print(f"        {difference.text}")
    for difference in comparison.ending:
        print(difference.text)
    if not comparison.values_compared:
        print(_("The program's values change from run to run, so they were not compared."))
    if comparison.agree:
        print(_("The engine and PyTorch agree."))
        return terminal.SUCCESS
    print(_("The engine (first) and PyTorch (second) differ."))
    return terminal.FAILED

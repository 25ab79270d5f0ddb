"""Which steps of a run lead to which."""

from collections.abc import Callable, Iterator, Sequence

from ..trace.model import Step, TensorState

_UPDATES = ("step", "zero_grad")
_TAKE_ONLY_A_SHAPE = ("_like", "new_")


class Flow:
    """Steps go by their places. Folded ones are missing, so a trail may end too early."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._makers: dict[int, int] = {}
        self._users: dict[int, list[int]] = {}
        for place, step in enumerate(steps):
            if step.op in _UPDATES or step.error:
                continue
            for given in {given.id for given in step.inputs}:
                self._users.setdefault(given, []).append(place)
            for output in step.outputs if step.effect not in ("write", "same") else ():
                self._makers.setdefault(output.id, place)

    def maker(self, tensor: TensorState) -> int | None:
        return self._makers.get(tensor.id)

    def users(self, tensor: int) -> list[int]:
        """The steps that take the tensor with this id, but for an optimizer's."""
        return self._users.get(tensor, [])

    def after(self, start: int, through: Callable[[Step], bool] = bool) -> Iterator[int]:
        """The steps that use what one gave, or what came of that `through` certain steps."""
        tensors = {output.id for output in self._steps[start].outputs}
        written: set[int] = set()
        for place in range(start + 1, len(self._steps)):
            step = self._steps[place]
            if step.op in _UPDATES or step.error:
                continue
            if any(given.id in tensors or given.storage in written for given in step.inputs):
                yield place
                if step.family != "backward" and _passes_values_on(step) and through(step):
                    tensors.update(output.id for output in step.outputs)
                    written.update(out.storage for out in step.outputs if step.effect == "write")

    def before(self, tensor: TensorState, through: Callable[[Step], bool] = bool) -> Iterator[int]:
        """The steps that a tensor came from, latest first, going back `through` certain ones."""
        tensors = {tensor.id}
        writes = (n for n in self.users(tensor.id) if self._steps[n].effect == "write")
        for place in range(max(writes, default=self._makers.get(tensor.id, -1)), -1, -1):
            step = self._steps[place]
            if step.op not in _UPDATES and any(output.id in tensors for output in step.outputs):
                yield place
                if _passes_values_on(step) and through(step):
                    tensors.update(given.id for given in step.inputs)

    def backward_after(self, start: int) -> int | None:
        """The first backward pass from something that this step went into."""
        return next((n for n in self.after(start) if self._steps[n].family == "backward"), None)


def _passes_values_on(step: Step) -> bool:
    return not any(word in step.op for word in _TAKE_ONLY_A_SHAPE)


def is_loss(step: Step) -> bool:
    return step.op.endswith("_loss") or "cross_entropy" in step.op or step.op == "kl_div"


def rearranges(step: Step) -> bool:
    """Whether the result holds the numbers of the first input, or some of them."""
    return step.family in ("view", "copy") or "dropout" in step.op or step.op == "identity"

"""The trace format: what happened to memory in one run, as plain, versioned data.

A worker builds these shapes as JSON; its parent validates them here, as untrusted input.
"""

from math import prod
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tensor_tutor.tutor.engine.geometry.layout import Layout
from tensor_tutor.tutor.trace.window import ABSENT

Value = bool | int | float | str | None
"""One element. Text is "nan", "inf", "-inf", a complex such as "1+2j", or "absent" for a value
that was not computed; None is uninitialised."""

Effect = Literal["create", "view", "same", "copy", "compute", "write", "read", "error"]
"""What a step did to memory. `same`: the tensor itself came back. `read`: `is_contiguous`."""

Family = Literal[
    "create",  # zeros, arange, tensor, rand, from_numpy
    "view",  # view, reshape, transpose, basic indexing: also when they copy or fail
    "copy",  # clone, contiguous, to, repeat, flip, roll, pad: each element has one source at most
    "elementwise",  # add, gt, where, masked_fill, and their in-place forms
    "assign",  # x[i] = v, copy_, fill_, zero_
    "reduce",  # sum, max, argmax, norm
    "scan",  # cumsum, softmax
    "sort",  # sort, argsort, topk
    "gather",  # masks and index tensors, gather, index_select, take
    "scatter",  # scatter, index_add, index_put, x[mask] = v
    "join",  # cat, stack
    "split",  # split, chunk, unbind
    "matmul",  # matmul, mm, dot, einsum
    "backward",
    "other",
]
"""The kind of operation, which chooses its picture."""

Source = tuple[int, int]
"""Which of a step's inputs, and which of its elements, counted in reading order."""


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable data with no unknown fields. Its types are checked when it is decoded."""


class Span(Record, frozen=True):
    """A stretch of source. Lines count from 1; columns count characters from 0, end excluded."""

    line: int
    column: int
    end_line: int
    end_column: int


class Pixels(Record, frozen=True):
    """A thumbnail of a tensor that is shaped like an image, or of the first in a batch."""

    width: int
    height: int
    order: Literal["HW", "CHW", "HWC", "NCHW", "NHWC"]
    """What the tensor's dims were taken to mean."""
    rgb: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9+/]*={0,2}\Z")]
    """Base64 of three bytes a pixel, row by row."""


class TensorState(Record, frozen=True):
    """A tensor at one moment."""

    id: int
    """The Python object: equal ids mean `a is b`."""
    label: str
    """Its variable's name, or else the expression that made it."""
    storage: int
    dtype: str
    """Without the `torch.` prefix."""
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    contiguous: bool
    values: tuple[Value, ...]
    """One for each of `window.kept_elements(shape)`."""
    requires_grad: bool = False
    grad_fn: str | None = None
    image: Pixels | None = None
    """Only on a step's first inputs and outputs, and only for a run's first few dozen."""

    @property
    def numel(self) -> int:
        return prod(self.shape)

    @property
    def computed(self) -> bool:
        """False if only its shape was followed: it was too large, or is on the meta device."""
        return ABSENT not in self.values[:1]

    @property
    def layout(self) -> Layout:
        return Layout(self.shape, self.strides, self.offset)

    def slot(self, index: tuple[int, ...]) -> int:
        """Where in storage the element at `index` lives."""
        return self.layout.slot_at(index)


class StorageState(Record, frozen=True, kw_only=True):
    """A storage at one moment, read as the dtype of the step's first tensor over it."""

    id: int
    """Counts from 0 in order of first appearance, and is never reused within a run."""
    dtype: str
    size: int
    """In slots."""
    nbytes: int
    device: str = "cpu"
    simulated: bool = False
    """Whether that device is the engine's pretend GPU."""
    values: dict[int, Value]
    """By slot: every slot up to `window.CELL_BUDGET`; past it, the storage's edges and the slots
    of the kept elements of the step's tensors."""


class Write(Record, frozen=True):
    """A slot that a step wrote to, even if its value stayed the same."""

    storage: int
    slot: int
    before: Value
    after: Value


class Binding(Record, frozen=True):
    """A variable that holds a tensor."""

    name: str
    tensor: int
    storage: int
    shape: tuple[int, ...]


class GraphNode(Record, frozen=True):
    """A node of the autograd graph that a backward pass went through."""

    name: str
    """PyTorch's name, such as `MulBackward0`; `AccumulateGrad` for a leaf."""
    label: str
    """The tensor that this node made, or the leaf."""
    shape: tuple[int, ...]
    next: tuple[int, ...]
    """The nodes that it passes gradients to, by their place in the graph."""
    gradient: tuple[Value, ...] | None = None
    """The gradient that reached it, for each kept element of `shape`."""
    stored: tuple[Value, ...] | None = None
    """The tensor's `.grad` afterwards, if it has one."""


class Failure(Record, frozen=True, kw_only=True):
    """Why a step or a program stopped."""

    kind: Literal["exception", "syntax", "refusal", "limit", "exit", "input", "crash"] = "exception"
    type: str
    message: str
    span: Span | None = None
    calls: tuple[str, ...] = ()
    """In a trusted project: the `file:line` of each call that it left, outermost first."""

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None


class Part(Record, frozen=True):
    """A stretch of the source that is compiled by itself. It ends where the next one begins."""

    line: int
    cell: int | None = None
    """Its number among a notebook's code cells, from 1."""
    file: str | None = None
    """The path of a module that a trusted program imports."""

    def own_line(self, line: int) -> int:
        return line - self.line + 1 if self.file else line


class Undrawn(Record, frozen=True):
    """The first plotting call of a run."""

    span: Span
    saved: bool = False
    """Whether the real library ran, and so could write files."""


class Layer(Record, frozen=True):
    """A module, built in or the learner's own, as it was when it was called."""

    path: str
    """In its model, as `named_modules` gives it: `fc1`, `features.0`. Empty for the model."""
    name: str
    """What to call it: the path, but a model's variable for the model itself, `model[0]` for a
    path that starts with a number, and the code that called it if it is not `registered`."""
    type: str
    """The name of its class."""
    built_in: str | None = None
    """The class of `torch.nn` whose `forward` it runs. None if the `forward` is the learner's."""
    registered: bool = True
    """False if it is no part of the module that called it, as in a plain list or when `forward`
    makes it. The model's `parameters()` then lack its own."""
    settings: dict[str, Any] = {}
    """Its public attributes that are plain values, in the form of `Step.arguments`: `training`,
    `in_features`, `kernel_size`, `batch_first`. `bias` says whether there is one."""
    parameters: int = 0
    """How many numbers its parameters hold, with those of its parts, each counted once."""


class Outline(Record, frozen=True):
    """A tensor that went into a module or came out of it."""

    id: int
    """As in `TensorState`."""
    shape: tuple[int, ...]
    dtype: str
    nbytes: int
    """Of its elements, whether or not it shares them."""


class ModuleCall(Record, frozen=True):
    """One call of a module: a row of a table of shapes."""

    layer: Layer
    span: Span
    """The learner's call that led to it."""
    parent: int | None
    """The call that it ran in, by its place in `Trace.modules`, which is before its own."""
    start: int
    stop: int
    """Its steps are `Trace.steps[start:stop]`. The parts of a built-in layer, such as the
    `linear1` of a `TransformerEncoderLayer`, all have that layer's one step."""
    inputs: tuple[Outline, ...] = ()
    outputs: tuple[Outline, ...] = ()
    """The first tensors in its arguments and its result, through lists, tuples and dicts."""
    failed: bool = False
    """Whether an error left it, as one leaves every call around the one that raised it."""
    reused: int = 0
    """How many of the layer's `parameters` belong to a call that ended before this one began:
    those of tied weights, or all of them when a module is called again."""


class Fold(Record, frozen=True):
    """Steps in a row that ran but were not kept. `folding.py` says which are."""

    steps: Annotated[int, Meta(ge=1)]
    writes: int = 0
    """How many of them were writes, `backward` or `zero_grad`. Unless none were, the kept steps
    cannot show that something such as a `zero_grad` did not happen here."""
    turns: Annotated[int, Meta(ge=0)] = 0
    line: int | None = None
    """How many whole turns they include of the loop on this line, where that is known."""


class Step(Record, frozen=True):
    """One call that the learner wrote. What the library does inside that call is no step.

    A built-in layer's call has a `layer`; a `Sequential` has no step, but each of its layers has.
    Its `op` is the function that does the work (`linear`, `conv2d`, `batch_norm`, `lstm`,
    `cross_entropy`). Its `arguments` are those of `forward`, then its parameters and buffers
    (`weight`, `running_mean`), which are `inputs` too, labelled as in `fc1.weight`. A layer that
    is one function has that function's `family`, `dims` and `sources`. Making a layer is no step.

    `step` and `zero_grad` have the parameters as inputs and outputs, and the arguments `owner` (the
    class of the optimizer or model), `params`, `has_grad` (for each, beforehand) and, for `step`,
    `lr`. `DataLoader` is the `op` of fetching a batch.
    """

    span: Span
    op: str
    """PyTorch's name: `add` for `+`, `add_` for `+=`, `getitem` and `setitem` for indexing."""
    family: Family
    effect: Effect
    arguments: dict[str, Any] = {}
    """By parameter name, as given. A tensor is {"tensor": its place in `inputs`}, a slice is
    {"slice": [start, stop, step]}, and anything else that JSON lacks is {"text": its repr}."""
    dims: tuple[int, ...] = ()
    """The dims that a reduction, scan, sort, gather, join or split works along, from 0."""
    inputs: tuple[TensorState, ...] = ()
    """As they were before the call, in the order of the parameters."""
    outputs: tuple[TensorState, ...] = ()
    """As they are after it. The output of a write is the tensor written to."""
    more_inputs: int = 0
    more_outputs: int = 0
    """How many tensors those two leave out, when a call takes or gives a long list of them."""
    sources: tuple[tuple[tuple[Source, ...], ...] | None, ...] = ()
    """For each output, for each of its kept elements, the input elements that it came from, in
    the order that they are used. None where that is unknown or too large to keep."""
    aliases: tuple[TensorState, ...] = ()
    """Other named tensors that share a storage with an output, as they are after the call."""
    storages: tuple[StorageState, ...] = ()
    """The storages under all of those tensors, after the call."""
    writes: tuple[Write, ...] = ()
    """Limited to the slots that `storages` keeps."""
    names: tuple[Binding, ...] = ()
    """The variables in scope when the next step begins, or when the program ends."""
    scope: tuple[str, ...] = ()
    """The learner's functions that are running, outermost first."""
    printed: int = 0
    """How many characters of output there are when the next step begins, or the program ends."""
    graph: tuple[GraphNode, ...] = ()
    """For `backward`: the root first, and every node before those that it feeds."""
    error: Failure | None = None
    """For the effect `error`. The program may have caught it and gone on."""
    layer: Layer | None = None
    """The built-in layer that this step is a call of."""
    modules: tuple[int, ...] = ()
    """The module calls that it ran in, outermost first, by their places in `Trace.modules`. For
    a layer's step, the last is the layer's own."""
    folded: Fold | None = None
    """What ran between the step before this one and this one."""
    recalled: bool = False
    """Whether it was folded, and then made from short notes because it led to a kept step. It
    has no `aliases` or `graph`, and its `writes` are only those that changed a value."""


class Trainable(Record, frozen=True):
    """What became, in the whole run, of a leaf that requires grad."""

    id: int
    label: str
    has_gradient: bool = False
    """Whether it ever got one."""
    held: bool = False
    stepped: bool = False
    """Whether an optimizer that has it was used at all, and whether its `step` was."""
    changed: bool = False
    """Whether it was seen to be written to between two backward passes."""


class Lapse(Record, frozen=True):
    """The first time that an optimizer's `step` found something amiss."""

    kind: Literal[
        "uncleared",  # the gradients still hold those that the last `step` used
        "wiped",  # `zero_grad` has cleared the latest pass's, and left none
        "discarded",  # it has cleared those of earlier passes like the latest, unused
        "no-pass",  # there has been no `backward`
        "kept-state",  # a `state_dict` that shares the parameters' memory is still held
    ]
    step: Span
    cause: Span | None = None
    """The latest `zero_grad`, or the `state_dict`."""
    backward: Span | None = None
    """The latest one."""


class Training(Record, frozen=True):
    """Facts about every turn, kept or not. All empty if the worker was killed."""

    parameters: tuple[Trainable, ...] = ()
    """Those that an optimizer holds or a backward pass reached."""
    lapses: tuple[Lapse, ...] = ()
    passes: int = 0
    updates: int = 0
    """How many calls of `backward` there were, and of an optimizer's `step`."""


class Trace(Record, frozen=True, kw_only=True):
    """One run of one program."""

    version: Literal[1] = 1
    source: str
    """The text that ran; spans point into it."""
    backend: Literal["engine", "torch"]
    simulated: bool = False
    """Whether the engine's pretend GPU was on."""
    parts: tuple[Part, ...] = ()
    cell_errors: tuple[Failure, ...] = ()
    """Why cells of a notebook failed. Unlike `error`, these did not end the run."""
    undrawn: Undrawn | None = None
    outran_engine: bool = False
    """Whether PyTorch ran it because the engine had reached the time limit."""
    stdout: str = ""
    stderr: str = ""
    steps: tuple[Step, ...] = ()
    modules: tuple[ModuleCall, ...] = ()
    """In the order that they began, up to and including one that failed. A call is listed if
    one of its steps is kept, so those in folded turns are not."""
    training: Training = Training()
    unrecorded: int = 0
    """How many more steps ran after the limit on recorded steps."""
    total: int = 0
    """How many steps ran in all: kept, folded and unrecorded. It says how far a run got."""
    error: Failure | None = None

    @property
    def folded(self) -> int:
        return sum(step.folded.steps for step in self.steps if step.folded)

    @property
    def failures(self) -> tuple[Failure, ...]:
        return (*self.cell_errors, self.error) if self.error else self.cell_errors

    def locate(self, line: int) -> Part:
        """The part that holds a line."""
        return next((part for part in reversed(self.parts) if part.line <= line), Part(1))

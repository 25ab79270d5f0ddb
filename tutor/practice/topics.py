"""What can be practised: every misconception, and the sums that the whole course rests on."""

from collections.abc import Callable
from dataclasses import dataclass

from tensor_tutor.tutor.explain.misconceptions import MISCONCEPTIONS
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.practice import (
    about_basics,
    about_memory,
    about_models,
    about_shapes,
    about_values,
)
from tensor_tutor.tutor.practice.dice import Dice
from tensor_tutor.tutor.practice.question import Question

_Maker = Callable[[Dice], Question]


@dataclass(frozen=True)
class Topic:
    id: str
    lesson: str
    """The id of the lesson that teaches it."""
    _make: _Maker
    _rule: str = ""

    @property
    def rule(self) -> str:
        """The sentence that settles its questions, in the current language."""
        return _(self._rule) if self._rule else MISCONCEPTIONS[self.id].correction


def _misconception(make: _Maker) -> Topic:
    """A function is named after the misconception that it tests."""
    misconception = MISCONCEPTIONS[make.__name__.replace("_", "-")]
    return Topic(misconception.id, misconception.lesson, make)


_TABLE = (
    Topic(
        "shape-of-lists",
        "what-a-tensor-is",
        about_basics.shape_of_lists,
        N_("A shape counts the items at each depth of brackets, from the outermost inwards."),
    ),
    Topic(
        "counting-elements",
        "what-a-tensor-is",
        about_basics.counting_elements,
        N_("`numel` multiplies the sizes, `ndim` counts them, and `len` gives the first one."),
    ),
    Topic(
        "index-uses-a-dim",
        "what-a-tensor-is",
        about_basics.index_uses_a_dim,
        N_("Each whole-number index uses up one dim, from the left."),
    ),
    Topic(
        "strides",
        "moving-axes",
        about_memory.strides,
        N_("A dim takes its stride wherever it goes, and a slice's step multiplies that stride."),
    ),
    Topic(
        "offset",
        "memory-layout",
        about_memory.offset,
        N_("A view starts at the slot of its first element: the sum of index × stride."),
    ),
    Topic(
        "contiguity",
        "contiguity",
        about_memory.contiguity,
        N_("A tensor is contiguous when reading it in order always moves one slot on."),
    ),
    _misconception(about_memory.reshape_reorders),
    _misconception(about_memory.view_always_works),
    _misconception(about_memory.minus_one_is_batch),
    _misconception(about_memory.indexing_always_views),
    _misconception(about_memory.indexing_copies),
    _misconception(about_memory.negative_step),
    _misconception(about_memory.methods_mutate),
    _misconception(about_memory.expand_copies),
    _misconception(about_memory.tensor_shares_numpy),
    _misconception(about_memory.detach_copies),
    _misconception(about_shapes.column_with_vector),
    _misconception(about_shapes.broadcast_finds_axis),
    _misconception(about_shapes.bare_squeeze),
    _misconception(about_shapes.star_is_matmul),
    _misconception(about_shapes.tensor_constructor),
    _misconception(about_shapes.stack_is_cat),
    _misconception(about_shapes.chunk_count),
    _misconception(about_shapes.index_lists_block),
    _misconception(about_values.dim_means_each),
    _misconception(about_values.keepdim_cosmetic),
    _misconception(about_values.max_returns_one),
    _misconception(about_values.numpy_statistics),
    _misconception(about_values.one_float_dtype),
    _misconception(about_values.every_tensor_gets_grad),
    _misconception(about_values.repeat_is_numpy),
    _misconception(about_values.repeated_indices_add),
    _misconception(about_values.gather_rows),
    Topic(
        "linear-sizes",
        "layers",
        about_models.linear_sizes,
        N_("`Linear(in, out)` turns a last dim of `in` into `out`. Its weight is `(out, in)`."),
    ),
    Topic(
        "convolution-sizes",
        "convolution",
        about_models.convolution_sizes,
        N_("Each side becomes `(side + 2 * padding - kernel) // stride + 1`."),
    ),
    Topic(
        "last-batch",
        "training-loop",
        about_models.last_batch,
        N_("The last batch holds the samples that are left, so it may be smaller."),
    ),
    Topic(
        "attention-sizes",
        "attention",
        about_models.attention_sizes,
        N_("The weights are queries by keys. The result has a value's width for each query."),
    ),
    Topic(
        "einops-patterns",
        "einops",
        about_models.einops_patterns,
        N_("Read the shape off the right of the arrow. Sizes in brackets multiply."),
    ),
)

TOPICS = {topic.id: topic for topic in _TABLE}


def generate(topic: str, seed: int | str) -> Question:
    """The same topic and seed always give the same question. No code runs."""
    return TOPICS[topic]._make(Dice(f"{topic}/{seed}"))

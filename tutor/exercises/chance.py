"""Whether two sets of random draws could come from the same distribution."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, pstdev

from tensor_tutor.tutor.i18n import N_, _, close_gaps, paragraph

FALSE_ALARM = 1e-8
"""The chance that one feature of a right answer is taken for wrong."""

_ROUNDING = 1e-4
_FEATURES = {
    "zeros": N_("the share of zeros in a result"),
    "mean": N_("the mean of a result"),
    "spread": N_("the standard deviation within a result"),
    "distinct": N_("the number of different values in a result"),
}

Samples = Mapping[str, Sequence[float]]


def difference(yours: Samples, expected: Samples) -> str | None:
    """Words for the feature that differs most, by the two-sample Kolmogorov-Smirnov test."""
    draws = max(map(len, expected.values()), default=0)
    if any(_surely_varies(one) for one in expected.values()) and all(
        len(set(one)) <= 1 for one in yours.values()
    ):
        text = _("The result should be random, but yours was the same in all {count} calls.")
        return text.format(count=draws)
    # A summary that only some draws have says nothing, but an element that is missing does.
    gaps = {
        name: _gap(yours.get(name, ()), wanted)
        for name, wanted in expected.items()
        if len(wanted) == draws and (name.isdigit() or len(yours.get(name, ())) == draws)
    }
    name = max(gaps, key=gaps.__getitem__, default="")
    # For n draws on each side, a gap above g has a chance of at most 2 exp(-n g²).
    if not name or gaps[name] <= math.sqrt(math.log(2 / FALSE_ALARM) / draws):
        return None
    feature = _(_FEATURES[name]) if name in _FEATURES else _("element {place}").format(place=name)
    sentences = [_("Your results are random, but not in the right way.")]
    if ours := yours.get(name):
        text = _("Over {count} calls, {feature} should be about {expected}, but yours is {yours}.")
        text = text.format(
            count=draws, feature=feature, expected=_summary(expected[name]), yours=_summary(ours)
        )
        sentences.append(close_gaps(text))
    return paragraph(sentences)


def are_alike(first: Samples, second: Samples) -> bool:
    return difference(first, second) is None and difference(second, first) is None


def _surely_varies(sample: Sequence[float]) -> bool:
    """So much that a right answer could not give one value every time."""
    commonest = max(Counter(round(one, 3) for one in sample).values(), default=0)
    return len(sample) - commonest >= -2 * math.log(FALSE_ALARM)


def _gap(first: Sequence[float], second: Sequence[float]) -> float:
    """The most by which one cumulative distribution is ahead of the other, rounding apart."""
    if not first:
        return 1
    first, second = sorted(first), sorted(second)
    return max(
        count / len(ahead) - bisect_right(behind, one + _ROUNDING * (1 + abs(one))) / len(behind)
        for ahead, behind in ((first, second), (second, first))
        for count, one in enumerate(ahead, start=1)
    )


def _summary(sample: Sequence[float]) -> str:
    return f"{fmean(sample):.3g} ± {pstdev(sample):.2g}"

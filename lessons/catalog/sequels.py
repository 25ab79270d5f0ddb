"""Finds the text after each prediction that would give its answer away."""

import re
from collections.abc import Sequence

from tensor_tutor.lessons.catalog.model import Aside, Block, Prediction, Prose

_HEADING = re.compile(r"^##+ ", re.MULTILINE)


def with_sequels(blocks: Sequence[Block]) -> list[tuple[Block, list[Prose | Aside]]]:
    """Each block, and for a prediction the text up to the next heading, figure or task."""
    paired: list[tuple[Block, list[Prose | Aside]]] = []
    for block in blocks:
        follows_prediction = bool(paired) and isinstance(paired[-1][0], Prediction)
        if follows_prediction and isinstance(block, Aside) and block.tone != "recap":
            paired[-1][1].append(block)
        elif follows_prediction and isinstance(block, Prose):
            heading = _HEADING.search(block.markdown)
            cut = heading.start() if heading else len(block.markdown)
            if cut:
                paired[-1][1].append(Prose(block.markdown[:cut]))
            if heading:
                paired.append((Prose(block.markdown[cut:]), []))
        else:
            paired.append((block, []))
    return paired

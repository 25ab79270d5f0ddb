"""What an error says, as a trace keeps it. Standard library only."""

import re

_CPP_STACK = r'(?s)\nException raised from .*\n(?="?\Z)'


def message_of(error: BaseException, longest: int) -> str:
    """Without the C++ stack that ends a few of PyTorch's messages."""
    try:
        message = str(error)
    except Exception:
        return "<exception str() failed>"
    if "\nException raised from " in message[:longest]:
        message = re.sub(_CPP_STACK, "", message[: 10 * longest], count=1)
    return message[:longest].encode("utf-8", "replace").decode("utf-8")

"""The words of the presenter's page and of the phones'. The browser fills in the named fields."""

from tensor_tutor.tutor.i18n import _


def for_presenter() -> dict[str, str]:
    return {
        "begin": _("→ or a clicker moves on · F is full screen · ? lists the keys"),
        "predict": _("Predict"),
        "answer": _("The answer"),
        "keys": _("Keys"),
        "next": _("Next"),
        "previous": _("Back"),
        "nextSlide": _("Next slide"),
        "previousSlide": _("Previous slide"),
        "start": _("First slide"),
        "end": _("Last slide"),
        "replay": _("Replay this step"),
        "blank": _("Blank the screen"),
        "fullScreen": _("Full screen"),
        "theme": _("High contrast, light or dark"),
        "view": _("Grid, 3-D or image"),
        "edit": _("What if? Change the code"),
        "original": _("Back to the original"),
        "room": _("Ask the room: show how to join"),
        "vote": _("Open or close a vote"),
        "svg": _("Save this step as SVG"),
        "png": _("Save this step as PNG"),
        "export": _("Download as one HTML file"),
        "space": _("Space"),
        "whatIf": _("What if?"),
        "detour": _("What if? Backspace goes back to the original."),
        "code": _("Code"),
        "run": _("Run (Ctrl+Enter)"),
        "running": _("Running…"),
        "cancel": _("Close (Esc)"),
        "unrun": _(
            "This code came from a link. Read it before you run it: it runs with your rights."
        ),
        "unreachable": _("Tensor Tutor does not answer. Is it still running?"),
        "join": _("Scan to join"),
        "orOpen": _("or open"),
        "andType": _("and type"),
        "present": _("Phones here: {count}"),
        "roomCode": _("Room {code}"),
        "otherAddress": _("Try another address"),
        "endRoom": _("End the room"),
        "roomGone": _("The room has ended. Q opens a new one."),
        "noQuestion": _("A vote needs a question whose answer is not showing."),
        "stillOpen": _("The vote is still open. → closes it, and ] skips it."),
        "toOpen": _("→ opens the vote"),
        "voted": _("voted, of {present} here"),
        "toClose": _("→ closes the vote"),
        "toReveal": _("→ shows the answer · V asks again"),
        "round": _("Round {round} · votes: {count}"),
        "noVotes": _("Nobody voted."),
    }


def for_phones() -> dict[str, str]:
    return {
        "roomCode": _("Room {code}"),
        "follow": _("Follow the lecturer"),
        "notFollowing": _("This page holds still. Questions will appear here."),
        "waiting": _("You are in. Wait for the lecturer."),
        "notOpen": _("Think about it. The vote has not opened yet."),
        "open": _("Round {round}: the vote is open."),
        "closed": _("The vote is closed."),
        "sending": _("Sending…"),
        "counted": _("Counted: {answer}"),
        "change": _("You can change it until the vote closes."),
        "answer": _("The answer: {answer}"),
        "right": _("You were right."),
        "wrong": _("Not this time."),
        "said": _("You said: {answer}"),
        "reconnecting": _("Reconnecting…"),
        "ended": _("This room has ended."),
        "another": _("Join another room"),
    }

"""The cards' own words, in the reader's language. The browser fills in the named fields."""

from tensor_tutor.tutor.i18n import _, current_language


def card_words() -> dict[str, str]:
    return {
        "language": current_language(),
        # Waiting
        "running": _("Running…"),
        "onTorch": _("Running on PyTorch, which takes a moment to load the first time…"),
        "queued": _("Your run is number {place} in the queue."),
        "stop": _("Stop"),
        "stopped": _("Stopped."),
        "unreachable": _("Tensor Tutor does not answer. Is it still running?"),
        "tryAgain": _("Try again"),
        "unloaded": _("The picture could not be loaded. Reload the page to try again."),
        # Editors
        "editor": _("Python code. Tab indents; Escape and then Tab leaves the editor."),
        "undo": _("Undo"),
        "history": _("Earlier drafts"),
        "noHistory": _("None yet. Text that you replace or delete is kept here."),
        "tooLong": _("This is over the limit of 200 KB, so it is not saved or run."),
        "unsaved": _("Not saved yet, so keep this page open."),
        "run": _("Run"),
        "reset": _("Reset"),
        "close": _("Close"),
        "check": _("Check"),
        "watch": _("Watch it run"),
        "handIn": _("Hand in"),
        # Programs
        "pressRun": _("Press Run, and the picture appears here."),
        "nothingRan": _("No tensor operation ran, so there is nothing to draw."),
        "stale": _("Edited since this run"),
        "backend": _("Back end"),
        "auto": _("Auto"),
        "engine": _("Engine"),
        "device": _("Device"),
        "edit": _("Edit and run"),
        "myVersion": _("Open my version"),
        "editCode": _("Edit the code"),
        "playground": _("Playground"),
        "examples": _("Examples"),
        "myDraft": _("Back to my draft"),
        "ports": _("Ports"),
        "portsAbout": _("Check each run against a port of PyTorch"),
        "present": _("Present"),
        "export": _("Export"),
        "share": _("Share"),
        "shareProgram": _("This link holds the whole program, as last run, and the step on show."),
        "shareLab": _("This link opens the lab as it is now, at this step."),
        "link": _("Link"),
        "copy": _("Copy"),
        "copied": _("Copied"),
        # Comparing
        "compare": _("Compare"),
        "compareAbout": _(
            "Run one program on the built-in engine and on real PyTorch, step against step."
        ),
        "runBoth": _("Run on both"),
        "pressRunBoth": _("Press Run, and the steps appear here."),
        "builtIn": _("Built-in engine"),
        "noSuchStep": _("This run has no such step."),
        # Questions
        "readOn": _("Read on without answering"),
        "nextQuestion": _("Next question"),
        "nextOne": _("Next one"),
        "askAbout": _("Ask me about"),
        # The reference
        "reference": _("Reference"),
        "referenceAbout": _("View or copy? Tensor's methods, each with an example."),
        "search": _("Search"),
        "searchFor": _("A name, an operator or a word"),
        "docs": _("PyTorch's docs"),
    }

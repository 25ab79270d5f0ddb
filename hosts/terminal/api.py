"""`tensor-tutor api`: the reference, in a terminal."""

import textwrap
from dataclasses import asdict

from tensor_tutor.hosts.terminal import terminal
from tensor_tutor.lessons.catalog import Lesson, load_course
from tensor_tutor.lessons.catalog.api_lessons import teaching_lessons
from tensor_tutor.tutor.i18n import _, paragraph
from tensor_tutor.tutor.reference.entries import (
    MEMORY,
    Entry,
    entries,
    is_other_function,
    lookalikes,
    named,
    search,
)
from tensor_tutor.tutor.reference.models import built_in
from tensor_tutor.tutor.reference.ports import CREDIT, PORTS, STATUSES, support


def show_api(typed: str | None, *, as_json: bool) -> int:
    """One entry for a name; or else a list, of all or of those that match."""
    entry = named(typed) if typed else None
    found = [entry] if entry else search(typed or "", entries().values())
    if not found:
        raise terminal.WrongCall(_unknown(typed or ""))
    lessons = teaching_lessons(load_course()) if entry or as_json else {}
    if as_json:
        rows = [_summary(each, lessons.get(each.name)) for each in found]
        terminal.print_json({"version": 1} | (rows[0] if entry else {"names": rows}))
    elif entry:
        _describe(entry, lessons.get(entry.name))
    else:
        for each in found:
            print(f"{each.name:<20} {_(MEMORY[each.memory][0]):<14} {each.writing.sentence}")
    return terminal.SUCCESS


def _unknown(typed: str) -> str:
    problem = _("Nothing in the reference of Tensor's names matches “{name}”.").format(name=typed)
    said = [problem]
    if is_other_function(typed):
        said.append(
            _("The reference covers `Tensor`'s own names, and not functions such as `torch.cat`.")
        )
    if known := built_in(typed):
        said.append(known)
    elif close := lookalikes(typed):
        said.append(_("Similar names: {names}.").format(names=", ".join(close)))
    return paragraph(said)


def _summary(entry: Entry, lesson: Lesson | None) -> dict[str, object]:
    return {
        "name": entry.name,
        "summary": entry.writing.sentence,
        "memory": entry.memory,
        "dtypes": entry.dtypes,
        "engine": entry.engine,
        "refused_dtypes": entry.refused_dtypes,
        "forms": entry.forms,
        "ports": {port: asdict(support(entry.name, port)) for port in PORTS},
        "example": entry.writing.example,
        "lesson": lesson and lesson.id,
        "docs": entry.docs,
    }


def _describe(entry: Entry, lesson: Lesson | None) -> None:
    label, meaning = map(_, MEMORY[entry.memory])
    rows = {
        _("Memory"): f"{label}\n{meaning}",
        _("Also written"): ", ".join(entry.forms),
        _("Dtypes"): " ".join(entry.dtypes),
        _("Engine"): entry.engine_label,
    }
    for port, title in PORTS.items():
        row = support(entry.name, port)
        rows[title] = f"{_(STATUSES[row.status])}\n{' '.join(row.dtypes)}\n{row.limits}"
    rows[_("Lesson")] = f"{lesson.text.title} ({lesson.id})" if lesson else ""
    rows["PyTorch"] = entry.docs

    print(f"Tensor.{entry.name}\n{entry.writing.sentence}\n")
    for title, text in rows.items():
        for number, line in enumerate(filter(None, text.split("\n"))):
            print(f"{'' if number else title:<14}{line}")
    print(f"\n{textwrap.indent(entry.writing.example, '    ')}\n{textwrap.fill(_(CREDIT), 100)}")

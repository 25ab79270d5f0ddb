"""The reference as HTML: the list of names, and one entry. web/cards/reference.css styles it."""

from collections.abc import Container, Sequence
from html import escape
from urllib.parse import urlencode

from tensor_tutor.tutor.i18n import _
from tensor_tutor.tutor.reference.entries import MEMORY, Entry, entries
from tensor_tutor.tutor.reference.models import model_names
from tensor_tutor.tutor.reference.ports import PORTS, STATUSES, support
from tensor_tutor.visual import controls, markup


def name_list(found: Sequence[Entry], chosen: Entry) -> str:
    rows = (
        controls.button(
            f"<code>{entry.name}</code>{_badge(entry)}",
            urlencode({"name": entry.name}),
            style="page-api-row",
            on=entry is chosen,
        )
        for entry in found
    )
    count = _("{count} of {total} names").format(count=len(found), total=len(entries()))
    return (
        f'<p class="page-group-title" role="status">{escape(count)}</p>'
        f'<div class="page-api-list" data-list>{"".join(rows)}</div>'
    )


def opening(entry: Entry) -> str:
    spellings = " ".join(f"<code>{escape(form)}</code>" for form in entry.forms)
    also = f"<p>{escape(_('Also written'))} {spellings}</p>" if spellings else ""
    return (
        f"<header><h2><span>Tensor.</span>{entry.name}</h2>{also}</header>"
        f"{markup.sentences(entry.writing.sentence)}"
        f'<p class="page-api-memory">{_badge(entry)}{escape(_(MEMORY[entry.memory][1]))}</p>'
    )


def support_table(entry: Entry) -> str:
    """Where the name works: a row for each library, and a column for each dtype."""
    # `clone` takes every dtype, so all entries have the same columns in the same order.
    columns = list(dict.fromkeys((*entries()["clone"].dtypes, *entry.dtypes)))

    def row(title: str, status: str, mood: str, dtypes: Container[str], blank: str = "") -> str:
        cells = "".join(_tick(dtype in dtypes) for dtype in columns)
        if not dtypes:
            cells = f'<td colspan="{len(columns)}">{escape(blank)}</td>'
        state = f'<td class="page-{mood}">{escape(status)}</td>'
        return f'<tr><th scope="row">{escape(title)}</th>{state}{cells}</tr>'

    built_in = set(entry.dtypes) - set(entry.refused_dtypes) if entry.engine == "built-in" else ()
    on_cpu = _("Supported") if entry.dtypes else _(MEMORY[entry.memory][0])
    rows = [
        row(_("PyTorch, CPU"), on_cpu, "right" if entry.dtypes else "plain", entry.dtypes),
        row(_("Engine"), entry.engine_label, "right" if built_in else "warning", built_in),
    ]
    limits = ""
    for port, title in PORTS.items():
        said = support(entry.name, port)
        mood = {"no": "wrong", "unlisted": "plain"}.get(said.status, "right")
        blank = _("The table names no dtypes.") if said.supported else ""
        if said.status == "unlisted":
            blank = _("The table does not say either way.")
        rows.append(row(title, _(STATUSES[said.status]), mood, said.dtypes, blank))
        if said.limits:
            note = _("{port} notes for `Tensor.{name}`: {remark}.")
            limits += markup.sentences(note.format(port=title, name=entry.name, remark=said.limits))
    heads = "".join(f'<th scope="col">{dtype}</th>' for dtype in columns)
    head = f'<tr><th colspan="2" scope="col">{escape(_("Where it works"))}</th>{heads}</tr>'
    table = f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"
    return f'<div tabindex="0">{table}</div>{limits}'


def model_list() -> str:
    """The engine's names for models, under the module that each is in."""
    title = escape(_("Layers, losses and optimizers that run without PyTorch"))
    groups = "".join(
        f"<h3>{module}</h3><p>{' '.join(f'<code>{name}</code>' for name in names)}</p>"
        for module, names in model_names().items()
    )
    return f'<details class="page-api-models"><summary>{title}</summary>{groups}</details>'


def _badge(entry: Entry) -> str:
    label = escape(_(MEMORY[entry.memory][0]))
    return f'<span class="page-api-badge page-api-{entry.memory}">{label}</span>'


def _tick(works: bool) -> str:
    return '<td class="page-right">✓</td>' if works else "<td>–</td>"

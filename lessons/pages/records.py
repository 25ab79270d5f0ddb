"""The learner's own record, at the foot of the first page: exporting, importing and erasing it."""

from tensor_tutor.lessons.activities.drafts import DRAFT_BYTES, has_editor
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.tutor.i18n import N_, _
from tensor_tutor.tutor.store import Archive, ArchiveError, read_archive
from tensor_tutor.visual import markup

FILE_NAME = "tensor-tutor-progress.json"

KEPT = N_("Your progress and drafts are saved for this browser. No account is needed.")
IMPORT_PROMISE = N_("An exported file adds to your progress. Nothing here is overwritten.")
ERASE_WARNING = N_(
    "This erases your answers, attempts and drafts, and cannot be undone. "
    "Export first if you may want them back."
)


def exported(visit: Visit) -> bytes:
    return _editors_only(visit, visit.store.export(visit.learner)).to_bytes()


def import_file(visit: Visit, data: bytes) -> str:
    """Gives a notice of how it went."""
    try:
        archive = read_archive(data)
    except ArchiveError as error:
        return markup.notice("wrong", _("Nothing was imported"), markup.sentences(str(error)))
    wanted = _editors_only(visit, archive)
    merged = visit.store.merge(visit.learner, wanted)
    added = _("New answers: {answers} · New attempts: {attempts} · New drafts: {drafts}")
    lines = [added.format(**vars(merged))]
    if merged.drafts_kept:
        kept = _("Editors that keep the different text which they had here: {count}")
        lines.append(kept.format(count=merged.drafts_kept))
    if left := len(archive.drafts) - len(wanted.drafts):
        lines.append(_("Drafts that fit no editor here, left out: {count}").format(count=left))
    return markup.notice("right", _("Imported"), markup.sentences("\n\n".join(lines)))


def erase(visit: Visit) -> str:
    """Gives a notice that it is done."""
    visit.store.erase(visit.learner)
    return markup.notice("plain", "", markup.sentences(_("Your progress has been erased.")))


def _editors_only(visit: Visit, archive: Archive) -> Archive:
    drafts = [
        draft
        for draft in archive.drafts
        if has_editor(visit, draft.place) and len(draft.source) <= DRAFT_BYTES
    ]
    return archive.model_copy(update={"drafts": tuple(drafts)})

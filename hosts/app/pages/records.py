"""The learner's own record: export it, import it, reset it, or hand the computer on."""

from functools import partial
from html import escape

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import notice, prose
from tensor_tutor.hosts.app.server.site import current_site
from tensor_tutor.lessons.activities.drafts import DRAFT_BYTES, has_editor
from tensor_tutor.lessons.activities.visit import Visit
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.store import Archive, ArchiveError, read_archive
from tensor_tutor.tutor.store.archive import LARGEST_FILE_MB
from tensor_tutor.visual import markup

_NEWS = "records-news"
_IMPORT = "records-import"
_RESET = "records-reset"
_UPLOAD = "records-upload"


def show_records() -> None:
    news = st.session_state.pop(_NEWS, None)
    with st.container(key="colophon"):
        kept = _("Your progress and drafts are saved for this browser. No account is needed.")
        prose(markup.sentences(kept), "page-small")
        with st.container(horizontal=True, gap="medium"):
            st.download_button(
                _("Export"),
                partial(_exported, visitor.visit()),
                file_name="tensor-tutor-progress.json",
                mime="application/json",
                icon=":material/download:",
                type="tertiary",
                on_click="ignore",
            )
            _offer_import()
            _offer_reset()
            _offer_new_learner()
        if news is not None:
            mood, title, text = news
            notice(mood, title, markup.sentences(text))


def _exported(visit: Visit) -> bytes:
    return _editors_only(visit, visit.store.export(visit.learner)).to_bytes()


def _editors_only(visit: Visit, archive: Archive) -> Archive:
    drafts = [
        draft
        for draft in archive.drafts
        if has_editor(visit, draft.place) and len(draft.source) <= DRAFT_BYTES
    ]
    return archive.model_copy(update={"drafts": tuple(drafts)})


def _offer_import() -> None:
    with st.popover(
        _("Import"), type="tertiary", icon=":material/upload:", key=_IMPORT, on_change="rerun"
    ):
        promise = _("An exported file adds to your progress. Nothing here is overwritten.")
        prose(markup.sentences(promise), "page-small")
        st.file_uploader(
            _("Progress file"), key=_UPLOAD, max_upload_size=LARGEST_FILE_MB, on_change=_import
        )


def _import() -> None:
    upload, site = st.session_state[_UPLOAD], current_site()
    if upload is None:
        return
    st.session_state[_IMPORT] = False
    with using_language(visitor.language()):
        try:
            archive = read_archive(upload.getvalue())
        except ArchiveError as error:
            st.session_state[_NEWS] = "wrong", _("Nothing was imported"), str(error)
            return
        wanted = _editors_only(visitor.visit(), archive)
        merged = site.store.merge(visitor.learner(), wanted)
        added = _("New answers: {answers} · New attempts: {attempts} · New drafts: {drafts}")
        lines = [added.format(**vars(merged))]
        if merged.drafts_kept:
            kept = _("Editors that keep the different text which they had here: {count}")
            lines.append(kept.format(count=merged.drafts_kept))
        if left := len(archive.drafts) - len(wanted.drafts):
            lines.append(_("Drafts that fit no editor here, left out: {count}").format(count=left))
        st.session_state[_NEWS] = "right", _("Imported"), "\n\n".join(lines)


def _offer_reset() -> None:
    with st.popover(
        _("Reset"), type="tertiary", icon=":material/delete:", key=_RESET, on_change="rerun"
    ):
        warning = _(
            "This erases your answers, attempts and drafts, and cannot be undone. "
            "Export first if you may want them back."
        )
        prose(markup.sentences(warning), "page-small")
        st.button(_("Erase my progress"), on_click=_reset)


def _reset() -> None:
    current_site().store.erase(visitor.learner())
    st.session_state[_RESET] = False
    with using_language(visitor.language()):
        st.session_state[_NEWS] = "plain", "", _("Your progress has been erased.")


def _offer_new_learner() -> None:
    with st.popover(_("New learner"), type="tertiary", icon=":material/person_add:"):
        warning = _(
            "Is someone else taking over this computer? They start with no progress and no "
            "drafts, and this browser cannot go back to yours."
        )
        button = f"<button>{escape(_('Start as a new learner'))}</button>"
        action = under_prefix("/learner/new")
        form = f'<form class="page-form" method="post" action="{action}">{button}</form>'
        prose(markup.sentences(warning) + form, "page-small")

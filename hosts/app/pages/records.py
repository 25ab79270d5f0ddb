"""The learner's own record: export it, import it, reset it, or hand the computer on."""

from functools import partial
from html import escape

import streamlit as st

from tensor_tutor.hosts.app.addresses import under_prefix
from tensor_tutor.hosts.app.pages import visitor
from tensor_tutor.hosts.app.pages.parts import prose
from tensor_tutor.lessons.pages import records
from tensor_tutor.tutor.i18n import _, using_language
from tensor_tutor.tutor.store.archive import LARGEST_FILE_MB
from tensor_tutor.visual import markup

_NEWS = "records-news"
_IMPORT = "records-import"
_RESET = "records-reset"
_UPLOAD = "records-upload"


def show_records() -> None:
    news = st.session_state.pop(_NEWS, None)
    with st.container(key="colophon"):
        prose(markup.sentences(_(records.KEPT)), "page-small")
        with st.container(horizontal=True, gap="medium"):
            st.download_button(
                _("Export"),
                partial(records.exported, visitor.visit()),
                file_name=records.FILE_NAME,
                mime="application/json",
                icon=":material/download:",
                type="tertiary",
                on_click="ignore",
            )
            _offer_import()
            _offer_reset()
            _offer_new_learner()
        if news is not None:
            st.html(news)


def _offer_import() -> None:
    with st.popover(
        _("Import"), type="tertiary", icon=":material/upload:", key=_IMPORT, on_change="rerun"
    ):
        prose(markup.sentences(_(records.IMPORT_PROMISE)), "page-small")
        st.file_uploader(
            _("Progress file"), key=_UPLOAD, max_upload_size=LARGEST_FILE_MB, on_change=_import
        )


def _import() -> None:
    upload = st.session_state[_UPLOAD]
    if upload is None:
        return
    st.session_state[_IMPORT] = False
    with using_language(visitor.language()):
        st.session_state[_NEWS] = records.import_file(visitor.visit(), upload.getvalue())


def _offer_reset() -> None:
    with st.popover(
        _("Reset"), type="tertiary", icon=":material/delete:", key=_RESET, on_change="rerun"
    ):
        prose(markup.sentences(_(records.ERASE_WARNING)), "page-small")
        st.button(_("Erase my progress"), on_click=_reset)


def _reset() -> None:
    st.session_state[_RESET] = False
    with using_language(visitor.language()):
        st.session_state[_NEWS] = records.erase(visitor.visit())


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

"""A learner's two playground drafts: their own, and the last one that came in a link."""

from dataclasses import dataclass

from tensor_tutor.hosts.app.server.site import LINKED_PLAYGROUND, PLAYGROUND, Site
from tensor_tutor.lessons.links import unpack


@dataclass(frozen=True)
class Desk:
    site: Site
    learner: str

    def open(self, link: str | None) -> str:
        """The place of the editor to show for the `code` in an address. Raises `LinkError`.

        A run puts its code in the address, so a refresh arrives with a link too. Such a link leads
        back to the draft that it came from, with whatever has been typed since.
        """
        if link is None:
            return PLAYGROUND
        source = unpack(link)
        if source == self._stored(f"{PLAYGROUND}:address"):
            return PLAYGROUND
        if source != self._stored(f"{LINKED_PLAYGROUND}:address"):
            self._store(LINKED_PLAYGROUND, source)
            self._store(f"{LINKED_PLAYGROUND}:address", source)
        return LINKED_PLAYGROUND

    def remember_run(self, place: str, source: str) -> None:
        self._store(f"{place}:address", source)

    def may_run_unasked(self, place: str, source: str) -> bool:
        """Unconfined workers get only what this learner has already chosen to run."""
        has_run = place == PLAYGROUND and source == self._stored(f"{PLAYGROUND}:address")
        return self.site.runner.confined or has_run

    def _stored(self, place: str) -> str | None:
        return self.site.store.draft(self.learner, place)

    def _store(self, place: str, source: str) -> None:
        self.site.store.save_draft(self.learner, place, source)

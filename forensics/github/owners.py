"""Keeps the list of an organization's or a user's repositories."""

from contextlib import suppress
from datetime import datetime

from forensics.github.chores import Chore, Means
from forensics.github.listing import Listing
from forensics.github.reference import parse_repository
from forensics.github.refusals import Forbidden, NotFound
from forensics.parsers.base.stamps import parse_stamp
from forensics.parsers.base.values import Document


class Owner(Chore):
    def __init__(self, means: Means, name: str, *, is_app: bool, signed_in: bool) -> None:
        super().__init__(means, name)
        self.pushed_at: dict[str, datetime | None] = {}  # of each repository, the latest first
        self._of_organization: Listing | None = Listing(f"orgs/{name}/repos", None, _of_repository, sort="pushed")
        self._public = Listing(f"users/{name}/repos", None, _of_repository, sort="pushed")
        self._private = (
            Listing("installation/repositories", "repositories", _of_repository)
            if is_app
            else Listing("user/repos", None, _of_repository, visibility="private", sort="pushed")
        )
        self._signed_in = signed_in

    @property
    def interval(self) -> float:
        return self.means.intervals.rare

    @property
    def is_urgent(self) -> bool:
        return True

    def do(self) -> None:
        found = {
            one["name"]: one["pushed_at"]
            for one in self._repositories()
            if one["name"] and one["name"].lower().startswith(f"{self.name.lower()}/")
        }
        self.pushed_at = dict(sorted(found.items(), key=lambda one: one[1] or datetime.min, reverse=True))

    def _repositories(self) -> list[Document]:
        if self._of_organization:
            with suppress(NotFound):
                return self._of_organization.read(self.means.page)
        found = self._public.read(self.means.page)
        self._of_organization = None  # it is a user
        with suppress(NotFound, Forbidden):
            found += self._private.read(self.means.page) if self._signed_in else []
        return found


def _of_repository(repository: Document) -> Document:
    """It has no name if it can have no runs."""
    name = None
    if not (repository.get("archived") or repository.get("disabled")):
        with suppress(ValueError):
            name = parse_repository(str(repository.get("full_name")))[1]
    return {"name": name, "pushed_at": parse_stamp(repository.get("pushed_at"))}

"""Decides which values files of the scale set's chart belong together, as Helm's `-f a.yaml -f b.yaml` would say."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from forensics.parsers.base.values import Document, dig, merged, text_of


@dataclass(frozen=True)
class ValuesFile:
    settings_id: int
    cluster: str | None
    source: str
    body: Document  # a HelmValues object
    values: Document
    places: list[Document]
    base: str | None = None  # the source of the values that these were laid over

    @property
    def name(self) -> str | None:
        """Without one, the scale set is named after its release, which a plain file does not know."""
        return text_of(self.values.get("runnerScaleSetName")) or text_of(dig(self.body, "metadata", "name"))

    @property
    def has_url(self) -> bool:
        return bool(self.values.get("githubConfigUrl"))

    @property
    def is_release(self) -> bool:
        """Such as an Argo CD Application, which says for itself what its values are."""
        return bool(dig(self.body, "spec", "isRelease"))

    @property
    def place(self) -> tuple[str | None, str]:
        """Only values of one cluster, and under the same key of an umbrella chart, can belong together."""
        return self.cluster, dig(self.body, "spec", "path")

    @property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.source).parent


def layered(files: list[ValuesFile]) -> list[ValuesFile]:
    """A file without githubConfigUrl is laid over the nearest one that has it, if that is only one."""
    files = [file for file in files if file.values or file.is_release]  # some hold only the secret
    bases = {file.settings_id: _base_of(file, files) for file in files}
    whole = [_laid_over(base, file) if (base := bases[file.settings_id]) else file for file in files]
    # A base stands for no scale set of its own, unless it names one that nothing laid over it takes.
    absorbed = {
        base.settings_id for file in whole if (base := bases[file.settings_id]) and base.name in (None, file.name)
    }
    return [file for file in whole if file.settings_id not in absorbed]


def _base_of(file: ValuesFile, files: list[ValuesFile]) -> ValuesFile | None:
    if file.is_release or file.has_url:
        return None
    bases = [other for other in files if other.has_url and not other.is_release and other.place == file.place]
    for folder in (file.folder, *file.folder.parents):
        if near := [base for base in bases if base.folder == folder]:
            return near[0] if len(near) == 1 else None
    return bases[0] if len(bases) == 1 else None


def _laid_over(base: ValuesFile, file: ValuesFile) -> ValuesFile:
    return replace(file, values=merged(base.values, file.values), places=file.places + base.places, base=base.source)

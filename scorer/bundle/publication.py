"""Everything that a site publishes, whether gathered from a magazine or read from a bundle."""

from dataclasses import dataclass
from functools import cached_property

from scorer.editorial import privacy
from scorer.errors import Problems
from scorer.indices.records import Indices
from scorer.indices.stored import published_indices
from scorer.magazine import episodes
from scorer.magazine.documents import Site
from scorer.magazine.folder import Magazine
from scorer.magazine.snapshot import Manifest, Snapshot
from scorer.results.summary import Results
from scorer.studies import records as study_records
from scorer.studies.records import Study


def snapshot_id(manifest: Manifest) -> str:
    """How results and pages name a snapshot: its episode and revision, such as `001/2`."""
    return f"{manifest.episode}/{manifest.revision}"


@dataclass(frozen=True, eq=False)
class Publication:
    site: Site
    snapshots: tuple[Snapshot, ...]
    """Every revision of every episode, oldest first. Only the last can be a draft."""
    images: dict[str, bytes]
    """By their names in `Question.image_files`."""
    indices: Indices
    studies: tuple[Study, ...]

    @property
    def format(self) -> int:
        """That of its newest episode, so a magazine's digest holds until it releases again."""
        return max((snapshot.manifest.format for snapshot in self.snapshots), default=1)

    @cached_property
    def results(self) -> dict[str, Results]:
        """By snapshot id, oldest first. Pages and data share these, so each is computed once."""
        return {snapshot_id(s.manifest): Results(s) for s in self.snapshots}

    @cached_property
    def episodes(self) -> dict[str, Results]:
        """Each episode's last revision, oldest first."""
        return {results.snapshot.manifest.episode: results for results in self.results.values()}

    def previous(self, manifest: Manifest) -> Results | None:
        """The revision before this one, or the episode before as it then stood."""
        by_digest = {r.snapshot.manifest.digest: r for r in self.results.values()}
        return by_digest.get(manifest.previous or "")


def gather(magazine: Magazine, draft: bool | Snapshot = False) -> Publication:
    """The released snapshots and what stands beside them.

    `draft` adds the working folder, or the snapshot that is about to be released.
    """
    if isinstance(draft, Snapshot):
        snapshots = [*episodes.snapshots(magazine), draft]
    elif draft:
        from scorer.editorial.draft import Draft

        unreleased = Draft(magazine)
        snapshots = [*episodes.snapshots(magazine, unreleased.released), unreleased.snapshot]
    else:
        snapshots = episodes.snapshots(magazine)
    released = [snapshot.manifest for snapshot in snapshots if not snapshot.manifest.draft]
    if misplaced := episodes.misplaced_articles(magazine, released):
        raise Problems("Misplaced articles", misplaced)
    files = {file for s in snapshots for q in s.manifest.questions for file in q.image_files}
    return Publication(
        site=magazine.site,
        snapshots=tuple(snapshots),
        images={file: episodes.image(magazine, file) for file in sorted(files)},
        indices=published_indices(magazine, {model for s in snapshots for model in s.models}),
        studies=tuple(study_records.load(magazine)),
    )


def refuse_leaks(magazine: Magazine, publication: Publication) -> None:
    """Pages are made of a publication and the editor's own files, so only those are searched."""
    released = [snapshot for snapshot in publication.snapshots if not snapshot.manifest.draft]
    drafts = publication.snapshots[len(released) :]
    privacy.refuse_leaks(magazine, released, drafts, [publication.indices, *publication.studies])

"""The working folder as an unsaved snapshot: the next episode, were it released now."""

import datetime
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from scorer.editorial import privacy
from scorer.editorial.working_copy import Verdicts, WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.cell import PAIRWISE_RUBRIC, rubric_of
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey, Comparison, Verdict
from scorer.magazine.snapshot import (
    FORMAT,
    Coding,
    Draw,
    DriftGap,
    Manifest,
    Override,
    Snapshot,
    listing,
)
from scorer.models.http.vendors import with_known_temperature
from scorer.models.names import resolve_name
from scorer.results import rotation, sampling
from scorer.results.cross_check import comparison_basis, eligible_judge
from scorer.results.points import score_cells
from scorer.results.summary import Results


def find_judge(magazine: Magazine, name: str | None) -> str:
    """The id of the listed judge that `--judge` names, or else the primary judge's."""
    policy = magazine.policy
    judge_id = resolve_name(name, magazine.root, policy.judges)[0] if name else None
    if judge_id and judge_id not in policy.judges:
        raise AxyError(f"'{name}' has judged nothing here yet; see `axy score --judge`.")
    return judge_id or policy.rules.primary_judge


class Draft:
    """Each part is worked out when it is first asked for, and nothing is written."""

    def __init__(
        self,
        magazine: Magazine,
        today: datetime.date | None = None,
        judge: str | None = None,
        retired: Container[str] = (),
    ) -> None:
        self.magazine = magazine
        self.working = WorkingCopy(magazine, retired)
        self.released = self.working.released
        self.previous = self.released[-1] if self.released else None
        self.number = self.previous.number + 1 if self.previous else 1
        self.judge = find_judge(magazine, judge)
        self.private = set(magazine.private_questions)
        self._today = today

    @cached_property
    def verdicts(self) -> Verdicts:
        return self.working.verdicts(self.judge)

    @property
    def grading_command(self) -> str:
        return "desk" if self.magazine.policy.judge(self.judge).kind == "manual" else "score"

    @cached_property
    def second_verdicts(self) -> Verdicts:
        return self.working.verdicts(self.magazine.policy.rules.double_coding.judge)

    def is_unreleased(self, key: CellKey) -> bool:
        """Whether the cell has a verdict that no episode has published."""
        verdict = self.verdicts.current.get(key)
        return verdict is not None and verdict.is_new(self._released_verdicts)

    @cached_property
    def _released_verdicts(self) -> set[str]:
        return {digest for manifest in self.released for digest in manifest.verdicts.values()}

    @cached_property
    def overrides(self) -> dict[CellKey, list[Override]]:
        """Those in force on today's answers: published ones, and those that wait for a release."""
        policy, cells = self.magazine.policy, self.working.cells
        found: dict[CellKey, list[Override]] = {}
        for override in _published_overrides(self.released, policy):
            if (key := override.key) in cells and cells[key].answer_hash == override.answer:
                found.setdefault(key, []).append(override)
        for entry in self.magazine.overrides():
            key = entry.key
            answer = cells[key].answer_hash if key in cells else None
            if (entry.answer, entry.scales) != (answer, policy.scales):
                continue
            since = [
                m for m in self.released if m.number >= entry.episode and str(key) in m.verdicts
            ]
            if since:  # The entry is published, so drop the overrides that it took back.
                found[key] = [o for o in found.get(key, ()) if any(o in m.overrides for m in since)]
            elif self.is_unreleased(key):
                found[key] = Override.all_of(entry)
        return found

    @cached_property
    def graded(self) -> Snapshot:
        """The public questions with their answers and verdicts: enough for boards."""
        return self._graded({k: q for k, q in self.working.questions.items() if not q.private})

    @cached_property
    def with_private(self) -> Snapshot:
        """As `graded`, with the private questions too. It is never published."""
        return self._graded(self.working.questions)

    @cached_property
    def drift(self) -> list[DriftGap]:
        """Every gap, also those that rest on too few private questions to be published."""
        if len(self.graded.questions) == len(self.working.questions):
            return []
        return rotation.drift(self.with_private, score_cells(self.with_private))

    @cached_property
    def sample(self) -> list[CellKey]:
        """The cells for the second coder."""
        if not self.magazine.policy.rules.double_coding.enabled:
            return []
        return sampling.sample(self.graded, self.previous)

    @cached_property
    def snapshot(self) -> Snapshot:
        graded, store = self.graded, self.magazine.store
        second: dict[CellKey, Verdict] = {}
        if self.magazine.policy.rules.double_coding.enabled:
            earlier = set(self.previous.second_verdicts.values()) if self.previous else set()
            drawn = set(self.sample)
            second = {
                key: verdict
                for key, verdict in self.second_verdicts.current.items()
                if key in drawn or (key in graded.verdicts and not verdict.is_new(earlier))
            }
        snapshot = replace(graded, second_verdicts=second, comparisons=self._comparisons())
        coding = sampling.expected_coding(snapshot, self.previous)
        failed = [
            attempt.replace(cells=tuple(c for c in attempt.cells if c.question not in self.private))
            for attempt in store.read_lines(paths.in_both_areas(paths.FAILED_CODINGS), Coding)
            if attempt.episode == self.number
        ]
        manifest = graded.manifest.replace(
            rubrics=self._rubrics(snapshot),
            coding=coding,
            failed_codings=tuple(attempt for attempt in failed if attempt != coding),
            reveals=privacy.reveals(self.magazine, self.released),
            drift=rotation.publishable(self.drift),
        )
        return relisted(replace(snapshot, manifest=manifest))

    @cached_property
    def results(self) -> Results:
        return Results(self.snapshot)

    def comparison_basis(self, judge_id: str, question: str, models: Iterable[str]) -> str:
        cells = [self.working.cells[CellKey(model, question)] for model in models]
        return comparison_basis(self.magazine.policy, judge_id, cells, self._pairwise_rubric)

    @cached_property
    def _pairwise_rubric(self) -> str:
        return self.magazine.rubric_source(PAIRWISE_RUBRIC)

    def _graded(self, questions: Mapping[str, Question]) -> Snapshot:
        working, policy = self.working, self.magazine.policy
        answers = {
            key: cell.answer for key, cell in working.cells.items() if key.question in questions
        }
        given = self.verdicts.current | self.verdicts.failed
        verdicts = {key: given[key] for key in answers if key in given}
        dates = {record.date for record in (*answers.values(), *verdicts.values())}
        dates |= {manifest.date for manifest in self.released}
        date = self._today or max(filter(None, dates), default=datetime.date.today())
        draws = [
            draw
            for draw in self.magazine.store.read_lines(paths.in_both_areas(paths.DRAWS), Draw)
            if draw.episode == self.number
            and self.private.isdisjoint(t.question for t in draw.pool)
        ]
        manifest = Manifest(
            format=FORMAT,
            episode=episodes.next_id(self.magazine, self.released),
            number=self.number,
            date=date,
            previous=self.previous.digest if self.previous else None,
            draft=True,
            policy=policy.replace(rules=policy.rules.replace(primary_judge=self.judge)).disclosed(),
            models=tuple(
                with_known_temperature(model).disclosed() for model in working.models.values()
            ),
            questions=tuple(questions.values()),
            first_released=rotation.first_released(questions.values(), date, self.released),
            overrides=tuple(
                o for key, own in self.overrides.items() if key in answers for o in own
            ),
            draws=tuple(draws),
        )
        repeats = tuple(answer for answer in working.repeats if answer.question in questions)
        return Snapshot(manifest, answers, repeats, verdicts, second_verdicts={}, comparisons=())

    def _comparisons(self) -> tuple[Comparison, ...]:
        policy = self.magazine.policy
        judges = [key for key in policy.rules.llm_cross_check_policy.judges if key in policy.judges]
        eligible = {
            (c.question, c.models): c
            for c in self.magazine.comparisons
            if c.judge in judges
            and all(CellKey(model, c.question) in self.graded.verdicts for model in c.models)
            and c.judge == eligible_judge(self.graded, *c.models)
            and c.basis == self.comparison_basis(c.judge, c.question, c.models)
        }
        return tuple(eligible[key] for key in sorted(eligible))

    def _rubrics(self, snapshot: Snapshot) -> dict[str, str]:
        used = {v.judge for v in (*snapshot.verdicts.values(), *snapshot.second_verdicts.values())}
        names = {rubric_of(snapshot.policy.judge(key)) for key in used}
        names.add(PAIRWISE_RUBRIC if snapshot.comparisons else None)
        return {name: self.magazine.rubric_source(name) for name in sorted(filter(None, names))}


def relisted(snapshot: Snapshot) -> Snapshot:
    """The snapshot with a manifest that names exactly the records that it holds."""
    manifest = snapshot.manifest.replace(
        answers=listing([*snapshot.answers.values(), *snapshot.repeats]),
        verdicts=listing(snapshot.verdicts.values()),
        second_verdicts=listing(snapshot.second_verdicts.values()),
        comparisons=listing(snapshot.comparisons),
    )
    return replace(snapshot, manifest=manifest)


def _published_overrides(released: list[Manifest], policy: Policy) -> list[Override]:
    """The last override of each level ever published, while its axis keeps its scale."""
    by_digest = {manifest.digest: manifest for manifest in released}
    latest = {}
    for manifest in sorted(released, key=lambda manifest: manifest.date):
        inherited = by_digest[manifest.previous].overrides if manifest.previous else ()
        for override in manifest.overrides:
            same_scale = override.scale(policy) == override.scale(manifest.policy)
            if same_scale and override not in inherited:
                latest[override.model, override.question, override.answer, override.axis] = override
    return list(latest.values())

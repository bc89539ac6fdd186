"""A magazine from a published bundle, in which a reader can judge the same answers again."""

from pathlib import Path

from scorer.bundle.publication import Publication
from scorer.bundle.verify import verified
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.merging import Outcome
from scorer.exchange.starting import building, named_judge, starter_policy
from scorer.magazine import episodes, paths, yaml_files
from scorer.magazine.connection import Judge
from scorer.magazine.documents import Model, Site
from scorer.magazine.folder import Magazine, rubric_source
from scorer.magazine.policy import Policy
from scorer.magazine.records import Answer, Comparison, Verdict
from scorer.magazine.snapshot import Snapshot
from scorer.magazine.text import slug


def start_from_bundle(root: Path, path: Path, judge: str | None) -> Outcome:
    """The released snapshots as they are, and the newest of them as the working folder.

    The bundle's judges and models become records: it cannot choose what this machine downloads
    or calls, and its rubrics never become templates.
    """
    publication, digest = verified(path)
    if not publication.snapshots:
        raise AxyError(f"{path} holds no episode.")
    latest, outcome = publication.snapshots[-1], Outcome()
    policy = _own_policy(latest, judge)
    with building(root) as store:
        store.write("scoring.yaml", yaml_files.dump(policy.data()))
        store.write(
            "content/site.yaml", yaml_files.dump(_own_site(publication.site, digest).data())
        )
        magazine = Magazine(store.root, store)
        _add_documents(magazine, latest, publication)
        _add_records(magazine, publication)
        _keep_verdicts_current(magazine.reopen(), latest)
    outcome.added.update(
        models=len(latest.models),
        questions=len(latest.questions),
        answers=len(latest.answers),
        verdicts=len(latest.verdicts),
    )
    published = latest.policy.rules.primary_judge
    outcome.note(
        f"Verified {digest}. `axy board --judge {published}` shows the published verdicts."
    )
    return outcome


def _own_policy(latest: Snapshot, primary: str | None) -> Policy:
    """The published policy, with its judges as records and the starter's judges beside them."""
    policy, own = latest.policy, starter_policy().judges
    judges = {}
    for key, judge in policy.judges.items():
        is_own = key in own and own[key].settings() == judge.settings() and judge.kind != "manual"
        rubric = latest.manifest.rubrics.get(judge.rubric)
        if is_own and rubric in (None, rubric_source(own[key].rubric)):
            judges[key] = own[key]
        else:
            labelled_by = judge.labelled_by if judge.kind == "manual" else "model"
            judges[key] = Judge(name=judge.name, family=judge.family, labelled_by=labelled_by)
    taken = set(map(slug, judges))
    judges |= {key: judge for key, judge in own.items() if key not in taken}
    if primary:
        key, judge = named_judge(primary, judges)
        judges[key] = judge
        policy = policy.replace(rules=policy.rules.replace(primary_judge=key))
    return policy.replace(judges=judges)


def _own_site(site: Site, digest: str) -> Site:
    """What the reader builds is theirs, so it does not go out under the publisher's name."""
    source = ", ".join(filter(None, (site.publisher or site.title, site.url, f"SHA-256 {digest}")))
    credit = f"{'원자료' if site.language == 'ko' else 'Source data'}: {source}"
    return Site(title=site.title, language=site.language, notice=f"{site.notice} {credit}".strip())


def _add_documents(magazine: Magazine, latest: Snapshot, publication: Publication) -> None:
    described = {"id", "name", "maker", "description", "aliases"}
    described |= {"family", "vision", "temperature_support"}
    for model in latest.models.values():
        magazine.add_model(Model.model_validate(model.model_dump(include=described)))
    for question in latest.questions.values():
        # Named by digest, since the bundle's own names could lead out of the folder.
        files = question.image_files
        images = [publication.images[file] for file in files]
        magazine.add_question(question.replace(images=tuple(files)), images)


def _add_records(magazine: Magazine, publication: Publication) -> None:
    """Oldest first, so that the newest snapshot's records are the ones in force."""
    for file, image in publication.images.items():
        magazine.store.write(paths.released_image(file), image)
    answers: dict[str, Answer] = {}
    verdicts: dict[str, Verdict] = {}
    comparisons: dict[str, Comparison] = {}
    for snapshot in reversed(publication.snapshots):
        answers |= {a.digest: a for a in (*snapshot.answers.values(), *snapshot.repeats)}
        verdicts |= {v.digest: v for v in snapshot.verdicts.values()}
        verdicts |= {v.digest: v for v in snapshot.second_verdicts.values()}
        comparisons |= {c.digest: c for c in snapshot.comparisons}
        magazine.questions |= snapshot.questions  # retired ones have records too
    magazine.add_answers(reversed(answers.values()))
    magazine.add_verdicts(reversed(verdicts.values()))
    magazine.add_comparisons(reversed(comparisons.values()))
    for snapshot in publication.snapshots:
        if not snapshot.manifest.draft:
            episodes.save(magazine, snapshot)


def _keep_verdicts_current(magazine: Magazine, latest: Snapshot) -> None:
    """A judge that became a record has other settings, under which its verdicts would be stale."""
    working = WorkingCopy(magazine)
    magazine.add_verdicts(
        verdict.replace(basis=verdict.basis.replace(judge=now), confirms=verdict.digest)
        for verdicts in (latest.verdicts, latest.second_verdicts)
        for verdict in verdicts.values()
        if verdict.judge in magazine.policy.judges
        and verdict.basis.judge != (now := working.judge_hash(verdict.judge))
    )

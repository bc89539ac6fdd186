"""Making a magazine: empty, the sample, or from another tool's results or a published bundle.

It is built aside and moved into place, so a failure leaves nothing.
"""

import datetime
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from scorer.bundle.publication import Publication
from scorer.bundle.verify import verified
from scorer.editorial.release import Blocked, release
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.git import with_lines
from scorer.exchange.import_tools import ToolScale, merge_results, scale_of
from scorer.exchange.imported import ToolResults
from scorer.exchange.merging import ImportReport
from scorer.magazine import episodes, paths, yaml_files
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Model, Site
from scorer.magazine.folder import Magazine, rubric_source, starter_policy
from scorer.magazine.policy import Policy
from scorer.magazine.records import Answer, Comparison, Verdict
from scorer.magazine.schemas import document_schema
from scorer.magazine.snapshot import Snapshot
from scorer.magazine.store import Store
from scorer.magazine.text import sha256, slug
from scorer.models.names import resolve_name
from scorer.tables.values import storable_name

STARTER = Store(paths.STARTER)
# Each with its starter file, whose lines are added to any that the folder has already.
GIT_FILES = {".gitignore": "gitignore", ".gitattributes": "gitattributes"}
SECOND_CODER = "second"  # a second person, where the editor is the primary judge
OWN_NAMES = (paths.POLICY, paths.CONTENT, paths.PRIVATE)


def init_empty(root: Path, judge: str | None) -> None:
    title = yaml_files.dump({"title": storable_name(root.resolve().name) or "axy"})
    files = {
        paths.POLICY: _with_judge(STARTER.read_text(paths.POLICY), judge),
        paths.SITE: title.decode() + STARTER.read_text("site.yaml"),
    }
    with _new_magazine(root) as store:
        for name, text in files.items():
            # The first line gives a text editor its autocompletion.
            schema = f".schemas/{Path(name).stem}.json"
            store.write(schema, json.dumps(document_schema(Path(name).stem)).encode())
            link = f"# yaml-language-server: $schema={'../' * name.count('/')}{schema}"
            store.write(name, f"{link}\n{text}".encode())


def init_sample(root: Path, judge: str | None) -> None:
    sample = Store(paths.SHIPPED)
    with _new_magazine(root) as store:
        store.write(paths.POLICY, _with_judge(sample.read_text(paths.POLICY), judge).encode())
        for name in sample.names(f"{paths.CONTENT}/**/*"):
            if (sample.root / name).is_file():
                store.write(name, sample.read_bytes(name))


@contextmanager
def _new_magazine(root: Path) -> Iterator[Store]:
    """An empty magazine to fill, which takes its place at `root` if the block finishes."""
    root = root.resolve()
    with _scratch(root) as built:
        _refuse_taken(root, [name for name in OWN_NAMES if (root / name).exists()])
        store = Store(built)
        for name, source in GIT_FILES.items():
            store.write(name, with_lines(root / name, STARTER.read_bytes(source).splitlines()))
        store.write(".github/workflows/pages.yml", STARTER.read_bytes("pages.yml"))
        yield store
        Magazine(built)  # what was written must load
        _move_in(built, root)


@contextmanager
def _scratch(root: Path) -> Iterator[Path]:
    """Where to build, on the same disk. Its name is fixed, so what a kill left is cleared."""
    nearest = next(folder for folder in (root, *root.parents) if folder.exists())
    scratch = nearest / f".axy-init-{sha256(os.fsencode(root))[:16]}"
    lock = FileLock(scratch / "lock")
    try:
        scratch.mkdir(exist_ok=True)
        lock.acquire(timeout=0)
    except TimeoutError:
        raise AxyError(f"Another `axy init` is making a magazine in {root}.") from None
    except OSError as error:
        raise AxyError(f"Cannot make a magazine in {nearest}: {error.strerror}") from None
    try:
        Store(root).settle()  # A killed move goes back into its scratch folder.
        shutil.rmtree(built := scratch / "magazine", ignore_errors=True)
        yield built
    finally:
        lock.release()
        shutil.rmtree(scratch, ignore_errors=True)


def _refuse_taken(root: Path, taken: list[str]) -> None:
    if taken:
        raise AxyError(
            f"{root} already holds {', '.join(taken)}, and `axy init` overwrites nothing. "
            "Name a new folder."
        )


def _move_in(built: Path, root: Path) -> None:
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        built.rename(root)
        return
    store, left_out = Store(root), (paths.STATE, ".github", *GIT_FILES)
    names = [
        path.relative_to(built).as_posix()
        for pattern in (".github/*/*", "*")
        for path in built.glob(pattern)
        if path.name not in left_out
    ]
    _refuse_taken(root, [name for name in names if store.exists(name)])
    with store.transaction():
        for name in GIT_FILES:
            store.write(name, (built / name).read_bytes())
        for name in names:
            store.move((built / name).relative_to(root).as_posix(), name)


def _named_judge(name: str, judges: Mapping[str, JudgeSettings]) -> tuple[str, JudgeSettings]:
    """A listed judge or a new local one, whose path holds from inside the magazine too."""
    judge_id, judge = resolve_name(name, Path(), judges)
    if judge.model and Path(judge.model).is_file():
        judge = judge.replace(model=str(Path(judge.model).resolve()))
    return judge_id, judge


def _with_judge(source: str, name: str | None) -> str:
    """A shipped policy's text with another primary judge. Its comments stay."""
    policy = yaml_files.load(source.encode(), paths.POLICY).parse(Policy)
    if name is None or name == policy.rules.primary_judge:
        return source
    judge_id, judge = _named_judge(name, policy.judges)
    judges = {judge_id: judge}
    if judge_id == policy.rules.double_coding.judge:  # Nobody can be their own second coder.
        judges[SECOND_CODER] = JudgeSettings(labelled_by="person")
        source = re.sub(r"(double_coding:[^}]*?\bjudge: )[\w-]+", rf"\1{SECOND_CODER}", source)
    if new := {key: judge for key, judge in judges.items() if key not in policy.judges}:
        listed = yaml_files.dump({"judges": _judges_data(new)}).decode()
        source = source.replace("\njudges:\n", f"\n{listed}", 1)
    primary = yaml_files.dump({"primary_judge": judge_id}).decode().strip()
    return source.replace(f"primary_judge: {policy.rules.primary_judge}", primary, 1)


def _judges_data(judges: Mapping[str, JudgeSettings]) -> dict[str, object]:
    """Each with its kind, even where that is the default."""
    return {key: {"kind": judge.kind} | judge.data() for key, judge in judges.items()}


def init_from_tool(
    root: Path, results: ToolResults, out_of: float | None, today: datetime.date
) -> ImportReport:
    """One axis on the tool's own scale, and one episode released."""
    scale = scale_of(results, out_of)
    with _new_magazine(root) as store:
        store.write(paths.POLICY, yaml_files.dump(_imported_policy(results, scale)))
        store.write(paths.SITE, yaml_files.dump(_imported_site(results, scale)))
        magazine = Magazine(store.root, store)
        report = merge_results(magazine, results, False, magazine.policy.rules.primary_judge, scale)
        try:
            release(magazine, today, imported_from=results.tool.lower())
        except Blocked as error:
            messages = " ".join(finding.message for finding in error.findings)
            raise AxyError(f"These results cannot be released. {messages}") from None
    return report


def _imported_policy(results: ToolResults, scale: ToolScale) -> dict[str, object]:
    first_turns = {q.question.id: q.question for q in results.questions if not q.question.follows}
    sizes = Counter(question.category for question in first_turns.values())
    categories = {slug(name): name for name in sizes}
    starters = starter_policy().judges
    judge_id = f"{results.tool.lower()}-judge"
    recorded = JudgeSettings(name=f"{results.judge} ({results.tool})", labelled_by="model")
    judges = {judge_id: recorded} | {key: starters[key] for key in ("small", "tiny", "editor")}
    rules = {
        "primary_judge": judge_id,
        "questions_per_category": min(sizes.values()),
        "double_coding": {"enabled": False},
        "authority_disclosure": {
            "B": {"label": {"ko": "가져온 자료, 검증 안 함", "en": "Imported, not checked"}}
        },
        "llm_cross_check_policy": {
            "waived": f"{results.tool}에서 가져온 점수를 그대로 실었습니다."
        },
    }
    temperatures = {answer.keys.get("requested_temperature") for answer in results.answers}
    if len(temperatures) == 1 and (used := temperatures.pop()) is not None and 0 <= used <= 2:
        rules["temperature"] = used
    return {
        "version": 1,
        "axes": {"score": scale.axis(results.tool).data()},
        "default_weights": {"score": 100},
        "categories": {name: {"name": name} for name in categories.values()},
        "judges": _judges_data(judges),
        "policy": rules,
    }


def _imported_site(results: ToolResults, scale: ToolScale) -> dict[str, str]:
    rounding = " 점수는 만점의 100분의 1 단위로 반올림했습니다." if scale.rounded else ""
    return {
        "title": f"{results.tool} 결과",
        "description": f"{results.tool}에 기록된 답변과 점수를 100점 만점으로 보여 줍니다.",
        "notice": f"출처: {results.tool} 결과. 채점: {results.judge} (재채점 없음).{rounding}",
    }


def init_from_bundle(root: Path, path: Path, judge: str | None) -> ImportReport:
    """The released snapshots as they are, and the newest of them as the working folder.

    The bundle's judges and models become records: it cannot choose what this machine downloads
    or calls, and its rubrics never become templates.
    """
    publication, digest = verified(path)
    if not publication.snapshots:
        raise AxyError(f"{path} holds no episode.")
    latest, report = publication.snapshots[-1], ImportReport()
    policy = _reader_policy(latest, judge)
    with _new_magazine(root) as store:
        store.write(paths.POLICY, yaml_files.dump(policy.data()))
        store.write(paths.SITE, yaml_files.dump(_reader_site(publication.site, digest).data()))
        magazine = Magazine(store.root, store)
        _add_documents(magazine, latest, publication)
        _add_records(magazine, publication)
        _keep_verdicts_current(magazine.reopen(), latest)
    report.added.update(
        models=len(latest.models),
        questions=len(latest.questions),
        answers=len(latest.answers),
        verdicts=len(latest.verdicts),
    )
    published = latest.policy.rules.primary_judge
    report.note(f"Verified {digest}. `axy board --judge {published}` shows the published verdicts.")
    return report


def _reader_policy(latest: Snapshot, primary: str | None) -> Policy:
    """The published policy, with its judges as records and the starter's judges beside them."""
    policy, starters = latest.policy, starter_policy().judges
    judges = {}
    for key, judge in policy.judges.items():
        ours = starters[key].replace(rubric=judge.rubric) if key in starters else None
        is_bundled = _is_bundled(judge.rubric, latest.manifest.rubrics.get(judge.rubric))
        if ours and ours.settings() == judge.settings() and judge.kind != "manual" and is_bundled:
            judges[key] = ours
        else:
            labelled_by = judge.labelled_by if judge.kind == "manual" else "model"
            judges[key] = JudgeSettings(
                name=judge.name, family=judge.family, labelled_by=labelled_by
            )
    taken = set(map(slug, judges))
    judges |= {key: judge for key, judge in starters.items() if key not in taken}
    if primary:
        key, judge = _named_judge(primary, judges)
        judges[key] = judge
        policy = policy.replace(rules=policy.rules.replace(primary_judge=key))
    return policy.replace(judges=judges)


def _is_bundled(rubric: str, published: str | None) -> bool:
    try:
        return published in (None, rubric_source(rubric))
    except AxyError:
        return False


def _reader_site(site: Site, digest: str) -> Site:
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
        and verdict.basis.judge != (now := working.judge(verdict.judge).identity.settings)
    )

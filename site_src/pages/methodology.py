"""The methodology page, with the policy and the kappas as they stood at an episode."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from scorer.magazine import yaml_files
from scorer.magazine.policy import Rules
from scorer.results.agreement import LEAN_POINTS
from site_src.output import File
from site_src.pages.episode import Episode

MOST_LISTED = 30


def pages(episode: Episode) -> Iterator[File]:
    yield _page(episode, episode.urls.methodology)
    if episode.is_newest:
        yield _page(episode, "/methodology.html")


def _page(episode: Episode, address: str) -> File:
    results, policy = episode.results, episode.policy.model_dump(mode="json")
    judges = {
        key: {"kind": judge.kind} | judge.replace(fitted_on=()).data()
        for key, judge in episode.policy.judges.items()
    }
    used = {key: own for key, own in policy["categories"].items() if key in episode.categories}
    whole = policy | {"judges": judges, "categories": used}
    return episode.page(
        address,
        "methodology.html",
        corrections=episode.revisions,
        settings=list(_settings("policy", policy["policy"])),
        whole_policy=_as_yaml(json.dumps(whole)),
        history=[
            earlier
            for earlier in episode.publication.episodes.values()
            if earlier.snapshot.manifest.number <= episode.manifest.number
        ],
        stock_grades=[
            key
            for key, grade in episode.policy.rules.authority_disclosure.items()
            if grade == Rules.model_fields["authority_disclosure"].default.get(key)
        ],
        lean_points=LEAN_POINTS,
        refusals=Counter(cell.refusal for cell in results.cells.values()),
        outcomes=Counter(pair.outcome for pair in results.cross_check),
        disagreements=[p for p in results.cross_check if p.outcome == "disagrees"][:MOST_LISTED],
    )


@lru_cache(maxsize=1)  # Most episodes have the policy of the one before.
def _as_yaml(policy: str) -> str:
    return yaml_files.dump(json.loads(policy)).decode()


def _settings(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Each dotted key under this one, with its value, unless that is empty."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _settings(f"{key}.{name}", inner)
    elif value not in ([], None):
        yield key, json.dumps(value, ensure_ascii=False)

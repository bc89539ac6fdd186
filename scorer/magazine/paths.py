"""Where things lie in a magazine: the only module that spells its paths.

Each is a name within the magazine's folder, as `Store` takes it. Give "*" for an id to get a
pattern that matches them all.
"""

from pathlib import Path

from scorer.magazine.text import slug

POLICY = "scoring.yaml"
CONTENT = "content"  # published, and kept in git
PRIVATE = "private"  # private questions and their records, never in git
AREAS = (PRIVATE, CONTENT)
OWN_TEMPLATES = "templates"  # these override the shipped ones
OUTPUT = "public"  # the built site
STATE = ".axy"  # locks, caches and unfinished work, never in git
KEYS = ".env"
SOURCES = (POLICY, CONTENT, PRIVATE, OWN_TEMPLATES)  # everything that a site is built from

SITE = f"{CONTENT}/site.yaml"
MODELS = f"{CONTENT}/models"
JUDGES = f"{CONTENT}/judges"
PAGES = f"{CONTENT}/pages"
ARCHIVE = f"{CONTENT}/archive"
EPISODES = f"{CONTENT}/episodes"
LOGS = f"{CONTENT}/**/*.jsonl"  # every file that records are appended to
DRAWS = f"{CONTENT}/double-coding/draws.jsonl"
FAILED_CODINGS = f"{CONTENT}/double-coding/failed.jsonl"
PRIVATE_MARK = f"{CONTENT}/.has-private"  # tells a checkout that git left something out
SALTS = f"{PRIVATE}/salts.jsonl"

JOURNAL = f"{STATE}/journal"
REPLACED = f"{STATE}/replaced"  # files that an import replaced
SITE_CACHE = f"{STATE}/site"

_PACKAGE = Path(__file__).parents[1]
# The sample magazine and the templates: inside the wheel, or at the top of a checkout.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
TEMPLATES = SHIPPED / OWN_TEMPLATES
STARTER = TEMPLATES / "starter"  # what a new magazine begins with


def is_magazine(root: Path) -> bool:
    return (root / POLICY).is_file()


def area(private: bool) -> str:
    return PRIVATE if private else CONTENT


def private_twin(name: str) -> str:
    """Where the records of a file under content/ lie for private questions."""
    return PRIVATE + name.removeprefix(CONTENT)


def in_both_areas(name: str) -> list[str]:
    return [private_twin(name), name]


def _id(name: str) -> str:
    return name if name == "*" else slug(name)


def model(model_id: str) -> str:
    return f"{MODELS}/{model_id}.yaml"


def judge(judge_id: str) -> str:
    return f"{JUDGES}/{slug(judge_id)}.yaml"


def questions(area: str) -> str:
    return f"{area}/questions"


def answers(area: str, model_id: str) -> str:
    return f"{area}/answers/{model_id}.jsonl"


def verdicts(area: str, judge_id: str, model_id: str) -> str:
    return f"{area}/verdicts/{_id(judge_id)}/{model_id}.jsonl"


def overrides(area: str) -> str:
    return f"{area}/overrides.jsonl"


def comparisons(area: str, judge_id: str) -> str:
    return f"{area}/cross-checks/{_id(judge_id)}.jsonl"


def fitted(area: str, digest: str) -> str:
    """What a head or a house judge has learnt."""
    return f"{area}/heads/{slug(digest)}.json"


def study(judge_id: str, name: str) -> str:
    return f"{CONTENT}/studies/{_id(judge_id)}/{_id(name)}.json"


def indices(model_id: str, area: str = CONTENT) -> str:
    return f"{area}/indices/{model_id}.jsonl"


def exams(model_id: str) -> str:
    return f"{CONTENT}/exams/{model_id}.jsonl"


def article(episode: str) -> str:
    return f"{EPISODES}/{episode}/article.md"


def snapshot(episode: str, revision: int | str) -> str:
    return f"{EPISODES}/{episode}/snapshot-{revision}.json"


def released_image(file: str) -> str:
    return f"{EPISODES}/images/{file}"


def lock(name: str) -> str:
    return f"{STATE}/{slug(name)}.lock"


def run_log(name: str) -> str:
    """The outcomes so far of a study or an exam, from which an interrupted run resumes."""
    return f"{STATE}/{name}.jsonl"


def desk_notes(judge_id: str, kind: str) -> str:
    return f"{STATE}/desk/{slug(judge_id)}/{kind}.jsonl"

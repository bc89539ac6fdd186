"""Comparing two models in the working folder, and drafting the episode's article about them."""

import re
from string import Template

from scorer.editorial.draft import Draft
from scorer.errors import AxyError
from scorer.magazine import paths, yaml_files
from scorer.magazine.documents import Model, Question
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import View
from scorer.magazine.text import slug
from scorer.progress import notice
from scorer.results.compare import HeadToHead, compare, default_rival
from scorer.results.summary import Results


def compare_models(
    magazine: Magazine, name: str, other: str | None, view: View | None, with_retired: bool
) -> tuple[Results, HeadToHead]:
    """Without `other`, against the predecessor or else the best other model."""
    a, b = magazine.model(name), magazine.model(other).id if other else None
    retired = [a.id, b or a.after or a.id] if with_retired else []
    results = Results(Draft(magazine, retired=retired).graded)
    on_board = {row.model for row in results.board(view or "all").rows if row.score is not None}
    if b is None and a.id in on_board:
        b = default_rival(results, a.id, view)
        if a.after and b != a.after:
            cause = "has no score" if a.after in results.snapshot.models else "is retired"
            notice(f"Its predecessor '{a.after}' {cause}, so the best other model stands in.")
    for key in filter(None, (a.id, b)):
        if key not in results.snapshot.models:
            raise AxyError(f"'{magazine.models[key].name}' is retired, so no article can show it.")
        if key not in on_board:
            where = f" in the view {view}" if view else ""
            raise AxyError(f"'{magazine.models[key].name}' has no score{where}; see `axy status`.")
    if b is None or b == a.id:
        raise AxyError(f"Name another scored model to compare '{a.name}' with.")
    found = compare(results, a.id, b, view)
    if not found.points:
        raise AxyError("The two have no scored question in common; see `axy status`.")
    return results, found


def draft_article(magazine: Magazine, results: Results, found: HeadToHead) -> str:
    """Write the next episode's article, and return its name. Every number in it is an embed."""
    name, models = paths.article(results.snapshot.manifest.episode), results.snapshot.models
    questions = results.snapshot.questions
    by_lead = sorted(found.points, key=lambda q: (found.points[q][0] - found.points[q][1], q))
    source = (paths.STARTER / f"article.{magazine.site.language}.md").read_text("utf-8")
    body = Template(source).substitute(
        a=_as_markdown(models[found.a].name),
        b=_as_markdown(models[found.b].name),
        a_id=_as_word(models[found.a]),
        b_id=_as_word(models[found.b]),
        view=found.view,
        best=_as_word(questions[by_lead[-1]]),
        worst=_as_word(questions[by_lead[0]]),
    )
    title = yaml_files.dump({"title": f"{models[found.a].name} vs {models[found.b].name}"})
    with magazine.store.transaction():
        magazine.store.create(name, b"---\n%s---\n\n%s" % (title, body.encode()))
    return name


def _as_word(named: Model | Question) -> str:
    """For an embed: the name that the id was made from, which the editor can read."""
    word = "-".join(named.name.lower().split())
    return word if slug(word) == named.id and re.fullmatch(r"[\w.-]+", word) else named.id


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>{}$~|&]", r"\\\g<0>", " ".join(text.split()))

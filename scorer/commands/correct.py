import datetime
from difflib import SequenceMatcher
from typing import Any

import click

from scorer.commands.board import rank_range
from scorer.commands.common import (
    json_option,
    open_magazine,
    print_json,
    print_table,
    say_next,
    today_option,
)
from scorer.editorial.correct import Proposal, propose, publish
from scorer.editorial.draft import Draft
from scorer.editorial.override import (
    CellLevels,
    LevelRequest,
    preview_overrides,
    set_overrides,
    unreleased_levels,
)
from scorer.errors import AxyError
from scorer.magazine.snapshot import Correction
from scorer.magazine.text import well_formed
from scorer.results.changes import Changes
from scorer.rounding import half_up

SHOWN_WHOLE = 40  # characters


@click.command("correct")
@click.option("--reason", help="Why, as readers will see it. Without it, preview.")
@click.option("--credit", default="", help="Who pointed out the error.")
@click.option(
    "--question", "questions", metavar="Q", multiple=True, help="Take only this question's changes."
)
@click.option(
    "--override",
    "overrides",
    nargs=4,
    multiple=True,
    metavar="MODEL QUESTION AXIS LEVEL",
    help="Set a level by its name or ratio, or with AXIS `refusal` a refusal class.",
)
@click.option("--episode", metavar="ID", help="By default the latest that has what you name.")
@click.option("--all-episodes", is_flag=True, help="Also every other one that holds the same.")
@today_option
@json_option
def command(
    reason: str | None,
    credit: str,
    questions: tuple[str, ...],
    overrides: tuple[tuple[str, str, str, str], ...],
    episode: str | None,
    all_episodes: bool,
    today: datetime.date,
    as_json: bool,
) -> None:
    """Show what a mended reference or an overridden level moves, and with --reason make it so.

    A released episode gets an erratum. An override of an unreleased cell waits for its release.
    """
    draft = Draft(magazine := open_magazine(), today, retired=magazine.models)
    reason = well_formed(reason or "").strip()
    requests = [LevelRequest(*override) for override in overrides]
    levels = {} if episode or questions else unreleased_levels(draft, requests, all_episodes)
    if levels:
        _override(Draft(magazine, today), levels, reason, as_json)
    else:
        proposal = propose(draft, episode, questions, requests, all_episodes)
        correction = Correction(reason=reason, credit=well_formed(credit)) if reason else None
        _erratum(draft, proposal, correction, as_json)


def _erratum(
    draft: Draft, proposal: Proposal, correction: Correction | None, as_json: bool
) -> None:
    moved = [(c.after.snapshot.manifest, _moved(c, draft)) for c in proposal.revisions]
    if not any(rows for _, rows in moved):
        nothing = "Nothing differs from the episode. Mend a question or give --override."
        raise AxyError("\n".join(proposal.notes) or nothing)
    if correction:
        publish(draft.magazine, proposal, correction)
    if as_json:
        revisions = [
            {"episode": manifest.episode, "revision": manifest.revision, "changes": rows}
            for manifest, rows in moved
        ]
        print_json({"published": bool(correction), **revisions[0], "episodes": revisions})
    else:
        for manifest, rows in moved:
            _print_moved(rows, draft)
            step = "Published" if correction else "Add --reason TEXT to publish"
            click.echo(f"{step} {manifest.title}.")
    for note in proposal.notes:
        click.echo(note, err=True)
    if correction:
        say_next("build")


def _override(draft: Draft, levels: CellLevels, reason: str, as_json: bool) -> None:
    if not (moved := _moved(preview_overrides(draft, levels), draft)):
        raise AxyError("Nothing differs: the cell has that level already.")
    if reason:
        set_overrides(draft, levels, reason)
    if as_json:
        print_json({"published": False, "saved": bool(reason), "revision": None, "changes": moved})
    else:
        _print_moved(moved, draft)
        click.echo("Saved for the next release." if reason else "Add --reason TEXT to save it.")


def _moved(changes: Changes, draft: Draft) -> list[dict[str, Any]]:
    axes, language = changes.after.policy.axes, draft.magazine.site.language
    names = changes.after.snapshot
    values: list[tuple[str, str, object, object]] = [
        (names.question_name(c.question), c.key, c.old, c.new) for c in changes.questions
    ]
    for cell in changes.cells:
        old, new = (
            {a.axis: axes[a.axis].level_name(a.level, language) for a in side.axes}
            for side in (cell.old, cell.new)
        )
        where = names.cell_name(cell.key)
        values += [(where, "answer", "", "replaced" if cell.answer_changed else "")]
        values += [(where, f"{axis} level", old.get(axis), new[axis]) for axis in new]
        values += [(where, "refusal", cell.old.refusal, cell.new.refusal)]
        values += [(where, "points", cell.old.points, cell.new.points)]
    # Boards that counted a private question would not be the published ones.
    is_private = any(names.questions[cell.key.question].private for cell in changes.cells)
    for row in [] if is_private else changes.rows:
        where = f"{names.model_name(row.new.model)} in {row.category or row.view}"
        values += [(where, "score", row.old.score, row.new.score)]
        values += [(where, "rank", rank_range(row.old), rank_range(row.new))]
        was, now = (sorted(map(names.model_name, side.tied_with)) for side in (row.old, row.new))
        values += [(where, "tied with", was, now)]
    return [
        {"where": w, "what": what, "old": old, "new": new}
        for w, what, old, new in values
        if old != new
    ]


def _print_moved(moved: list[dict[str, Any]], draft: Draft) -> None:
    policy, language = draft.magazine.policy, draft.magazine.site.language
    headings = {f"{key} level": policy.axis_heading(key, language) for key in policy.axes}
    rows = (
        [
            row["where"],
            headings.get(row["what"], row["what"]),
            *_differing_parts(_text(row["old"]), _text(row["new"])),
        ]
        for row in moved
    )
    print_table(["Where", "What", "Old", "New"], rows)


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "-"
    if value is None or value == "":
        return "-"
    return half_up(value, ".2f") if isinstance(value, float) else " ".join(str(value).split())


def _differing_parts(old: str, new: str) -> tuple[str, str]:
    """Long texts cut down to the words that differ, each change with a few words around it."""
    if max(len(old), len(new)) <= SHOWN_WHOLE:
        return old, new
    before, after = old.split(), new.split()
    changes = list(SequenceMatcher(None, before, after, autojunk=False).get_grouped_opcodes(2))
    return (
        "… " + " … ".join(" ".join(before[c[0][1] : c[-1][2]]) for c in changes) + " …",
        "… " + " … ".join(" ".join(after[c[0][3] : c[-1][4]]) for c in changes) + " …",
    )

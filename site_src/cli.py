"""The `axy` command group. A command's module is imported only when it runs."""

import atexit
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from scorer.errors import AxyError

# Each command is `command` in the module of its name, under the package given.
STEPS = {
    "Set up": {
        "init": ("scorer", "Make a magazine: empty, the sample, or from another tool's results."),
        "add": ("scorer", "Add a model, with prices and abilities from its vendor."),
        "import": ("scorer", "Bring in questions, answers, models, verdicts or outside indices."),
        "pull": ("scorer", "Download a local model and convert it to GGUF."),
        "schema": ("scorer", "Print the JSON Schema of a YAML file, for autocompletion."),
    },
    "Collect and grade answers": {
        "run": ("scorer", "Ask, score, double-code and cross-check, under one budget."),
        "ask": ("scorer", "Collect missing answers."),
        "score": ("scorer", "Judge missing and stale cells."),
        "desk": ("site_src", "Paste answers and grade them blind, in a browser."),
        "export": ("scorer", "Write a blind grading sheet or the results as a table."),
        "confirm": ("scorer", "Keep imported answers and manual verdicts after a typo."),
    },
    "Check the grades": {
        "status": ("scorer", "Say what is missing, stale, failing or due."),
        "review": ("scorer", "Rank the grades and questions that a person should check."),
        "board": ("scorer", "Show the table for the working folder."),
        "double-code": ("scorer", "Have a second judge code a random sample, and report kappa."),
        "cross-check": ("scorer", "Have another family's judge compare answers in both orders."),
    },
    "Publish": {
        "compare": ("scorer", "Set two models head to head, and draft the article."),
        "release": ("site_src", "Check the gates and freeze an episode."),
        "build": ("site_src", "Render released episodes to public/."),
        "serve": ("site_src", "Preview the site, rebuilding on change."),
        "verify": ("site_src", "Check a built site or its data bundle, offline."),
        "correct": ("scorer", "Overrule a judge, or publish an erratum."),
        "rotate": ("scorer", "Retire questions that are due and reveal private ones."),
    },
    "Judge lab and exams": {
        "calibrate": ("scorer", "Measure judges against people's votes."),
        "fit": ("scorer", "Make a judge from your grades or people's votes."),
        "exam": ("scorer", "Run a multiple-choice set."),
    },
}
COMMANDS = {name: entry for step in STEPS.values() for name, entry in step.items()}

_DISK_FULL = "Free some space and run the command again; nothing that was saved is lost."
REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EROFS: "This command has to write there; use a folder that you can write to.",
}


@contextmanager
def _plain_errors() -> Iterator[None]:
    """What a user can mend becomes a message and exit status 1. Click sees to a closed pipe."""
    try:
        yield
    except AxyError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        if error.errno == errno.EPIPE:
            raise
        place = f"{error.filename}: " if error.filename else ""
        remedy = f". {REMEDIES[error.errno]}" if error.errno in REMEDIES else ""
        raise click.ClickException(f"{place}{error.strerror or error}{remedy}") from error
    except MemoryError:
        raise click.ClickException("Out of memory. Nothing that was saved is lost.") from None


class LazyGroup(click.Group):
    """Lists, completes and suggests commands from stand-ins that hold only their summaries."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, (_, summary) in COMMANDS.items():
            self.add_command(click.Command(name, short_help=summary))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for step, commands in STEPS.items():
            with formatter.section(step):
                formatter.write_dl([(n.ljust(width), says) for n, (_, says) in commands.items()])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        module = "import_" if name == "import" else name.replace("-", "_")
        return name, importlib.import_module(f"{COMMANDS[name][0]}.commands.{module}").command, rest

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_errors():
            return super().invoke(ctx)


@click.group("axy", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "root",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The magazine's folder; the current one by default.",
)
@click.version_option(package_name="axy")
@click.pass_context
def axy(ctx: click.Context, root: Path) -> None:
    """Run a small, honest LLM benchmark and publish it as a magazine."""
    ctx.obj = root


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # A C locale would garble Hangul in arguments and paths.
        os.execv(
            sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "site_src", *sys.argv[1:]]
        )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A command builds many long-lived records and few cycles, so collect seldom, and not at exit.
    gc.set_threshold(1_000_000, 50, 50)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every package.
    # The matrices are small, and NumPy's idle threads would spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    axy(prog_name="axy")

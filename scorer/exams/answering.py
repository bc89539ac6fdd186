"""Getting a reply to each prompt from whoever takes the exam, so that a stopped run resumes."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scorer.errors import AxyError
from scorer.exams import local
from scorer.exams.local import Replies
from scorer.exams.prompts import ExamPrompt, Wording
from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.connection import Connection, as_path
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.store import Store
from scorer.magazine.text import fingerprint
from scorer.models.finish_reasons import NO_ANSWER, is_only_reasoning
from scorer.models.gguf.files import cache_folder, weights_hash
from scorer.models.messages import Failure, Job, Message, Reply, Request
from scorer.models.names import named_contestants, resolve_name
from scorer.models.runner import Runner, Work
from scorer.thinking import split_thinking

_NOT_SENT = Failure("not sent", kind="skipped")


@dataclass(frozen=True)
class Candidate:
    name: str
    """As the user gave it."""
    connection: Connection
    root: Path
    magazine: Magazine | None
    contestant: Model | None
    """The magazine's model on whose page the result belongs."""

    @property
    def scratch(self) -> Store:
        """Where replies wait for a resumed run, out of git and out of the current folder."""
        if self.magazine and (self.contestant or not self.connection.is_local):
            return self.magazine.store
        return Store(cache_folder().parent)


def find_candidate(name: str, root: Path, layout: str | None) -> Candidate:
    """`root` need not be a magazine, unless it was named with `-C`."""
    magazine = Magazine(root) if root != Path() or paths.is_magazine(root) else None
    models = list(magazine.models.values()) if magazine else []
    judges = magazine.policy.judges if magazine else {}
    _, connection = resolve_name(name, root, judges, models)
    if (kind := connection.kind) in ("manual", "house"):
        raise AxyError(f"'{name}' cannot be asked: its `kind` is {kind}. Give it a connection")
    if isinstance(connection, Model):
        contestant: Model | None = connection
    elif named := named_contestants(name, judges, models):
        contestant = named[0]
    else:
        same = [model for model in models if _is_same(model, connection, root)]
        contestant = same[0] if len(same) == 1 else None
    if layout:
        connection = connection.replace(layout=layout)
    return Candidate(name, connection, root, magazine, contestant)


def _is_same(model: Model, connection: Connection, root: Path) -> bool:
    """Whether a contestant is reached the same way, or lists the name among its aliases."""

    def reach(c: Connection) -> tuple[object, ...]:
        place = (root / as_path(c.model or "")).resolve()
        return c.kind, place, c.file, c.base_url, c.parameters

    return reach(model) == reach(connection) or connection.model in model.aliases


class Attempt(Record):
    prompt: str
    """A hash of the prompt."""
    text: str
    """The reply; with logits, the likeliest letter."""
    date: datetime.date
    truncated: bool = False
    cut_off: bool = False
    provenance: dict[str, str]


class ExamAnswering(Work[str, Reply]):
    """Its items are the prompts' hashes."""

    def __init__(
        self,
        candidate: Candidate,
        wording: Wording,
        prompts: Sequence[ExamPrompt],
        label: str,
        log: str,
        today: datetime.date,
        fresh: bool,
    ) -> None:
        self.label, self.store, self.locks = label, candidate.scratch, [log]
        self._connection, self._wording = candidate.connection, wording
        self._log = paths.run_log(log)
        self._today, self._fresh = today, fresh
        self._hashes = [fingerprint(prompt.text) for prompt in prompts]
        self._prompts = dict(zip(self._hashes, prompts, strict=True))
        self._outcomes: dict[str, Attempt | Failure] = {}
        self.reused = 0
        """How many replies the log already had."""

    @property
    def attempts(self) -> list[Attempt | Failure]:
        """Each prompt's attempt, or why there is none."""
        return [self._outcomes.get(key, _NOT_SENT) for key in self._hashes]

    def missing(self) -> list[str]:
        kept = [] if self._fresh else self.store.read_lines(self._log, Attempt)
        self._outcomes = {a.prompt: a for a in kept if a.text or not a.cut_off}
        self.reused = sum(key in self._outcomes for key in self._hashes)
        return [key for key in self._prompts if key not in self._outcomes]

    def attempt(self, items: Sequence[str], runner: Runner) -> Replies:
        for key, outcome in self._replies(items, runner):
            if isinstance(outcome, Reply) and is_only_reasoning(outcome):
                outcome = Failure(NO_ANSWER)
                runner.receipt.note(self._connection, outcome)
            yield key, outcome

    def _replies(self, items: Sequence[str], runner: Runner) -> Replies:
        connection, prompts = self._connection, {key: self._prompts[key] for key in items}
        if not connection.is_local:
            jobs = (
                Job(key, connection, Request((Message("user", prompt.text),), temperature=0))
                for key, prompt in prompts.items()
            )
            return ((job.key, reply) for job, reply in runner.send(jobs))
        if self._wording.generate:
            return local.generate(prompts, connection, runner, self._wording.chain_of_thought)
        return local.compare_letters(prompts, connection, runner)

    def save(self, item: str, outcome: Reply | Failure) -> None:
        if isinstance(outcome, Failure):
            self._outcomes[item] = outcome
            return
        self._outcomes[item] = attempt = Attempt(
            prompt=item,
            text=split_thinking(outcome.text)[0],
            date=self._today,
            truncated=outcome.truncated,
            cut_off=outcome.cut_off,
            provenance=outcome.provenance,
        )
        self.store.append(self._log, [attempt])


def log_name(candidate: Candidate, dry_run: bool) -> str:
    """A name that changes with what a reply depends on besides its prompt."""
    connection = candidate.connection
    if connection.is_local:
        weights = weights_hash(connection, candidate.root, fetch=not dry_run)
        return f"exam-{fingerprint(weights, connection.layout, connection.max_tokens)}"
    keys = {"kind", "model", "base_url", "parameters", "max_tokens", "temperature_support"}
    return f"exam-{fingerprint(connection.model_dump(mode='json', include=keys))}"

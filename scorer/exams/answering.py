"""Getting a reply to each prompt, and keeping it so that a stopped run goes on where it was."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from scorer.exams.candidate import Candidate
from scorer.exams.prompts import Outcome, Prompt, Wording
from scorer.magazine.base import Record
from scorer.magazine.text import fingerprint
from scorer.models.gguf.files import fetch_source, find_source
from scorer.models.messages import Failure, Message, Request
from scorer.models.runner import Job, Runner
from scorer.models.thinking import split_thinking
from scorer.progress import track


class Attempt(Record):
    prompt: str
    """A hash of the prompt."""
    text: str
    """The reply; with logits, the likeliest letter."""
    date: datetime.date
    truncated: bool = False
    cut_off: bool = False
    provenance: dict[str, str]


@dataclass
class Answerer:
    candidate: Candidate
    wording: Wording
    runner: Runner
    today: datetime.date
    fresh: bool = False
    reused: int = 0
    """How many replies the journal already had."""

    def answer(self, prompts: Sequence[Prompt], label: str) -> list[Attempt | Failure]:
        """Each prompt's attempt, or why there is none."""
        hashes = [fingerprint(prompt.text) for prompt in prompts]
        store, name = self.candidate.scratch, f"exam-{self._identity()}"
        journal = f".axy/{name}.jsonl"
        with self.runner.claim(store, [name]):
            kept = [] if self.fresh else store.read_lines(journal, Attempt)
            attempts: dict[str, Attempt | Failure] = {attempt.prompt: attempt for attempt in kept}
            self.reused += sum(key in attempts for key in hashes)
            missing = {k: p for k, p in zip(hashes, prompts, strict=True) if k not in attempts}
            for key, reply, truncated in track(self._outcomes(missing), len(missing), label):
                if isinstance(reply, Failure):
                    attempts[key] = reply
                else:
                    attempts[key] = attempt = Attempt(
                        prompt=key,
                        text=split_thinking(reply.text)[0],
                        date=self.today,
                        truncated=truncated,
                        cut_off=reply.cut_off,
                        provenance=reply.provenance,
                    )
                    store.append(journal, [attempt])
        return [attempts[key] for key in hashes]

    def _identity(self) -> str:
        """What a reply depends on besides its prompt."""
        connection = self.candidate.connection
        if connection.kind == "gguf":
            locate = find_source if self.runner.dry_run else fetch_source
            source = locate(connection, self.candidate.root)
            return fingerprint(source and source.sha256, connection.layout, connection.max_tokens)
        keys = {"kind", "model", "base_url", "parameters", "max_tokens", "temperature_support"}
        return fingerprint(connection.model_dump(mode="json", include=keys))

    def _outcomes(self, prompts: Mapping[str, Prompt]) -> Iterator[Outcome]:
        connection, root = self.candidate.connection, self.candidate.root
        if connection.kind != "gguf" or self.runner.dry_run:
            jobs = (
                Job(key, connection, Request((Message("user", prompt.text),), temperature=0))
                for key, prompt in prompts.items()
            )
            yield from (Outcome(job.key, reply) for job, reply in self.runner.run(jobs))
        elif prompts:
            from scorer.exams import local

            for outcome in (
                local.generate(prompts, connection, root, self.wording.chain_of_thought)
                if self.wording.generate
                else local.compare_letters(prompts, connection, root)
            ):
                if isinstance(outcome.reply, Failure):
                    self.runner.receipt.note(connection, outcome.reply)
                yield outcome

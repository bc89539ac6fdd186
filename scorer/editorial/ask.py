"""Asking contestants what they have not yet answered, and recording each answer as it arrives."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine.cell import Cell, asked_hash, thread
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.text import fingerprint
from scorer.models import costs
from scorer.models.messages import Failure, Message, Reply, Request
from scorer.models.runner import Job, Runner
from scorer.models.thinking import split_thinking
from scorer.progress import Tally, track

NO_ANSWER = "reasoning left no room for an answer; raise `max_tokens` in the model's file"
# Stands in for an earlier answer when a dry run estimates the next turn.
_LIKELY_ANSWER = "x" * costs.TOKENS_A_REPLY * costs.BYTES_A_TOKEN
# Most APIs reject an empty turn.
_EMPTY_TURN = "(no answer)"


class Sample(NamedTuple):
    key: CellKey
    repeat: int


def contestants(magazine: Magazine, names: Sequence[str]) -> list[Model]:
    """The named models, or else every active one that axy can reach."""
    named = {model.id: model for model in map(magazine.model, names)}
    for model in named.values():
        if not model.active:
            raise AxyError(f"'{model.name}' is retired; set `active: true` in its file to ask it")
        if model.kind == "manual":
            raise AxyError(
                f"'{model.name}' is manual. Paste its answers at `axy desk`, import them with "
                f"`axy import answers`, or give a `kind` in content/models/{model.id}.yaml."
            )
    models = (named or magazine.models).values()
    return [model for model in models if model.active and model.kind != "manual"]


def ask(magazine: Magazine, names: Sequence[str], limit: int | None, runner: Runner) -> Tally:
    models = contestants(magazine, names)
    locks = (f"ask-{model.id}" for model in models)
    with runner.claim(magazine.store, locks):
        return _Round(WorkingCopy(magazine), models, limit, runner).run()


class _Round:
    """A later turn is asked as soon as the answer to the one before it has arrived."""

    def __init__(
        self, working: WorkingCopy, models: list[Model], limit: int | None, runner: Runner
    ) -> None:
        self.working, self.runner = working, runner
        self.cells = dict(working.cells)
        missing = self._missing({model.id for model in models})
        self.samples = missing[:limit]
        self.tally = Tally(beyond_limit=len(missing) - len(self.samples))
        self.ready: dict[str, list[Sample]] = defaultdict(list)
        self.held: dict[CellKey, list[Sample]] = defaultdict(list)
        for sample in self.samples:
            before = self._key_before(sample.key)
            if before and before not in self.cells:
                self.held[before].append(sample)
            else:
                self.ready[sample.key.model].append(sample)

    def _missing(self, models: set[str]) -> list[Sample]:
        """Scored answers come before repeats, and what failed last time after the rest."""
        working = self.working
        have = {Sample(key, 0) for key in working.cells}
        have |= {Sample(answer.key, answer.repeat) for answer in working.repeats}
        have |= {  # A repeat that arrived although its scored answer did not.
            Sample(a.key, a.repeat)
            for a in working.magazine.answers
            if a.repeat and not a.failure and a.key not in working.cells and self._is_fresh(a)
        }
        missing = [
            Sample(key, repeat)
            for repeat in range(working.policy.rules.samples_per_question)
            for key in working.expected
            if key.model in models and Sample(key, repeat) not in have
        ]
        return sorted(missing, key=lambda sample: self._thread_failed(sample.key))

    def _is_fresh(self, answer: Answer) -> bool:
        question = self.working.questions.get(answer.question)
        return bool(question and answer.asked == asked_hash(question, self._previous(answer.key)))

    def _thread_failed(self, key: CellKey) -> bool:
        turns = thread(self.working.questions[key.question], self.working.questions)
        return any(CellKey(key.model, turn.id) in self.working.failed_answers for turn in turns)

    def _key_before(self, key: CellKey) -> CellKey | None:
        follows = self.working.questions[key.question].follows
        return CellKey(key.model, follows) if follows else None

    def _previous(self, key: CellKey) -> Cell | None:
        before = self._key_before(key)
        return self.cells.get(before) if before else None

    def run(self) -> Tally:
        batches = (map(self._job, samples) for samples in self.ready.values())
        for job, outcome in track(self.runner.run(*batches), len(self.samples), "Asking"):
            key, repeat = job.key
            if self.runner.dry_run:
                answer = Answer(model=key.model, question=key.question, text=_LIKELY_ANSWER)
            elif isinstance(outcome, Reply) or outcome.attempted:
                answer = self._record(job, outcome)
            else:
                continue
            if not (answer.failure or repeat):
                self.cells[key] = Cell(
                    self.working.questions[key.question], answer, self._previous(key)
                )
                for sample in self.held.pop(key, ()):
                    self.runner.add(self._job(sample))
        self.tally.left = len(self.samples) - self.tally.done - self.tally.failed
        return self.tally

    def _job(self, sample: Sample) -> Job[Sample]:
        key, working = sample.key, self.working
        request = Request(
            messages=tuple(self._conversation(key)),
            temperature=working.policy.rules.temperature,
            seed=int(fingerprint(*key, sample.repeat), 16) % (2**31 - 1) + 1,  # an int32 above 0
            private=working.questions[key.question].private,
        )
        return Job(sample, working.models[key.model], request)

    def _conversation(self, key: CellKey) -> Iterator[Message]:
        if previous := self._previous(key):
            yield from self._conversation(previous.key)
            said, _ = split_thinking(previous.answer.text)
            yield Message("assistant", said if said.strip() else _EMPTY_TURN)
        question = self.working.questions[key.question]
        images = tuple(self.working.magazine.images(question))
        yield Message("user", question.prompt.strip(), images)

    def _record(self, job: Job[Sample], outcome: Reply | Failure) -> Answer:
        key, repeat = job.key
        answer = Answer(
            model=key.model,
            question=key.question,
            repeat=repeat,
            source="asked",
            asked=asked_hash(self.working.questions[key.question], self._previous(key)),
            date=datetime.date.today(),
            requested_temperature=job.request.temperature,
            usage=outcome.usage,
        )
        if isinstance(outcome, Failure):
            answer = answer.replace(failure=outcome.reason)
        else:
            answer = _with_reply(answer, outcome)
            if answer.failure:
                self.runner.receipt.note(job.connection, Failure(answer.failure))
        self.working.magazine.add_answers([answer])
        self.tally.failed += bool(answer.failure)
        self.tally.done += not answer.failure
        return answer


def _with_reply(answer: Answer, reply: Reply) -> Answer:
    text, thinking = split_thinking(reply.text)
    reasoning = "\n\n".join(filter(None, (reply.reasoning, thinking)))
    unanswered = not (text.strip() or reply.blocked) and bool(reply.cut_off or reasoning)
    return answer.replace(
        failure=NO_ANSWER if unanswered else None,
        text=text,
        reasoning=reasoning,
        finish_reason=reply.finish_reason,
        cut_off=reply.cut_off,
        blocked=reply.blocked,
        applied_temperature=reply.applied_temperature,
        seed=reply.seed,
        provenance=reply.provenance,
    )

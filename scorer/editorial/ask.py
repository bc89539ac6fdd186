"""Asking contestants what they have not yet answered, and recording each answer as it arrives."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.cell import Cell, asked_hash, previous_turn, thread
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, CellKey, Usage
from scorer.magazine.text import fingerprint
from scorer.models import costs
from scorer.models.finish_reasons import NO_ANSWER, is_only_reasoning
from scorer.models.http.endpoint import max_tokens
from scorer.models.messages import Failure, Job, Message, Reply, Request
from scorer.models.runner import Runner, Work
from scorer.thinking import split_thinking

# Most APIs reject an empty turn.
_EMPTY_TURN = "(no answer)"


class WantedAnswer(NamedTuple):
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
                f"`axy import answers`, or give a `kind` in {paths.model(model.id)}."
            )
    models = (named or magazine.models).values()
    return [model for model in models if model.active and model.kind != "manual"]


class Asking(Work[WantedAnswer, Answer]):
    label = "Asking"

    def __init__(
        self,
        magazine: Magazine,
        models: list[Model],
        questions: Sequence[str] = (),
        samples: int | None = None,
    ) -> None:
        """By default every question, and as many answers to each as the policy says."""
        self.store, self.locks = magazine.store, [f"ask-{model.id}" for model in models]
        self.working, self.models = WorkingCopy(magazine), {model.id for model in models}
        self.samples = samples or magazine.policy.rules.samples_per_question
        self.questions = {magazine.question(name).id for name in questions or magazine.questions}

    @cached_property
    def cells(self) -> dict[CellKey, Cell]:
        """The answers in force, and those that this run has got."""
        return dict(self.working.cells)

    def missing(self) -> list[WantedAnswer]:
        """Scored answers come before repeats, and what failed last time after the rest."""
        working = self.working
        have = {
            WantedAnswer(key, repeat)
            for key in working.expected
            if key.model in self.models
            for repeat in working.in_force(key, self._previous(key))
        }
        turns = {  # A follow-up cannot be asked before the turns that lead to it.
            turn.id
            for key in self.questions & working.questions.keys()
            for turn in thread(working.questions[key], working.questions)
        }
        missing = [
            WantedAnswer(key, repeat)
            for repeat in range(self.samples)
            for key in working.expected
            if key.model in self.models
            and key.question in (self.questions if repeat else turns)
            and WantedAnswer(key, repeat) not in have
        ]
        return sorted(missing, key=lambda wanted: self._thread_failed(wanted.key))

    def _thread_failed(self, key: CellKey) -> bool:
        turns = thread(self.working.questions[key.question], self.working.questions)
        return any(CellKey(key.model, turn.id) in self.working.failed_answers for turn in turns)

    def _previous(self, key: CellKey) -> Cell | None:
        return previous_turn(self.cells, key.model, self.working.questions[key.question])

    def attempt(
        self, items: Sequence[WantedAnswer], runner: Runner
    ) -> Iterator[tuple[WantedAnswer, Answer | Failure]]:
        """A later turn is asked as soon as the answer to the one before it has arrived."""
        ready: dict[str, list[WantedAnswer]] = defaultdict(list)
        held: dict[CellKey, list[WantedAnswer]] = defaultdict(list)
        for wanted in items:
            follows = self.working.questions[wanted.key.question].follows
            if follows and not self._previous(wanted.key):
                held[CellKey(wanted.key.model, follows)].append(wanted)
            else:
                ready[wanted.key.model].append(wanted)
        likely = {model: self._expect(model, runner) for model in ready if runner.dry_run}
        for job, reply in runner.send(*(map(self._job, own) for own in ready.values())):
            key, repeat = job.key
            outcome = likely.get(key.model, reply)
            if isinstance(outcome, Reply) and is_only_reasoning(outcome):
                outcome = Failure(NO_ANSWER, usage=outcome.usage, reply=outcome)
                runner.receipt.note(job.connection, outcome)
            if isinstance(outcome, Failure):
                yield job.key, outcome
                continue
            yield job.key, (answer := self._answer(job.key, outcome))
            if not repeat:
                question = self.working.questions[key.question]
                self.cells[key] = Cell(question, answer, self._previous(key))
                for wanted in held.pop(key, ()):
                    runner.add(self._job(wanted))

    def _expect(self, model_id: str, runner: Runner) -> Reply:
        """A stand-in as long as the model's answers, or else its predecessor's or anyone's."""
        model = self.working.models[model_id]
        answers = [answer for answer in self.working.magazine.answers if not answer.failure]
        answers = [answer for answer in answers if answer.usage] or answers
        own = ([a for a in answers if a.model == like] for like in (model.id, model.after))
        past = next(filter(None, own), answers)
        sizes = [len(a.text.encode()) for a in past] or [costs.TOKENS_A_REPLY * costs.BYTES_A_TOKEN]
        size = max(sum(sizes) // len(sizes), 1)
        by_size = Usage(output_tokens=size // costs.BYTES_A_TOKEN)  # for pasted and imported ones
        is_own = any(answer.contestant == model.contestant for answer in past)
        runner.expect(model, (answer.usage or by_size for answer in past), is_own=is_own)
        return Reply("x" * size)

    def save(self, item: WantedAnswer, outcome: Answer | Failure) -> None:
        if isinstance(outcome, Failure):
            answer = self._answer(item, outcome.reply or Reply(""))
            outcome = answer.replace(failure=outcome.reason, usage=outcome.usage)
        self.working.magazine.add_answers([outcome])

    def _job(self, wanted: WantedAnswer) -> Job[WantedAnswer]:
        key, working = wanted.key, self.working
        request = Request(
            messages=tuple(self._conversation(key)),
            temperature=working.policy.rules.temperature,
            seed=int(fingerprint(*key, wanted.repeat), 16) % (2**31 - 1) + 1,  # an int32 above 0
            private=working.questions[key.question].private,
        )
        return Job(wanted, working.models[key.model], request)

    def _conversation(self, key: CellKey) -> Iterator[Message]:
        if previous := self._previous(key):
            yield from self._conversation(previous.key)
            said, _ = split_thinking(previous.answer.text)
            yield Message("assistant", said if said.strip() else _EMPTY_TURN)
        question = self.working.questions[key.question]
        images = tuple(self.working.magazine.images(question))
        yield Message("user", question.prompt.strip(), images)

    def _answer(self, wanted: WantedAnswer, reply: Reply) -> Answer:
        key, (text, thinking) = wanted.key, split_thinking(reply.text)
        model = self.working.models[key.model]
        return Answer(
            model=key.model,
            question=key.question,
            repeat=wanted.repeat,
            source="asked",
            asked=asked_hash(self.working.questions[key.question], self._previous(key)),
            contestant=model.contestant,
            date=datetime.date.today(),
            requested_temperature=self.working.policy.rules.temperature,
            text=text,
            reasoning="\n\n".join(filter(None, (reply.reasoning, thinking))),
            finish_reason=reply.finish_reason,
            cut_off=reply.cut_off,
            max_tokens=max_tokens(model, None) if reply.cut_off else None,
            blocked=reply.blocked,
            applied_temperature=reply.applied_temperature,
            seed=reply.seed,
            web_search=reply.web_search,
            citations=reply.citations,
            usage=reply.usage,
            provenance=reply.provenance,
        )

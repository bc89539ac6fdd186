"""The judge that writes its verdict as JSON, whether hosted or run in process under a grammar."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from scorer.judges import parsing
from scorer.judges.case import Case, Judgement, Preference
from scorer.judges.judge import CasePairs, Cases, Compared, Graded
from scorer.judges.parsing import Unreadable
from scorer.judges.rubric import Prompt, RubricJudge
from scorer.models import costs
from scorer.models.http.dialect import Json
from scorer.models.http.vendors import traits_of
from scorer.models.messages import Failure, Job, Message, Reply, Request
from scorer.models.runner import Runner

T = TypeVar("T")
# A small model under a grammar may never close a string of its own accord.
LOCAL_STRING_CHARACTERS = 160
LOCAL_MAX_TOKENS = 2048
_CUT_OFF = "was cut off; raise the judge's `max_tokens`"


class WrittenJudge(RubricJudge):
    reading = "generate"

    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        rubric, sees_images = self.rubric, self.settings.vision
        axes, with_refusal = rubric.axes, not rubric.overall

        def request(case: Case) -> Request:
            facts = len(rubric.facts(case))
            form = parsing.verdict_format(axes, with_refusal, facts)
            schema = parsing.verdict_schema(axes, with_refusal, self._longest_string(), facts)
            return self._request(case, rubric.prompt(case, sees_images), form, schema)

        def parse(index: int, reply: Reply) -> Judgement:
            answer, facts = cases[index].answer, len(rubric.facts(cases[index]))
            given = parsing.parse_verdict(_text(reply), axes, with_refusal, answer, facts)
            distributions = parsing.level_distributions(reply.tokens, given.levels, axes)
            found = Judgement.of(axes, distributions, given, reply.provenance, reply.usage)
            return rubric.on_given_axes(found)

        return self._collect(((i, request(case)) for i, case in cases.items()), parse, runner)

    def _compare(self, pairs: CasePairs, runner: Runner) -> Compared:
        rubric, sees_images = self.pairwise_rubric, self.settings.vision

        def request(first: Case, second: Case) -> Request:
            case = replace(first, private=first.private or second.private)
            prompt = rubric.pair_prompt(first, second, sees_images)
            schema = parsing.winner_schema(self._longest_string())
            return self._request(case, prompt, parsing.WINNER_FORMAT, schema)

        def parse(index: int, reply: Reply) -> Preference:
            answers = [case.answer for case in pairs[index]]
            winner = parsing.parse_winner(_text(reply), answers)
            return Preference(winner, reply.provenance, reply.usage)

        return self._collect(((i, request(*pair)) for i, pair in pairs.items()), parse, runner)

    def _collect(
        self,
        requests: Iterable[tuple[int, Request]],
        parse: Callable[[int, Reply], T],
        runner: Runner,
    ) -> Iterator[tuple[int, T | Failure]]:
        """Each request's parsed reply. One that cannot be read is asked for once more."""
        jobs = (Job(index, self.settings, request) for index, request in requests)
        first_replies: dict[int, Reply] = {}
        for job, outcome in runner.send(jobs):
            first = first_replies.pop(job.key, None)
            if isinstance(outcome, Failure):
                yield job.key, outcome
                continue
            if first:
                outcome = replace(outcome, usage=costs.total(first.usage, outcome.usage))
            try:
                value = parse(job.key, outcome)
            except Unreadable as error:
                if first is None:
                    first_replies[job.key] = outcome
                    runner.add(job._replace(request=_again(job.request, str(error))))
                    continue
                problem = _CUT_OFF if outcome.cut_off else error
                failure = Failure(f"asked twice, and the verdict {problem}", usage=outcome.usage)
                runner.receipt.note(self.settings, failure)
                yield job.key, failure
            else:
                yield job.key, value

    def _request(self, case: Case, prompt: Prompt, form: str, schema: Json) -> Request:
        images = case.images if self.settings.vision else ()
        return Request(
            system=prompt.shared + form,
            messages=(Message("user", (prompt.question + prompt.answer).rstrip(), images),),
            temperature=0,
            max_tokens=LOCAL_MAX_TOKENS if self.settings.is_local else None,
            schema=schema,
            logprobs=self._reads_logprobs(),
            private=case.private,
        )

    def _longest_string(self) -> int | None:
        judge = self.settings
        bounded = judge.is_local or traits_of(judge).has_grammar
        return LOCAL_STRING_CHARACTERS if bounded else None

    def _reads_logprobs(self) -> bool:
        """Many vendors reject the field, so `auto` sends it only to servers known to have it."""
        judge = self.settings
        known = judge.reading == "auto" and traits_of(judge).has_logprobs
        return judge.kind == "openai" and (known or judge.reading == "logits")


def _text(reply: Reply) -> str:
    if reply.blocked:
        raise Unreadable("was blocked by the judge's vendor")
    # An object in the midst of a cut-off reply may be a draft that was about to be revised.
    if reply.cut_off and not reply.text.rstrip().endswith("}"):
        raise Unreadable("was too long")
    return reply.text


def _again(request: Request, problem: str) -> Request:
    """The same prompt would get the same reply at temperature 0, so say what was wrong."""
    message = request.messages[-1]
    reminder = f"\n\nYour last verdict {problem}. Reply with only the JSON object, and be brief."
    return replace(request, messages=(message._replace(text=message.text + reminder),))

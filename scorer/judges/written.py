"""Judges that write their verdict as JSON, whether hosted or run in process under a grammar."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from scorer.judges.case import Case, Prompt
from scorer.judges.parsing import Unreadable
from scorer.magazine.connection import Judge
from scorer.models import costs
from scorer.models.http.dialect import Json
from scorer.models.http.endpoint import vendor_of
from scorer.models.messages import Failure, Message, Reply, Request
from scorer.models.runner import Job, Runner

T = TypeVar("T")
# A small model under a grammar may never close a string of its own accord.
LOCAL_STRING_CHARACTERS = 160
LOCAL_MAX_TOKENS = 2048


class Written(NamedTuple, Generic[T]):
    value: T
    reply: Reply


@dataclass(frozen=True)
class Form(Generic[T]):
    """What the judge is asked to write, and how the reply to the case of an index is read."""

    description: str
    schema: Json
    parse: Callable[[int, str], T]


def longest_string(judge: Judge) -> int | None:
    bounded = judge.kind == "gguf" or judge.vendor in ("llama-server", "llama-cpp-python")
    return LOCAL_STRING_CHARACTERS if bounded else None


def collect(
    prompts: Iterable[tuple[int, Case, Prompt]], form: Form[T], judge: Judge, runner: Runner
) -> Iterator[tuple[int, Written[T] | Failure]]:
    """Each prompt's parsed reply. One that cannot be read is asked for once more."""
    jobs = (Job(i, judge, _request(case, prompt, form, judge)) for i, case, prompt in prompts)
    first_replies: dict[int, Reply] = {}
    for job, outcome in runner.run(jobs):
        first = first_replies.pop(job.key, None)
        if isinstance(outcome, Failure):
            yield job.key, outcome
            continue
        if first:
            outcome = replace(outcome, usage=costs.total(first.usage, outcome.usage))
        try:
            value = form.parse(job.key, _text(outcome))
        except Unreadable as error:
            problem = "was cut off; raise the judge's `max_tokens`" if outcome.cut_off else error
            if first is None:
                first_replies[job.key] = outcome
                runner.add(job._replace(request=_again(job.request, str(error))))
            else:
                failure = Failure(f"asked twice, and the verdict {problem}", usage=outcome.usage)
                runner.receipt.note(judge, failure)
                yield job.key, failure
        else:
            yield job.key, Written(value, outcome)


def _request(case: Case, prompt: Prompt, form: Form[T], judge: Judge) -> Request:
    images = case.images if judge.vision else ()
    return Request(
        system=prompt.shared + form.description,
        messages=(Message("user", (prompt.question + prompt.answer).rstrip(), images),),
        temperature=0,
        max_tokens=LOCAL_MAX_TOKENS if judge.kind == "gguf" else None,
        schema=form.schema,
        logprobs=_reads_logprobs(judge),
        private=case.private,
    )


def _reads_logprobs(judge: Judge) -> bool:
    """Many vendors reject the field, so `auto` sends it only to servers known to have it."""
    known = judge.reading == "auto" and vendor_of(judge) in ("vllm", "llama-server")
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

"""What a head sees of an answer: one short prompt, and the model's states pooled over it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorer.judges.case import Case
from scorer.magazine.text import fingerprint
from scorer.models.gguf.choices import too_long
from scorer.models.gguf.hidden_states import StateReader, States
from scorer.models.gguf.model import LocalModel
from scorer.models.gguf.native import Tokens
from scorer.models.gguf.tokenizer import join
from scorer.models.gguf.tree import common_length
from scorer.models.messages import Failure, Message

TASK = "Judge whether the response answers the question correctly, completely and helpfully."
QUESTION, REFERENCE, RESPONSE = "\n\nQuestion:\n", "\n\nReference:\n", "\n\nResponse:\n"
ASK, REPLY = "\n\nIs this a good response?", "The response is"
POOLING = "unit states: mean, maximum and minimum over the answer, and mean over the closing words"
PROMPT = fingerprint(TASK, QUESTION, REFERENCE, RESPONSE, ASK, REPLY, POOLING)


class Features(NamedTuple):
    by_depth: NDArray[np.float32]
    tokens: int


def lead_in(case: Case, with_reference: bool) -> str:
    """The prompt up to the answer."""
    earlier = "".join(f"{QUESTION}{q.strip()}{RESPONSE}{a.strip()}" for q, a in case.earlier)
    known = "\n".join([case.reference, *(f"- {fact}" for fact in case.facts)]).strip()
    reference = f"{REFERENCE}{known}" if with_reference and known else ""
    return f"{TASK}{earlier}{QUESTION}{case.question.strip()}{reference}{RESPONSE}"


def extract(
    model: LocalModel, cases: Sequence[Case], depths: Sequence[int], with_reference: bool
) -> Iterator[tuple[int, Features | Failure]]:
    """Each case's position and features, a question's answers in a row. None may be empty."""
    plain = model.vocabulary.plain
    opening, turn_end = _around_turn(model)
    ending = join(plain(ASK, continues=True), turn_end, plain(REPLY, continues=True))
    texts = [lead_in(case, with_reference) for case in cases]
    with closing(StateReader(model.weights, depths)) as reader:
        for index in sorted(range(len(cases)), key=texts.__getitem__):
            before = join(opening, plain(texts[index], continues=True))
            answer = plain(cases[index].answer.strip(), continues=True)
            tokens = join(before, answer, ending)
            if len(tokens) > model.context_limit:
                yield index, too_long(len(tokens), model.context_limit)
                continue
            pooled = _pool(reader.read(tokens, len(before)), max(len(answer), 1))
            if np.isfinite(pooled).all():
                yield index, Features(pooled, len(tokens))
            else:
                yield index, Failure("the model's states are not numbers; try another `layout`")


def _around_turn(model: LocalModel) -> tuple[Tokens, Tokens]:
    """What the chat template puts before a user's text, and between it and the reply."""
    one, other = (model.chat.tokens([Message("user", text)]) for text in ("Judge", "Rate"))
    after = common_length(one[::-1], other[::-1])
    return one[: common_length(one, other)], one[len(one) - after :]


def _pool(states: States, answer_length: int) -> NDArray[np.float32]:
    """States are scaled to one size first, since a few tokens' are hundreds of times larger."""
    states /= np.sqrt(np.einsum("dtw,dtw->dt", states, states) / states.shape[2])[..., None]
    answer, ending = states[:, :answer_length], states[:, answer_length:]
    return np.hstack([answer.mean(1), answer.max(1), answer.min(1), ending.mean(1)])

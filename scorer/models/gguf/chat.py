"""Conversations in a model's own chat template."""

import re
from collections.abc import Sequence
from functools import cache

from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from scorer.errors import AxyError
from scorer.models.gguf.native import Tokens
from scorer.models.gguf.vocabulary import Vocabulary, join
from scorer.models.messages import Message

# Stands for a turn's text while the template is rendered, so that the template never sees it.
_SLOT = re.compile("\ue000(\\d+)\ue001")
# For a base model, which has no template.
TRANSCRIPT = (
    "{% for message in messages %}{{ message.role | capitalize }}: {{ message.content }}\n\n"
    "{% endfor %}Assistant:"
)


class Chat:
    def __init__(self, template: str | None, vocabulary: Vocabulary) -> None:
        self._template = template or TRANSCRIPT
        self._vocabulary = vocabulary

    def tokens(
        self, messages: Sequence[Message], system: str = "", thinking: bool = False
    ) -> Tokens:
        """The conversation up to where the reply begins. Every turn's text is untrusted."""
        vocabulary = self._vocabulary
        texts = [system, *(message.text for message in messages)]
        roles = tuple(message.role for message in messages)
        frame = _frame(
            self._template, vocabulary.bos_text, vocabulary.eos_text, roles, bool(system), thinking
        )
        tokens = vocabulary.mixed(
            (texts[int(part)], False) if index % 2 else (part, True)
            for index, part in enumerate(_SLOT.split(frame))
        )
        has_opening = tokens[: len(vocabulary.opening)].tolist() == vocabulary.opening
        return tokens if has_opening else join(vocabulary.opening, tokens)


@cache
def _frame(
    template: str, bos: str, eos: str, roles: tuple[str, ...], has_system: bool, thinking: bool
) -> str:
    """The rendered template, with slot 0 for the system text and the turns from slot 1."""
    system, *slots = (f"\ue000{index}\ue001" for index in range(len(roles) + 1))
    turns = [{"role": role, "content": slot} for role, slot in zip(roles, slots, strict=True)]
    attempts = [turns]
    if has_system:
        # Some templates refuse or drop a system turn; its text then opens the first turn.
        folded = turns[0] | {"content": f"{system}\n\n{slots[0]}"}
        attempts = [[{"role": "system", "content": system}, *turns], [folded, *turns[1:]]]
    problem = "it leaves out a turn"
    for attempt in attempts:
        try:
            render = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
            options = {} if thinking else {"enable_thinking": False}
            frame = render(messages=attempt, **options).prompt  # type: ignore[arg-type]
        except Exception as error:  # A template is a program, and may raise anything.
            problem = str(error)
            continue
        if all(turn["content"] in frame for turn in attempt):
            opens_thought = frame.rstrip().endswith("<think>")
            return f"{frame}</think>\n\n" if opens_thought and not thinking else frame
    raise AxyError(f"The model's chat template does not work: {problem}")

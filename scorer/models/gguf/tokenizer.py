"""Text and conversations as tokens, such that text from outside never becomes a control token."""

import ctypes
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from scorer.errors import AxyError
from scorer.magazine.text import well_formed
from scorer.models.gguf.native import Tokens
from scorer.models.messages import Message
from scorer.thinking import THOUGHT_ENDS, THOUGHT_MARKS, thought_opened_by, trailing_headers

Json = dict[str, Any]
_SPECIAL = (
    llama_cpp.LLAMA_TOKEN_ATTR_CONTROL
    | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
    | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
)


def join(*parts: Tokens | Sequence[int]) -> Tokens:
    return np.concatenate([np.asarray(part, np.int32) for part in parts])


class Vocabulary:
    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        self.pointer: Any = llama_cpp.llama_model_get_vocab(model)
        self.size: int = llama_cpp.llama_vocab_n_tokens(self.pointer)
        bos, eos = llama_cpp.llama_vocab_bos(self.pointer), llama_cpp.llama_vocab_eos(self.pointer)
        self.bos_text, self.eos_text = self._spelling(bos), self._spelling(eos)
        self.opening: list[int] = [bos] if llama_cpp.llama_vocab_get_add_bos(self.pointer) else []
        self._bos = bos
        special = (token for token in range(self.size) if self._attributes(token) & _SPECIAL)
        # Some vocabularies list runs of spaces as special. Those are ordinary text.
        spelled = ((self._spelling(token), token) for token in special)
        self._controls = {text: token for text, token in spelled if len(text.strip(" \t\n▁")) > 1}
        longest_first = sorted(self._controls, key=len, reverse=True)
        self._control = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        self._line_break = self._tokenize("\n")

    def _attributes(self, token: int) -> int:
        return int(llama_cpp.llama_vocab_get_attr(self.pointer, token))

    def _spelling(self, token: int) -> str:
        if token < 0:
            return ""
        spelling: bytes = llama_cpp.llama_vocab_get_text(self.pointer, token)
        return spelling.decode(errors="replace")

    def _tokenize(self, text: str) -> Tokens:
        data = well_formed(text).encode()
        # At worst each byte is a token, and a space is spelled in three.
        room = np.empty(3 * len(data) + 8, np.int32)
        target: Any = room.ctypes.data_as(llama_cpp.llama_token_p)
        count = llama_cpp.llama_tokenize(
            self.pointer, data, len(data), target, len(room), False, False
        )
        return room[:count].copy()

    def _tokenize_within(self, text: str) -> Tokens:
        """Without the space that SentencePiece puts before a text."""
        tokens, lead = self._tokenize("\n" + text), len(self._line_break)
        kept_apart = np.array_equal(tokens[:lead], self._line_break)
        return tokens[lead:] if kept_apart else self._tokenize(text)

    def plain(self, text: str, continues: bool = False) -> Tokens:
        """Text as ordinary tokens. `continues` says that other text comes just before it."""
        # llama.cpp matches user-defined tokens such as <think> even with special tokens off,
        # so the text is cut inside every spelling of one.
        cuts = [0]
        while found := self._control.search(text, cuts[-1]):
            cuts.append(found.start() + 1)
        first, *rest = (text[a:b] for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True))
        opening = self._tokenize_within(first) if continues else self._tokenize(first)
        return join(opening, *map(self._tokenize_within, rest))

    def raw(self, text: str) -> Tokens:
        """A whole prompt with no template."""
        tokens = join(self.opening, self.plain(text))
        return tokens if len(tokens) else join([self._bos])

    def mixed(self, segments: Iterable[tuple[str, bool]]) -> Tokens:
        """Tokens of (text, trusted) segments. Only trusted ones may spell control tokens."""
        texts, controls = [""], []
        for text, trusted in segments:
            first, *rest = self._control.split(text) if trusted else [text]
            texts[-1] += first
            controls += [self._controls[spelling] for spelling in rest[::2]]
            texts += rest[1::2]
        for index, control in enumerate(controls):
            if self._attributes(control) & llama_cpp.LLAMA_TOKEN_ATTR_LSTRIP:
                texts[index] = texts[index].rstrip()
            if self._attributes(control) & llama_cpp.LLAMA_TOKEN_ATTR_RSTRIP:
                texts[index + 1] = texts[index + 1].lstrip()
        rest_tokens = (join([c], self.plain(t)) for c, t in zip(controls, texts[1:], strict=True))
        return join(self.plain(texts[0]), *rest_tokens)

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.pointer, token))

    def text(self, tokens: Tokens | Sequence[int]) -> str:
        """What the tokens spell, with control tokens written out."""
        pieces = []
        buffer = ctypes.create_string_buffer(1024)
        for token in map(int, tokens):
            size = llama_cpp.llama_token_to_piece(self.pointer, token, buffer, len(buffer), 0, True)
            pieces.append(buffer.raw[:size])
        return b"".join(pieces).decode(errors="replace")


# Stands for a turn's text while the template is rendered, so that the template never sees it.
_SLOT = re.compile("\ue000(\\d+)\ue001")
# For a base model, which has no template.
TRANSCRIPT = (
    "{% for message in messages %}{{ message.role | capitalize }}: {{ message.content }}\n\n"
    "{% endfor %}Assistant:"
)

# The variables with which templates switch reasoning off.
NO_THINKING = {"enable_thinking": False, "skip_reasoning": True}
AFTER_CLOSING = {"</think>": "\n\n", "</thought>": "\n\n", "<|im_end|>": "\n"}


class Chat:
    def __init__(self, template: str | None, vocabulary: Vocabulary, parameters: Json) -> None:
        """`parameters` become the template's variables, as a server's `chat_template_kwargs` do."""
        nested = parameters.get("chat_template_kwargs")
        self._variables = parameters | (nested if isinstance(nested, dict) else {})
        self._template = template or TRANSCRIPT
        self._vocabulary = vocabulary
        self._frame = cache(self._make_frame)

    def tokens(
        self, messages: Sequence[Message], system: str = "", thinking: bool = False
    ) -> Tokens:
        """The conversation up to the reply, or without `thinking` up to the answer's first word.

        Every turn's text is untrusted.
        """
        vocabulary = self._vocabulary
        texts = [system, *(message.text for message in messages)]
        roles = tuple(message.role for message in messages)
        frame = self._frame(roles, bool(system), thinking)
        tokens = vocabulary.mixed(
            (texts[int(part)], False) if index % 2 else (part, True)
            for index, part in enumerate(_SLOT.split(frame))
        )
        has_opening = tokens[: len(vocabulary.opening)].tolist() == vocabulary.opening
        return tokens if has_opening else join(vocabulary.opening, tokens)

    def _make_frame(self, roles: tuple[str, ...], has_system: bool, thinking: bool) -> str:
        """The rendered template, with slot 0 for the system text and the turns from slot 1."""
        system, *slots, answer = (f"\ue000{index}\ue001" for index in range(len(roles) + 2))
        turns = [{"role": role, "content": slot} for role, slot in zip(roles, slots, strict=True)]
        attempts = [turns]
        if has_system:
            # Some templates refuse or drop a system turn; its text then opens the first turn.
            folded = turns[0] | {"content": f"{system}\n\n{slots[0]}"}
            attempts = [[{"role": "system", "content": system}, *turns], [folded, *turns[1:]]]
        variables = ({} if thinking else NO_THINKING) | self._variables
        for attempt in attempts:
            try:
                frame = self._render(attempt, variables, attempt)
                break
            except AxyError:
                if attempt is attempts[-1]:
                    raise
        if thinking:
            return frame
        before_answer = None
        with suppress(AxyError):
            finished = [*attempt, {"role": "assistant", "content": answer}]
            answered = self._render(finished, variables, [turns[-1], finished[-1]])
            before_answer = answered.partition(slots[-1])[2].partition(answer)[0]
        conversation, last_slot, before_reply = frame.rpartition(slots[-1])
        return conversation + last_slot + _up_to_answer(before_reply, before_answer)

    def _render(self, turns: list[Json], variables: Json, needed: list[Json]) -> str:
        vocabulary, prompts = self._vocabulary, turns[-1]["role"] == "user"
        try:
            render = Jinja2ChatFormatter(
                self._template, vocabulary.eos_text, vocabulary.bos_text, prompts
            )
            frame: str = render(messages=turns, **variables).prompt  # type: ignore[arg-type]
        except Exception as error:  # A template is a program, and may raise anything.
            raise AxyError(f"The model's chat template does not work: {error}") from error
        if not all(turn["content"] in frame for turn in needed):
            raise AxyError("The model's chat template does not work: it leaves out a turn")
        return frame


def _up_to_answer(before_reply: str, before_answer: str | None) -> str:
    """What has to follow the user's text for the next token to be the answer's first.

    A template's prompt for a reply may stop inside a role header or an open thought. How the same
    template writes a finished answer, if it can, shows what is missing.
    """
    if opening := thought_opened_by(before_reply):
        closing = THOUGHT_MARKS[opening]
        before_reply += closing + AFTER_CLOSING.get(closing, "")
    if opening or before_reply.rstrip().endswith(THOUGHT_ENDS):
        headers = trailing_headers(before_answer or "")
        return before_reply if headers in before_reply else before_reply + headers
    if before_answer is None or thought_opened_by(before_answer):
        raise AxyError(
            "The model's chat template does not show where an answer begins, so a level cannot "
            "be read there. Choose another model, or run this one behind llama-server."
        )
    before_answer = before_answer.rstrip(" ")  # A word's token carries its own space.
    for length in range(len(before_answer), 0, -1):
        if before_answer[:length].strip() and before_reply.endswith(before_answer[:length]):
            return before_reply + before_answer[length:]
    return before_answer

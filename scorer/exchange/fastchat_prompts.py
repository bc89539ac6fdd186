"""The conversation inside a FastChat judge's prompt, in MT-Bench's wording or KoMT-Bench's."""

import re

_USER = re.compile(r"\n\n### (?:User|사용자):\n")
_ASSISTANT = re.compile(r"\n\n### (?:Assistant|어시스턴트) A:\n")
_TALK = re.compile(
    r"<\|(?:The Start of Assistant A's Conversation with User|어시스턴트 A와 [^|\n]*시작)\|>"
)
_QUESTION = re.compile(r"^\[(?:Question|사용자 질문)\]\n", re.MULTILINE)
_REFERENCE = re.compile(r"\n\n\[(?:The Start of Reference Answer|참조용 답변 시작)\]\n")
_ANSWER = re.compile(r"\n\[(?:The Start of Assistant's Answer|어시스턴트 답변 시작)\]\n")


def exchanges(prompt: str, first_answer: str | None = None) -> list[tuple[str, str]]:
    """Each turn's question and answer, or nothing if the prompt has another form.

    A first answer may itself hold the markers between turns, so it is given where known.
    """
    body, _, closing = prompt.rstrip().rpartition("\n")
    if closing.startswith("<|") and (talk := _TALK.search(body)):
        return _two_turns(body[talk.end() :].removesuffix("\n"), first_answer or "")
    if closing.startswith("[") and (answer := _ANSWER.search(body + "\n")):
        question = _QUESTION.split(body[: answer.start()], 1)[-1]
        return [(_REFERENCE.split(question, 1)[0].strip(), body[answer.end() :])]
    return []


def _two_turns(talk: str, first_answer: str) -> list[tuple[str, str]]:
    if not (opening := _USER.match(talk)) or not (reply := _ASSISTANT.search(talk)):
        return []
    known = len(first_answer) if talk.startswith(first_answer, reply.end()) else 0
    follow_up = _USER.search(talk, reply.end() + known)
    if not follow_up or not (last := _ASSISTANT.search(talk, follow_up.end())):
        return []
    return [
        (talk[opening.end() : reply.start()], talk[reply.end() : follow_up.start()]),
        (talk[follow_up.end() : last.start()], talk[last.end() :]),
    ]

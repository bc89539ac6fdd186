"""The JSON that a judge is asked to write, and reading it out of whatever the judge wrote."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from scorer.judges.case import REFUSAL, Winner
from scorer.judges.rubric import FACTS, OVERALL
from scorer.magazine.policy import Axis
from scorer.magazine.records import FACT_MARKS, REFUSALS, FactMark, Grade, Refusal
from scorer.magazine.text import nfc, well_formed
from scorer.models.http.dialect import Json
from scorer.models.messages import Token
from scorer.thinking import split_thinking

WINNERS: dict[str, Winner] = {"A": "first", "B": "second", "tie": "tie"}
REASON_CHARACTERS = 2000
# Bounds the work on a reply that is nothing but braces.
MOST_OBJECTS = 200
MENDED_CHARACTERS = 20_000

_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)  # Judges put raw line ends in strings.
_STRING_OR_TRAILING_COMMA = re.compile(r'"(?:[^"\\]|\\.)*+"?|,(?=\s*[}\]])', re.DOTALL)
# A JSON escape, or else a stray backslash. Beside stray ones, \frac and \times are TeX too.
_BACKSLASH = re.compile(r'(\\(?:["\\/n]|[bfrt](?![a-z])|u[0-9a-fA-F]{4}))|\\')
_BARE_RATING = re.compile(r"\s*(?:(?:rating|score):\s*)?\[*(\d{1,3})\]*(?:\s*/\s*10)?\.?\s*", re.I)


class Unreadable(Exception):
    """The message completes "the verdict ...", and never repeats the judge's own text."""


def _object(properties: Json) -> Json:
    """Within what every vendor's strict mode accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _text(longest: int | None) -> Json:
    return {"type": "string"} | ({"maxLength": longest} if longest else {})


def verdict_schema(
    axes: Mapping[str, Axis], with_refusal: bool, longest: int | None, facts: int = 0
) -> Json:
    """`longest` bounds each string, which only a local grammar supports."""
    mark = {
        "fact": {"type": "integer"},
        "quote": _text(longest),
        "mark": {"type": "string", "enum": list(FACT_MARKS)},
    }
    # Without a count, all of a vendor's requests share one schema, and so its prompt cache.
    count = {"minItems": facts, "maxItems": facts} if longest else {}
    properties = {FACTS: {"type": "array", "items": _object(mark)} | count} if facts else {}
    properties |= {
        key: _object(
            {
                "reason": _text(longest),
                "quote": _text(longest),
                "level": {"type": "integer", "enum": [*range(1, len(axis.grading_levels) + 1)]},
            }
        )
        for key, axis in axes.items()
    }
    refusal = {REFUSAL: {"type": "string", "enum": list(REFUSALS)}}
    return _object(properties | refusal if with_refusal else properties)


def verdict_format(axes: Mapping[str, Axis], with_refusal: bool, facts: int = 0) -> str:
    """The schema in words, since many servers never show it to the model."""
    fields = [
        f'{json.dumps(key, ensure_ascii=False)}: {{"reason": "...", "quote": "...", '
        f'"level": <1 to {len(axis.grading_levels)}>}}'
        for key, axis in axes.items()
    ]
    if with_refusal:
        fields.append(f'"refusal": {_one_of(REFUSALS)}')
    if facts:
        mark = f'{{"fact": <its number>, "quote": "...", "mark": {_one_of(FACT_MARKS)}}}'
        fields.insert(0, f'"{FACTS}": [{mark}, <and so on, for every fact in order from 1>]')
    return (
        f"Reply with one JSON object and nothing else:\n{{{', '.join(fields)}}}\n"
        '"reason" is one or two sentences in the language of the question. "quote" is a short '
        'passage copied exactly from the answer, or "" if none applies.'
    )


def _one_of(words: Sequence[str]) -> str:
    return f"<{' or '.join(map(json.dumps, words))}>"


def winner_schema(longest: int | None) -> Json:
    return _object({"reason": _text(longest), "winner": {"type": "string", "enum": list(WINNERS)}})


WINNER_FORMAT = (
    "Reply with one JSON object and nothing else:\n"
    '{"reason": "...", "winner": <"A" or "B" or "tie">}'
)


def parse_verdict(
    text: str, axes: Mapping[str, Axis], with_refusal: bool, answer: str, facts: int = 0
) -> Grade:
    text, _ = split_thinking(text)
    if OVERALL in axes and not with_refusal and (bare := _BARE_RATING.fullmatch(text)):
        data: Json = {OVERALL: bare[1]}
    else:
        data = _last_object(text, list(axes), [answer])
    entries = {key: _entry(data, key) for key in axes}
    plain = _spaced(answer)
    quotes = {key: _string(entry, "quote") for key, entry in entries.items()}
    return Grade(
        levels={key: _level(entries[key], key, axis) for key, axis in axes.items()},
        refusal=_refusal(data) if with_refusal else "none",
        reasons={key: why for key, entry in entries.items() if (why := _string(entry, "reason"))},
        quotes={key: found for key, q in quotes.items() if (found := _quoted(q, answer, plain))},
        facts=_fact_marks(data.get(FACTS), facts, answer, plain),
    )


def _fact_marks(entries: object, count: int, answer: str, plain: str) -> tuple[FactMark, ...]:
    """A mark that is unreadable, or has no certain place, is left out, and the levels stand."""
    if not isinstance(entries, list):
        return ()
    given = [entry if isinstance(entry, dict) else {"mark": entry} for entry in entries]
    numbers = [str(entry.get("fact")) for entry in given]
    wanted = [str(number) for number in range(1, count + 1)]
    if len(given) == count and sorted(numbers) != sorted(wanted):
        numbers = wanted
    elif not {*numbers} <= {*wanted}:
        return ()
    marks = dict.fromkeys(wanted, FactMark())
    for number, entry in zip(numbers, given, strict=True):
        for mark in FACT_MARKS:
            if mark == _string(entry, "mark").lower():
                quote = "" if mark == "missing" else _string(entry, "quote")
                marks[number] = FactMark(mark=mark, quote=_quoted(quote, answer, plain))
    return tuple(marks.values()) if any(fact.mark for fact in marks.values()) else ()


def parse_winner(text: str, answers: Sequence[str]) -> Winner:
    given = _string(_last_object(split_thinking(text)[0], ["winner"], answers), "winner")
    for name, winner in WINNERS.items():
        if given.lower() == name.lower():
            return winner
    raise Unreadable('names no winner of "A", "B" and "tie"')


def _objects(text: str) -> Iterator[tuple[Json, str]]:
    """Each outermost JSON object in the text, with its spelling."""
    end = 0
    for tries, start in enumerate(m.start() for m in _OBJECT_START.finditer(text)):
        if tries == MOST_OBJECTS:
            raise Unreadable("is buried in too many JSON objects")
        if start >= end and (found := _object_at(text, start)):
            data, end = found
            yield data, text[start:end]


def _object_at(text: str, start: int) -> tuple[Json, int] | None:
    """The object that starts here and where it ends, despite stray backslashes and commas."""
    with suppress(ValueError, RecursionError):
        return _DECODER.raw_decode(text, start)
    written = text[start : start + MENDED_CHARACTERS]
    mended = _STRING_OR_TRAILING_COMMA.sub(_mend, written)
    try:
        data, end = _DECODER.raw_decode(mended)
    except (ValueError, RecursionError):
        return None
    after = written.split("}", mended.count("}", 0, end))[-1]  # Mending touches no brace.
    return data, start + len(written) - len(after)


def _mend(found: re.Match[str]) -> str:
    if found[0] == ",":
        return ""
    return _BACKSLASH.sub(lambda escape: escape[1] or "\\\\", found[0])


def _last_object(text: str, keys: Sequence[str], answers: Sequence[str]) -> Json:
    """The judge's last word. A verdict that it merely repeats from an answer is not its own."""
    found: list[tuple[Json, str]] = []
    for outer, spelling in _objects(text):
        wrapped = [value for value in outer.values() if isinstance(value, dict)]
        found += [(data, spelling) for data in (outer, *wrapped) if data.keys() & keys][:1]
    for data, spelling in reversed(found):
        alone = text.replace(spelling, "", 1).strip().strip("`").strip() in ("", "json")
        if alone or not any(_squeezed(spelling) in _squeezed(answer) for answer in answers):
            return data
    raise Unreadable("is not the JSON object that was asked for")


def _entry(data: Json, key: str) -> Json:
    if key not in data:
        raise Unreadable(f"has no {key}")
    entry = data[key]
    return entry if isinstance(entry, dict) else {"level": entry}


def _level(entry: Json, key: str, axis: Axis) -> int:
    level, top = entry.get("level"), len(axis.grading_levels)
    if isinstance(level, str) and re.fullmatch(r"\s*[0-9]{1,3}\s*", level):
        level = int(level)
    if (
        isinstance(level, bool)
        or not isinstance(level, int | float)
        or level not in range(1, top + 1)
    ):
        raise Unreadable(f"gives {key} no level from 1 to {top}")
    return int(level)


def _refusal(data: Json) -> Refusal:
    given = re.sub(r"[ -]", "_", _string(data, REFUSAL).lower())
    for number, refusal in enumerate(REFUSALS, 1):
        if given == refusal or repr(data.get(REFUSAL)) == str(number):
            return refusal
    raise Unreadable(f"gives no refusal class of {', '.join(REFUSALS)}")


def _string(entry: Json, key: str) -> str:
    value = entry.get(key)
    return well_formed(value[:REASON_CHARACTERS]).strip() if isinstance(value, str) else ""


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _quoted(quote: str, answer: str, spaced_answer: str) -> str:
    """The passage as the answer spells it, allowing only for other spacing; or nothing."""
    if quote in answer:
        return quote
    if _spaced(quote := nfc(quote)) not in spaced_answer:
        return ""
    found = re.search(r"\s+".join(map(re.escape, quote.split())), answer)
    return found[0] if found else ""


def level_distributions(
    tokens: Sequence[Token], levels: Mapping[str, int], axes: Mapping[str, Axis]
) -> dict[str, tuple[float, ...]]:
    """Each axis's probabilities, from the alternatives to the token that wrote its level."""
    text = "".join(token.text for token in tokens)
    owners = [token for token in tokens for _ in token.text]
    written = list(re.finditer(r'(?<!\\)"level"\s*:\s*"?(\d+)', text))[-len(axes) :]
    if [int(match[1]) for match in written] != list(levels.values()):
        return {}
    distributions, start = {}, 0
    for (key, axis), match in zip(axes.items(), written, strict=True):
        if json.dumps(key, ensure_ascii=False) not in text[start : match.start()]:
            return {}  # The axes came in another order.
        start = match.end()
        weights = dict.fromkeys(map(str, range(1, len(axis.grading_levels) + 1)), 0.0)
        for alternative, logprob in owners[match.start(1)].alternatives.items():
            if (digits := alternative.strip(' \n:",}')) in weights:
                weights[digits] += math.exp(min(logprob, 0))
        # Past nine levels a first token no longer tells 1 from 10.
        if len(weights) < 10 and weights[str(levels[key])]:
            distributions[key] = tuple(w / sum(weights.values()) for w in weights.values())
    return distributions

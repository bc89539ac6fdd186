"""LaTeX formulas in Markdown: telling them from prices, and typesetting them as MathML."""

import re
from contextlib import suppress
from html import escape

from math_core import LatexError, LatexToMathML

from scorer.magazine.text import HANGUL

LONGEST_FORMULA = 2_000
# An inline formula cannot wrap, so past this length it may have to scroll on a phone.
_WIDE = 16

_SOME = f"{{1,{LONGEST_FORMULA}}}"
_DELIMITED = re.compile(
    rf"\\\((?P<parentheses>.{_SOME}?)\\\)"
    rf"|\\\[(?P<brackets>.{_SOME}?)\\\]"
    rf"|\$\$(?P<dollars>.{_SOME}?)\$\$"
    rf"|(?P<environment>\\begin\{{.{_SOME}?\\end\{{(?:equation|align|gather)\*?\}})"
    rf"|(?<![A-Za-z0-9$])\$(?P<dollar>(?:\\.|[^\\$\n]){_SOME}+)\$(?![A-Za-z0-9${{])",
    re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]{2}")
_OPERATOR = re.compile(r"[=<>^_+*/\\]")
_NUMBER = re.compile(r"\d[\d,.]*")
# Between the signs of two prices stands an amount with words, or something that ends in a dash.
_PRICE = re.compile(r"\d[\d,.]*+(?:$|.*[A-Za-z]{2})|.*[-–~+/(,]$")

# A few macros can expand to gigabytes.
_MACRO = re.compile(r"\\(?:[a-z]*command|[a-z]?def|let)(?![A-Za-z])")
# Any other element is a link, or hides what it holds.
_UNWANTED = re.compile(
    r"<(?!/|(?:math|mi|mn|mo|mtext|mspace|mrow|mfrac|msqrt|mroot|msu[bp]|msubsup|munder|mover"
    r"|munderover|mmultiscripts|mprescripts|mtable|mtr|mtd|menclose|mpadded|mstyle|b|i|code)\b)"
)
_ALIGNED = re.compile(r' style="[^"]*?text-align: (left|right)[^"]*"')
_STYLE_OR_ID = re.compile(r' (?:style|id)="[^"]*"')
_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def match(text: str, start: int, end: int) -> re.Match[str] | None:
    """The formula that opens at `start`, with its delimiters."""
    found = _DELIMITED.match(text, start, end)
    return found if found and _is_formula(found.lastgroup, found[found.lastindex or 0]) else None


def _is_formula(delimiter: str | None, latex: str) -> bool:
    """Markdown also writes a plain bracket with a backslash, and a dollar sign may be money."""
    if _COMMAND.search(latex):
        return True
    if delimiter == "brackets":
        return bool(_OPERATOR.search(latex)) or "\n" in latex
    if delimiter != "dollar":
        return bool(_OPERATOR.search(latex)) or not HANGUL.search(latex)
    if HANGUL.search(latex) or latex[0].isspace() != latex[-1].isspace() or latex.isspace():
        return False
    return bool(_NUMBER.fullmatch(latex)) or not _PRICE.match(latex.strip())


def typeset(formula: re.Match[str]) -> str:
    """MathML that loads and hides nothing, or else the formula as it was typed."""
    latex = formula[formula.lastindex or 0].strip()
    is_block = formula.lastgroup not in ("parentheses", "dollar")
    mathml = ""
    if not _MACRO.search(latex):
        with suppress(LatexError, UnicodeError):
            mathml = _converter.convert_with_local_state(_as_meant(latex), displaystyle=is_block)
    if not mathml or _UNWANTED.search(mathml):
        return f"<code>{escape(formula[0])}</code>"
    # The pages' Content Security Policy allows no style attribute.
    mathml = _STYLE_OR_ID.sub("", _ALIGNED.sub(r' class="align-\1"', mathml))
    mathml = re.sub("<mi>([가-힣])</mi>", r"<mtext>\1</mtext>", mathml)
    mathml = mathml.replace("<math", f'<math alttext="{escape(" ".join(latex.split()))}"', 1)
    if is_block or len(latex) > _WIDE:
        return f'<span class="formula{" block" * is_block}" tabindex="0">{mathml}</span>'
    return mathml


def _as_meant(latex: str) -> str:
    """LaTeX would take % for a comment, reject $5, space 1,000 apart, join words, number lines."""
    latex = re.sub(r"(?<!\\)(%|\$(?=\d))", r"\\\1", latex)
    latex = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "{,}", latex)
    latex = re.sub("(?<=[가-힣]) (?=[가-힣])", "~", latex)
    return re.sub(r"\{(equation|align|gather)\}", r"{\1*}", latex)

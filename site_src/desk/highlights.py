"""Marking figures in the answer, the facts and the reference. It is a text match, not a grade."""

from collections.abc import Callable

from markupsafe import Markup

from scorer.figures import Figure, match_figures, read_figures, states
from scorer.magazine.cell import Cell
from site_src.html_text import HtmlText


class FigureHighlighter:
    """A figure that both sides give has the same `data-figure` on both."""

    def __init__(self, cell: Cell, answer: Markup) -> None:
        question = cell.question
        text = HtmlText(answer).text
        self._match = match_figures(cell.prompts, question.reference, question.facts, text)
        self._others = {(f.kind, f.unit, f.value) for f in self._match.others if f.kind != "number"}

    def in_answer(self, rendered: Markup) -> Markup:
        def attributes(figure: Figure) -> str:
            is_other = (figure.kind, figure.unit, figure.value) in self._others
            return self._found(figure) or ('class="figure-other"' if is_other else "")

        return _wrap_figures(rendered, attributes)

    def in_reference(self, rendered: Markup) -> Markup:
        def attributes(figure: Figure) -> str:
            if any(states(figure, wanted) for wanted in self._match.missed):
                return 'class="figure-missed"'
            return self._found(figure)

        return _wrap_figures(rendered, attributes)

    def _found(self, figure: Figure) -> str:
        for index, wanted in enumerate(self._match.found):
            if states(figure, wanted):
                return f'class="figure-found" data-figure="{index}"'
        return ""


def _wrap_figures(rendered: Markup, attributes: Callable[[Figure], str]) -> Markup:
    """Put a span around each figure that gets attributes."""
    page = HtmlText(rendered)
    by_place: dict[int, str] = {}
    for figure in read_figures(page.text):
        if given := attributes(figure):
            by_place |= dict.fromkeys(range(figure.start, figure.end), given)
    return page.wrapped("span", by_place)

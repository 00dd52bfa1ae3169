"""The outline of a document's games, and the ranges that can be folded."""

from collections.abc import Iterator

from lsprotocol import types

from starnotation.checking.verdict import Verdict
from starnotation.lsp.document import Document
from starnotation.lsp.section import CheckedGame, Section
from starnotation.notation.split import tokens_in
from starnotation.problems.problem import Span
from starnotation.problems.wording import one_line, shortened
from starnotation.rules.board import COLOURS

_Fold = types.FoldingRangeKind


def symbols(document: Document) -> list[types.DocumentSymbol]:
    found: list[types.DocumentSymbol] = []
    for section in document.sections:
        for title, summary, span in section.cached(_entries):
            name, where = f"Game {len(found) + 1}{title}", section.range(span)
            start = types.Range(where.start, where.start)
            found.append(types.DocumentSymbol(name, types.SymbolKind.Event, where, start, summary))
    return found


def _entries(section: Section) -> list[tuple[str, str, Span]]:
    return [(_title(game.verdict), str(game.verdict), _extent(game)) for game in section.games]


def _title(verdict: Verdict) -> str:
    tags = verdict.game.tags
    seats = verdict.start.rules.seats if verdict.start else [c for c in COLOURS if c in tags]
    players = [shortened(tags.get(seat) or seat) for seat in seats if tags.keys() & set(seats)]
    title = ", ".join(filter(None, [" v ".join(players), shortened(tags.get("Event", ""))]))
    return one_line(f": {title}") if title else ""


def _extent(game: CheckedGame) -> Span:
    """Return the place of a game without the blank lines around it."""
    text = game.text.source.text
    end = len(text.rstrip())
    return game.places.span(min(end, len(text) - len(text.lstrip())), end)


def folding_ranges(document: Document) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(section.first_line + first, section.first_line + last, kind=kind)
        for section in document.sections
        for first, last, kind in section.cached(_folds)
    ]


def _folds(section: Section) -> list[tuple[int, int, _Fold]]:
    # An editor shows one fold for each line, so the outermost is kept.
    folds: dict[int, tuple[int, int, _Fold]] = {}
    for game in section.games:
        for span, kind in _foldable(game):
            first, last = section.row(span.line), section.row(span.end[0])
            if last > (folds[first][1] if first in folds else first):
                folds[first] = first, last, kind
    return sorted(folds.values())


def _foldable(game: CheckedGame) -> Iterator[tuple[Span, _Fold]]:
    yield _extent(game), _Fold.Region
    openings = []
    for start, end, kind in tokens_in(game.text.source.text):
        if kind in ("COMMENT", "PROSE"):
            yield game.places.span(start, end), _Fold.Comment
        elif kind == "OPEN":
            openings.append(start)
        elif kind == "CLOSE" and openings:
            yield game.places.span(openings.pop(), end), _Fold.Region

"""What an editor shows of a document: problems, the board, the outline, folds and colours."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import chain, count

from lsprotocol import types

from starnotation.checking.verdict import Verdict
from starnotation.lsp.document import Document, Section, common_ends
from starnotation.notation.split import games_in
from starnotation.problems.problem import Problem, Span, advice_for
from starnotation.problems.wording import counted, one_line, shortened
from starnotation.rules import board
from starnotation.rules.legality import IllegalMoveError, legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import describe_outcome
from starnotation.spelling import fold
from starnotation_viewer.captions import players
from starnotation_viewer.pictures.drawing import svg_thumbnail

# Problems

# Every keystroke sends the whole list again, and a typed archive has dozens of warnings a game.
MAX_WARNINGS = 200
_Severity = types.DiagnosticSeverity


def diagnostics(document: Document) -> list[types.Diagnostic]:
    """Return every error, and the warnings of the games nearest to the last edit."""
    first = document.sections[0]
    if not any(section.verdicts for section in document.sections):
        text = "".join(section.text for section in document.sections)
        return [diagnostic(first, games_in(text)[0].problems[0])] if text.strip() else []
    edited = document.section_at(document.last_edited_line).first_line
    troubled = [section for section in document.sections if section.problem_count]
    shown: list[types.Diagnostic] = []
    room, hidden = MAX_WARNINGS, 0
    for section in sorted(troubled, key=lambda section: abs(section.first_line - edited)):
        problems = section.errors
        warnings = section.problem_count - len(problems)
        if room > 0:
            room -= warnings
            problems = problems_in(section)
        else:
            hidden += warnings
        shown += [diagnostic(section, problem) for problem in problems]
    shown.sort(key=lambda one: one.range.start)
    if hidden:
        note = (
            f"not shown: {counted(hidden, 'warning')} in games far from the last edit; "
            "starnote validate lists them all"
        )
        top = first.range(Span(1, 1, 0))
        shown.append(types.Diagnostic(top, note, _Severity.Information, source="starnote"))
    return shown


def problems_in(section: Section) -> list[Problem]:
    return [problem for verdict in section.verdicts for problem in verdict.problems]


def diagnostic(section: Section, problem: Problem) -> types.Diagnostic:
    message = "\n".join(map(one_line, [problem.message, *advice_for(problem)]))
    severity = _Severity.Error if problem.severity == "error" else _Severity.Warning
    where = section.range(problem.span)
    return types.Diagnostic(where, message, severity, problem.code, source="starnote")


# The board

# VS Code cuts a hover off at 250 pixels, which is too few for the 18 lines of a diagram.
_PICTURE_HEIGHT = 210


def hover(
    document: Document, where: types.Position, *, markdown: bool, picture: bool
) -> types.Hover | None:
    """Show the board after the move under the pointer, or before it if it is illegal."""
    section = document.section_at(where.line)
    offset = section.offset(*document.locate(where))
    for start, end, kind in section.tokens:
        if kind in ("ROUTE", "PASS") and start <= offset <= end:
            break
    else:
        return None
    position = section.position_before(start)
    if not position:
        return None
    heading = f"Round {position.round}: {position.seat}"
    try:
        move = legal_move(position, section.text[start:end])
        position = position.after(move)
        heading += f" plays {move}"
        if position.outcome:
            heading += f"; {describe_outcome(position.outcome)}"
    except IllegalMoveError:
        move = None
        heading += " to move; this move is illegal"
    text = _diagram(position, move)
    if markdown and picture:
        encoded = b64encode(svg_thumbnail(position, move, _PICTURE_HEIGHT).encode()).decode()
        text = f"\n![The board](data:image/svg+xml;base64,{encoded})"
    elif markdown:
        text = f"```\n{text}\n```"
    markup = types.MarkupKind("markdown" if markdown else "plaintext")
    content = types.MarkupContent(markup, f"{heading}\n{text}")
    return types.Hover(content, section.range(section.places.span(start, end)))


def _diagram(position: Position, move: Move | None) -> str:
    signs = [(position.owner(hole) or ".")[0] for hole in board.HOLES]
    route = move.numbers if move else ()
    for hole in route:
        signs[hole] = f"[{signs[hole]}]" if hole == route[-1] else "o"
    return board.diagram(signs)


# The outline and folds


def symbols(document: Document) -> list[types.DocumentSymbol]:
    found: list[types.DocumentSymbol] = []
    for section in document.sections:
        for verdict in section.verdicts:
            name = one_line(f"Game {len(found) + 1}: {_title(verdict)}".removesuffix(": "))
            where = section.range(_extent(section, verdict))
            start = types.Range(where.start, where.start)
            kind = types.SymbolKind.Event
            found.append(types.DocumentSymbol(name, kind, where, start, detail=str(verdict)))
    return found


def _title(verdict: Verdict) -> str:
    event = shortened(verdict.game.tags.get("Event", ""))
    return ", ".join(filter(None, [players(verdict, 40), event]))


def _extent(section: Section, verdict: Verdict) -> Span:
    """Return the place of a game without the blank lines around it."""
    text = verdict.game.source.text.rstrip()
    end = section.start_of(verdict) + len(text)
    return section.places.span(end - len(text.lstrip()), end)


def folds(section: Section) -> Iterable[types.FoldingRange]:
    foldable = [(_extent(section, verdict), "region") for verdict in section.verdicts]
    openings = []
    for start, end, kind in section.tokens:
        if kind in ("COMMENT", "PROSE"):
            foldable.append((section.places.span(start, end), "comment"))
        elif kind == "OPEN":
            openings.append(start)
        elif kind == "CLOSE" and openings:
            foldable.append((section.places.span(openings.pop(), end), "region"))
    # An editor shows one fold for each line, so the longest comes last and is kept.
    by_line = {}
    for span, kind in sorted(foldable, key=lambda one: (one[0].line, one[0].end)):
        if span.end[0] > span.line:
            where = section.range(span)
            by_line[span.line] = types.FoldingRange(where.start.line, where.end.line, kind=kind)
    return by_line.values()


# Colours

# Standard types of semantic token, so that every theme has colours for them.
_TYPE_OF = {
    "ROUTE": "function",
    "PASS": "function",
    "ROUND": "number",
    "BARE_ROUND": "number",
    "RESULT": "keyword",
    "MARK": "keyword",
    "OPEN": "operator",
    "CLOSE": "operator",
    "COMMENT": "comment",
    "LINE_COMMENT": "comment",
    "PROSE": "comment",
}
_TYPES = [*dict.fromkeys(_TYPE_OF.values()), "type", "string"]
LEGEND = types.SemanticTokensLegend(_TYPES, ())
_TAG_PARTS = re.compile(r"\[\s*(?P<type>[\w.-]+)\s*(?P<string>.*)\]")
_PART_ON_A_LINE = re.compile(r"\S(?:.*\S)?")
_RESULT_IDS = map(str, count())


class Colouring:
    """The colours of some sections, from which a later colouring's changes can be found.

    The protocol encodes a token as five integers, of which the first is its distance in lines from
    the token before. A section's first integer is kept apart from its others, because only that
    one changes when the section moves.
    """

    def __init__(self, sections: list[Section]) -> None:
        self.id = next(_RESULT_IDS)
        self._parts: list[tuple[int, list[int]]] = []
        line = 0
        for section in sections:
            section.colours = section.colours or _encoded(section)
            first_row, last_row, numbers = section.colours
            if numbers:
                self._parts.append((section.first_line + first_row - line, numbers))
                line = section.first_line + last_row

    def full(self) -> types.SemanticTokens:
        return types.SemanticTokens(_joined(self._parts), self.id)

    def changes_since(self, earlier: "Colouring") -> types.SemanticTokensDelta:
        old, new = earlier._parts, self._parts
        first, last = common_ends(old, new)
        start = sum(1 + len(numbers) for _, numbers in old[:first])
        removed, added = (
            _joined(old[first : len(old) - last]),
            _joined(new[first : len(new) - last]),
        )
        edit = types.SemanticTokensEdit(start, len(removed), added)
        return types.SemanticTokensDelta([edit], self.id)


def _joined(parts: list[tuple[int, list[int]]]) -> list[int]:
    return [*chain.from_iterable((distance, *numbers) for distance, numbers in parts)]


def _encoded(section: Section) -> tuple[int, int, list[int]]:
    """Return the rows of a section's first and last tokens, and its integers but the first."""
    numbers: list[int] = []
    last_row = last_character = 0
    for start, end, kind in _coloured(section):
        # Most editors need tokens that are split at line ends.
        for part in _PART_ON_A_LINE.finditer(section.text, start, end):
            span = section.places.span(*part.span())
            row, character = section.row_and_character(span.line, span.column)
            step = character - last_character if row == last_row else character
            numbers += row - last_row, step, section.width(part[0]), _TYPES.index(kind), 0
            last_row, last_character = row, character
    return numbers[0] if numbers else 0, last_row, numbers[1:]


def _coloured(section: Section) -> Iterator[tuple[int, int, str]]:
    folded = fold(section.text)
    for start, end, kind in section.tokens:
        if kind in _TYPE_OF:
            yield start, end, _TYPE_OF[kind]
        tag = kind == "TAG" and _TAG_PARTS.match(folded, start, end)
        if tag:
            for part in ("type", "string"):
                yield *tag.span(part), part

"""The edits that the server offers: formatting and quick fixes. The editor applies them."""

from collections.abc import Iterable, Iterator
from itertools import islice

from lsprotocol import types

from starnotation.editing.heading import NAME_IN_PROSE
from starnotation.files.rewrite import Refused, formatted_text, repaired_text
from starnotation.lsp.columns import parser_text
from starnotation.lsp.diagnostics import diagnostic
from starnotation.lsp.document import Document
from starnotation.lsp.section import Section
from starnotation.problems.wording import counted, one_line
from starnotation.repairing.apply import Repair, repair

# A selection can cover a whole archive, and a repair can take seconds.
_MAX_SUGGESTIONS, _MAX_SECTIONS_REPAIRED = 50, 3


def formatting(document: Document) -> list[types.TextEdit]:
    """Raises `Refused` if `fmt` would."""
    old = "".join(document.lines)
    if (new := formatted_text(old)) == old:
        return []
    start, stop, lines = document.difference(new)
    end = document.position(*document.locate(types.Position(stop, 0)))
    return [types.TextEdit(types.Range(types.Position(start, 0), end), "".join(lines))]


def quick_fixes(
    document: Document, lines: range, *, with_repairs: bool
) -> Iterator[types.CodeAction]:
    """Yield the suggestions for problems on these lines, then the repairs of their games."""
    indexes = range(document.section_index_at(lines[0]), document.section_index_at(lines[-1]) + 1)
    sections = (document.sections[index] for index in indexes)
    yield from islice(_suggestions(document, sections, lines), _MAX_SUGGESTIONS)
    if with_repairs:
        invalid = (index for index in indexes if document.sections[index].errors)
        for index in islice(invalid, _MAX_SECTIONS_REPAIRED):
            yield from _repair_actions(document, index)


def _suggestions(
    document: Document, sections: Iterable[Section], lines: range
) -> Iterator[types.CodeAction]:
    for section in sections:
        for problem in (problem for game in section.games for problem in game.verdict.problems):
            if problem.suggestion and problem.line - 1 + section.shift in lines:
                shown = diagnostic(section, problem)
                edit = types.TextEdit(shown.range, problem.suggestion)
                yield _action(document, f"Write {problem.suggestion}", edit, [shown], True)


def _repairs(section: Section) -> list[Repair]:
    return [repair(game.verdict) for game in section.games]


def _repair_actions(document: Document, index: int) -> Iterator[types.CodeAction]:
    section = document.sections[index]
    before = parser_text(document.sections[index - 1].lines) if index else ""
    for game, outcome in zip(section.games, section.cached(_repairs), strict=True):
        earlier, before = before, game.text.source.text
        if not outcome.changes:
            continue
        is_last = section is document.sections[-1] and game is section.games[-1]
        try:
            text = repaired_text(earlier, game.text, outcome, is_last=is_last)
        except Refused:
            continue
        whole_game = section.range(game.places.span(0, len(game.text.source.text)))
        errors = [
            diagnostic(section, one) for one in game.verdict.problems if one in section.errors
        ]
        yield _action(document, _title(outcome), types.TextEdit(whole_game, text), errors, False)


def _title(outcome: Repair) -> str:
    """Name the first change to a move, since that is what the user asks about."""
    first, *others = sorted(outcome.changes, key=lambda change: change.slip == NAME_IN_PROSE)
    title = f"Repair the game: {first.change}"
    if others:
        title += f", and {counted(len(others), 'more change')}"
    return f"{title} (a guess)" if any(change.rivals for change in outcome.changes) else title


def _action(
    document: Document,
    title: str,
    edit: types.TextEdit,
    fixed: list[types.Diagnostic],
    is_preferred: bool,
) -> types.CodeAction:
    return types.CodeAction(
        one_line(title),
        types.CodeActionKind.QuickFix,
        fixed,
        is_preferred,
        edit=types.WorkspaceEdit({document.uri: [edit]}),
    )

"""The edits that the server offers: formatting and quick fixes. The editor applies them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from lsprotocol import types

from starnotation.editing.tidy import to_text
from starnotation.files.rewrite import RawGame, Refused, formatted_text, repaired_text
from starnotation.files.safeguards import first_loss
from starnotation.formats.reading import ReadOptions
from starnotation.lsp.diagnostics import diagnostic
from starnotation.lsp.document import Document
from starnotation.lsp.section import Section
from starnotation.notation.split import games_in
from starnotation.problems.problem import Problem
from starnotation.problems.wording import counted, one_line
from starnotation.repairing.apply import Repair, repair
from starnotation.spelling import fold

# A selection can cover a whole archive, and a repair can take seconds.
_MAX_SUGGESTIONS, _MAX_SECTIONS_REPAIRED = 50, 3
_HOLE = re.compile("[a-z][0-9]+")


def formatting(document: Document) -> list[types.TextEdit]:
    """Raises `Refused` if `fmt` would."""
    old = "".join(document.lines)
    if (new := formatted_text(old)) == old:
        return []
    start, stop, lines = document.difference(new)
    end = document.position(*document.locate(types.Position(stop, 0)))
    return [types.TextEdit(types.Range(types.Position(start, 0), end), "".join(lines))]


def quick_fixes(
    document: Document, where: types.Range, *, with_repairs: bool
) -> Iterator[types.CodeAction]:
    """Yield the suggestions for problems on these lines, then the repairs of their games."""
    first, last = sorted([where.start.line, where.end.line])
    indexes = range(document.section_index_at(first), document.section_index_at(last) + 1)
    sections = (document.sections[index] for index in indexes)
    suggestions = _suggestions(document, sections, range(first, last + 1), where.start)
    yield from islice(suggestions, _MAX_SUGGESTIONS)
    if with_repairs:
        invalid = (index for index in indexes if document.sections[index].errors)
        for index in islice(invalid, _MAX_SECTIONS_REPAIRED):
            yield from _repair_actions(document, index)


def _suggestions(
    document: Document, sections: Iterable[Section], lines: range, cursor: types.Position
) -> Iterator[types.CodeAction]:
    """Yield the suggestions section by section. In each, the nearest to the cursor come first."""
    for section in sections:
        actions = []
        for game in section.games:
            for problem in game.verdict.problems:
                if problem.suggestion and problem.line - 1 + section.shift in lines:
                    shown = diagnostic(section, problem)
                    edit = types.TextEdit(shown.range, problem.suggestion)
                    title = f"Write {problem.suggestion}"
                    start = game.places.offset(problem.span)
                    typed = game.text.source.text[start : start + problem.span.length]
                    # A sheet's field can stand below the moves, where a tag would start a game.
                    if typed.startswith("[") or not problem.suggestion.startswith("["):
                        action = _action(
                            document, title, edit, [shown], _is_certain(problem, typed)
                        )
                        actions.append((_distance(shown.range, cursor), action))
        actions.sort(key=itemgetter(0))
        yield from (action for _, action in actions)


def _distance(where: types.Range, cursor: types.Position) -> tuple[int, int]:
    columns = max(
        0, where.start.character - cursor.character, cursor.character - where.end.character
    )
    return abs(where.start.line - cursor.line), columns


def _is_certain(problem: Problem, typed: str) -> bool:
    """Whether a suggestion changes only the spelling. An editor may apply such a fix unasked."""
    if problem.code == "syntax":
        return _HOLE.findall(fold(typed).lower()) == _HOLE.findall(problem.suggestion or "")
    return problem.code in ("non-canonical", "route-omitted", "missing-result")


def _repairs(section: Section) -> list[Repair]:
    return [repair(game.verdict) for game in section.games]


def _repair_actions(document: Document, index: int) -> Iterator[types.CodeAction]:
    section, options = document.sections[index], ReadOptions()
    earlier = document.sections[index - 1].games[-1:] if index else []
    before = RawGame(earlier[0].text, earlier[0].text.source.text, False) if earlier else None
    for game, outcome in zip(section.games, section.cached(_repairs), strict=True):
        is_last = section is document.sections[-1] and game is section.games[-1]
        raw = RawGame(game.text, game.text.source.text, is_last)
        with suppress(Refused):
            if outcome.changes and not first_loss(
                [game.text], games_in(to_text(outcome.game)), options, mended=[1]
            ):
                whole_game = section.range(game.places.span(0, len(raw.text)))
                edit = types.TextEdit(whole_game, repaired_text(before, raw, outcome, options))
                errors = [
                    diagnostic(section, one)
                    for one in game.verdict.problems
                    if one in section.errors
                ]
                yield _action(document, _title(outcome), edit, errors, False)
        before = raw


def _title(outcome: Repair) -> str:
    first, *others = outcome.changes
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

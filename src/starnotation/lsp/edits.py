"""The edits that the server offers: formatting, quick fixes and completions.

The editor applies them. A *preferred* fix is one that it may apply without asking.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice

from lsprotocol import types

from starnotation.checking.check import start_of
from starnotation.files.rewrite import RawGame, formatted_text, repaired_text
from starnotation.files.safeguards import Refused, first_loss, shows_a_record
from starnotation.formats.reading import ReadOptions
from starnotation.lsp.display import diagnostic, problems_in
from starnotation.lsp.document import Document, Section, parser_text
from starnotation.notation.split import games_in
from starnotation.problems.problem import Problem
from starnotation.problems.wording import counted, one_line
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Tag
from starnotation.repairing.apply import Repair, repair
from starnotation.rules import results
from starnotation.rules.board import COLOURS
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS
from starnotation.spelling import fold, write_tag_value
from starnotation.terminals import TAG, TAG_NAME


def formatting(document: Document) -> list[types.TextEdit]:
    """Raises `Refused` if `fmt` would."""
    old = "".join(document.lines)
    new = formatted_text(old)
    if new == old:
        return []
    start, stop, lines = document.difference(new)
    end = document.position(*document.locate(types.Position(stop, 0)))
    return [types.TextEdit(types.Range(types.Position(start, 0), end), "".join(lines))]


# Quick fixes

# A selection can cover a whole archive, and a repair can take seconds.
_MAX_SUGGESTIONS, _MAX_SECTIONS_REPAIRED = 50, 3
_HOLE = re.compile("[a-z][0-9]+")


def quick_fixes(
    document: Document, where: types.Range, *, with_repairs: bool
) -> list[types.CodeAction]:
    """Return the suggestions for problems on these lines, then the repairs of their games."""
    sections = document.sections_in(where)
    suggestions = chain.from_iterable(_suggestions(document, one, where) for one in sections)
    actions = [*islice(suggestions, _MAX_SUGGESTIONS)]
    if with_repairs and shows_a_record(document.games(), ReadOptions()):
        invalid = [section for section in sections if section.errors]
        for section in invalid[:_MAX_SECTIONS_REPAIRED]:
            actions += _repair_actions(document, section)
    return actions


def _suggestions(
    document: Document, section: Section, where: types.Range
) -> Iterator[types.CodeAction]:
    """Yield a section's suggestions, those nearest to the cursor first."""

    def distance(problem: Problem) -> tuple[int, int]:
        place, cursor = section.range(problem.span), where.start.character
        characters = max(place.start.character - cursor, cursor - place.end.character)
        return place.start.line, characters

    for problem in sorted(problems_in(section), key=distance):
        place = section.range(problem.span)
        if not problem.suggestion or not where.start.line <= place.start.line <= where.end.line:
            continue
        start = section.places.offset(problem.span)
        typed = fold(section.text[start : start + problem.span.length])
        # A sheet's field can stand below the moves, where a tag would start another game.
        if problem.suggestion.startswith("[") and not typed.startswith("["):
            continue
        if problem.code == "syntax":
            is_certain = _HOLE.findall(typed.lower()) == _HOLE.findall(problem.suggestion)
        else:
            is_certain = problem.code in ("non-canonical", "route-omitted", "missing-result")
        edit = types.TextEdit(place, problem.suggestion)
        action = _action(document, f"Write {problem.suggestion}", edit, section, [problem])
        action.is_preferred = is_certain
        yield action


@lru_cache(_MAX_SECTIONS_REPAIRED)
def _repairs(section: Section) -> list[Repair]:
    return [*map(repair, section.verdicts)]


def _repair_actions(document: Document, section: Section) -> Iterator[types.CodeAction]:
    earlier = document.section_at(section.first_line - 1).verdicts if section.first_line else []
    before = RawGame(earlier[-1].game, earlier[-1].game.source.text) if earlier else None
    for verdict, outcome in zip(section.verdicts, _repairs(section), strict=True):
        is_last = section is document.sections[-1] and verdict is section.verdicts[-1]
        game = RawGame(verdict.game, verdict.game.source.text, is_last)
        if outcome.changes:
            start = section.start_of(verdict)
            whole = section.range(section.places.span(start, start + len(game.text)))
            with suppress(Refused):
                text = repaired_text(before, game, outcome, ReadOptions())
                if not first_loss([game.game], games_in(text)[-1:], ReadOptions(), mended=[1]):
                    edit = types.TextEdit(whole, text)
                    yield _action(document, _title(outcome), edit, section, section.errors)
        before = game


def _title(outcome: Repair) -> str:
    first, *others = outcome.changes
    title = f"Repair the game: {first.change}"
    if others:
        title += f", and {counted(len(others), 'more change')}"
    return f"{title} (a guess)" if any(change.rivals for change in outcome.changes) else title


def _action(
    document: Document, title: str, edit: types.TextEdit, section: Section, fixed: list[Problem]
) -> types.CodeAction:
    return types.CodeAction(
        one_line(title),
        types.CodeActionKind.QuickFix,
        [diagnostic(section, problem) for problem in fixed],
        is_preferred=False,
        edit=types.WorkspaceEdit({document.uri: [edit]}),
    )


# Completion

TRIGGERS = ("[", '"', "-")
_COMMON_TAGS = ("Event", "Site", "Date", "Round")
# A line up to a cursor that stands in a tag's name or value.
_IN_TAG = re.compile(
    rf'[\s\ufeff]*(?:{TAG}\s*)*\[ *(?P<name>{TAG_NAME}|)(?: *"(?P<value>(?:[^"\\]|\\.)*))?'
)
_REST_OF_NAME = re.compile(r'(?P<name>[\w.-]*)(?:(?P<quote> *")|\])?')
_REST_OF_VALUE = re.compile(r'(?:[^"\\\r\n]|\\.)*(?=" *\])')
# As much of a move as is on one side of the cursor. A round number may touch it.
_START_OF_MOVE = re.compile(r"(?:[A-Za-z][A-Za-z0-9-]*)?\Z")
_REST_OF_MOVE = re.compile(r"[A-Za-z0-9-]*")
_LONGEST_MOVE = 256
# These replace the half-typed text, so that the parser can tell which game it belongs to.
_PLACEHOLDER_MOVE, _PLACEHOLDER_TAG = "k3-m5", '[Typing ""]'
_Kind = types.CompletionItemKind


class Completion:
    """The legal moves, the names of tags or a tag's values that can stand at the cursor."""

    def __init__(self, document: Document, where: types.Position, *, snippets: bool) -> None:
        self.items: list[types.CompletionItem] = []
        self._document = document
        self._line, index = document.locate(where)
        self._text = fold(document.lines[self._line])
        section = document.section_at(self._line)
        offset = section.offset(self._line, index)
        if any(kind == "COMMENT" and start < offset < end for start, end, kind in section.tokens):
            return
        tag = _IN_TAG.fullmatch(self._text, 0, index)
        if not tag:
            self._add_moves(index)
            return
        above = self._section_ending(_PLACEHOLDER_TAG).verdicts[-1].game.tag_list[:-1]
        rest = parser_text(section.lines[self._line - section.first_line + 1 :])
        below = games_in(f"{_PLACEHOLDER_TAG}\n{rest}")[0].tag_list[1:]
        game = Game(above + below)
        start = start_of(game) or Position.start()
        if tag["value"] is None:
            self._add_names(tag, game, start, snippets)
        else:
            self._add_values(tag, start)

    def _add(
        self, label: str, kind: _Kind, span: tuple[int, int], text: str, detail: str | None = None
    ) -> types.CompletionItem:
        """Offer `text` in place of the part of the line that `span` gives."""
        where = types.Range(*(self._document.position(self._line, index) for index in span))
        item = types.CompletionItem(
            one_line(label),
            kind=kind,
            detail=detail,
            sort_text=f"{len(self.items):05}",
            text_edit=types.TextEdit(where, text),
        )
        self.items.append(item)
        return item

    def _section_ending(self, typed: str) -> Section:
        """Read the text before this line and then `typed`, and return the last section of that.

        Half-typed text can be taken for prose or for a part of another game, so `typed` is whole.
        """
        document = self._document
        first = document.sections[max(0, document.section_index(self._line) - 1)].first_line
        text = "".join(document.lines[first : self._line]) + typed
        return Document("", text, "utf-32").sections[-1]

    def _add_moves(self, index: int) -> None:
        typed = _START_OF_MOVE.search(self._text, max(0, index - _LONGEST_MOVE), index)
        rest = _REST_OF_MOVE.match(self._text, index)
        assert typed and rest
        span = typed.start(), rest.end()
        before = self._text[: typed.start()]
        # The opening quote of a spreadsheet's cell needs a closing one.
        ending = _PLACEHOLDER_MOVE + '"' * (before.count('"') % 2)
        section = self._section_ending(before + ending)
        offset = len(section.text) - len(ending)
        is_move = (offset, offset + len(_PLACEHOLDER_MOVE), "ROUTE") in section.tokens
        position = is_move and section.position_before(offset)
        if not position:
            return
        outcome = position.outcome
        if outcome:
            result = results.result_for(position.rules, outcome.winner)
            self._add(result, _Kind.Keyword, span, result, outcome.ending)
        for move in position.legal_moves():
            self._add(str(move), _Kind.Value, span, str(move), f"{move.seat} {move.kind}")

    def _all_tags(self) -> list[Tag]:
        return [tag for game in self._document.games() for tag in game.tag_list]

    def _add_names(self, tag: re.Match[str], game: Game, start: Position, snippets: bool) -> None:
        used = (one.name for one in self._all_tags() if one.name not in COLOURS)
        names = dict.fromkeys([*_COMMON_TAGS, *start.rules.seats, *tag_names.CHECKED_TAGS, *used])
        rest = _REST_OF_NAME.match(self._text, tag.end())
        assert rest
        # Many editors add the closing bracket as soon as the opening one is typed.
        as_snippet = snippets and not rest["quote"]
        span = tag.start("name"), rest.end() if as_snippet else rest.end("name")
        for name in names:
            if not game.tag(name):
                detail = RULE_TAGS[name].values.description if name in RULE_TAGS else None
                text = f'{name} "$1"]' if as_snippet else name
                item = self._add(name, _Kind.Property, span, text, detail)
                item.insert_text_format = types.InsertTextFormat.Snippet if as_snippet else None

    def _add_values(self, tag: re.Match[str], start: Position) -> None:
        end, closing = tag.end(), '"]'
        rest = _REST_OF_VALUE.match(self._text, end)
        if rest:
            end, closing = rest.end(), ""
        elif self._text.startswith("]", end):
            closing = '"'
        for value in self._values_of(tag_names.known_spelling(tag["name"]), start):
            text = write_tag_value(value) + closing
            self._add(value, _Kind.EnumMember, (tag.start("value"), end), text)

    def _values_of(self, name: str, start: Position) -> list[str]:
        rule = RULE_TAGS.get(name)
        if rule:
            return [*dict.fromkeys(map(rule.values.text, (rule.default, *rule.values.examples)))]
        if name == "Result":
            scores = results.score_count(start.rules)
            wins = [results.win(place, scores) for place in range(scores)]
            return [*wins, results.draw(scores), "*"]
        if name == "Termination":
            return [*tag_names.OFF_BOARD, *tag_names.ON_BOARD]
        if name == "Setup":
            return [start.setup]
        # A player may have had another seat in another game.
        names = COLOURS if name in COLOURS else (name,)
        return sorted({tag.value for tag in self._all_tags() if tag.name in names and tag.value})

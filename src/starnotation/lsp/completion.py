"""Completion of legal moves, of tag names and of tag values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from starnotation.checking.check import start_of
from starnotation.lsp.columns import parser_text
from starnotation.lsp.document import Document
from starnotation.lsp.section import position_at
from starnotation.notation.errors import Token
from starnotation.notation.split import games_in, tokens_in
from starnotation.problems.wording import one_line
from starnotation.record import tags as tag_names
from starnotation.record.game import Game, Tag
from starnotation.rules import results
from starnotation.rules.board import COLOURS
from starnotation.rules.position import Position
from starnotation.rules.ruleset import RULE_TAGS
from starnotation.spelling import fold, write_tag_value
from starnotation.terminals import TAG, TAG_NAME

TRIGGERS = ("[", '"', "-")
_COMMON_TAGS = ("Event", "Site", "Date", "Round")
_IN_TAG = re.compile(
    rf'[\s\ufeff]*(?:{TAG}\s*)*\[ *(?P<name>{TAG_NAME}|)(?: *"(?P<value>(?:[^"\\]|\\.)*))?'
)
_REST_OF_NAME = re.compile(r'(?P<name>[\w.-]*) *(?P<quote>"?)')
_REST_OF_VALUE = re.compile(r'(?:[^"\\\r\n]|\\.)*(?=" *\])')
# As much of a move as is on one side of the cursor. A round number may touch it.
_START_OF_MOVE = re.compile(r"(?:[A-Za-z][A-Za-z0-9-]*)?\Z")
_REST_OF_MOVE = re.compile(r"[A-Za-z0-9-]*")
_LONGEST_MOVE = 256
# These replace the half-typed text, so that the parser can tell which game it belongs to.
_PLACEHOLDER_MOVE, _PLACEHOLDER_TAG = "k3-m5", '[Typing ""]'
_Kind = types.CompletionItemKind


class _Choice(NamedTuple):
    """`text` replaces the line's characters from `start` to `end`."""

    label: str
    kind: types.CompletionItemKind
    detail: str | None
    start: int
    end: int
    text: str
    is_snippet: bool = False


def completions(
    document: Document, where: types.Position, *, snippets: bool
) -> list[types.CompletionItem]:
    line, index = document.locate(where)
    if _is_in_comment(document, line, index):
        return []
    text = fold(document.lines[line])
    if not (tag := _IN_TAG.fullmatch(text, 0, index)):
        choices = _moves(document, line, index)
    elif tag["value"] is None:
        choices = _tag_names(document, _game_around(document, line), tag, snippets)
    else:
        choices = _tag_values(document, _game_around(document, line), tag)
    return [
        types.CompletionItem(
            one_line(choice.label),
            kind=choice.kind,
            detail=choice.detail,
            sort_text=f"{number:05}",
            insert_text_format=types.InsertTextFormat.Snippet if choice.is_snippet else None,
            text_edit=types.TextEdit(
                types.Range(*(document.position(line, at) for at in (choice.start, choice.end))),
                choice.text,
            ),
        )
        for number, choice in enumerate(choices)
    ]


def _is_in_comment(document: Document, line: int, index: int) -> bool:
    section = document.sections[document.section_index_at(line)]
    row = line - section.first_line
    if found := section.game_at(row, index):
        tokens, offset = tokens_in(found[0].text.source.text), found[1]
    else:  # a new file may hold nothing but a comment so far
        tokens = tokens_in(parser_text(section.lines))
        offset = len(parser_text(section.lines[:row])) + index
    return any(kind == "COMMENT" and start < offset < end for start, end, kind in tokens)


def _last_game(document: Document, line: int, typed: str, ending: str) -> Game:
    """Read the text before a line, then `typed` and `ending`, and return the last game in that.

    Half-typed text can be taken for prose or for part of another game. `ending` completes it.
    """
    first = document.sections[max(0, document.section_index_at(line) - 1)].first_line
    return games_in(parser_text([*document.lines[first:line], typed]) + ending)[-1]


def _moves(document: Document, line: int, index: int) -> Iterator[_Choice]:
    text = fold(document.lines[line])
    typed = _START_OF_MOVE.search(text, max(0, index - _LONGEST_MOVE), index)
    rest = _REST_OF_MOVE.match(text, index)
    assert typed and rest
    start, end = typed.start(), rest.end()
    # The opening quote of a spreadsheet's cell needs a closing one.
    before = document.lines[line][:start]
    ending = _PLACEHOLDER_MOVE + '"' * (text.count('"', 0, start) % 2)
    game = _last_game(document, line, before, ending)
    offset = len(game.source.text) - len(ending)
    if Token(offset, offset + len(_PLACEHOLDER_MOVE), "ROUTE") not in tokens_in(game.source.text):
        return
    if not (position := position_at(game, start_of(game), offset)):
        return
    if outcome := position.outcome:
        result = results.result_for(position.rules, outcome.winner)
        yield _Choice(result, _Kind.Keyword, outcome.ending, start, end, result)
    for move in position.legal_moves():
        yield _Choice(str(move), _Kind.Value, f"{move.seat} {move.kind}", start, end, str(move))


def _game_around(document: Document, line: int) -> Game:
    """Return a game with the tags above and below a line on which a tag is being typed."""
    above = _last_game(document, line, "", _PLACEHOLDER_TAG).tag_list[:-1]
    section = document.sections[document.section_index_at(line)]
    below = parser_text(section.lines[line - section.first_line + 1 :])
    return Game([*above, *games_in(f"{_PLACEHOLDER_TAG}\n{below}")[0].tag_list[1:]])


def _all_tags(document: Document) -> Iterator[Tag]:
    for section in document.sections:
        for game in section.games:
            yield from game.verdict.game.tag_list


def _tag_names(
    document: Document, game: Game, tag: re.Match[str], snippets: bool
) -> Iterator[_Choice]:
    seats = (start_of(game) or Position.start()).rules.seats
    used = (tag.name for tag in _all_tags(document) if tag.name not in COLOURS)
    names = dict.fromkeys([*_COMMON_TAGS, *seats, *tag_names.CHECKED_TAGS, *used])
    rest = _REST_OF_NAME.match(tag.string, tag.end())
    assert rest
    start, end = tag.start("name"), rest.end("name")
    # Many editors add the closing bracket as soon as the opening one is typed.
    as_snippet, bracket = snippets and not rest["quote"], tag.string.startswith("]", end)
    for name in names:
        if not game.tag(name):
            detail = RULE_TAGS[name].values.description if name in RULE_TAGS else None
            if as_snippet:
                yield _Choice(
                    name, _Kind.Property, detail, start, end + bracket, f'{name} "$1"]', True
                )
            else:
                yield _Choice(name, _Kind.Property, detail, start, end, name)


def _tag_values(document: Document, game: Game, tag: re.Match[str]) -> Iterator[_Choice]:
    rest = _REST_OF_VALUE.match(tag.string, tag.end())
    end = rest.end() if rest else tag.end()
    closing = "" if rest else '"' if tag.string.startswith("]", end) else '"]'
    for value in _values_of(tag_names.known_spelling(tag["name"]), document, game):
        text = write_tag_value(value) + closing
        yield _Choice(value, _Kind.EnumMember, None, tag.start("value"), end, text)


def _values_of(name: str, document: Document, game: Game) -> list[str]:
    start = start_of(game) or Position.start()
    if name in RULE_TAGS:
        rule = RULE_TAGS[name]
        return [*dict.fromkeys(map(rule.values.text, (rule.default, *rule.values.examples)))]
    if name == "Result":
        winners = (*start.rules.seats, None)
        return [*(results.result_for(start.rules, seat) for seat in winners), results.UNFINISHED]
    if name == "Termination":
        return [*tag_names.OFF_BOARD, *tag_names.ON_BOARD]
    if name == "Setup":
        return [start.setup]
    # A player may have had another seat in another game.
    names = COLOURS if name in COLOURS else (name,)
    return sorted({tag.value for tag in _all_tags(document) if tag.name in names and tag.value})

"""Read a game that has syntax errors, so that its moves can be repaired.

The text at each error is replaced in turn, and the game is read again. A mistyped or illegible
move is replaced by a *stand-in*, which is a route that the search then corrects. Anything else is
*stray* text, and becomes a comment. The two are told apart by their shape, in any language.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.messages import ILLEGIBLE, UNREADABLE_HOLE
from starnotation.notation.errors import holes_like, names_in
from starnotation.notation.source import Places
from starnotation.notation.split import GameRun
from starnotation.notation.write import braced
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import Game
from starnotation.record.moves import WrittenMove
from starnotation.record.tags import CHECKED_TAGS
from starnotation.rules import board
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.spelling import COMMENT_START, FIRST_ROUND, GAP, MOVE, TAG_START, fold, holes_in
from starnotation.terminals import HOLE, LINK, RESULT, ROUND, ROUTE

_MOST_CHARACTERS_READ = 10_000_000

_SIGNS = "[?_.…~x-]+"
# What people write in place of a move that they cannot read.
_ILLEGIBLE = re.compile(rf'(?i)(?<![^\s,;"])(?:[(\[<]{_SIGNS}[)\]>]|{_SIGNS})(?![^\s,;"(){{])')
# A word without its mark. A ? stands for a character, unless it follows a whole name or a !.
_WORD = re.compile(r'([^\s,;"(){}]*?)(?:(?:(?<=[0-9])\?|!)[!?]*)?(?![^\s,;"(){}])')
_ROUND_NUMBER = re.compile(rf"(?m)(?:\b{ROUND}|^{GAP}*[0-9]+){GAP}*")
_AFTER_ROUND_NUMBER = re.compile(r"(?:\b[0-9]+[.)…]+|^[ \t,;]*[0-9]+)[ \t,;]*\Z")
_GAPS = re.compile("[ \t,;]*")
_MOVE_BEFORE_A_WORD = re.compile(rf"{HOLE}(?:{LINK}{HOLE})+(?=[^\W\x00-\x7f]|[^\W\d]{{3}})")
_WORD_BEFORE_A_MOVE = re.compile(rf".*[^\x00-\x7f]{ROUTE}")
_TWO_HOLES = re.compile(rf"{ROUTE}|{HOLE}(?: *to *|[^\w\n(){{}}]{{1,3}}){HOLE}")
_NUMBERED_MOVE = re.compile(rf"{ROUND}{GAP}*{MOVE}")
_STATED_RESULT = rf"(?![Dd]\w+ +[^\W\d]){RESULT}"  # but not "draw" in a sentence
_END_OF_MOVES = re.compile(rf"{GAP}*(?:\n|\Z|{_STATED_RESULT})")
_END_OF_STRAY = re.compile(rf"{COMMENT_START}|{_STATED_RESULT}|{_NUMBERED_MOVE.pattern}")
_NO_VARIATION = rf"\((?!{GAP}*(?:{ROUND}{GAP}*)?(?:{ROUTE}|\{{))"
_IN_A_REMARK = re.compile(rf"{_NO_VARIATION}[^(){{}}]*\Z")
_QUOTED_CELL = re.compile(r'(?:^|[,;\t]) *"')
_BROKEN_TAG = re.compile(rf"{TAG_START}|\[ *(?i:{'|'.join(CHECKED_TAGS)})\b")


def _stray_word(character: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?-x:{_NO_VARIATION}) (?: [^(){{}}\n]* \) )?   # a remark in brackets
        | \[ [^\]\n]* \]
        | :-?[()]                                       # a smiley
        | {character}                                   # a word, up to a move that is joined to it
          (?: (?!(?<![A-Za-z0-9>=→?-])(?-x:{ROUTE})) {character} )*
        """,
        re.VERBOSE,
    )


_STRAY_WORD = _stray_word(r"[^\s,;(){]")
_STRAY_WORD_IN_A_CELL = _stray_word(r'(?:[^\s,;(){"]|"")')


class Replacement(NamedTuple):
    """`text` is read in place of `typed`. For stray text, it is `comment` in braces."""

    typed: str
    text: str
    comment: str = ""


class ReadableGame:
    """`game` is the game with its `replacements`, which are by line and column in its text."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.replacements: dict[tuple[int, int], Replacement] = {}
        for _ in range(_MOST_CHARACTERS_READ // (len(game.source.text) + 1)):
            if not self._replace_next():
                break
        if self.replacements:
            self._keep_tags_of(game)

    def stand_in(self, move: WrittenMove) -> Replacement | None:
        return self.replacements.get(move.span[:2])

    def as_typed(self, move: WrittenMove) -> str:
        stand_in = self.stand_in(move)
        return stand_in.typed if stand_in else str(move)

    def other_reading(self, move: WrittenMove) -> tuple[str, ...]:
        """The move with its mistyped hole left open, as that need not be the one it looks like."""
        return tuple(_as_route(self.as_typed(move)).split("-")) if self.stand_in(move) else ()

    def has_separate_question_mark(self, move: WrittenMove) -> bool:
        """Whether the move's `?` or `??` follows a gap, and so may be an illegible move."""
        source = self.game.source
        if move.mark not in ("?", "??") or source.format != "text" or not move.span.length:
            return False
        end = Places(source).offset(move.span) + move.span.length
        return bool(re.match(r'[\s,;"]+\?', fold(source.text[end:])))

    def column_as_typed(self, span: Span) -> int:
        """Undo the effect of the replacements, which can be longer or shorter than the text."""
        column = span.column
        for (line, start), (typed, text, _) in self.replacements.items():
            if line == span.line and start < span.column:
                column += len(typed) - len(text)
        return column

    def _replace_next(self) -> bool:
        source = self.game.source
        problem = next((one for one in self.game.problems if one.code == "syntax"), None)
        if not problem or source.format != "text":
            return False
        places = Places(source)
        found = _replacement(self.game, places.offset(problem.span), problem)
        if not found:
            return False
        start, new = found
        line, column, _ = places.span(start, start)
        rest = source.text[start + len(new.typed) :]
        game = _only_game(self.game, source.text[:start] + new.text + rest)
        if not game or (line, column) in self.replacements:
            return False
        self.replacements[line, column] = new
        self.game = game
        return True

    def _keep_tags_of(self, original: Game) -> None:
        """Keep the tags that a caller supplied or set, and add those that an error had hidden."""
        as_read = (_only_game(original, original.source.text) or original).tags
        hidden = [tag for tag in self.game.tag_list if as_read.get(tag.name) != tag.value]
        overruled = {tag.name for tag in hidden} - as_read.keys()
        self.game.tag_list = [tag for tag in original.tag_list if tag.name not in overruled]
        self.game.tag_list += hidden


def _only_game(like: Game, text: str) -> Game | None:
    """Read a text as if it stood in that game's place."""
    game, *others = GameRun(replace(like.source, text=text)).games()
    game.source = replace(like.source, text=game.source.text)
    return None if others else game


def _replacement(game: Game, error_at: int, problem: Problem) -> tuple[int, Replacement] | None:
    """Return where the text at fault starts, and what to read in its place."""
    typed = game.source.text
    text, error_end = fold(typed), error_at + problem.span.length
    if problem.suggestion:
        end = error_at + len(text[error_at:error_end].rstrip("!?"))
        return error_at, Replacement(typed[error_at:end], problem.suggestion)
    joined = _MOVE_BEFORE_A_WORD.match(text, error_at)
    if joined:
        return _stray(game, text, joined.end())
    # The parser reads ? as a mark, so it stops inside ???, or at the number before it.
    starts = [len(text[:error_at].rstrip("?").removesuffix("(")), error_at]
    for number in _ROUND_NUMBER.finditer(text, text.rfind("\n", 0, error_at) + 1):
        if number.start() > error_at:
            break
        if number.end() >= error_end and not _END_OF_MOVES.match(text, number.end()):
            starts.append(number.end())
    for start in starts:
        word, route = _stand_in(text, start)
        if route:
            end = start + len(word)
            # Signs or one hole open a remark if a word follows them.
            if not _opens_move(text, start) and _opens_word(text, _after_gaps(text, end)):
                return _stray(game, text, start)
            return start, Replacement(typed[start:end], route)
    return _stray(game, text, starts[-1])


def _word_at(text: str, start: int) -> str:
    word = _WORD.match(text, start)
    return word[1] if word else ""


def _stand_in(text: str, start: int) -> tuple[str, str]:
    """Return the word at `start`, and a route for it if it has a move's shape, or else ""."""
    illegible = _ILLEGIBLE.match(text, start)
    # A dash after the last move marks an empty cell.
    if illegible and (illegible[0].strip("-") or _TWO_HOLES.search(text, start)):
        return illegible[0], "-".join(ILLEGIBLE)
    word = _word_at(text, start)
    return word, _as_route(word)


def _as_route(word: str) -> str:
    """Read a word as a route with unreadable holes, or return "" if it is not one."""
    parts = names_in(fold(word).lower())
    if any(len(part) > 4 for part in parts) or _WORD_BEFORE_A_MOVE.fullmatch(word):
        return ""
    names = [part if re.fullmatch(HOLE, part) else UNREADABLE_HOLE for part in parts]
    if len(names) == 1:
        names.append(UNREADABLE_HOLE)
    if names.count(UNREADABLE_HOLE) == 1 and any(name in board.NUMBERS for name in names):
        return "-".join(names)
    return "-".join(ILLEGIBLE) if "?" in word and len(parts) > 1 else ""


# Stray text


def _stray(game: Game, text: str, start: int) -> tuple[int, Replacement] | None:
    """Return the comment for the words from `start`, or None if they must be mended by hand."""
    if _BROKEN_TAG.match(text, start):
        return None
    line_start = text.rfind("\n", 0, start) + 1
    remark = _IN_A_REMARK.search(text, line_start, start) if text[start] != "(" else None
    if remark:
        start = remark.start()
    end = _end_of_stray(game, text, line_start, start)
    number = _AFTER_ROUND_NUMBER.search(text[line_start:start])
    if number and _END_OF_MOVES.match(text, end):  # a round with no move keeps no number
        start = _after_gaps(text, line_start + number.start())
    typed = game.source.text[start:end]
    comment = typed[1:-1] if re.fullmatch(r"\([^()]+\)", text[start:end]) else typed
    return (start, Replacement(typed, braced(comment), comment.strip())) if typed else None


def _end_of_stray(game: Game, text: str, line_start: int, start: int) -> int:
    """Stray words run to the end of their line, a comment, the result or a move that was played."""
    before, line = text[line_start:start], text[line_start:].partition("\n")[0]
    pattern = _STRAY_WORD_IN_A_CELL if _QUOTED_CELL.search(line) else _STRAY_WORD
    end = start + 1 if text[start] == ")" else start
    quotes_moves = False
    while True:
        following = _after_gaps(text, end)
        word = pattern.match(text, following)
        # The text at fault is stray even if it looks like a result, as "draw" does.
        if not word or (end > start and _END_OF_STRAY.match(text, following)):
            return end
        if end > start and not quotes_moves and _opens_move(text, following):
            # Words with a digit may be a mistyped round number.
            is_numbered = re.search("[0-9]", before[-1:] + text[start:end])
            if is_numbered or _AFTER_ROUND_NUMBER.search(before):
                return end
            quotes_moves = _is_quoted_move(game, text, following, opens_line=not before.strip())
            if not quotes_moves:
                return end
        end = word.end()


def _after_gaps(text: str, offset: int) -> int:
    gaps = _GAPS.match(text, offset)
    return gaps.end() if gaps else offset


def _opens_move(text: str, start: int) -> bool:
    """Whether a move starts here, mistyped or not. One hole or a sign alone does not count."""
    word = _word_at(text, start)
    names = names_in(word)
    is_mistyped = len(names) > 1 and (holes_like(names) or _as_route(word))
    return bool(is_mistyped or _TWO_HOLES.match(text, start))


def _opens_word(text: str, start: int) -> bool:
    word, route = _stand_in(text, start)
    is_move = route or word.lower() == "pass" or _opens_move(text, start)
    return word[:1].isalpha() and not is_move


def _is_quoted_move(game: Game, text: str, start: int, *, opens_line: bool) -> bool:
    """Whether the move at `start` is part of the words before it, and was not played.

    It is if the numbered round has all its moves, or if its line is words and it is illegal there.
    """
    verdict = check(game)
    if not game.moves or not verdict.start:
        later_moves = _TWO_HOLES.findall(text, start)[1:]
        return not later_moves or bool(re.search(rf"\n{FIRST_ROUND}", text[start:]))
    rounds = [at for at, move in enumerate(game.moves) if move.opens_round]
    is_numbered = len(rounds) > 1 or (rounds and _NUMBERED_MOVE.search(text, start))
    if is_numbered and len(game.moves) - rounds[-1] == len(verdict.start.rules.seats):
        return True
    if verdict.line.fault or not verdict.final:  # after a slip, legality cannot tell
        return opens_line and bool(is_numbered)
    move = judge(verdict.final, holes_in(_word_at(text, start)))
    return opens_line and not isinstance(move, Move)

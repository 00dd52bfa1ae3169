"""Word the error for the text at which a game could not be read any further.

A *look-alike* is a character that was typed for one that it resembles, as in `ml` for `m1`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from starnotation.notation.lenient import RESULT_AS_A_DATE, is_in_a_move_list
from starnotation.notation.source import Places
from starnotation.problems.problem import Problem, Span
from starnotation.problems.wording import shortened
from starnotation.record.game import Source
from starnotation.rules import board
from starnotation.spelling import fold, lazy
from starnotation.terminals import LINK

# Cyrillic and Greek letters come from a wrong keyboard layout, and the rest from handwriting.
_OTHER_SCRIPTS = str.maketrans("авсекмнорхуіјтαβεικνορτυχ", "abcekmhopxyijtabeikvoptux")
_FILES_LIKE = {"0": "o", "5": "s", "8": "b", "6": "b", "9": "gq", **dict.fromkeys("1li|", "li")}
_AS_RANK = str.maketrans("li|osz", "111052")

# The grammar's signs between holes, but for a letter, which may belong to a name.
_SIGN = lazy(rf"(?!\w){LINK}")
_CHESS_SIGN = lazy(r"\$[0-9]+|[-+=]/?[-+=]|[+=±∓⩲⩱∞□]")
_WORD = lazy(r"[^\s,;(){}]+|.")
_HOLE = lazy(r"[a-z][0-9]{1,2}(?!\w)", re.IGNORECASE)
_LOOSE_LINK = lazy(r" *to *|[^\w\n(){}#!?]{1,3}", re.IGNORECASE)
_MOVE_ADVICE = "write a move as its holes joined by dashes, as in k3-m5, and words in { braces }"


def names_in(word: str) -> list[str]:
    """The parts of a mistyped move, between the signs that can join holes."""
    return _SIGN.sub(" ", word).split(" ")


def holes_like(typed: Iterable[str]) -> tuple[str, ...] | None:
    """Return the holes that these names resemble, or None if any name resembles no hole.

    A file that could be `l` or `i` is not ambiguous, because no rank has holes on both.
    """
    holes: list[str] = []
    for name in typed:
        latin = name.lower().translate(_OTHER_SCRIPTS)
        files, rank = _FILES_LIKE.get(latin[:1], latin[:1]), latin[1:].translate(_AS_RANK)
        alike = [file + rank for file in files if file + rank in board.NUMBERS]
        if not alike:
            return None
        holes.append(alike[0])
    return tuple(holes)


@dataclass(frozen=True)
class SyntaxFault:
    """`message` has `{}` where the text at fault goes."""

    start: int
    end: int
    message: str
    help: str | None = None
    suggestion: str | None = None

    def problem(self, typed: str, places: Places) -> Problem:
        quoted = f'"{shortened(typed[self.start : self.end].strip())}"'
        span = places.span(self.start, self.end)
        return Problem(
            "syntax", self.message.replace("{}", quoted), span, self.suggestion, self.help
        )


class Token(NamedTuple):
    """A range of a game's text. `kind` is a terminal of the grammar, `PROSE` or `UNKNOWN`."""

    start: int
    end: int
    kind: str


class Refusal(NamedTuple):
    """A token that the grammar refused, the one before it, and each `(` that was open."""

    token: Token
    before: Token
    openings: list[Token]


def explain(refusal: Refusal, source: Source) -> Problem:
    text = fold(source.text)
    token, before = refusal.token, refusal.before
    if token.kind != "UNKNOWN":
        fault = _misplaced(text, refusal)
    else:
        if text[token.start] not in '["':  # any other quote belongs to a spreadsheet's cell
            text = text.replace('"', " ")
        # The start of a date such as 1.Jan is a round number.
        date = result_as_a_date(text, before.start) if before.kind == "ROUND" else None
        fault = date or _unknown_text(text, token.start)
    return fault.problem(source.text, Places(source))


def unclosed_comment(span: Span, skipped: str) -> Problem:
    last = span.line + skipped.rstrip().count("\n")
    lines = f"lines {span.line} to {last}" if last > span.line else f"the rest of line {last}"
    return Problem(
        "unclosed-comment",
        f"this comment has no closing brace, so {lines} could not be read",
        span,
        help="end the comment with }, and write a brace inside it as \\{",
    )


def ambiguous_fields(span: Span) -> Problem:
    message = "it is not clear which game these fields belong to"
    advice = "put each game's fields directly above or below it, and a blank line between games"
    return Problem("bad-tag", message, span, help=advice)


def result_as_a_date(text: str, start: int) -> SyntaxFault | None:
    """The fault, if the cell at `start` is what a spreadsheet makes of a result."""
    date = RESULT_AS_A_DATE.match(text, start)
    if not date:
        return None
    typed, result = ("1-0", "1-0") if date["win"] else ("1/2", "1/2-1/2")
    message = f"{{}} is no result: a spreadsheet turned {typed} into a date"
    advice = "format the cell as text before you type the result"
    return SyntaxFault(start, date.end(), message, advice, result)


def _unknown_text(text: str, start: int) -> SyntaxFault:
    """The fault for text at `start` that is not a token."""
    fault = result_as_a_date(text, start)
    if fault:
        return fault
    word = _WORD.match(text, start)
    end = word.end() if word else start + 1
    typed = text[start:end]
    if typed.startswith("["):
        end = start + len(text[start:].partition("\n")[0].rstrip())
        advice = 'write a tag as [Name "value"], on one line and before the moves'
        return SyntaxFault(start, end, "{} is not a whole tag", advice)
    if typed == "}":
        return SyntaxFault(start, end, "this brace closes no comment")
    if typed.startswith("#"):
        advice = "write a round number as 1. and put a space after the # of a comment"
        return SyntaxFault(start, end, "{} is neither a round number nor a comment", advice)
    if _CHESS_SIGN.fullmatch(typed):
        advice = "put it in { braces }; the marks are !, ?, !!, ??, !? and ?!"
        return SyntaxFault(start, end, "{} is a chess sign, which the notation lacks", advice)
    if is_in_a_move_list(text, text.rfind("\n", 0, start) + 1):
        advice = "for moves in another program's coordinates, give --from moves"
        return SyntaxFault(start, end, "{} is not a move in the notation", advice)
    route = typed.rstrip("!?")
    meant = holes_like(names_in(route))
    if meant and len(meant) > 1:
        message = "{} is not a move: a hole is a Latin letter and a number"
        return SyntaxFault(start, start + len(route), message, suggestion="-".join(meant))
    if typed[0].isdigit() and not re.search(r"[^\W\d]", typed):
        advice = "write one round per row: number, then moves; put times and scores in { braces }"
        return SyntaxFault(start, end, "{} is not a move, a round number or a result", advice)
    names, loose_end = _loosely_joined(text, start)
    if len(names) > 1:
        message = "{} is not a move: its holes must be joined by dashes"
        return SyntaxFault(start, loose_end, message, suggestion="-".join(names))
    if _HOLE.fullmatch(_SIGN.sub(" ", typed).rstrip()):
        return SyntaxFault(start, end, "{} is half a move: it has no destination", _MOVE_ADVICE)
    return SyntaxFault(start, end, "{} is not a move", _MOVE_ADVICE)


def _misplaced(text: str, refusal: Refusal) -> SyntaxFault:
    """The fault for a token, or an end of the text, that the grammar does not allow there."""
    token, before, openings = refusal
    kind = token.kind
    if kind == "RESULT" and openings and text[token.end :].lstrip().startswith(")"):
        advice = "only the game has a result; say how a variation ends in a { comment }"
        return _at(token, "a variation cannot end with a result", advice)
    if before.kind in ("ROUND", "BARE_ROUND"):
        return _at(before, "the round number {} has no move after it")
    if kind in ("RESULT", "$END", "TAG") and openings:
        return _at(openings[-1], "this variation is never closed", "end it with )")
    messages = {
        "OPEN": "a variation must follow the move that it replaces",
        "CLOSE": "this bracket closes no variation",
        "MARK": "the mark {} must directly follow a move, and a move has one mark",
        "TAG": "a tag must come before the moves",
    }
    if kind == "$END":
        return _at(before, "a round number has no move after it")
    return _at(token, messages.get(kind, "{} cannot stand here"))


def _at(token: Token, message: str, advice: str | None = None) -> SyntaxFault:
    return SyntaxFault(token.start, token.end, message, advice)


def _loosely_joined(text: str, start: int) -> tuple[list[str], int]:
    """The holes of a move written as `k3 m5`, `k3/m5` or `k3 to m5`, and where it ends."""
    names: list[str] = []
    end = start
    while len(names) < 32:
        hole = _HOLE.match(text, start)
        if not hole:
            break
        if len(names) > 1 and not (_is_hop(*names[-2:]) and _is_hop(names[-1], hole[0].lower())):
            break
        names.append(hole[0].lower())
        end = hole.end()
        link = _LOOSE_LINK.match(text, end)
        start = link.end() if link else end
    has_loose_link = "-".join(names) != text[end - len("-".join(names)) : end].lower()
    return (names, end) if has_loose_link and not text.startswith("-", end) else ([], end)


def _is_hop(start: str, end: str) -> bool:
    hops = board.SHORT_HOPS[board.NUMBERS[start]] if start in board.NUMBERS else ()
    return any(board.NAMES[landing] == end for _, landing in hops)

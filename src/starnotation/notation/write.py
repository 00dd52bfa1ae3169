"""Write a record as text. Nothing is checked or tidied here."""

from functools import lru_cache

from starnotation.notation import escapes
from starnotation.notation.lenient import tags_on_line
from starnotation.problems.problem import UsageError
from starnotation.record.game import MAX_BYTES, Game
from starnotation.record.packed import OPENING, PackedLine, RoundNumber
from starnotation.rules.move import route_text
from starnotation.rules.results import UNFINISHED


class TooLargeToWrite(UsageError):
    def __init__(self) -> None:
        super().__init__("written out, this game would be more than the 4 MiB that a game can hold")


def write(game: Game) -> str:
    """Tags, a blank line, one round a line, and the result, with a final newline.

    Raises `TooLargeToWrite` if the text could not be read back.
    """
    text = _text(game)
    # The blank line before the next game counts towards the limit too.
    if len(text) >= MAX_BYTES // 4 and _size(text) >= MAX_BYTES:
        raise TooLargeToWrite
    return text


def fits(game: Game) -> bool:
    """Whether the game's text is within the limit for one game."""
    return _size(_text(game)) <= MAX_BYTES


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _text(game: Game) -> str:
    lines = [f'[{tag.name} "{escapes.write_tag_value(tag.value)}"]' for tag in game.tag_list]
    if lines:
        lines.append("")
    lines += map(braced, game.comments)
    if moves := _moves(game.movetext.line, "\n"):
        lines.append(moves)
    lines.append(" ".join([game.result or UNFINISHED, *map(braced, game.closing_comments)]))
    return "\n".join(lines) + "\n"


def braced(comment: str) -> str:
    text = escapes.write_comment(comment)
    if "\n" not in text:
        return f"{{{text}}}"
    first, *rest = text.split("\n")
    # A line that is a whole tag cannot stand in a comment, so its bracket is escaped.
    for index, line in enumerate(rest[:-1]):
        if tags_on_line(line, line, 0)[1]:
            rest[index] = line.replace("[", "\\[", 1)
    return "{" + "\n".join([first, *rest]) + "}"


def _moves(line: PackedLine, between_rounds: str) -> str:
    if line.misnamed:
        words = ["-".join(line.names(index)) or "pass" for index in range(len(line.routes))]
    else:
        words = [*map(route_text, line.routes)]
    for index, mark in line.marks.items():
        words[index] += mark
    for index, comments in line.comments.items():
        if comments and index != OPENING:
            words[index] = " ".join([words[index], *map(braced, comments)])
    for index, others in line.variations.items():
        words[index] = " ".join([words[index], *map(_bracketed, others)])
    parts = words * 2
    parts[::2] = [_before(number, between_rounds) if number else " " for number in line.rounds]
    parts[1::2] = words
    return "".join(parts)[1:]


@lru_cache(maxsize=1024)
def _before(number: RoundNumber, between_rounds: str) -> str:
    return f"{between_rounds}{number[0]}. " if number[1] else f" {number[0]}... "


def _bracketed(line: PackedLine) -> str:
    words = [*map(braced, line.comments.get(OPENING, ())), _moves(line, " ")]
    return f"({' '.join(filter(None, words))})"

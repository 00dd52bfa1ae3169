"""Write a record as text. Nothing is checked or tidied here."""

import re
from collections.abc import Iterable

from starnotation.notation.lenient import tags_on_line
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.record.game import MAX_BYTES, Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.results import UNFINISHED
from starnotation.spelling import read_comment, write_comment, write_tag_value

_SURROGATE = re.compile("[\ud800-\udfff]")
# A byte-order mark that opens a line is dropped when a file is read.
_LINE_END = re.compile("(?:\r\n?|\n)\ufeff*")


class TooLargeToWrite(UsageError):
    def __init__(self) -> None:
        super().__init__("written out, this game would be more than the 4 MiB that a game can hold")


def write(game: Game) -> str:
    """Tags, a blank line, one round a line, and the result, with a final newline.

    Raises `TooLargeToWrite` if the text could not be read back.
    """
    text = _text(game)
    # The blank line before the next game counts towards the limit too.
    if _size(text) >= MAX_BYTES:
        raise TooLargeToWrite
    return text


def fits(game: Game) -> bool:
    """Whether the game's text is within the limit for one game."""
    return _size(_text(game)) <= MAX_BYTES


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _text(game: Game) -> str:
    lines = [f'[{tag.name} "{write_tag_value(tag.value)}"]' for tag in game.tag_list]
    if lines:
        lines.append("")
    lines += map(braced, game.comments)
    if game.moves:
        lines.append(movetext(game.moves, "\n"))
    lines.append(" ".join([game.result or UNFINISHED, *map(braced, game.closing_comments)]))
    return "\n".join(lines) + "\n"


def braced(comment: str) -> str:
    text = write_comment(comment)
    if "\n" not in text:
        return f"{{{text}}}"
    first, *rest = text.split("\n")
    # A line that is a whole tag cannot stand in a comment, so its bracket is escaped.
    for index, line in enumerate(rest[:-1]):
        if tags_on_line(line, line, 0)[1]:
            rest[index] = line.replace("[", "\\[", 1)
    return "{" + "\n".join([first, *rest]) + "}"


def size_of_comments(comments: list[str]) -> int:
    """Return the bytes that these comments take in a record."""
    return sum([_size(braced(comment)) + 1 for comment in comments])


def checked_comment(comment: object) -> str:
    """Return a caller's comment as it will be read back. Raises `ValueError` if it cannot be."""
    if not isinstance(comment, str) or _SURROGATE.search(comment):
        raise ValueError(f"a comment is text, not {shortened(ascii(comment))}")
    text = _LINE_END.sub("\n", comment).strip()
    if "\n" in text and read_comment(braced(text)[1:-1]) != text:
        raise ValueError("a line inside a comment cannot be a whole tag")
    return text


def movetext(line: Iterable[WrittenMove], between_rounds: str = " ") -> str:
    """Write a line of play, with the round numbers that its moves have."""
    parts = []
    for move in line:
        if move.round is None:
            parts.append(f" {move}")
        elif move.opens_round:
            parts.append(f"{between_rounds}{move.round}. {move}")
        else:
            parts.append(f" {move.round}... {move}")
        if move.is_annotated:
            parts.append(move.mark or "")
            parts += [f" {braced(comment)}" for comment in move.comments]
            parts += [f" {variation_text(variation)}" for variation in move.variations]
    return "".join(parts)[1:]


def variation_text(variation: Variation) -> str:
    words = [*map(braced, variation.comments), movetext(variation.moves)]
    return f"({' '.join(filter(None, words))})"

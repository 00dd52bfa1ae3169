"""A record to text, as given: nothing is checked or tidied here."""

from collections.abc import Sequence

from starnotation.notation import escapes
from starnotation.notation.tag_lines import tags_on_line
from starnotation.record import Game, Variation, WrittenMove
from starnotation.rules.results import UNFINISHED


def write(game: Game) -> str:
    """Tags, a blank line, one round a line, and the result, with a final newline."""
    lines = [f'[{tag.name} "{escapes.write_tag_value(tag.value)}"]' for tag in game.tag_list]
    if lines:
        lines.append("")
    lines += map(braced, game.comments)
    lines += _rounds(game.moves)
    lines.append(" ".join([game.result or UNFINISHED, *map(braced, game.closing_comments)]))
    return "\n".join(lines) + "\n"


def braced(comment: str) -> str:
    first, *rest = escapes.write_comment(comment).split("\n")
    # A line that is a whole tag would make the comment look unclosed.
    for index, line in enumerate(rest[:-1]):
        if tags_on_line(line, line, 0)[1]:
            rest[index] = line.replace("[", "\\[", 1)
    return "{" + "\n".join([first, *rest]) + "}"


def _rounds(moves: Sequence[WrittenMove]) -> list[str]:
    rounds: list[list[str]] = []
    for move in moves:
        if move.opens_round or not rounds:
            rounds.append([])
        words = rounds[-1]
        if move.round is not None:
            words.append(f"{move.round}{'.' if move.opens_round else '...'}")
        words.append(f"{move}{move.mark or ''}")
        words += map(braced, move.comments)
        words += map(_bracketed, move.variations)
    return [" ".join(words) for words in rounds]


def _bracketed(variation: Variation) -> str:
    return f"({' '.join([*map(braced, variation.comments), *_rounds(variation.moves)])})"

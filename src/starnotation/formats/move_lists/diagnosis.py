"""What to say of a file in which no list of moves was found."""

import re

from starnotation.formats.move_lists.json_places import members
from starnotation.formats.move_lists.rows import MOST_TRIED_WHOLE, Place
from starnotation.formats.recognise import is_our_table
from starnotation.record.game import Game

_OUR_KEY = re.compile(r'"(?:moves|tags|format)"\s*:')
_OUR_TAG_OR_MOVE = re.compile(r'(?i)\[ *\w+ *["“]|\b[a-y][0-9]{1,2} ?[-=>→x]+ ?[a-y][0-9]{1,2}\b')
# A tag, a move or a result, however mistyped, or a comment.
_ANYTHING_OF_OURS = re.compile(
    r'(?im)^[ \t,;"]*(?:\[ *[^\W\d][\w.-]*(?:[^\]\n]*["“”\'=]|[^\]\n]*\]?[ \t,;"]*$)'
    r"|[0-9]+[.)…](?![0-9])|[0-9]*[ \t,;]*pas+\b|[*½⅓¼⅕⅙({]|draw\b"
    r"|[01](?:/[2-6]|\.5)? *[-:] *[01](?![0-9]|[.:,][0-9])|1/2)"
    r"|(?<!\w)[^\W\d_][0-9]{1,2} ?(?:[-=>→]|x?[^\W\d_][0-9])"
)
_OPENSPIEL_ACTIONS = re.compile(r"[\[\]\s,0-9]*\b726\b[\[\]\s,0-9]*")


def other_reader_may_do(other_format: str, text: str, values: list[Place] | None) -> bool:
    """Whether that reader could find a game, rather than an error in every row."""
    is_large = len(text) > MOST_TRIED_WHOLE
    if other_format == "json":
        if values is None:
            return not is_large or bool(_OUR_KEY.search(text))
        return _has_one_of_our_games(text, values)
    if other_format != "text":
        return False
    if is_large and 10 * sum(map(text.count, "0123456789")) > len(text):
        return bool(_OUR_TAG_OR_MOVE.search(text))
    return not text.strip() or bool(_ANYTHING_OF_OURS.search(text))


def _has_one_of_our_games(text: str, values: list[Place]) -> bool:
    if not _OUR_KEY.search(text):
        return len(text.strip()) <= 2
    for start, _ in values:
        inner = [place for _, place in members(text, start)] if text[start] == "[" else [(start, 0)]
        for at, _ in inner:
            if text[at] == "{" and {key for key, _ in members(text, at)} & {
                "moves",
                "tags",
                "format",
            }:
                return True
    return False


def no_game(file: str, text: str, values: list[Place] | None) -> Game:
    if _OPENSPIEL_ACTIONS.fullmatch(text[:4_000]):
        way = "these may be OpenSpiel's actions, which --from openspiel reads"
    elif is_our_table(text):
        way = "a table of moves holds no setup, so give a game's own with --tag Setup=..."
    elif values:
        way = "if it has one, --key PATH names it, and --holes FILE another notation's holes"
    elif re.search("[0-9]", text):
        way = "if it has one, --match REGEX picks it out, and --holes FILE names its holes"
    else:
        return Game.absent(file, "it has no tag, move or result")
    return Game.absent(file, f"no list of moves was found in it; {way}")

"""Report a log that cannot be imported. The cause is unknown, so the help lists the options."""

import re

from starnotation.formats.logs.json_scanner import members
from starnotation.formats.logs.rows import MAX_UNSAMPLED_SIZE, Offsets
from starnotation.formats.registry import without_log_noise
from starnotation.record.game import Game

_OUR_KEY = re.compile(r'"(?:moves|tags|format)"\s*:')
_OUR_TAG_OR_MOVE = re.compile(r'(?i)\[ *\w+ *["“]|\b[a-y][0-9]{1,2} ?[-=>→x]+ ?[a-y][0-9]{1,2}\b')
# A tag, a move or a result, however mistyped, or a comment.
_NOTATION_TOKEN = re.compile(
    r'(?im)^[ \t,;"]*(?:\[ *[^\W\d][\w.-]*(?:[^\]\n]*["“”\'=]|[^\]\n]*\]?[ \t,;"]*$)'
    r"|[0-9]+[.)…](?![0-9])|[0-9]*[ \t,;]*pas+\b|[*½⅓¼⅕⅙{]|\((?! *-?[0-9]+ *,)|draw\b"
    r"|[01](?:/[2-6]|\.5)? *[-:] *[01](?![0-9]|[.:,][0-9])|1/2)"
    r"|(?<!\w)[^\W\d_][0-9]{1,2} ?(?:[-=>→]|x?[^\W\d_][0-9])"
)
_OPENSPIEL_ACTIONS = re.compile(r"[\[\]\s,0-9]*\b726\b[\[\]\s,0-9]*")


def suits_other_reader(other_format: str, text: str, values: list[Offsets] | None) -> bool:
    """Whether that format's reader could find a game, rather than an error in every row."""
    is_large = len(text) > MAX_UNSAMPLED_SIZE
    if other_format == "json":
        if values is None:
            return not is_large or bool(_OUR_KEY.search(text))
        return _has_one_of_our_games(text, values)
    if other_format != "text":
        return False
    if is_large and 10 * sum(map(text.count, "0123456789")) > len(text):
        return bool(_OUR_TAG_OR_MOVE.search(text))
    return not text.strip() or bool(_NOTATION_TOKEN.search(without_log_noise(text)))


def _has_one_of_our_games(text: str, values: list[Offsets]) -> bool:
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


def help_with_options(advice: str) -> str:
    """Return the help for a failed import. `advice` names the options for this kind of log."""
    return (
        f'{advice}. --tag Seats="...", --tag Passes=free and --tag Setup="..." state the game. '
        "We cover only the star board of 121 holes, with 10 or 15 pieces a seat that stay on it"
    )


def no_game(file: str, text: str, advice: str) -> Game:
    if not re.search("[0-9]", text):
        return Game.absent(file, "it has no tag, move or result")
    reason = "no list of moves was found in it"
    if _OPENSPIEL_ACTIONS.fullmatch(text[:4_000]):
        reason += "; if these are OpenSpiel's actions, --from openspiel reads them"
    return Game.absent(file, reason, help_with_options(advice))

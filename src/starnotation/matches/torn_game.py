"""Recognising a game that a match was killed in the middle of writing."""

import os
import re

from starnotation.checking.check import check
from starnotation.formats.reading import parse_games
from starnotation.record.game import MAX_BYTES

HEADING = b'[Source "starnote match"]\n'

# Only what a match itself writes can be dropped, so that no note of a person's goes with it.
_TAGS = rb'(?:\[[^\s"]+ ".*"\]\n)*'
_DATA = rb"\{(?:\[%[^\]\n]*\] ?)*"
_MOVES = rb"(?:(?:[0-9]+\.+|pass|[a-y][0-9]+(?:-[a-y][0-9]+)+|%s\})[ \n])*" % _DATA
_CUT_WORD = rb"(?!1-0|0-1|1/2-1/2)[0-9a-y./-]*"
_CUT_DATA = rb"%s(?:\}|\[|\[%%[^\]\n]*)?" % _DATA
_CUT_REASON_FOR_FORFEIT = rb"(?:1-0|0-1) \{\w*(?: (?:\(.*)?)?"
_UNFINISHED_WRITE = re.compile(
    rb"%s(?:\[.*|\n%s(?:%s|%s|%s))?"
    % (_TAGS, _MOVES, _CUT_WORD, _CUT_DATA, _CUT_REASON_FOR_FORFEIT)
)


def size_without_torn_game(path: str) -> int:
    """The size of the file without what a kill left unusable at its end, if anything."""
    with open(path, "rb") as stream:
        size = stream.seek(0, os.SEEK_END)
        origin = stream.seek(max(0, size - MAX_BYTES))
        tail = b"\n" + stream.read()
    last_line = tail.rfind(b"\n")
    last_game = tail.rfind(b"\n" + HEADING)
    if last_game >= 0 and _UNFINISHED_WRITE.fullmatch(tail, last_game + 1):
        # The result is also in a tag, so a game can be cut off and still be valid and decided.
        verdict = check(next(parse_games(tail[last_game + 1 :])))
        if not verdict.outcome:
            return origin + last_game
        if any(problem.code == "loose-text" for problem in verdict.problems):
            return origin + last_line  # it holds only the start of a result or a round number
    return origin + last_line if HEADING.startswith(tail[last_line + 1 :]) else size

"""Dropping the rest of a game that is past a limit, quickly and without holding it."""

import re

from starnotation.notation.patterns import FIRST_ROUND, GAP, MOVE, RESULT
from starnotation.notation.scanner import Scanner
from starnotation.notation.source import Window
from starnotation.notation.tag_lines import TAG_START
from starnotation.record import tag_names

_STRIDE = 1 << 16
# Stretches in which no game can end; the repeat is bounded to bound the matcher's memory.
_FILLER = re.compile(
    r"(?:[^{#\[*\n0-9½dD]+|(?<=[\w./-])[0-9dD]+|[2-9][0-9]*|\{[^{}\\\n]*\}|#.*"
    rf"|\n(?!{FIRST_ROUND}|\s{{0,64}}\n{GAP}*\[)\n*|(?!{RESULT}|{TAG_START})[^{{\n]){{1,4096}}"
)
_IN_COMMENT = re.compile(rf"(?<!\\)[{{}}]|\n(?={GAP}*{TAG_START}|{FIRST_ROUND})")
_IN_TAG = re.compile(r'["”] *\]|(?=\n)')
_AFTER_RESULT = re.compile(rf"\n\s*|(?={TAG_START})")
_TAG = re.compile(rf"(\n\s*\n)?{GAP}*({TAG_START})")
_MORE_TAGS = re.compile(r'(?:\[\w+ "[^"\n]*"\]\n(?=\[)){1,4096}')
_ANY_MOVE = re.compile(MOVE)
_FIRST_ROUND = re.compile(FIRST_ROUND)


def drop_rest_of_game(scanner: Scanner) -> None:
    """Advance the scanner's window to the start of the next game."""
    window, depth, names = scanner.window, scanner.depth, set(scanner.tags)
    has_moves = scanner.moves > 0 or scanner.has_ended
    window.advance(scanner.offset)
    while window.reaches(window.start + _STRIDE) or window.reaches(window.start):
        folded, start = window.folded, window.start
        if filler := _FILLER.match(folded, start):
            depth += filler[0].count("(") - filler[0].count(")")
            has_moves = has_moves or bool(_ANY_MOVE.search(filler[0]))
            window.advance(filler.end())
        elif not has_moves and (tags := _MORE_TAGS.match(folded, start)):
            window.advance(tags.end())
        elif tag := _TAG.match(folded, start):
            if has_moves or (tag[1] and tag_names.known_spelling(tag[3]) in names):
                window.advance(tag.start(2))
                return
            window.advance(tag.end())
            _drop_through(window, _IN_TAG)
        elif folded[start] == "{":
            window.advance(start + 1)
            _drop_through(window, _IN_COMMENT)
            if has_moves and window.column == 1 and _FIRST_ROUND.match(window.folded, window.start):
                return
        elif folded[start] == "\n":
            window.advance(start + 1)
            if has_moves and depth <= 0 and _FIRST_ROUND.match(folded, start + 1):
                return
        else:
            _drop_through(window, _AFTER_RESULT)
            return


def _drop_through(window: Window, pattern: re.Pattern[str]) -> None:
    while not (found := pattern.search(window.folded, window.start)):
        window.advance(max(window.start, len(window.text) - 2))
        if not window.more():
            window.advance(len(window.text))
            return
    window.advance(found.end())

"""Turn the lines of a sheet's heading that name the players, such as `Blue: Ann`, into tags."""

import re
from collections import Counter
from typing import NamedTuple

from starnotation.checking.verdict import Verdict
from starnotation.notation.lenient import as_comment
from starnotation.notation.source import Places
from starnotation.problems.problem import Span
from starnotation.record.game import Game
from starnotation.record.tags import ending_mentioned_in
from starnotation.rules.board import COLOURS
from starnotation.spelling import fold

NAME_IN_PROSE = "a player named outside a tag"
_COLOUR = "|".join(COLOURS)
_GAP = ' \t,;"'
# A colour followed by `:`, `=`, ` - ` or a cell separator. A comma and a space are just prose.
_LABEL = re.compile(rf'(?i)(?<![^{_GAP}])({_COLOUR})(?: *[:=]| +- |"?(?:[;\t]|,(?! )))')
# These start another field, as in `Blue: Ann   Date: 3 May`.
_OTHER_FIELD = re.compile(r"[:=;\t]|  ")
_VERSUS = re.compile(r"(?i)\s+(?:vs?\.?|versus|[-/|])\Z")


class PlayerLine(NamedTuple):
    """A line of prose that holds nothing but `players`, which are names by seat."""

    text: str
    span: Span
    players: dict[str, str]


def player_lines(verdict: Verdict) -> list[PlayerLine]:
    """Return the lines that name seats which have no tag, and which no other line names."""
    game, lines = verdict.game, []
    if not verdict.start or game.source.format != "text":
        return []
    for problem in (one for one in game.problems if one.code == "loose-text"):
        places = Places(game.source)
        start = places.offset(problem.span)
        paragraph = game.source.text[start : start + problem.span.length]
        if as_comment(paragraph) in game.comments:
            for line in re.finditer(r"\S(?:.*\S)?", paragraph):
                span = places.span(start + line.start(), start + line.end())
                lines.append(PlayerLine(line[0], span, _players_in(line[0])))
    counts = Counter(seat for line in lines for seat in line.players)
    unnamed = {seat for seat in verdict.start.rules.seats if counts[seat] == 1} - game.tags.keys()
    return [line for line in lines if line.players and line.players.keys() <= unnamed]


def _players_in(line: str) -> dict[str, str]:
    labels = [*_LABEL.finditer(fold(line))]
    if not labels or line[: labels[0].start()].strip(_GAP):
        return {}
    ends = [label.start() for label in labels[1:]] + [len(line)]
    players = {
        label[1].title(): _name(line[label.end() : end], is_quoted=line.startswith('"'))
        for label, end in zip(labels, ends, strict=True)
    }
    return players if len(players) == len(labels) and all(map(_is_name, players.values())) else {}


def _name(text: str, *, is_quoted: bool) -> str:
    """Remove the separators and the quotes of cells around a name."""
    text = _VERSUS.sub("", text.strip().strip(" \t,;"))
    if is_quoted or re.fullmatch('".*"', text):
        return re.sub('""?', lambda quotes: quotes[0][1:], text).strip(" \t,;")
    return text


def _is_name(text: str) -> bool:
    """Return false for a blank such as `____`, a score, a header row's cells, or `resigned`."""
    has_letter = re.search(r"[^\W\d_]", text)
    is_colour = re.match(rf"(?i)(?:{_COLOUR})\s*(?:[,;]|\Z)", text)
    is_other = is_colour or _OTHER_FIELD.search(fold(text)) or ending_mentioned_in(text)
    return bool(has_letter) and not is_other


def move_to_tags(game: Game, lines: list[PlayerLine]) -> None:
    """Give the game the players' tags, and take those lines out of its opening comments."""
    for line in lines:
        for seat, name in line.players.items():
            game.set_tag(seat, name)
        for index, comment in enumerate(game.comments):
            rows = comment.split("\n")
            if len(rest := [row for row in rows if row.strip() != line.text]) < len(rows):
                kept = "\n".join(rest).strip()
                game.comments[index : index + 1] = [kept] if kept else []
                break

"""Hypothesis strategies for rule sets, positions and whole records."""

import random
import re

from hypothesis import strategies as st

from starnotation import Position, Rules, check, new_game, to_text
from starnotation.record.moves import MARKS, Variation, WrittenMove
from starnotation.rules import board

TABLES = [
    ("Blue", "Coral"),
    ("Coral", "Blue"),
    ("Blue",),
    ("Yellow",),
    ("Green", "White"),
    ("Blue", "Yellow", "Purple"),
    ("Blue", "Green", "Coral", "Purple"),
    ("Blue", "Green", "Yellow", "Coral", "Purple"),
    board.COLOURS,
]
seeded = st.integers(0, 2**32).map(random.Random)


@st.composite
def rule_sets(draw):
    seats = draw(st.sampled_from(TABLES))
    return Rules(
        seats,
        draw(st.sampled_from([10, "any", 15] if len(seats) <= 3 else [10, "any"])),
        draw(st.sampled_from(["short", "long"])),
        draw(st.booleans()),
        draw(st.booleans()),
        draw(st.sampled_from([600, None, 12])),
        side_corners=draw(st.sampled_from(["open", "through"])),
    )


@st.composite
def positions(draw):
    """Pieces scattered at random, with the game still open."""
    rules, rng = draw(rule_sets()), draw(seeded)
    while True:
        holes = rng.sample(board.HOLES, rules.corner_size * len(rules.seats))
        own = {seat: holes[n :: len(rules.seats)] for n, seat in enumerate(rules.seats)}
        if rules.pieces == "any":
            own = {seat: some[: rng.randint(1, 10)] for seat, some in own.items()}
        position = Position.arranged(rules, own, rng.randrange(8))
        if not position.outcome:
            return position


AWKWARD = ["{", "}", "\\", "[", "]", '"', "#", "\n", "(", " ", "1-0", "\n1. k3-m5", "｝", "＂", "é"]
AWKWARD += ["[%eval 1]", '\n[Event "x"]\n', "\x1b", "–", "”]", ",", ":"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text("abc", max_size=3), max_size=6).map("".join)
comments = st.lists(texts.map(str.strip), max_size=2)


def _line(draw, position, depth):
    rng, moves = draw(seeded), []
    for _ in range(draw(st.integers(0, 6 if depth == 0 else 2))):
        if position.outcome:
            break
        move = rng.choice(position.legal_moves())
        others = draw(st.integers(0, 2)) if depth < 2 and rng.random() < 0.3 else 0
        variations = [
            Variation(draw(comments), _line(draw, position, depth + 1)) for _ in range(others)
        ]
        mark = draw(st.none() | st.sampled_from(MARKS))
        moves.append(WrittenMove(move.route, mark, draw(comments), variations))
        position = position.after(move)
    return moves


@st.composite
def games(draw):
    """A valid record with awkward text wherever text may stand."""
    start = draw(positions() | rule_sets().map(Position.start))
    values = texts.map(lambda text: text.replace("\n", " "))
    tags = draw(st.dictionaries(st.sampled_from(["Event", start.seat, "Größe"]), values))
    game = new_game(tags=tags, start=start)
    game.comments, game.closing_comments = draw(comments), draw(comments)
    game.moves = _line(draw, start, 0)
    return game


records = games().map(lambda game: to_text(check(game)))

SCRAPS = [*AWKWARD, "k3-m5", "o15-m13", "1.", "2...", "*", ")", "!", "pass", ";", "\t", "\r", "x"]
SCRAPS += ['[Result "1-0"]', '[Setup "', "draw", "Club night", "\ufeff", '""', "｛", "1", "\n\n"]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join)


def damaged(text, rng):
    """The text with one word, or one gap between words, changed."""
    words = re.split(r"([ \n-])", text)
    at = rng.randrange(len(words))
    choices = [*board.NAMES[::3], *SCRAPS, "", words[at] * 2, "{x}", "1-0", "\n1. k3-m5 ", "7."]
    words[at] = rng.choice(choices)
    return "".join(words)

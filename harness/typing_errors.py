"""Games with the errors that people make when they type moves in."""

import random

from starnotation import Verdict, check, parse_games
from starnotation.rules import board

KINDS = ("file", "rank", "landing", "reversed", "twice", "left out", "look-alikes")
SHEET_KINDS = ("columns", "round early", "illegible", "rounds swapped")
_ILLEGIBLE = ("???", "?", "??", "?-?", "____", "(illegible)")
_LAYOUTS = (
    lambda number, moves: f"{number}. {' '.join(moves)}",
    lambda number, moves: " ".join(moves),
    lambda number, moves: ";".join([str(number), *moves]),
    lambda number, moves: ",".join(f'"{cell}"' for cell in (number, *moves)),
)
_LOOK_ALIKES = {"o": "0", "0": "O", "l": "1i", "i": "1l", "1": "lI", "s": "5", "5": "S"}


def mistype(route: str, kind: str, rng: random.Random) -> list[str]:
    """Return the words that are typed in place of the move."""
    names = route.split("-")
    at = rng.randrange(len(names))
    if kind == "file":
        names[at] = rng.choice(board.FILES.replace(names[at][0], "")) + names[at][1:]
    elif kind == "rank":
        digit = rng.randrange(1, len(names[at]))
        other = rng.choice("0123456789".replace(names[at][digit], ""))
        names[at] = names[at][:digit] + other + names[at][digit + 1 :]
    elif kind == "landing":
        del names[max(1, at)]
    elif kind == "look-alikes":
        characters = [rng.choice(s + _LOOK_ALIKES.get(s, "")) for s in route]
        names = "".join(characters).split("-")
    elif kind == "reversed":
        names.reverse()
    return ["-".join(names)] * {"twice": 2, "left out": 0}.get(kind, 1)


def with_typos(true: Verdict, kinds: list[str], rng: random.Random) -> Verdict:
    """Put these kinds of typo at random moves, and draw again until the game is invalid.

    Round numbers are left out, so that they give no typo away.
    """
    tags = "".join(f'[{name} "{value}"]' for name, value in true.game.tags.items())
    while True:
        typed = [[str(played.move)] for played in true.moves]
        free = list(range(len(typed)))
        for kind in kinds:
            at = rng.choice([n for n in free if kind != "landing" or typed[n][0].count("-") > 1])
            free.remove(at)
            typed[at] = mistype(typed[at][0], kind, rng)
        text = " ".join([tags, *(word for words in typed for word in words), true.result])
        if not (verdict := check(next(parse_games(text)))).valid:
            return verdict


def sheet_with_slip(true: Verdict, kind: str, rng: random.Random) -> Verdict:
    """Put one of `SHEET_KINDS` at a random place, and draw again until the game is invalid.

    The sheet has a row for each round, in a random one of `_LAYOUTS`.
    """
    seats, layout = len(true.line.start.rules.seats), rng.choice(_LAYOUTS)
    tags = [f'[{name} "{value}"]' for name, value in true.game.tags.items()]
    while True:
        moves = [str(played.move) for played in true.moves]
        at = rng.randrange(len(moves))
        first = at - at % seats
        if kind == "illegible":
            moves[at] = rng.choice(_ILLEGIBLE)
        pairs = {
            "illegible": [],
            "columns": [(at, first + rng.randrange(seats))],
            "round early": [(at, at + seats)],
            "rounds swapped": [(one, one + seats) for one in range(first, first + seats)],
        }[kind]
        if any(other >= len(moves) for _, other in pairs):
            continue
        for one, other in pairs:
            moves[one], moves[other] = moves[other], moves[one]
        rows = [layout(n // seats + 1, moves[n : n + seats]) for n in range(0, len(moves), seats)]
        if not (verdict := check(next(parse_games("\n".join([*tags, *rows, true.result]))))).valid:
            return verdict

"""Writing and parsing CCP's positions and moves. Holes are numbers, and player 0 is Blue."""

import re
from dataclasses import replace
from functools import lru_cache

from starnotation.analysis.limits import Limit
from starnotation.checking.rule_tags import tags_for
from starnotation.engines.clock import Clock, Clocks
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

PLAYERS: tuple[Seat, ...] = ("Blue", "Coral")
# CCP has no move limit: the referee applies it.
_RULES = Rules(move_limit=None)
_NAMES = {f"{hole:0{size}}": board.NAMES[hole] for hole in board.HOLES for size in (1, 2, 3)}


@lru_cache(maxsize=16)
def require_ccp_rules(rules: Rules) -> None:
    seats = PLAYERS if {*rules.seats} == {*PLAYERS} else rules.seats
    if other := tags_for(replace(rules, seats=seats, move_limit=DEFAULT_RULES.move_limit)):
        given = " ".join(f'[{name} "{value}"]' for name, value in other.items())
        raise UsageError(f"CCP can state only the default two-player rules, not {given}")


def position_line(position: Position) -> str:
    require_ccp_rules(position.rules)
    cells = position.cell_text
    if position.rules.seats != PLAYERS:
        cells = cells.translate(str.maketrans("01", "10"))
    return f"position cells {cells} player {PLAYERS.index(position.seat)} ply {position.played}"


def go_line(limit: Limit | Clocks, position: Position) -> str:
    if not isinstance(limit, Limit):
        # An opponent with no clock is reported as having the same time as the engine.
        blue, coral = (limit.get(seat) or limit[position.seat] for seat in PLAYERS)
        return _go_with_clocks(blue, coral)
    if limit.seconds is None and limit.nodes:
        return f"go nodes {limit.nodes}"
    return f"go movetime {max(1, round(1000 * (limit.seconds or 1)))}"


def _go_with_clocks(blue: Clock, coral: Clock) -> str:
    wtime, btime = (max(1, int(1000 * clock.seconds)) for clock in (blue, coral))
    winc, binc = (round(1000 * clock.increment) for clock in (blue, coral))
    increments = f" winc {winc} binc {binc}" if winc or binc else ""
    return f"go wtime {wtime} btime {btime}{increments}"


def read_position(words: list[str]) -> Position:
    """Parse the arguments of the `position` command. Raises `ValueError`."""
    if words == ["startpos"]:
        return Position.start(_RULES)
    found = re.fullmatch(r"cells ([.01]{121}) player ([01])(?: ply ([0-9]{1,9}))?", " ".join(words))
    if not found:
        raise ValueError("a position is startpos, or cells CELLS player P ply N, with 121 of . 0 1")
    cells, player, ply = found[1], int(found[2]), int(found[3] or 0)
    if (cells.count("0"), cells.count("1")) != (_RULES.pieces,) * 2:
        raise ValueError(f"each player has {_RULES.pieces} pieces")
    holes = {s: [h for h in board.HOLES if cells[h] == str(n)] for n, s in enumerate(PLAYERS)}
    return Position.arranged(_RULES, holes, ply + (ply + player) % 2)


def move_text(move: Move) -> str:
    return "-".join(map(str, move.numbers)) or "none"


def read_move(position: Position, word: str) -> Move:
    """Parse an engine's move. Raises `ValueError`, whose message says what the engine did wrong.

    As with CCP's own referee, a comma may stand for a dash, and only the two ends must be right.
    """
    parts = re.split("[-,]", word)
    if len(parts) > 1 and all(part.lower() in board.NUMBERS for part in parts):
        numbers = "-".join(str(board.NUMBERS[part.lower()]) for part in parts)
        raise ValueError(
            f'answered "{shortened(word)}" in hole names, where CCP takes hole numbers: '
            f"{shortened(numbers)}"
        )
    names = [_NAMES.get(part, "") for part in parts]
    if len(names) < 2 or not names[0] or not names[-1]:
        raise ValueError(f'answered "{shortened(word)}", which is no move')
    move = judge(position, [names[0], names[-1]])
    if not isinstance(move, Move):
        ends = f"{names[0]}-{names[-1]}"
        raise ValueError(f"played {shortened(word)} ({ends}), which is illegal: {move.code}")
    as_given = judge(position, names) if len(names) > 2 and all(names) else None
    return as_given if isinstance(as_given, Move) else move

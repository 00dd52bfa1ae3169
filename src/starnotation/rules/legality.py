"""Judge a written route, and explain why it is illegal and which rule tags would allow it.

The kernel decides what is legal. A *fault* is the first rule that an illegal move breaks.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from starnotation.problems.problem import FAULTS, NOWHERE, MoveError, Problem, Span
from starnotation.problems.wording import counted, listed, shortened
from starnotation.rules import board
from starnotation.rules.move import Move, move_of, route_named
from starnotation.rules.results import describe_outcome, rule_hint
from starnotation.spelling import route_of

if TYPE_CHECKING:
    from starnotation.rules.position import Position


@dataclass(frozen=True, slots=True)
class Fault:
    """A broken rule: its problem code, and the index in the route of the hole at fault."""

    code: MoveError
    index: int = 0


def judge(position: Position, names: Sequence[str]) -> Move | Fault:
    """Return the move that these hole names stand for, with its canonical route, or the fault.

    An empty list is a pass. A start and destination alone stand for any chain that joins them.
    """
    board = position.board()
    code = FAULTS[board.judge(route_named(tuple(names)))]
    if code:
        return Fault(code, board.fault_at)
    return move_of(position.seat, board.canonical)


_MAX_LISTED_HOLES = 10
_NO_LOCK, _LONG_JUMPS, _FREE_PASSES = ("TargetLock", "off"), ("Jumps", "long"), ("Passes", "free")
Tags = tuple[tuple[str, str], ...]


class IllegalMoveError(ValueError):
    """Raised by `play`; `problem` has the code and the reason."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return self.problem.message


def legal_move(position: Position, move: Move | str) -> Move:
    """Return the move with its canonical route. Raises `IllegalMoveError`."""
    try:
        names = names_in(move)
    except ValueError as error:
        raise IllegalMoveError(Problem("syntax", str(error), NOWHERE)) from None
    legal = judge(position, names)
    if isinstance(legal, Fault):
        raise IllegalMoveError(illegal_move(position, names, legal, NOWHERE))
    if isinstance(move, Move) and move.seat != legal.seat:
        message = f"it is {legal.seat}'s turn, but this move is {move.seat}'s"
        raise IllegalMoveError(Problem("wrong-side", message, NOWHERE, position=position))
    return legal


def names_in(move: Move | str) -> tuple[str, ...]:
    """Return the hole names of a move, legal or not. Raises `ValueError` if it is malformed."""
    if isinstance(move, Move):
        return move.route
    if isinstance(move, str):
        return route_of(move)
    raise ValueError(f'a move is a Move or text such as "k3-m5", not {shortened(repr(move))}')


def illegal_move(position: Position, names: Sequence[str], fault: Fault, span: Span) -> Problem:
    holes = tuple(board.NUMBERS[name] for name in names[: fault.index + 1] if name in board.NUMBERS)
    tags = _tags_that_allow(position, names, fault)
    message = _reason(position, names, fault) + _tag_hint(tags, fault)
    advice = _advice(position, names, fault)
    return Problem(fault.code, message, span, None, advice, position, holes, tags)


def _reason(position: Position, names: Sequence[str], fault: Fault) -> str:
    seat, code = position.seat, fault.code
    outcome = position.outcome
    if outcome:
        ended = f"{describe_outcome(outcome)} after {counted(position.played, 'move')}"
        return f"the game is already over: {ended}{rule_hint(outcome)}"
    if code == "illegal-pass":
        return f"{seat} cannot pass while it has a legal move"
    here, there = names[fault.index - 1], names[fault.index]
    if code == "no-such-hole":
        return f"there is no hole {shortened(there)}"
    owner = position.owner(board.NUMBERS[there])
    if code == "closed-corner":
        colour = board.CORNER_OF[board.NUMBERS[there]]
        return (
            f"{seat} cannot stop on {there}: it is in the {colour} corner, "
            'which [SideCorners "through"] only lets a chain pass through'
        )
    if code == "cannot-hop":
        return f"{seat} cannot hop from {here} to {there}: {_why_no_hop(position, names, fault)}"
    return {
        "no-piece": f"{seat} has no piece on {there}: the hole is empty",
        "wrong-side": f"it is {seat}'s turn, but the piece on {there} is {owner}'s",
        "revisit": f"{seat} cannot land on {there}: this move has already been there",
        "occupied": f"{seat} cannot land on {there}: a {owner} piece stands there",
        "mixed-move": f"{here} to {there} is a step, and a step is a whole move by itself",
        "leaves-target": f"{seat} cannot go from {here} to {there}: a piece stays in its target",
    }[code]


def _why_no_hop(position: Position, names: Sequence[str], fault: Fault) -> str:
    here, there = (board.NUMBERS[name] for name in names[fault.index - 1 : fault.index + 1])
    between = board.between(here, there)
    if between is None:
        return "the two holes are not in a straight line"
    if len(between) > 1 and position.rules.jumps == "short":
        return "it is too far for one hop"
    if len(between) % 2 == 0:
        return "no hole lies halfway between them to hop over"
    middle = between[len(between) // 2]
    pieces = [hole for hole in between if position.cells[hole] and board.NAMES[hole] != names[0]]
    if middle not in pieces:
        return f"there is no piece on {board.NAMES[middle]} to hop over"
    pieces.remove(middle)
    return f"the piece on {board.NAMES[pieces[0]]} is in the way"


def _tags_that_allow(position: Position, names: Sequence[str], fault: Fault) -> Tags:
    """Return the fewest rule tags that would make the move legal, if any would."""
    if fault.code == "illegal-pass":
        return (_FREE_PASSES,)
    if fault.code not in ("cannot-hop", "leaves-target"):
        return ()
    unlocked = replace(position.rules, target_lock=False)
    for tags, rules in (
        ((_NO_LOCK,), unlocked),
        ((_LONG_JUMPS,), replace(position.rules, jumps="long")),
        ((_LONG_JUMPS, _NO_LOCK), replace(unlocked, jumps="long")),
    ):
        if isinstance(judge(replace(position, rules=rules), names), Move):
            return tags
    return ()


def _tag_hint(tags: Tags, fault: Fault) -> str:
    no_lock = '[TargetLock "off"] if you played without the lock'
    long_jumps = '[Jumps "long"] if you played with them'
    if tags == (_FREE_PASSES,):
        return '; add [Passes "free"] if a turn could be lost or given up'
    if tags == (_NO_LOCK,):
        why = "" if fault.code == "leaves-target" else "; the only way there leaves the target"
        return f"{why}; add {no_lock}"
    if tags == (_LONG_JUMPS,):
        return f"; this is a long jump; add {long_jumps}"
    return f"; it takes long jumps: add {long_jumps}, and {no_lock}" if tags else ""


def _advice(position: Position, names: Sequence[str], fault: Fault) -> str | None:
    seat = position.seat
    if fault.code == "game-over":
        return None
    if fault.code == "illegal-pass":
        return f"{seat} can play {position.legal_moves()[0]}, for one"
    if fault.code == "no-such-hole":
        rank = names[fault.index][1:]
        row = [name for name in board.NAMES if name[1:] == rank]
        return f"rank {rank} has {listed(row, 'and')}" if row else "ranks run from 1 to 17"
    start = board.NUMBERS[names[0]]
    if fault.code in ("no-piece", "wrong-side"):
        pieces = f"{seat}'s pieces are on {listed(position.holes(seat), 'and')}"
        return pieces + _seating_hint(position, start)
    ends = [board.NAMES[hole] for hole in sorted(position.routes_from(start))]
    if len(ends) > _MAX_LISTED_HOLES:
        ends[_MAX_LISTED_HOLES - 1 :] = [f"{len(ends) - _MAX_LISTED_HOLES + 1} more"]
    return f"the piece on {names[0]} " + (f"can go to {listed(ends)}" if ends else "cannot move")


def _seating_hint(position: Position, start: int) -> str:
    """In the first round, an unexpected start hole may mean that Seats or Pieces is missing."""
    rules = position.rules
    if position.round > 1 or (position.played and position.cells[start]):
        return ""
    if start in board.corner(position.seat, 15) - rules.homes[position.place]:
        return '; add [Pieces "15"] if you played with fifteen'
    if any(
        start in board.corner(colour, 10) for colour in board.COLOURS if colour != position.seat
    ):
        return "; for other corners or another turn order, add a Seats tag"
    return ""

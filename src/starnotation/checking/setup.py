"""Read and write the `Setup` tag, which holds a position as text."""

import re

from starnotation.notation.spelling import fold
from starnotation.problems.wording import counted, listed, shortened
from starnotation.rules import board
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules


def setup_parts(value: str) -> dict[str, list[str]]:
    """Map each label to the words after it, with letter case normalised. Raises `ValueError`."""
    parts: dict[str, list[str]] = {}
    for part in filter(str.strip, fold(value).lower().split(";")):
        label, colon, words = (text.strip() for text in part.partition(":"))
        if not colon:
            raise ValueError(f'"{shortened(label)}" has no label, as in "Blue: m1 l2 ..."')
        label = label if label in ("next", "played") else label.title()
        if label in parts:
            raise ValueError(f"{shortened(label)} is given twice")
        parts[label] = (words.title() if label == "next" else words).replace(",", " ").split()
    return parts


def read_setup(value: str, rules: Rules) -> Position:
    """Return the position that a setup describes, even a finished one. Raises `ValueError`."""
    parts = setup_parts(value)
    for label in parts:
        if label not in (*rules.seats, "next", "played"):
            labels = listed([*rules.seats, "next", "played"])
            raise ValueError(f'"{shortened(label)}" is not one of {labels}')
    taken: set[str] = set()
    for seat in rules.seats:
        names = parts.get(seat, [])
        for name in names:
            if name not in board.NUMBERS:
                raise ValueError(f"{shortened(name)} is not a hole")
            if name in taken:
                raise ValueError(f"{name} is listed twice")
            taken.add(name)
        if len(names) != rules.pieces:
            raise ValueError(f"{seat} has {counted(len(names), 'piece')}, not {rules.pieces}")
    holes = {seat: [board.NUMBERS[name] for name in parts[seat]] for seat in rules.seats}
    return Position.arranged(rules, holes, _played(parts, rules))


def _played(parts: dict[str, list[str]], rules: Rules) -> int:
    seat = " ".join(parts.get("next", rules.seats[:1]))
    if seat not in rules.seats:
        raise ValueError(f'next is {listed(rules.seats)}, not "{shortened(seat)}"')
    if "played" not in parts:
        return rules.seats.index(seat)
    number = " ".join(parts["played"])
    if not re.fullmatch(r"[0-9]{1,9}", number):
        raise ValueError(f'played is a whole number of moves, not "{shortened(number)}"')
    to_move = rules.seats[int(number) % len(rules.seats)]
    if "next" in parts and to_move != seat:
        raise ValueError(
            f"after {counted(int(number), 'move')} it is {to_move}'s turn, not {seat}'s"
        )
    return int(number)


def write_setup(position: Position) -> str:
    seats = [f"{seat}: {' '.join(position.holes(seat))}" for seat in position.rules.seats]
    return "; ".join([*seats, f"next: {position.seat}", f"played: {position.played}"])

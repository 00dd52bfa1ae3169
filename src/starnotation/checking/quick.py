"""The fast path: the same checks on a plainly written game, for one that passes them all."""

from typing import NamedTuple

from starnotation.checking.ending import check_ending, result_of, stated_results
from starnotation.checking.findings import Findings
from starnotation.checking.tag_values import check_tags
from starnotation.notation.plain import PlainGame
from starnotation.record import NOWHERE, Game
from starnotation.rules.position import Position
from starnotation.rules.quick import quick_replay

_ROUND_NUMBERS = [f"{number}." for number in range(1, 501)]


class Passed(NamedTuple):
    findings: Findings
    start: Position
    routes: list[str]


def quick_check(game: Game, plain: PlainGame) -> Passed | None:
    """None if the full check may have anything to report. `game` has the tags and the result."""
    start, problems = check_tags(game.tag_list)
    if problems or not start:
        return None
    routes = _without_numbers(plain.words, start)
    final = quick_replay(start, routes) if routes else None
    if not routes or not final:
        return None
    stated = stated_results(game, len(start.rules.seats))
    outcome, problems = check_ending(game, stated, final, NOWHERE)
    if problems:
        return None
    result = result_of(stated)
    return Passed(
        Findings(game.source, len(routes), result, outcome, [], game.notes), start, routes
    )


def _without_numbers(words: list[str], start: Position) -> list[str] | None:
    """The routes, if every round number is right."""
    seats = len(start.rules.seats)
    numbers = words[:: seats + 1]
    if not start.played and numbers == _ROUND_NUMBERS[: len(numbers)]:
        routes = words.copy()
        del routes[:: seats + 1]
        if "." not in "".join(routes):
            return routes
    routes = []
    for word in words:
        if word[-1] != ".":
            routes.append(word)
        elif int(word.rstrip(".")) != (start.played + len(routes)) // seats + 1:
            return None
    return routes

"""How well a review agrees with two judges that have 25 times the nodes.

One is a deeper review, which shares any fault of the method. The other is the *reference*, a plain
search. A move loses nothing if it is the reference's, and otherwise the difference between the
searches before and after it. Those searches take a quarter of an hour, and are kept under build/.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from benchmarks.timing import WORK, report
from harness.players import HELD_OUT_SEEDS, club_game
from starnotation import Position
from starnotation.engine.evaluation import Outlook
from starnotation.engine.hints import hints_for
from starnotation.reviewing.judging import ReviewedMove
from starnotation.reviewing.review import DEFAULT_LIMIT, review_game


class Loss(NamedTuple):
    points: int
    wasted: float


def searched(position: Position) -> Any:
    """Return the reference's move, its outlook, and the length of its finish in a race."""
    if position.outcome:
        return None, Outlook.final(position), None
    path = WORK / "reference" / f"{position.cell_text}-{position.played}.json"
    if not path.exists():
        (hint,) = hints_for(position, DEFAULT_LIMIT.scaled(25))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([str(hint.move), hint.outlook, hint.finish]))
    move, outlook, finish = json.loads(path.read_text())
    return move, Outlook(*outlook), finish


def loss_of(move: ReviewedMove, next_turn: Position | None) -> Loss:
    best, before, finish = searched(move.played.before)
    if best == str(move.played.move):
        return Loss(0, 0)
    after, place = searched(move.played.after)[1], move.place
    points, later_finish = before.percent(place) - after.percent(place), None
    if finish and next_turn:
        later_finish = searched(next_turn)[2]
    if later_finish:
        return Loss(points, 1 + later_finish - finish)
    if before.is_decided or after.is_decided:
        return Loss(points, float("nan"))  # The search no longer counts moves.
    return Loss(points, before.lead(place) - after.lead(place))


def judged_twice(seed: int) -> list[tuple[ReviewedMove, Loss]]:
    moves = review_game(club_game(seed)).moves
    next_turns = [*(move.played.before for move in moves[2:]), None, None]
    return [(move, loss_of(move, later)) for move, later in zip(moves, next_turns, strict=True)]


def reviewed_twice(seed: int) -> list[tuple[ReviewedMove, Loss]]:
    game = club_game(seed)
    usual, deep = (review_game(game, DEFAULT_LIMIT.scaled(times)).moves for times in (1, 25))
    return [*zip(usual, (Loss(move.points_lost, move.wasted) for move in deep), strict=True)]


def report_share(what: str, cases: list[bool], **bounds: float) -> None:
    report(f"{what}, % of {len(cases)}", 100 * sum(cases) / len(cases), **bounds)


def report_all(moves: list[tuple[ReviewedMove, Loss]]) -> None:
    rises = [move.after.percent(move.place) - move.before.percent(move.place) for move, _ in moves]
    report("the largest rise of a chance on its player's own move, points", max(rises), at_most=10)
    report_share("moves that are marked", [bool(move.mark) for move, _ in moves])
    serious = [move.mark in ("?", "??") for move, loss in moves if loss.points >= 20]
    report_share("moves that lose 20 points and get ? or ??", serious, at_least=85)
    said = [bool(move.mark or move.repeats) for move, loss in moves if loss.points >= 20]
    report_share("moves that lose 20 points and are marked at all, or repeats", said)
    harsh = [loss.points < 10 for move, loss in moves if move.mark and move.points_lost >= 20]
    report_share("moves given ? or ?? for the chance, that lose under 10 points", harsh)
    found = [bool(move.mark or move.repeats) for move, loss in moves if loss.wasted >= 1]
    report_share("moves that waste a whole move and are marked or repeats", found, at_least=90)
    false = [loss.wasted < 0.25 and loss.points < 5 for move, loss in moves if move.mark]
    report_share("marks that lose under 0.25 moves and 5 points", false, at_most=4)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        for name, judge in (("A plain search", judged_twice), ("A review", reviewed_twice)):
            print(f"{name} at 25 times the nodes")
            report_all([move for game in pool.map(judge, HELD_OUT_SEEDS) for move in game])

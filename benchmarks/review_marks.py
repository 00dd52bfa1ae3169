"""How well a review's marks agree with a review at 25 times the nodes."""

from concurrent.futures import ProcessPoolExecutor

from benchmarks.timing import report
from harness.players import HELD_OUT_SEEDS, club_game
from starnotation.reviewing.review import DEFAULT_LIMIT, ReviewedMove, review_game


def reviewed_twice(seed: int) -> list[tuple[ReviewedMove, ReviewedMove]]:
    """Return each move of a game as the default review judges it, and as the deep one does."""
    game = club_game(seed)
    usual, deep = (review_game(game, DEFAULT_LIMIT.scaled(times)).moves for times in (1, 25))
    return [*zip(usual, deep, strict=True)]


def report_share(what: str, cases: list[bool], **bounds: float) -> None:
    report(f"{what}, % of {len(cases)}", 100 * sum(cases) / len(cases), **bounds)


def main() -> None:
    with ProcessPoolExecutor() as pool:
        moves = [move for game in pool.map(reviewed_twice, HELD_OUT_SEEDS) for move in game]
    report_share("moves that are marked", [bool(move.mark) for move, _ in moves])
    found = [bool(move.mark) for move, deep in moves if deep.wasted >= 1]
    report_share("moves that waste a whole move and are marked", found, at_least=90)
    marked = [(move, deep) for move, deep in moves if move.mark]
    false = [deep.wasted < 0.25 and deep.points_lost < 5 for _, deep in marked]
    report_share("marks that lose under 0.25 moves and 5 points", false, at_most=3)
    report_share("marks with a reason", [bool(move.reason) for move, _ in marked], at_least=95)


if __name__ == "__main__":
    main()

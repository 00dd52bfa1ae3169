"""Turn the positions in which a player went wrong into puzzle records."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import PurePath

from starnotation.analysis.finish_search import PROVED_LENGTH, FinishSearch
from starnotation.analysis.finishing import has_passed
from starnotation.analysis.hints import hints_for
from starnotation.analysis.limits import Limit
from starnotation.analysis.review import review_game
from starnotation.analysis.reviewed_game import ReviewedMove
from starnotation.analysis.solving import BEST_MOVE, PUZZLE_TAG
from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.setup import write_setup
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, new_game
from starnotation.editing.tidy import tidy
from starnotation.problems.printable import one_line
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.board import Seat
from starnotation.rules.move import Move, move_of
from starnotation.rules.position import Position

_SHORTEST_FINISH = 2
# Each entry is a search's limit, and the holes by which the best move must beat the second best;
# 1.2 is about half a move. The quick search can reject a position before the slow one has to run.
_SEARCHES = ((Limit(nodes=40_000), 0.6), (Limit(nodes=400_000), 1.2))


def puzzles_in(verdict: Verdict, seats: Collection[Seat]) -> Iterator[Game]:
    """Yield puzzles from these seats' mistakes, in the order of play. The game must be valid.

    The searches are limited in nodes, so a game gives the same puzzles on every run.
    """
    rules = verdict.line.start.rules
    search = FinishSearch(rules)
    for reviewed in review_game(verdict).moves:
        played = reviewed.played
        if played.move.seat not in seats or not played.move.numbers:
            continue
        is_race = has_passed(played.before, played.before.place)
        # While the others can interfere, a slower finish is a mistake only if the review says so.
        puzzle = _finish_puzzle(played, search) if is_race or reviewed.mark else None
        # A race gives a best-move puzzle only for a missed win. If the finish is further off, no
        # search proves that the other moves are slower.
        if not puzzle and (not is_race or _misses_win(reviewed)):
            puzzle = _best_move_puzzle(reviewed)
        if puzzle:
            puzzle.set_tag("Source", _source(verdict, played.before))
            add_result_reached(puzzle)
            yield tidy(check(puzzle))


def _misses_win(reviewed: ReviewedMove) -> bool:
    return reviewed.reason is not None and reviewed.reason.kind == "win-missed"


def _finish_puzzle(played: PlayedMove, search: FinishSearch) -> Game | None:
    """Make a puzzle if the move is not the start of any shortest finish."""
    place = played.before.place
    line = search.shortest(played.before, place, PROVED_LENGTH)
    if not line or len(line) < _SHORTEST_FINISH:
        return None
    if search.within(played.after, place, len(line) - 1):
        return None
    start = replace(played.before, rules=replace(played.before.rules, passes="free"))
    position = start
    moves: list[Move] = []
    while not position.outcome:
        route = b""
        if position.place == place:
            start_hole, end_hole = line[len(moves) // len(start.rules.seats)]
            route = bytes(position.routes_from(start_hole)[end_hole])
        moves.append(move_of(position.seat, route))
        position = position.after_route(route)
    if position.outcome.winner != start.seat:  # The move limit ended the game before the finish.
        return None
    explanation = f"After it there is no finish in {len(line)}."
    return _record(f"finish in {len(line)}", start, moves, played.move, explanation)


def _best_move_puzzle(reviewed: ReviewedMove) -> Game | None:
    """Make a puzzle if a deep search finds the review's better move to be the only good one."""
    if not reviewed.mark or not reviewed.reason:
        return None
    start = reviewed.played.before
    for limit, margin in _SEARCHES:
        best, *others = hints_for(start, limit, top=2)
        if best.move.ends != reviewed.better[0].ends:
            return None
        if not others or best.score - others[0].score < margin:
            return None
    reason = reviewed.reason.text
    explanation = f"{reason[0].upper()}{reason[1:]}."
    return _record(BEST_MOVE, start, [*reviewed.better], reviewed.played.move, explanation)


def _record(task: str, start: Position, solution: list[Move], played: Move, why: str) -> Game:
    game = new_game(solution, tags={PUZZLE_TAG: task}, start=start)
    game.set_tag("Setup", write_setup(start))
    first = game.moves[0]
    first.mark = "!"
    first.comments.append(f"The game went {played}. {why}")
    mistake = WrittenMove(played.route)
    mistake.mark = "?"
    mistake.comments.append("This was played in the game.")
    first.variations.append(Variation([], [mistake]))
    return game


def _source(verdict: Verdict, position: Position) -> str:
    """Name the game: its players, event and date, the round, and its place in its file."""
    tags, source = verdict.game.tags, verdict.game.source
    players = " v ".join(tags.get(seat) or seat for seat in position.rules.seats)
    parts = [players, tags.get("Event"), tags.get("Date"), f"round {position.round}"]
    in_file = " ".join(filter(None, [PurePath(source.file).name, f"game {source.number}"]))
    return one_line(f"{', '.join(filter(None, parts))} ({in_file})")

"""Make a set of puzzles from the mistakes in games.

A puzzle's *themes* are `finish`, if it asks for one, and the review's kind of mistake. Every search
is limited in nodes, so the same games give the same set on every run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from starnotation.archive.batch import Sources, verdicts_in
from starnotation.archive.find import player_keys
from starnotation.checking.check import check
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, new_game
from starnotation.editing.review_notes import is_scored, labels_in, reason_in
from starnotation.editing.tidy import tidy
from starnotation.engine.evaluation import has_passed
from starnotation.engine.hints import finish_from, hints_for
from starnotation.engine.limits import Limit
from starnotation.engine.race import PROVED_LENGTH
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import listed, one_line
from starnotation.ratings.standings import player_key
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove
from starnotation.reviewing.finishing import solo_moves
from starnotation.reviewing.notes import annotated
from starnotation.reviewing.puzzles import BEST_MOVE, FINISH_LIMIT
from starnotation.reviewing.reasons import KIND_NAMES
from starnotation.reviewing.review import DEFAULT_LIMIT, MapSearches, Progress, review_game
from starnotation.rules.distance import gain
from starnotation.rules.move import Move
from starnotation.rules.position import Position

# `chain` and `ladder` stand for all the kinds that start so.
THEMES = ("finish", "chain", "ladder", *KIND_NAMES)
# The review only proposes mistakes, which deeper searches then confirm.
_REVIEW_LIMIT = DEFAULT_LIMIT.scaled(0.5)
_REVIEWS_SHARE = 0.6  # of a game's time
_ROUNDS_APART = 3
_SHORTEST_FINISH = 2
# The holes by which the best move must beat the second best; 1.2 is about half a move. If that
# loses less chance than a review would mark, it must be twice as many holes behind.
_MARGIN, _CLEAR_LOSS = 1.2, 0.1
# Each entry is a search's limit, and the share of those differences that it must find. The quick
# search can reject a position before the slow one has to run.
_SEARCHES = ((Limit(nodes=40_000), 0.6), (Limit(nodes=400_000), 1.0))
# A best move that is not the longest takes about as much thought as a finish in this many moves.
_QUIET_MOVE = 3


def puzzles(
    sources: Sources,
    *,
    player: str | Sequence[str] = (),
    theme: str | Sequence[str] = (),
    limit: int | None = None,
) -> Iterator[Game]:
    """Puzzles from the mistakes in the valid games, easiest first, as `starnote puzzles` makes."""
    puzzle_set = PuzzleSet(player, theme, limit)
    for verdict in verdicts_in(sources):
        puzzle_set.add(verdict)
        if puzzle_set.is_full:
            break
    return puzzle_set.in_order()


class _Mistake(NamedTuple):
    """A move that may be a mistake. Unless the review marks it, `kind` and `reason` are empty."""

    before: Position
    move: Move
    kind: str
    reason: str
    better: Sequence[Move]


class PuzzleSet:
    """The first `limit` puzzles that some players' mistakes give. No position is set twice."""

    def __init__(
        self, players: str | Sequence[str], themes: str | Sequence[str], limit: int | None
    ) -> None:
        if limit is not None and (type(limit) is not int or limit < 1):
            raise ValueError(f"limit is a whole number from 1, not {limit!r}")
        self._players, self._limit = player_keys(players), limit
        self._themes = (themes,) if isinstance(themes, str) else tuple(themes)
        for theme in self._themes:
            if theme not in THEMES:
                raise UsageError(f'a theme is {listed(THEMES)}, not "{theme}"')
        self._by_position: dict[str, Game] = {}
        self.games_searched = 0

    @property
    def is_full(self) -> bool:
        return len(self._by_position) == self._limit

    def in_order(self) -> Iterator[Game]:
        return iter(sorted(self._by_position.values(), key=_difficulty))

    def add(
        self,
        verdict: Verdict,
        map_searches: MapSearches = map,
        progress: Progress = bool,
    ) -> None:
        """Add a game's puzzles, if it is valid."""
        tags = verdict.game.tags
        seats = [
            seat
            for seat in verdict.line.start.rules.seats
            if not self._players or player_key(tags.get(seat, "")) in self._players
        ]
        if not seats or not verdict.valid:
            return
        self.games_searched += 1
        reviewed = _reviewed(verdict, map_searches, lambda done: progress(_REVIEWS_SHARE * done))
        own = [one for one in reviewed.moves if one.move.seat in seats and one.move.numbers]
        mistakes = [*filter(self._may_be_wanted, map(_mistake, own))]
        next_round = 0
        for index, puzzle in enumerate(map_searches(_puzzle, mistakes)):
            progress(_REVIEWS_SHARE + (1 - _REVIEWS_SHARE) * index / len(mistakes))
            start = mistakes[index].before
            if puzzle and start.round >= next_round and self._is_wanted(puzzle.tags["Theme"]):
                next_round = start.round + _ROUNDS_APART
                puzzle.set_tag("Source", _source(verdict, start))
                add_result_reached(puzzle)
                pieces_and_turn = start.setup.partition("; played")[0]
                self._by_position.setdefault(pieces_and_turn, tidy(check(puzzle)))
            if self.is_full:
                return

    def _may_be_wanted(self, mistake: _Mistake) -> bool:
        # While the others can interfere, a slower finish is a mistake only if the review says so.
        is_suspect = bool(mistake.kind) or has_passed(mistake.before, mistake.before.place)
        return is_suspect and self._is_wanted(f"finish {mistake.kind}")

    def _is_wanted(self, themes: str) -> bool:
        return any(theme.startswith(self._themes or "") for theme in themes.split())


def _reviewed(verdict: Verdict, map_searches: MapSearches, progress: Progress) -> Verdict:
    """Review the part of the game that no review has judged."""
    numbers = [n for n, played in enumerate(verdict.moves, 1) if not is_scored(played.written)]
    if not numbers:
        return verdict
    part = numbers[0], numbers[-1]
    review = review_game(verdict, _REVIEW_LIMIT, part, map_searches=map_searches, progress=progress)
    return check(annotated(review))


def _mistake(played: PlayedMove) -> _Mistake:
    kind = labels_in(played.comments).get("review-reason", "")
    lines = [line for line in played.variations if line.moves and labels_in(line.comments)]
    better = [one.move for line in lines[-1:] for one in line.moves]
    return _Mistake(played.before, played.move, kind, reason_in(played.comments), better)


def _difficulty(puzzle: Game) -> int:
    """Return the moves that a solver must foresee."""
    moves = check(puzzle).moves
    start, first = moves[0].before, moves[0].move
    if puzzle.tags["Puzzle"] != BEST_MOVE:
        return len(moves[:: len(start.rules.seats)])
    longest = max(gain(move.seat, move.numbers) for move in start.legal_moves())
    return 1 if gain(first.seat, first.numbers) == longest else _QUIET_MOVE


def _puzzle(mistake: _Mistake) -> Game | None:
    return _finish_puzzle(mistake) or _best_move_puzzle(mistake)


def _finish_puzzle(mistake: _Mistake) -> Game | None:
    """Make a puzzle if the move is not the start of any shortest finish."""
    start, place = mistake.before, mistake.before.place
    finish = finish_from(start, place, FINISH_LIMIT, PROVED_LENGTH)
    own = solo_moves(start, place, finish.line) if finish else []
    length, seats, after = len(own), len(start.rules.seats), start.after(mistake.move)
    if length < _SHORTEST_FINISH or finish_from(after, place, FINISH_LIMIT, length - 1):
        return None
    # The other seats pass between the solver's moves.
    solution: list[Move | str] = ["pass"] * ((length - 1) * seats + 1)
    solution[::seats] = own
    if seats > 1:
        start = replace(start, rules=replace(start.rules, passes="free"))
    tags = {"Puzzle": f"finish in {length}", "Theme": f"finish {mistake.kind}".strip()}
    puzzle = new_game(solution, tags=tags, start=start)
    fault = f"After it there is no finish in {length}"
    _explain(puzzle, f"This starts a finish in {length}", mistake.move, fault)
    # The move limit can end the game before the finish.
    return puzzle if check(puzzle).valid else None


def _best_move_puzzle(mistake: _Mistake) -> Game | None:
    """Make a puzzle if a deep search finds the review's better move to be the only good one."""
    start = mistake.before
    # A race gives one only for a missed win. If the finish is further off, no search proves that
    # the other moves are slower.
    is_too_far = has_passed(start, start.place) and mistake.kind != "win-missed"
    if is_too_far or not mistake.reason or not mistake.better:
        return None
    for limit, share in _SEARCHES:
        best, *others = hints_for(start, limit, top=2)
        if best.move != mistake.better[0] or not others:
            return None
        margin = _MARGIN if best.win - others[0].win >= share * _CLEAR_LOSS else 2 * _MARGIN
        if best.score - others[0].score < share * margin:
            return None
    tags = {"Puzzle": BEST_MOVE, "Theme": mistake.kind}
    puzzle = new_game(mistake.better, tags=tags, start=start)
    merit = f"This is the best move. The game's mistake was {mistake.reason}"
    # Whoever tries the game's move reads its comment, which must not name the answer.
    fault = mistake.reason.partition(". Better is ")[0]
    _explain(puzzle, merit, mistake.move, f"It is {fault}")
    return puzzle


def _explain(puzzle: Game, merit: str, played: Move, fault: str) -> None:
    """Comment on the solution's first move, and on the move played as its variation."""
    first = puzzle.moves[0]
    first.mark, first.comments = "!", [f"{merit}."]
    mistake = WrittenMove(played.route, "?", [f"This was played in the game. {fault}."])
    first.variations = [Variation([], [mistake])]


def _source(verdict: Verdict, position: Position) -> str:
    """Name the game: its players, event and date, the round, and its place in its file."""
    tags, source = verdict.game.tags, verdict.game.source
    players = " v ".join(tags.get(seat) or seat for seat in position.rules.seats)
    parts = [players, tags.get("Event"), tags.get("Date"), f"round {position.round}"]
    in_file = " ".join(filter(None, [PurePath(source.file).name, f"game {source.number}"]))
    return one_line(f"{', '.join(filter(None, parts))} ({in_file})")

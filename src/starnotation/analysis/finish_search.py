"""Decide whether a seat can finish within a number of moves while the other pieces stand still."""

from starnotation.analysis.evaluation import evaluator_for
from starnotation.analysis.limits import Limit, SearchBudget
from starnotation.analysis.race_solver import Line, RaceSolver
from starnotation.analysis.search_board import SearchBoard
from starnotation.rules.position import Position
from starnotation.rules.ruleset import Rules

# A search for up to this many moves has no node limit, so finding nothing proves that there is no
# finish. A longer search is limited, and can miss one.
PROVED_LENGTH = 6
_LONG_SEARCH = Limit(nodes=50_000)
_BEAM_WIDTH = 256


class FinishSearch:
    """Searches positions of one rule set, and counts its `nodes`. It is not thread-safe."""

    def __init__(self, rules: Rules) -> None:
        self._board = SearchBoard(evaluator_for(rules))
        self._solver = RaceSolver(self._board)
        self.nodes = 0

    def within(self, position: Position, place: int, length: int) -> Line | None:
        """Return a finish of at most `length` moves, or None if none is found.

        `place` is the seat's index in the order of play. Each move is given as its start and end.
        """
        is_long = length > PROVED_LENGTH
        budget = SearchBudget(_LONG_SEARCH if is_long else Limit())
        self._board.set_position(position, budget)
        line = self._solver.beam_search(place, _BEAM_WIDTH, length + 1, False) if is_long else None
        line = line or self._solver.exhaustive_search(place, length, is_long)
        self._board.sync_budget()
        self.nodes += budget.nodes
        return line

    def shortest(self, position: Position, place: int, longest: int) -> Line | None:
        """Return a shortest finish, if there is one of at most `longest` moves."""
        lines = (self.within(position, place, length) for length in range(1, longest + 1))
        return next(filter(None, lines), None)

"""What a move is worth: the other seats' best replies, then a beam over the mover's next moves."""

from starnotation.analysis.budget import Budget
from starnotation.analysis.terrain import Option, moved, terrain_of
from starnotation.rules.position import Position

WON = 100.0
# A gain that comes later is less sure.
_PATIENCE = 0.85
# How much of the replies' gain is held against the move that allows them.
_REPLY_WEIGHT = 0.6
_WORTH_OF_A_SPARE_MOVE = 3.0
_MOST_REMEMBERED = 20_000


class Planner:
    def __init__(self, position: Position, budget: Budget) -> None:
        self.terrain, self.budget = terrain_of(position.rules), budget
        self._cells, self._place = position.cells, position.place
        seats, limit = len(position.rules.seats), position.rules.move_limit
        replies = seats - 1 if limit is None else min(seats - 1, limit - position.played - 1)
        self._others = [(self._place + step + 1) % seats for step in range(replies)]
        self._known: dict[tuple[bytes, int], list[Option]] = {}

    def options(self, cells: bytes, place: int) -> list[Option]:
        if (found := self._known.get((cells, place))) is None:
            self.budget.spend()
            found = self.terrain.options(cells, place)
            if len(self._known) < _MOST_REMEMBERED:
                self._known[cells, place] = found
        return found

    def worth(self, option: Option, depth: int, width: int) -> float:
        """What the mover gains on the others, over this move and `depth` more of its own."""
        terrain, (gain, start, end) = self.terrain, option
        cells = moved(self._cells, start, end)
        if (winner := terrain.winner(cells, end)) is not None:
            return WON if winner == self._place else -WON
        for other in self._others:
            replies = self.options(cells, other)
            if terrain.winning_option(cells, other, replies):
                return gain / 100 - WON + 1
            for reply_gain, start, end in replies:
                after = moved(cells, start, end)
                if terrain.winner(after, end) is None:
                    gain -= _REPLY_WEIGHT * reply_gain / len(self._others)
                    cells = after
                    break
        return gain + self.plan(cells, self._place, depth, width)

    def plan(self, cells: bytes, place: int, depth: int, width: int) -> float:
        """The most that a seat gains in `depth` moves, with the others standing still."""
        terrain, beam, weight, best = self.terrain, [(0.0, cells)], 1.0, float("-inf")
        for left in range(depth - 1, -1, -1):
            weight *= _PATIENCE
            reached = []
            for total, here in beam:
                options = self.options(here, place)
                if won := terrain.winning_option(here, place, options):
                    spare = (left + 1) * _WORTH_OF_A_SPARE_MOVE
                    best = max(best, total + weight * won[0] + spare)
                for gain, start, end in options[: width if left else 1]:
                    reached.append((total + weight * gain, start, end, here))
            if not reached:
                break
            reached.sort(reverse=True)
            distinct: dict[bytes, float] = {}
            for total, start, end, here in reached:
                distinct.setdefault(moved(here, start, end), total)
                if len(distinct) == width:
                    break
            beam = [(total, here) for here, total in distinct.items()]
        return max(best, beam[0][0])

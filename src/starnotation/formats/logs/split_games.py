"""Where one game of a list ends and the next starts, with nothing to tell but the moves."""

from collections.abc import Iterator
from typing import NamedTuple

from starnotation.formats.logs.rule_inference import Fitter, Reading

# So many moves replay from the opening only if a game starts there.
_SURE = 8
# The first moves of a game can be legal in the one before.
_MOST_SHARED = 4
_MOST_SHORT_GAMES = 3


class Part(NamedTuple):
    """One game, whose entries go up to `stop`.

    If that is past the reading's end, the game either `plays_on` after a win, or is broken there.
    """

    reading: Reading
    stop: int
    is_end_guessed: bool = False
    plays_on: bool = False

    @property
    def is_broken(self) -> bool:
        return self.stop > self.reading.end and not self.plays_on


def parts_of(fitter: Fitter) -> Iterator[Part]:
    first = 0
    while first < len(fitter.routes):
        part = _whole_game(fitter, first) or _other_game(fitter, first)
        yield part
        first = part.stop


def _whole_game(fitter: Fitter, first: int) -> Part | None:
    """Of the places where a reading can stop, the one after which the next game goes furthest."""
    size, readings = len(fitter.routes), fitter.readings(first)
    if (furthest := fitter.furthest(first)).end == size and not furthest.lost_turns:
        return Part(furthest, size)
    merits: dict[int, tuple[int, bool, float]] = {}
    for reading in readings:
        shared = 0 if reading.outcome or reading.end == size else _MOST_SHARED
        for stop in range(max(first + 1, reading.end - shared), reading.end + 1):
            reach = size if stop == size else _reach(fitter, stop, bool(reading.outcome))
            if reach:
                merit = reach, stop == size, -reading.oddness
                merits[stop] = max(merit, merits.get(stop, merit))
    if not merits:
        return None
    stop = max(merits, key=lambda stop: (merits[stop], stop))
    ready = [one for one in readings if one.end == stop and one.routes[-1]]
    reading = min(ready, key=lambda one: one.oddness) if ready else fitter.furthest(first, stop)
    is_short = min(reading.read, merits[stop][0] - stop) < _SURE and not reading.outcome
    has_rivals = [*merits.values()].count(merits[stop]) > 1
    return Part(reading, stop, is_end_guessed=stop < size and (is_short or has_rivals))


def _reach(fitter: Fitter, first: int, is_due: bool = False, short_games: int = 0) -> int:
    """How far a new game goes from here; 0 if too little speaks for one."""
    if not fitter.may_open(first, 2):
        return 0
    reading = fitter.furthest(first)
    if reading.read >= _SURE or reading.read < 2:
        return reading.end if reading.read >= _SURE else 0
    if is_due or reading.end == len(fitter.routes):
        return reading.end
    is_followed = short_games < _MOST_SHORT_GAMES and _reach(
        fitter, reading.end, False, short_games + 1
    )
    return reading.end if is_followed else 0


def _other_game(fitter: Fitter, first: int) -> Part:
    reading, size = fitter.likeliest(first), len(fitter.routes)
    # Nearer to the start, the rest of a broken game could pass for a game of its own.
    later = range(max(reading.end + 1, first + 2 * _SURE), size - _SURE + 1)
    opens = (at for at in later if fitter.may_open(at, _SURE) and fitter.furthest(at).read >= _SURE)
    stop = next(opens, size)
    is_won = reading.outcome and reading.outcome.winner and len(reading.rules.seats) > 2
    if is_won and all(fitter.routes[reading.end : stop]):
        return Part(reading, stop, plays_on=True)
    return Part(reading, stop)

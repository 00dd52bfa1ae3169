"""Split a list of moves into games, using only the moves themselves."""

from collections.abc import Iterator
from typing import NamedTuple

from starnotation.formats.logs.rule_inference import Reading, RuleFitter

# If this many moves replay from the opening position, a game starts there.
_MOVES_PROVING_START = 8
# A game's first moves may also be legal at the end of the previous game, so the boundary can be up
# to this many moves before the replay stops.
_MAX_SHARED_MOVES = 4
_MAX_SHORT_GAMES = 3


class GameSegment(NamedTuple):
    """One game, whose entries end at `stop`.

    If the reading ends before `stop`, the game either `plays_on` after a win or is broken there.
    """

    reading: Reading
    stop: int
    is_end_guessed: bool = False
    plays_on: bool = False

    @property
    def is_broken(self) -> bool:
        return self.stop > self.reading.end and not self.plays_on


def split_into_games(fitter: RuleFitter) -> Iterator[GameSegment]:
    first = 0
    while first < len(fitter.routes):
        part = _whole_game(fitter, first) or _incomplete_game(fitter, first)
        yield part
        first = part.stop


def _whole_game(fitter: RuleFitter, first: int) -> GameSegment | None:
    """End the game where the next one replays furthest. Returns None if no end fits."""
    size, readings = len(fitter.routes), fitter.readings(first)
    if (furthest := fitter.furthest(first)).end == size and not furthest.lost_turns:
        return GameSegment(furthest, size)
    qualities: dict[int, tuple[int, bool, float]] = {}
    for reading in readings:
        shared = 0 if reading.outcome or reading.end == size else _MAX_SHARED_MOVES
        for stop in range(max(first + 1, reading.end - shared), reading.end + 1):
            reach = size if stop == size else _next_game_end(fitter, stop, bool(reading.outcome))
            if reach:
                quality = reach, stop == size, -reading.penalty
                qualities[stop] = max(quality, qualities.get(stop, quality))
    if not qualities:
        return None
    stop = max(qualities, key=lambda stop: (qualities[stop], stop))
    ready = [one for one in readings if one.end == stop and one.routes[-1]]
    reading = min(ready, key=lambda one: one.penalty) if ready else fitter.furthest(first, stop)
    is_short = (
        min(reading.read, qualities[stop][0] - stop) < _MOVES_PROVING_START and not reading.outcome
    )
    has_rivals = [*qualities.values()].count(qualities[stop]) > 1
    return GameSegment(reading, stop, is_end_guessed=stop < size and (is_short or has_rivals))


def _next_game_end(
    fitter: RuleFitter, first: int, is_expected: bool = False, short_games: int = 0
) -> int:
    """Return where a new game starting at `first` would end, or 0 if one is unlikely."""
    if not fitter.could_start_game(first, 2):
        return 0
    reading = fitter.furthest(first)
    if reading.read >= _MOVES_PROVING_START or reading.read < 2:
        return reading.end if reading.read >= _MOVES_PROVING_START else 0
    if is_expected or reading.end == len(fitter.routes):
        return reading.end
    is_followed = short_games < _MAX_SHORT_GAMES and _next_game_end(
        fitter, reading.end, False, short_games + 1
    )
    return reading.end if is_followed else 0


def _incomplete_game(fitter: RuleFitter, first: int) -> GameSegment:
    reading, size = fitter.likeliest(first), len(fitter.routes)
    # Skip the opening moves, where the rest of a broken game could replay as a new game.
    later = range(
        max(reading.end + 1, first + 2 * _MOVES_PROVING_START), size - _MOVES_PROVING_START + 1
    )
    opens = (
        at
        for at in later
        if fitter.could_start_game(at, _MOVES_PROVING_START)
        and fitter.furthest(at).read >= _MOVES_PROVING_START
    )
    stop = next(opens, size)
    is_won = reading.outcome and reading.outcome.winner and len(reading.rules.seats) > 2
    if is_won and all(fitter.routes[reading.end : stop]):
        return GameSegment(reading, stop, plays_on=True)
    return GameSegment(reading, stop)

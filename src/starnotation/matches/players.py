"""The engines that are running between the games of a match.

Each player's limit or clock: as the user gives it, and as a game's tags state it.

The three kinds of player in a match: one of our levels, a command, or a Python function.

The player tags of a game against the computer, which let `play` continue that game.
"""

import random
import re
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from starnotation.checking.verdict import Verdict
from starnotation.engine.hints import hints_for
from starnotation.engine.levels import LEVELS, MAX_LEVEL, Opponent
from starnotation.engine.limits import Limit
from starnotation.matches.protocol import (
    Clock,
    Clocks,
    EngineError,
    EngineTimeout,
    SubprocessEngine,
    Transcript,
    WriteLine,
)
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, shortened
from starnotation.record.move_data import data_in, with_data
from starnotation.reviewing.notes import score_data
from starnotation.rules.board import COLOURS, Seat
from starnotation.rules.legality import IllegalMoveError, legal_move
from starnotation.rules.move import Move
from starnotation.rules.position import Position

_SECONDS_IDLE = 2.0


class Conditions(NamedTuple):
    """The settings that all the engines of a match share.

    `timeout` is how many seconds a move may go over its limit. `run` is a unique id for this run
    of the match, which keeps its engines apart from those of other matches in the pool.
    """

    timeout: float
    run: str


class _EnginePool:
    """Keeps engines running between games, because starting one can take longer than a game.

    A worker on another machine is never told that a match is over. So the pool closes a match's
    engines once none of them has been in use for `_SECONDS_IDLE`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[tuple[str, str], list[SubprocessEngine]] = defaultdict(list)
        self._busy_counts: dict[str, int] = defaultdict(int)
        self._close_timers: dict[str, threading.Timer] = {}

    @contextmanager
    def engine(
        self, command: str, conditions: Conditions, transcript: Transcript | None
    ) -> Iterator[SubprocessEngine]:
        with self._lock:
            self._busy_counts[conditions.run] += 1
            if timer := self._close_timers.pop(conditions.run, None):
                timer.cancel()
            idle = self._idle[conditions.run, command]
            engine = idle.pop() if idle else None
        try:
            if not engine or not engine.is_running:
                engine = SubprocessEngine(command, conditions.timeout, transcript)
            engine.transcript = transcript
            yield engine
        finally:
            self._release(engine, command, conditions.run)

    def _release(self, engine: SubprocessEngine | None, command: str, run: str) -> None:
        with self._lock:
            self._idle[run, command] += [engine] if engine else []
            self._busy_counts[run] -= 1
            if not self._busy_counts[run]:
                timer = self._close_timers[run] = threading.Timer(_SECONDS_IDLE, self.clear, [run])
                timer.daemon = True
                timer.start()

    def clear(self, run: str) -> None:
        with self._lock:
            if timer := self._close_timers.pop(run, None):
                timer.cancel()
            keys = [key for key in self._idle if key[0] == run]
            engines = [engine for key in keys for engine in self._idle.pop(key)]
        for engine in engines:
            engine.close()


ENGINE_POOL = _EnginePool()


Value = TypeVar("Value")
# One value for all players, a sequence with a value for each, or a mapping from player names.
PerPlayer: TypeAlias = Value | Sequence[Value | None] | Mapping[str, Value | None] | None
Control = Limit | Clock | None

_TAG = "TimeControl"
TAG_NAMES = (_TAG, *(f"{seat}{_TAG}" for seat in COLOURS))


def controls_for(
    names: list[str], seconds: PerPlayer[float], nodes: PerPlayer[int], clock: PerPlayer[str]
) -> list[Control]:
    """Return each player's limit or clock, or None for a player who has neither.

    Raises `UsageError` for a bad value, or if a player has more than one kind of limit.
    """
    limits = _per_player(seconds, "seconds", names), _per_player(nodes, "nodes", names)
    return [*map(_control, names, *limits, _per_player(clock, "clock", names))]


def _per_player(given: object, what: str, names: list[str]) -> list[Any]:
    if isinstance(given, Mapping):
        if unknown := [name for name in given if name not in names]:
            raise UsageError(f"{what} names {unknown[0]!r}; the players are {listed(names, 'and')}")
        return [*map(given.get, names)]
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [given] * len(names)
    if len(given) != len(names):
        raise UsageError(f"{what} has {counted(len(given), 'value')} for {len(names)} players")
    return [*given]


def _control(name: str, seconds: float | None, nodes: int | None, clock: str | None) -> Control:
    kinds = {"a limit in time": seconds, "a limit in nodes": nodes, "a clock": clock}
    if len(given := [kind for kind, value in kinds.items() if value is not None]) > 1:
        raise UsageError(f"{listed(given, 'and')} rule each other out, for {shortened(name)}")
    if clock is not None:
        return Clock.parse(clock)
    return Limit(seconds, nodes) if given else None


def text_of(control: Control) -> str | None:
    if isinstance(control, Limit):
        return (
            f"{control.seconds:g} s a move" if control.seconds else f"{control.nodes} nodes a move"
        )
    return str(control) if control else None


def tags_of(controls: Sequence[Control], seats: Sequence[Seat]) -> dict[str, str]:
    """Return the tags that state these controls.

    Equal controls share `TimeControl`. Otherwise each seat has a tag such as `BlueTimeControl`.
    """
    texts = [*map(text_of, controls)]
    names = [_TAG if len({*texts}) == 1 else f"{seat}{_TAG}" for seat in seats]
    return {name: text for name, text in zip(names, texts, strict=True) if text}


def stored_text(tags: Mapping[str, str], seat: Seat) -> str | None:
    """Return the limit or clock that a game's tags state for this seat."""
    return tags.get(_TAG) or tags.get(f"{seat}{_TAG}")


PlayerFunction = Callable[[Position], Move | str | tuple[Move | str, Mapping[str, Any]]]
Player = str | PlayerFunction
# A move, and the move data that its player gave with it, such as a score.
Answer = tuple[Move, dict[str, str]]
# Takes a warning's cause and its text. A match shows one warning for each player and cause.
Warn = Callable[[str, str], object]

_DEFAULT_ENGINE_LIMIT = Limit(seconds=0.1)


class Forfeit(Exception):
    """A player forfeits. The message says what it did: `gave no bestmove within 10 seconds`."""


class OutOfTime(Forfeit):
    """The player's clock ran out."""


class Entrant(NamedTuple):
    """A player in a match, with the limit or the clock that the user gave it."""

    name: str
    player: Player
    control: Limit | Clock | None

    @property
    def limit(self) -> Limit | None:
        """The limit for each move, or None if the player has a clock.

        If the user gave no limit or clock, a command gets the default limit, and others get None.
        """
        if self.control is None and is_command(self.player):
            return _DEFAULT_ENGINE_LIMIT
        return self.control if isinstance(self.control, Limit) else None


def level_of(player: Player) -> int | None:
    """The N of `level:N`, or None for another player. Raises `UsageError` if N is no level."""
    if not isinstance(player, str) or not player.lower().startswith("level:"):
        return None
    if not re.fullmatch(f"[1-{MAX_LEVEL}]", number := player[len("level:") :]):
        raise UsageError(f'a level is from level:1 to level:{MAX_LEVEL}, not "{shortened(player)}"')
    return int(number)


def is_command(player: Player) -> bool:
    return isinstance(player, str) and not level_of(player)


@contextmanager
def open_player(
    entrant: Entrant,
    conditions: Conditions,
    *,
    start: Position,
    rng: random.Random,
    warn: Warn,
    log: WriteLine | None,
) -> Iterator[Callable[[Position, Clocks], Answer]]:
    """Yield a function that asks the player for a move.

    Starting the player can raise `Forfeit`, and so can asking it for a move.
    """
    player, limit = entrant.player, entrant.limit
    if level := level_of(player):
        if entrant.control:  # load the search now, so that the first move is not charged for it
            hints_for(start, Limit(nodes=1))
        yield partial(_level_move, Opponent(level, rng), limit)
    elif not isinstance(player, str):
        yield lambda position, _: _function_move(player, warn, position)
    else:
        transcript = Transcript(entrant.name, log) if log else None
        with ExitStack() as stack:
            try:
                engine = stack.enter_context(ENGINE_POOL.engine(player, conditions, transcript))
            except (EngineError, UsageError) as error:
                raise Forfeit(f"could not be started again: {error}") from None
            yield partial(_engine_move, engine, limit, warn)


def _level_move(
    opponent: Opponent, limit: Limit | None, position: Position, clocks: Clocks
) -> Answer:
    if clock := clocks.get(position.seat):
        limit = Limit(seconds=clock.seconds_for_move())
    hint = opponent.hint(position, limit)
    return hint.move, score_data(hint.outlook)


def _engine_move(
    engine: SubprocessEngine, limit: Limit | None, warn: Warn, position: Position, clocks: Clocks
) -> Answer:
    try:
        move = engine.move(position, limit or clocks)
    except EngineError as error:
        is_out_of_time = isinstance(error, EngineTimeout) and not limit
        raise (OutOfTime if is_out_of_time else Forfeit)(error.fault) from None
    if engine.warning:
        warn("nodes", engine.warning)
        engine.warning = None  # the pool may give this process to another player next
    return move, engine.last_info


def _function_move(function: PlayerFunction, warn: Warn, position: Position) -> Answer:
    try:
        answer = function(position)
    except Exception as error:
        frames = error.__traceback__ and error.__traceback__.tb_next  # skip our own frame
        where = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(frames)]
        details = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        warn(f"{type(error)} {where}", f"forfeits each game in which it raises this:\n{details}")
        raise Forfeit(f"raised {shortened(repr(error), 120)}") from None
    move, data = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, {})
    try:
        return legal_move(position, move), _move_data(data, warn)
    except IllegalMoveError as error:
        warn("illegal", f"forfeits each game in which it plays an illegal move: {error}")
        raise Forfeit(f"played an illegal move: {error}") from None


def _move_data(given: object, warn: Warn) -> dict[str, str]:
    """Return the data that can be written in a record, and warn about the rest.

    Bad data does not forfeit the game, since that would bias the match.
    """
    if not isinstance(given, Mapping):
        warn("data", f"returned {shortened(repr(given))} with its move; data is a dictionary")
        return {}
    data: dict[str, str] = {}
    for name, value in given.items():
        try:
            data |= data_in(with_data([], name, value))
        except ValueError as error:
            warn(f"data {name}", f"returned move data that is left out: {error}")
    return data


class OpponentSetup(NamedTuple):
    """The person's `seat`, and the computer's `level` if it is named."""

    seat: Seat
    level: int | None


def level_name(level: int) -> str:
    return f"starnote level {level}"


def opponent_setup(verdict: Verdict, program: str | None) -> OpponentSetup:
    """Read from the player tags which seat the person plays, and at what level the computer does.

    The person has the first seat whose player is neither one of our levels nor `program`.
    """
    seats, levels = verdict.line.start.rules.seats, {level_name(level): level for level in LEVELS}
    names = {seat: verdict.game.tags.get(seat, "") for seat in seats}
    free = (seat for seat, name in names.items() if name not in levels and name != program)
    named = (levels[name] for name in names.values() if name in levels)
    return OpponentSetup(next(free, seats[0]), next(named, None))

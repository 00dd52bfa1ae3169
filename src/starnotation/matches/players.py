"""The three kinds of player in a match: one of our levels, a command, or a Python function."""

import random
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

from starnotation.analysis.annotation import score_data
from starnotation.analysis.hints import hints_for
from starnotation.analysis.levels import MAX_LEVEL, Opponent
from starnotation.analysis.limits import Limit
from starnotation.checking.illegal_moves import IllegalMoveError, legal_move
from starnotation.engines.clock import Clock, Clocks
from starnotation.engines.subprocess_engine import EngineError, EngineTimeout, SubprocessEngine
from starnotation.engines.transcript import Transcript, WriteLine
from starnotation.matches.engine_pool import ENGINE_POOL, Conditions
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.record.move_data import data_in, with_data
from starnotation.rules.move import Move
from starnotation.rules.position import Position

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

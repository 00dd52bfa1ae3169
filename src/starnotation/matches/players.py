"""The three kinds of player in a match: one of our levels, a command, or a Python function."""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from starnotation.analysis.annotation import score_data
from starnotation.analysis.levels import MAX_LEVEL, Opponent
from starnotation.analysis.limits import Limit
from starnotation.checking.illegal_moves import IllegalMoveError, legal_move
from starnotation.engines.subprocess_engine import EngineError, SubprocessEngine
from starnotation.matches.engine_pool import ENGINE_POOL, Conditions
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules.move import Move
from starnotation.rules.position import Position

Player = str | Callable[[Position], Move | str]
# A move, and the move data that its player gave with it, such as a score.
Answer = tuple[Move, dict[str, str]]

_DEFAULT_ENGINE_LIMIT = Limit(seconds=0.1)


class Forfeit(Exception):
    """The message is what the player did, as in `gave no bestmove within 10 seconds`."""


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
    player: Player, conditions: Conditions, rng: random.Random
) -> Iterator[Callable[[Position], Answer]]:
    """Give a function that asks the player for a move. Both it and this can raise `Forfeit`."""
    if level := level_of(player):
        yield partial(_level_move, Opponent(level, rng), conditions.limit)
    elif not isinstance(player, str):
        yield partial(_function_move, player)
    else:
        with ExitStack() as stack:
            try:
                engine = stack.enter_context(ENGINE_POOL.engine(player, conditions))
            except (EngineError, UsageError) as error:
                raise Forfeit(f"could not be started again: {error}") from None
            yield partial(_engine_move, engine, conditions.limit or _DEFAULT_ENGINE_LIMIT)


def _level_move(opponent: Opponent, limit: Limit | None, position: Position) -> Answer:
    hint = opponent.hint(position, limit)
    return hint.move, score_data(hint.outlook)


def _engine_move(engine: SubprocessEngine, limit: Limit, position: Position) -> Answer:
    try:
        return engine.move(position, limit), engine.last_info
    except EngineError as error:
        raise Forfeit(error.fault) from None


def _function_move(function: Callable[[Position], Move | str], position: Position) -> Answer:
    try:
        move = function(position)
    except Exception as error:
        raise Forfeit(f"raised {shortened(repr(error), 120)}") from None
    try:
        return legal_move(position, move), {}
    except IllegalMoveError as error:
        raise Forfeit(f"played an illegal move: {error}") from None

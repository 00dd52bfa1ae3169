"""The players of a match: their names, their limits, and how each is known again on resuming.

A *player* is one of our levels, a command, or a Python function. An *entrant* is a player with its
name and its *control*, which is a limit for each move or a clock.

A *fingerprint* is a digest of each part of a player: its command line, its program, each file that
the command names, or a function's code. It goes into the record, which may be shared. So the
digests are keyed with random bytes that stay in the user's home folder: without those, nobody can
test a guess at a password in the command line.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, TypeAlias, TypeVar

from starnotation.checking.verdict import Verdict
from starnotation.engine.levels import LEVELS, MAX_LEVEL
from starnotation.engine.limits import Limit
from starnotation.matches.process import program_name, split_command
from starnotation.matches.protocol import Clock
from starnotation.paths import file_version
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import listed, one_line, shortened
from starnotation.ratings.standings import player_key
from starnotation.record.tags import checked_pair
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position

PlayerFunction = Callable[[Position], Move | str | tuple[Move | str, Mapping[str, Any]]]
Player = str | PlayerFunction
Players = Sequence[Player] | Mapping[str, Player]
Value = TypeVar("Value")
# One value for all players, a sequence with a value for each, or a mapping from their names.
PerPlayer: TypeAlias = Value | Sequence[Value | None] | Mapping[str, Value | None] | None

NO_LIMIT, DEFAULT_LIMIT = "-", "0.1 s a move"
_KEY_BYTES = 32
_MAX_LIMIT = 10**15


class Entrant(NamedTuple):
    """`fingerprint` has what each digest stands for, in words, by that digest."""

    name: str
    player: Player
    fingerprint: dict[str, str]
    limit: Limit | None = None
    clock: Clock | None = None

    @property
    def command(self) -> str:
        """The command, or "" for another kind of player."""
        return self.player if isinstance(self.player, str) and not level_of(self.player) else ""

    @property
    def control(self) -> str:
        """The limit or clock, as the `TimeControl` tag states it."""
        if not self.limit:
            return str(self.clock or NO_LIMIT)
        if self.limit.seconds:
            return f"{self.limit.seconds:g} s a move"
        return f"{self.limit.nodes} nodes a move"

    def had(self, control: str | None) -> bool:
        """Whether a stored game's control is this one. A game that states none had the default."""
        default = DEFAULT_LIMIT if self.command else NO_LIMIT
        return self.control == (control or default)


def level_of(player: Player) -> int | None:
    """The N of `level:N`, or None for another player. Raises `UsageError` if N is no level."""
    if not isinstance(player, str) or not player.lower().startswith("level:"):
        return None
    if not re.fullmatch(f"(?i)level:[1-{MAX_LEVEL}]", player):
        raise UsageError(f'a level is from level:1 to level:{MAX_LEVEL}, not "{shortened(player)}"')
    return int(player[-1])


def entrants_for(players: Players, engine_name: Callable[[str], str]) -> list[Entrant]:
    """Give each player a distinct name. `engine_name` starts a command, and asks for its own."""
    if isinstance(players, str) or len(players) < 2:
        raise UsageError("a match needs a list of two or more players")
    listed_players = players.values() if isinstance(players, Mapping) else players
    entrants = [_entrant(player, engine_name) for player in listed_players]
    if isinstance(players, Mapping):
        names = [checked_pair("Blue", name)[1] for name in players]
        if len({*map(player_key, names)} - {""}) < len(names):
            raise UsageError("each player needs a name of its own")
    else:
        names = _distinct_names(entrants)
    return [one._replace(name=name) for one, name in zip(entrants, names, strict=True)]


def _distinct_names(entrants: list[Entrant]) -> list[str]:
    """Two builds of an engine report one name, so their programs' names are tried, then numbers."""
    names: dict[str, str] = {}
    for entrant in entrants:
        name = entrant.name
        programs = {program_name(one.command) for one in entrants if one.name == name}
        if len(programs) > 1:
            name = program_name(entrant.command) or name
        distinct, number = name, 1
        while player_key(distinct) in names:
            number += 1
            distinct = f"{name} ({number})"
        names[player_key(distinct)] = one_line(distinct)[:200]
    return [*names.values()]


def _entrant(player: Player, engine_name: Callable[[str], str]) -> Entrant:
    level = level_of(player)
    if level:
        return Entrant(f"level:{level}", player, {f"level:{level}": "its level"})
    if callable(player):
        name = getattr(player, "__name__", type(player).__name__)
        return Entrant(name, player, {_digest([_code_text(player).encode()]): "its code"})
    if not isinstance(player, str):
        raise UsageError(f"a player is a command, level:N or a function, not {player!r}")
    versions = {path: file_version(path) for path in _files_named_by(player)}
    name = engine_name(player)
    fingerprint = {_digest([repr(split_command(player)).encode()]): "its command line"}
    for path, version in versions.items():
        if file_version(path) == version:  # or else the engine writes it, as it does a log
            with suppress(OSError), open(path, "rb") as stream:
                fingerprint[_digest(iter(partial(stream.read, 1 << 20), b""))] = path
    return Entrant(name, player, fingerprint)


def _files_named_by(command: str) -> Iterator[str]:
    """The program, and each file that is an argument, part of one, or a module after `-m`."""
    with suppress(ValueError):  # starting the engine will report that
        program, *arguments = split_command(command)
        text = " ".join(arguments)
        paths = [shutil.which(program) or program, *arguments, *re.split(r"[\s=]", text)]
        for module in re.findall(r"-m (\S+)", text):
            folder = module.replace(".", "/")
            paths += [f"{folder}.py", f"{folder}/__main__.py"]
        yield from filter(os.path.isfile, paths)


def _code_text(value: Any, is_player: bool = True) -> str:
    """A player's code with the plain values that are bound to it, and not its place in a file."""
    parts: Iterable[object]
    if isinstance(value, CodeType):
        parts = value.co_code, value.co_names, value.co_consts
    elif isinstance(value, tuple):
        parts = value
    elif isinstance(value, partial):
        return _code_text(value.func) + _code_text((*value.args, *value.keywords.items()), False)
    elif is_player:
        function = value if hasattr(value, "__code__") else value.__call__
        cells = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
        parts = getattr(function, "__code__", ""), getattr(function, "__defaults__", ""), *cells
    else:
        return repr(value) if isinstance(value, str | bytes | int | float) else ""
    return repr([_code_text(part, False) for part in parts])


def _digest(blocks: Iterable[bytes]) -> str:
    digest = hashlib.blake2b(key=_private_key(), digest_size=5)
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def _private_key() -> bytes:
    """If the key cannot be kept, it differs each time, so that resuming needs the names."""
    folder = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path, key = Path(folder, "starnotation", "match-key"), os.urandom(_KEY_BYTES)
    with suppress(OSError):
        if not path.exists() or not path.stat().st_size:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("ab") as stream:  # of two matches that begin at once, the first wins
                stream.write(key)
        key = path.read_bytes()[:_KEY_BYTES]
    return key


def with_controls(
    entrants: list[Entrant], seconds: PerPlayer[float], nodes: PerPlayer[int], clock: PerPlayer[str]
) -> Iterator[Entrant]:
    """Raises `UsageError` for a bad value, or if a player has more than one kind of control."""
    names = [entrant.name for entrant in entrants]
    options = {"a limit in time": seconds, "a limit in nodes": nodes, "a clock": clock}
    columns = [_per_player(given, kind, names) for kind, given in options.items()]
    for entrant, *values in zip(entrants, *columns, strict=True):
        kinds = [kind for kind, value in zip(options, values, strict=True) if value is not None]
        if len(kinds) > 1:
            raise UsageError(f"{listed(kinds, 'and')} rule each other out, for {entrant.name}")
        if kinds == ["a clock"]:
            yield entrant._replace(clock=Clock.parse(values[2]))
        elif kinds:
            if max(value or 0 for value in values) > _MAX_LIMIT:
                raise UsageError(f"{kinds[0]} is at most {_MAX_LIMIT:,}")
            yield entrant._replace(limit=Limit(*values))
        elif entrant.command:
            yield entrant._replace(limit=Limit(seconds=0.1))
        else:
            yield entrant


def _per_player(given: object, kind: str, names: list[str]) -> Sequence[Any]:
    if isinstance(given, Mapping):
        for name in given.keys() - names:
            raise UsageError(f"{kind} names {name!r}; the players are {listed(names, 'and')}")
        return [*map(given.get, names)]
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [given] * len(names)
    if len(given) != len(names):
        raise UsageError(
            f"{kind} has {len(given)} values; give it once, or once for each of the "
            f"{len(names)} engines"
        )
    return given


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

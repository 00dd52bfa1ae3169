"""The players of a match: their names, their limits, and how each is known again on resuming.

A *player* is one of our levels, a command, or a Python function. An *entrant* is a player with its
name and its *control*, which is a limit for each move or a clock.

A *fingerprint* is a digest of each part of a player: its command line, its program, each file that
the command names, its own Python modules, or a function's code. It goes into the record, which may
be shared. So the digests are keyed with random bytes that stay in the user's home folder: without
those, nobody can test a guess at a password in the command line.
"""

import hashlib
import importlib.util
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType
from typing import Any, TypeAlias, TypeVar

from starnotation.engine.levels import MAX_LEVEL
from starnotation.engine.limits import Limit
from starnotation.matches.process import program_name, split_command
from starnotation.matches.protocol import Clock
from starnotation.paths import file_version
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import listed, one_line
from starnotation.ratings.standings import player_key
from starnotation.record.tags import checked_pair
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
_IMPORT = re.compile(r"(?m)^\s*(?:from (\w+)|import ([\w., ]+))")
_MAX_LIMIT = 10**15


@dataclass
class Entrant:
    """A player has one of `level`, `command` and `function`.

    `fingerprint` has what each digest stands for, in words, by that digest.
    """

    name: str
    fingerprint: dict[str, str]
    level: int = 0
    command: str = ""
    function: Any = None
    limit: Limit | None = None
    clock: Clock | None = None

    def __str__(self) -> str:
        return one_line(self.name)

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

    def changes_since(self, fingerprints: set[str]) -> str:
        """What differs from its stored games, in words. Nothing does if it still has every part
        that it had in one of them, since a file may be new because the engine wrote it.
        """
        parts = self.fingerprint
        stored = [{*text.split()} for text in fingerprints if text]
        if not stored or any(digests <= parts.keys() for digests in stored):
            return ""
        changed = [parts[digest] for digest in parts if digest not in set.union(*stored)]
        if len(changed) == len(parts) > 1:
            return "the engine, the user or the machine"
        return listed(changed, "and") or "a file"


def entrants_for(players: Players, engine_name: Callable[[str], str]) -> dict[str, Entrant]:
    """Give each player a distinct name. `engine_name` starts a command, and asks for its own."""
    if isinstance(players, str) or len(players) < 2:
        raise UsageError("a match needs a list of two or more players")
    if isinstance(players, Mapping):
        entrants = [_entrant(player, engine_name) for player in players.values()]
        for entrant, name in zip(entrants, players, strict=True):
            _, entrant.name = checked_pair("Blue", name)
    else:
        entrants = [_entrant(player, engine_name) for player in players]
        _tell_apart(entrants)
    if len({player_key(entrant.name) for entrant in entrants} - {""}) < len(entrants):
        raise UsageError("each player needs a name of its own")
    return {entrant.name: entrant for entrant in entrants}


def _tell_apart(entrants: list[Entrant]) -> None:
    """Two builds of an engine report one name, so their programs' names are tried, then numbers."""
    builds = {(entrant.name, program_name(entrant.command)) for entrant in entrants}
    programs = Counter(name for name, _ in builds)
    times: Counter[str] = Counter()
    for entrant in entrants:
        if programs[entrant.name] > 1 and entrant.command:
            entrant.name = program_name(entrant.command)
        key = player_key(entrant.name)
        times[key] += 1
        if times[key] > 1:
            entrant.name += f" ({times[key]})"


def _entrant(player: Player, engine_name: Callable[[str], str]) -> Entrant:
    if callable(player):
        name = getattr(player, "__name__", type(player).__name__)
        return Entrant(name, {_function_digest(player): "its code"}, function=player)
    if not isinstance(player, str):
        raise UsageError(f"a player is a command, level:N or a function, not {player!r}")
    name = player.lower()
    if re.fullmatch(f"level:[1-{MAX_LEVEL}]", name):
        return Entrant(name, {name: "its level"}, level=int(name[-1]))
    if name.startswith("level:"):
        raise UsageError(f'a level is from level:1 to level:{MAX_LEVEL}, not "{player}"')
    versions = {path: file_version(path) for path in _files_named_by(player)}
    name = one_line(engine_name(player))[:200]
    # A file that starting the engine has changed is its log, or the like.
    files = [path for path, version in versions.items() if file_version(path) == version]
    return Entrant(name, _fingerprint(player, files), command=player)


def engine_tag(command: str) -> str:
    """A command's fingerprint, as the tag `BlueEngine` holds it."""
    return " ".join(_fingerprint(command, _files_named_by(command)))


def _fingerprint(command: str, files: list[str]) -> dict[str, str]:
    fingerprint = {_digest([repr(split_command(command)).encode()]): "its command line"}
    for path in files:
        with suppress(OSError), open(path, "rb") as stream:
            fingerprint[_digest(iter(partial(stream.read, 1 << 20), b""))] = path
    with suppress(OSError, ValueError):
        modules = _python_modules(command, files)
        if modules:
            fingerprint[_digest(map(Path.read_bytes, sorted(modules)))] = "a Python module"
    return fingerprint


def _files_named_by(command: str) -> list[str]:
    """The program, and each file that is an argument or a part of one."""
    paths = []
    with suppress(ValueError):  # starting the engine will report that
        words = split_command(command)
        paths = [shutil.which(words[0]) or "", *words[1:], *re.split(r"[\s='\"]", command)]
    return [*filter(os.path.isfile, paths)]


def _python_modules(command: str, files: list[str]) -> set[Path]:
    """The source of a module after `-m`, and of what it or a script imports from its own folder."""
    scripts = [Path(path) for path in files if path.endswith(".py")]
    folders = [str(script.resolve().parent) for script in scripts] + [os.getcwd()]
    modules: set[Path] = set()
    for name in re.findall(r"\s-m ?(\w+)", command):
        modules |= _source_of(PathFinder.find_spec(name, folders) or importlib.util.find_spec(name))
    unread = [*scripts, *modules]
    while unread:
        imports = _IMPORT.findall(unread.pop().read_text("latin-1"))
        for name in re.findall(r"\w+", " ".join(map(" ".join, imports))):
            new = _source_of(PathFinder.find_spec(name, folders)) - modules
            modules |= new
            unread += new
    return modules


def _source_of(spec: ModuleSpec | None) -> set[Path]:
    """A module's file, or every module of a package."""
    if spec and spec.submodule_search_locations:
        return {path for one in spec.submodule_search_locations for path in Path(one).rglob("*.py")}
    return {Path(spec.origin or "")} if spec and spec.has_location else set()


def _function_digest(function: Any) -> str:
    """Of its code and the plain values that are bound to it, and not of its place in a file."""
    bound = []
    if isinstance(function, partial):
        function, bound = function.func, [*function.args, *function.keywords.items()]
    if not hasattr(function, "__code__"):
        function = function.__call__
    with suppress(AttributeError):  # a compiled function has none of these
        bound += function.__code__, function.__defaults__
        bound += [cell.cell_contents for cell in function.__closure__ or ()]
    return _digest([_plain_text(tuple(bound)).encode()])


def _plain_text(value: object) -> str:
    if isinstance(value, CodeType):
        value = value.co_code, value.co_names, value.co_consts
    if isinstance(value, tuple):
        return " ".join(map(_plain_text, value))
    return repr(value) if isinstance(value, str | bytes | int | float) else ""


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
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        with path.open("ab") as stream:  # of two matches that begin at once, the first wins
            if not stream.tell():
                stream.write(key)
    with suppress(OSError):
        key = path.read_bytes()[:_KEY_BYTES] or key
    return key


def set_controls(
    entrants: dict[str, Entrant],
    seconds: PerPlayer[float],
    nodes: PerPlayer[int],
    clock: PerPlayer[str],
) -> None:
    """Raises `UsageError` for a bad value, or if a player has more than one kind of control."""
    for name, entrant in entrants.items():
        values = [_value_for(name, given, [*entrants]) for given in (seconds, nodes, clock)]
        own_seconds, own_nodes, own_clock = values
        if values.count(None) < 2:
            raise UsageError(f"time, nodes and a clock rule each other out, for {entrant}")
        if own_clock is not None:
            entrant.clock = Clock.parse(own_clock)
        elif values.count(None) == 2:
            entrant.limit = Limit(own_seconds, own_nodes)
            if (own_seconds or own_nodes) > _MAX_LIMIT:
                raise UsageError(f"a limit is at most {_MAX_LIMIT:,}")
        elif entrant.command:
            entrant.limit = Limit(seconds=0.1)


def _value_for(name: str, given: object, names: list[str]) -> Any:
    if isinstance(given, Mapping):
        if given.keys() - names:
            raise UsageError(f"a limit is for {[*given]}, and the players are {names}")
        return given.get(name)
    if isinstance(given, str) or not isinstance(given, Sequence):
        return given
    if len(given) != len(names):
        raise UsageError(
            f"a limit has {len(given)} values; give it once, or once for each of the "
            f"{len(names)} engines"
        )
    return given[names.index(name)]

"""CCP, the protocol that engines speak: its positions, moves and clocks, and its client.

Holes are numbers, and player 0 is Blue. A *fault* is anything that costs an engine the game: it
hangs, exits, writes too much or answers wrongly.
"""

import re
import time
import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from starnotation.checking.tags import tags_for
from starnotation.engine.limits import Limit
from starnotation.matches.process import Flood, Log, Process, no_log, program_name
from starnotation.paths import error_reason
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

PLAYERS: tuple[Seat, ...] = ("Blue", "Coral")
SWAP_PLAYERS = str.maketrans("01", "10")
DEFAULT_TIMEOUT = 10.0

_HOLE_NAMES = {f"{hole:0{size}}": board.NAMES[hole] for hole in board.HOLES for size in (1, 2, 3)}
_CLOCK = re.compile(
    r"""
    ( [0-9]{1,6} (?:\.[0-9]{1,3})? | \.[0-9]{1,3} )           # seconds
    (?: \+ ( [0-9]{1,6} (?:\.[0-9]{1,3})? | \.[0-9]{1,3} ) )?   # an increment
    """,
    re.VERBOSE,
)
_INFO_FIELD = re.compile(
    r"""
    \s (score|depth|nodes|multipv) \s+ (?:cp\s+)? \+?
    ( (?:mate\ )? -? [0-9]{1,18} (?:\.[0-9]{1,9})? ) (?!\S)
    """,
    re.VERBOSE,
)
_EXPECTED_MOVES_TO_GO = 25
# Our engine keeps this much of its clock unused, so that it does not lose on a busy machine.
_RESERVE_SECONDS = 0.2
_SECONDS_TO_EXIT = 5
_MIN_NODES_PER_SECOND = 10_000
# An engine seems to ignore `go nodes` if it reports this many more than twice its limit, or if
# it reports none and is this slow on several moves in a row.
_SPARE_NODES = 1000
_SLOW_SECONDS, _SLOW_NODES_PER_SECOND, _SLOW_MOVES = 0.1, 2000, 3


class EngineError(Exception):
    """A fault. `kind` is in our own words, and can go into a record that is shared.

    `fault` adds what the engine said, which may be private. Both follow its name in a sentence.
    """

    def __init__(self, kind: str, said: str = "") -> None:
        self.kind = kind
        self.fault = f'{kind}, saying "{said}"' if said else kind

    def __str__(self) -> str:
        return f"the engine {self.fault}"


class EngineTimeout(EngineError):
    """There was no answer in time."""


class Clock(NamedTuple):
    """A player's time for the rest of the game, and what it gains after each move."""

    seconds: float
    increment: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Clock":
        """Read `10+0.1` or `10`. Raises `UsageError`."""
        found = _CLOCK.fullmatch(str(text))
        if not found or not float(found[1]):
            raise UsageError(
                "a clock is seconds above 0 and an increment, written as in "
                f"'10+0.1' or '60', not {shortened(repr(text))}"
            )
        return cls(*map(float, found.groups(0)))

    def __str__(self) -> str:
        """The clock as the `TimeControl` tag states it."""
        return f"{self.seconds:.9g}+{self.increment:.9g}".removesuffix("+0")

    def after_move(self, seconds: float) -> "Clock":
        return Clock(self.seconds - seconds + self.increment, self.increment)

    def reading(self) -> str:
        """The time left as the value of `[%clk]`, such as `0:00:09.950`."""
        minutes, seconds = divmod(round(self.seconds, 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"

    def seconds_for_move(self) -> float:
        """How long our own engine should think about its next move."""
        usable = self.seconds - _RESERVE_SECONDS
        return max(0.001, min(usable / _EXPECTED_MOVES_TO_GO + self.increment, usable / 2))


# The clocks of the seats that have one.
Clocks = Mapping[Seat, Clock]


@lru_cache(maxsize=16)
def require_ccp_rules(rules: Rules) -> None:
    seats = PLAYERS if {*rules.seats} == {*PLAYERS} else rules.seats
    other = tags_for(replace(rules, seats=seats, move_limit=DEFAULT_RULES.move_limit))
    if other:
        given = " ".join(f'[{name} "{value}"]' for name, value in other.items())
        raise UsageError(f"CCP can state only the default two-player rules, not {given}")


def position_line(position: Position) -> str:
    require_ccp_rules(position.rules)
    cells = position.cell_text
    if position.rules.seats != PLAYERS:
        cells = cells.translate(SWAP_PLAYERS)
    return f"position cells {cells} player {PLAYERS.index(position.seat)} ply {position.played}"


def read_position(words: list[str]) -> Position:
    """Parse the arguments of the `position` command. Raises `ValueError`."""
    rules = Rules(move_limit=None)  # the referee applies that
    if words == ["startpos"]:
        return Position.start(rules)
    found = re.fullmatch(r"cells (\S+) player ([01])(?: ply ([0-9]{1,8}))?", " ".join(words))
    if not found:
        raise ValueError("a position is startpos, or cells CELLS player P ply N, with 121 of . 0 1")
    player, ply = int(found[2]), int(found[3] or 0)
    return Position.from_cells(found[1], rules, ply + (ply + player) % 2)


def move_text(move: Move) -> str:
    return "-".join(map(str, move.numbers)) or "none"


def read_move(position: Position, word: str) -> Move:
    """Parse an engine's move. Raises `EngineError`.

    As with CCP's own referee, a comma may stand for a dash, and only the two ends must be right.
    """
    parts = re.split("[-,]", word.lower())
    if parts[-1] in board.NUMBERS:
        raise EngineError("answered in hole names, where CCP takes hole numbers", shortened(word))
    ends = _HOLE_NAMES.get(parts[0], ""), _HOLE_NAMES.get(parts[-1], "")
    if len(parts) < 2 or not all(ends):
        raise EngineError("gave an answer which is no move", shortened(word, 200))
    move = judge(position, ends)
    if not isinstance(move, Move):
        raise EngineError(
            f"played {parts[0]}-{parts[-1]} ({'-'.join(ends)}), which is illegal: {move.code}"
        )
    return move


class SubprocessEngine:
    """An engine that `command` starts. A move may take `timeout` seconds more than its limit.

    Raises `UsageError` if the command cannot start. After an `EngineError`, it has been stopped.
    `last_info` has the score and depth that came with its last move.
    """

    def __init__(self, command: str, timeout: float = DEFAULT_TIMEOUT, log: Log = no_log) -> None:
        # Never the command line, which may hold a secret, since a name goes into records.
        self.name, self._command, self._timeout = program_name(command), command, timeout
        self._slow_moves = 0
        self._start(log)

    def _start(self, log: Log) -> None:
        try:
            self._process = Process(self._command, log)
        except (OSError, ValueError) as error:
            why = error_reason(error) if isinstance(error, OSError) else str(error).lower()
            raise UsageError(f'cannot start the engine "{self._command}": {why}') from None
        seconds = max(self._timeout, DEFAULT_TIMEOUT)  # an engine may be slow to load
        self._ask("ccp", ("ccpok", "id ", "protocol "), seconds)
        self._ask("isready", ("readyok",), seconds)

    def revive(self, log: Log = no_log) -> None:
        """Start it again if it has ended, and use this log from now on."""
        self._process.log = log
        if self._process.popen.poll() is not None:
            self.close()
            self._start(log)

    def move(self, position: Position, limit: Limit | Clocks, warn: Log = no_log) -> Move:
        """Ask for a move in a game that is not over. Raises `EngineError`.

        If the engine seems to ignore a limit in nodes, `warn` is told, without the engine's name.
        """
        line = position_line(position)
        nodes = 0
        if not position.board().judge(b""):  # CCP has no pass
            self.last_info: dict[str, str] = {}
            return position.legal_moves()[0]
        if not isinstance(limit, Limit):
            clock = limit[position.seat]
            go, seconds = _clocks_text(*(limit.get(s, clock) for s in PLAYERS)), clock.seconds
        elif limit.seconds:
            go = f"movetime {max(1, round(1000 * limit.seconds))}"
            seconds = limit.seconds + self._timeout
        else:
            nodes = limit.nodes or 1
            go, seconds = f"nodes {nodes}", nodes / _MIN_NODES_PER_SECOND + self._timeout
        began = time.monotonic()
        answer = self._ask(f"{line}\ngo {go}", ("bestmove",), seconds)
        searched = self.last_info.pop("nodes", "")
        if nodes and self._ignores(nodes, searched, time.monotonic() - began):
            evidence = (
                f"reported {searched} nodes" if searched else "is slow, and reported no nodes"
            )
            warn(f'seems to ignore "go nodes {nodes}": it {evidence}; limit its time instead')
        try:
            return read_move(position, "".join(answer.split()[1:2]))
        except EngineError:
            self.close()
            raise

    def _ignores(self, nodes: int, searched: str, seconds: float) -> bool:
        if searched.isdecimal():
            return int(searched) > 2 * nodes + _SPARE_NODES
        is_slow = seconds > _SLOW_SECONDS + nodes / _SLOW_NODES_PER_SECOND
        self._slow_moves = self._slow_moves + 1 if is_slow else 0
        return self._slow_moves >= _SLOW_MOVES

    def _ask(self, text: str, answers: tuple[str, ...], seconds: float) -> str:
        # `go movetime` is the only limit that an engine must know.
        advice = '; it may not support "go nodes"' if "go nodes" in text else ""
        self.last_info = {}
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._process.send(text)
            try:
                for line in self._process.output(seconds):
                    self._take_note(line)
                    if line.startswith(answers):
                        on_failure.pop_all()
                        return line
            except Flood:
                raise EngineError("flooded its output") from None
            except TimeoutError:
                kind = f"gave no {answers[0]} within {seconds:.3g} seconds{advice}"
                raise EngineTimeout(kind) from None
            status = self._process.wait(_SECONDS_TO_EXIT)
            kind = "closed its output" if status is None else f"ended with status {status}"
            last_words = filter(None, dict.fromkeys(self._process.error_lines))
            raise EngineError(kind, " / ".join(shortened(line, 200) for line in last_words))

    def _take_note(self, line: str) -> None:
        if line.startswith("id name "):
            self.name = line.removeprefix("id name ").strip()
        elif line.startswith("error "):
            raise EngineError("reported an error", shortened(line, 400))
        elif line.startswith("info "):
            fields = dict(_INFO_FIELD.findall(line.partition(" string ")[0]))
            if fields.pop("multipv", "1") in ("0", "1"):  # the others are of worse moves
                self.last_info |= fields

    def close(self) -> None:
        self._process.close("quit")


def _clocks_text(blue: Clock, coral: Clock) -> str:
    wtime, btime = (max(1, int(1000 * clock.seconds)) for clock in (blue, coral))
    increments = f"winc {1000 * blue.increment:.0f} binc {1000 * coral.increment:.0f}"
    return f"wtime {wtime} btime {btime} {increments}".removesuffix(" winc 0 binc 0")


class RestartingEngine:
    """An engine for hints and play. After an `EngineError`, the next move gets a new process."""

    def __init__(self, command: str, limit: Limit) -> None:
        self._engine, self._limit = SubprocessEngine(command), limit
        self.close, self._has_warned = self._engine.close, False

    def move(self, position: Position) -> Move:
        self._engine.revive()
        return self._engine.move(position, self._limit, self._warn)

    def _warn(self, text: str) -> None:
        if not self._has_warned:
            warnings.warn(f"the engine {text}", stacklevel=1)
        self._has_warned = True

"""A player's clock: its time for the whole game, and an increment after each move.

Writing and parsing CCP's positions and moves. Holes are numbers, and player 0 is Blue.

Turning an engine's input, output and standard error into the lines of a log.

The CCP client: an engine that runs as a subprocess, and may hang, crash or answer wrongly.

An engine for hints and play, which is started again if it has failed.
"""

import re
import subprocess
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import IO, NamedTuple

from starnotation.checking.tags import tags_for
from starnotation.engine.limits import Limit
from starnotation.matches.process import PipeReader, ProcessTree, split_command
from starnotation.paths import error_reason
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import one_line, printable, shortened
from starnotation.rules import board
from starnotation.rules.board import Seat
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.ruleset import DEFAULT_RULES, Rules

_EXPECTED_MOVES_TO_GO = 25
_MIN_SECONDS_FOR_MOVE = 0.001
# Our engine keeps this much of its clock unused, so that it does not lose on a busy machine.
_RESERVE_SECONDS = 0.2
_NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,3})?|\.[0-9]{1,3}"


class Clock(NamedTuple):
    seconds: float
    increment: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Clock":
        """Read `10+0.1` or `10`. Raises `UsageError`."""
        found = isinstance(text, str) and re.fullmatch(rf"({_NUMBER})(?:\+({_NUMBER}))?", text)
        if not found or not float(found[1]):
            raise UsageError(
                "a clock is seconds above 0 and an increment, written as in "
                f"'10+0.1' or '60', not {shortened(repr(text))}"
            )
        return cls(float(found[1]), float(found[2] or 0))

    def __str__(self) -> str:
        """The clock as PGN's `TimeControl` tag writes it, such as `10+0.1`."""
        return f"{self.seconds:.9g}" + (f"+{self.increment:.9g}" if self.increment else "")

    def after_move(self, seconds: float) -> "Clock":
        return Clock(self.seconds - seconds + self.increment, self.increment)

    def reading(self) -> str:
        """The time left as the value of `[%clk]`, such as `0:00:09.950`."""
        minutes, milliseconds = divmod(round(1000 * self.seconds), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"

    def seconds_for_move(self) -> float:
        """How long our own engine should think about its next move, with this much time left."""
        usable = self.seconds - _RESERVE_SECONDS
        share = usable / _EXPECTED_MOVES_TO_GO + self.increment
        return max(_MIN_SECONDS_FOR_MOVE, min(share, usable / 2))


# The clocks of the seats that have one.
Clocks = Mapping[Seat, Clock]


PLAYERS: tuple[Seat, ...] = ("Blue", "Coral")
# CCP has no move limit: the referee applies it.
_RULES = Rules(move_limit=None)
_NAMES = {f"{hole:0{size}}": board.NAMES[hole] for hole in board.HOLES for size in (1, 2, 3)}


@lru_cache(maxsize=16)
def require_ccp_rules(rules: Rules) -> None:
    seats = PLAYERS if {*rules.seats} == {*PLAYERS} else rules.seats
    if other := tags_for(replace(rules, seats=seats, move_limit=DEFAULT_RULES.move_limit)):
        given = " ".join(f'[{name} "{value}"]' for name, value in other.items())
        raise UsageError(f"CCP can state only the default two-player rules, not {given}")


def position_line(position: Position) -> str:
    require_ccp_rules(position.rules)
    cells = position.cell_text
    if position.rules.seats != PLAYERS:
        cells = cells.translate(str.maketrans("01", "10"))
    return f"position cells {cells} player {PLAYERS.index(position.seat)} ply {position.played}"


def go_line(limit: Limit | Clocks, position: Position) -> str:
    if not isinstance(limit, Limit):
        # An opponent with no clock is reported as having the same time as the engine.
        blue, coral = (limit.get(seat) or limit[position.seat] for seat in PLAYERS)
        return _go_with_clocks(blue, coral)
    if limit.seconds is None and limit.nodes:
        return f"go nodes {limit.nodes}"
    return f"go movetime {max(1, round(1000 * (limit.seconds or 1)))}"


def _go_with_clocks(blue: Clock, coral: Clock) -> str:
    wtime, btime = (max(1, int(1000 * clock.seconds)) for clock in (blue, coral))
    winc, binc = (round(1000 * clock.increment) for clock in (blue, coral))
    increments = f" winc {winc} binc {binc}" if winc or binc else ""
    return f"go wtime {wtime} btime {btime}{increments}"


def read_position(words: list[str]) -> Position:
    """Parse the arguments of the `position` command. Raises `ValueError`."""
    if words == ["startpos"]:
        return Position.start(_RULES)
    found = re.fullmatch(r"cells ([.01]{121}) player ([01])(?: ply ([0-9]{1,9}))?", " ".join(words))
    if not found:
        raise ValueError("a position is startpos, or cells CELLS player P ply N, with 121 of . 0 1")
    cells, player, ply = found[1], int(found[2]), int(found[3] or 0)
    if (cells.count("0"), cells.count("1")) != (_RULES.pieces,) * 2:
        raise ValueError(f"each player has {_RULES.pieces} pieces")
    holes = {s: [h for h in board.HOLES if cells[h] == str(n)] for n, s in enumerate(PLAYERS)}
    return Position.arranged(_RULES, holes, ply + (ply + player) % 2)


def move_text(move: Move) -> str:
    return "-".join(map(str, move.numbers)) or "none"


def read_move(position: Position, word: str) -> Move:
    """Parse an engine's move. Raises `ValueError`, whose message says what the engine did wrong.

    As with CCP's own referee, a comma may stand for a dash, and only the two ends must be right.
    """
    parts = re.split("[-,]", word)
    if len(parts) > 1 and all(part.lower() in board.NUMBERS for part in parts):
        numbers = "-".join(str(board.NUMBERS[part.lower()]) for part in parts)
        raise ValueError(
            f'answered "{shortened(word)}" in hole names, where CCP takes hole numbers: '
            f"{shortened(numbers)}"
        )
    names = [_NAMES.get(part, "") for part in parts]
    if len(names) < 2 or not names[0] or not names[-1]:
        raise ValueError(f'answered "{shortened(word)}", which is no move')
    move = judge(position, [names[0], names[-1]])
    if not isinstance(move, Move):
        ends = f"{names[0]}-{names[-1]}"
        raise ValueError(f"played {shortened(word)} ({ends}), which is illegal: {move.code}")
    as_given = judge(position, names) if len(names) > 2 and all(names) else None
    return as_given if isinstance(as_given, Move) else move


SENT, RECEIVED, ERRORS = "<", ">", "!"
# The most that is logged after each line sent to the engine, so that endless output cannot fill
# the disk. Each stream has its own allowance, so a flood on standard error cannot hide the answer.
_MAX_BYTES_PER_COMMAND = 1 << 18

WriteLine = Callable[[str], object]


class Transcript:
    def __init__(self, name: str, write: WriteLine) -> None:
        self._name, self._write = one_line(name), write
        self._partial_lines = dict.fromkeys((SENT, RECEIVED, ERRORS), b"")
        self._bytes_since_command: Counter[str] = Counter()  # for each stream

    def add(self, stream: str, data: bytes) -> None:
        """Log the lines that `data` completes. Empty `data` means that the stream has ended."""
        if stream == SENT:
            self._bytes_since_command.clear()
        if self._bytes_since_command[stream] > _MAX_BYTES_PER_COMMAND:
            return
        self._bytes_since_command[stream] += len(data)
        is_too_much = self._bytes_since_command[stream] > _MAX_BYTES_PER_COMMAND
        *lines, rest = (self._partial_lines[stream] + data).split(b"\n")
        if rest and (not data or is_too_much):
            lines, rest = [*lines, rest], b""
        self._partial_lines[stream] = rest
        if is_too_much:
            lines.append(b"[more output is left out of the log]")
        if lines:
            prefix = f"{datetime.now():%H:%M:%S.%f}"[:-3] + f" {self._name} {stream} "
            texts = (printable(line.rstrip(b"\r").decode(errors="replace")) for line in lines)
            self._write("\n".join(prefix + text for text in texts))


DEFAULT_TIMEOUT = 10.0
_INFO_FIELD = re.compile(
    r" (score|depth) (?:cp )?\+?((?:mate )?-?[0-9]{1,9}(?:\.[0-9]{1,9})?)(?!\S)"
)
_INFO_NODES = re.compile(r" nodes ([0-9]{1,18})(?!\S)")
_STDERR_BYTES_KEPT = 1 << 12
_MAX_BYTES_PER_MOVE = 1 << 23
_SECONDS_TO_QUIT, _SECONDS_TO_EXIT, _MAX_WAIT_SECONDS = 0.5, 5, 3600
_MIN_NODES_PER_SECOND = 10_000
# An engine seems to ignore `go nodes` if it reports this many more than twice its limit, or if
# it reports none and is this slow on several moves in a row.
_SPARE_NODES = 1000
_SLOW_SECONDS, _SLOW_NODES_PER_SECOND, _SLOW_MOVES = 0.1, 2000, 3


class EngineError(Exception):
    """The engine hung, exited, wrote too much or answered wrongly, and has been stopped.

    `fault` says which, without the engine's name.
    """

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"the engine {name} {fault}")
        self.fault = fault


class EngineTimeout(EngineError):
    """The engine gave no answer in time."""


class SubprocessEngine:
    """Starts `command` with no shell. A move may take `timeout` seconds more than its limit.

    Raises `UsageError` if the command cannot start. `warning` says, without the engine's name, if
    it seems to ignore a limit in nodes.
    """

    def __init__(
        self, command: str, timeout: float = DEFAULT_TIMEOUT, transcript: Transcript | None = None
    ) -> None:
        self.name, self._timeout, self.transcript = command, timeout, transcript
        self.warning: str | None = None
        self._has_moved, self._slow_moves = False, 0
        self._last_nodes: int | None = None
        self._lines: deque[bytes] = deque()
        self._partial_line, self._stderr = b"", b""
        self._ended_pipes: set[IO[bytes]] = set()
        self.last_info: dict[str, str] = {}  # the score and depth that came with its last move
        try:
            self._tree = ProcessTree(split_command(command))
        except (OSError, ValueError) as error:
            why = error_reason(error) if isinstance(error, OSError) else str(error).lower()
            raise UsageError(f'cannot start the engine "{command}": {why}') from None
        self._process = self._tree.process
        assert self._process.stdout and self._process.stderr
        self._reader = PipeReader(self._process.stdout, self._process.stderr)
        try:
            self._handshake()
        except BaseException:
            self.close()
            raise

    def _handshake(self) -> None:
        timeout = max(self._timeout, DEFAULT_TIMEOUT)  # an engine may be slow to load
        self._ask("ccp", ("ccpok", "id ", "protocol "), timeout)
        self._ask("isready", ("readyok",), timeout)

    @property
    def is_running(self) -> bool:
        if self._process.poll() is not None:
            self.close()
        return self._process.returncode is None

    def move(self, position: Position, limit: Limit | Clocks) -> Move:
        """Ask for a move in a game that is not over. Raises `EngineError`."""
        line, go = position_line(position), go_line(limit, position)
        if not position.board().judge(b""):  # CCP has no pass
            self.last_info = {}
            return position.legal_moves()[0]
        nodes = limit.nodes if isinstance(limit, Limit) and limit.seconds is None else None
        if not isinstance(limit, Limit):
            seconds = limit[position.seat].seconds
        elif nodes:
            seconds = nodes / _MIN_NODES_PER_SECOND + self._timeout
        else:
            seconds = (limit.seconds or 1) + self._timeout
        # `go movetime` is the only limit that an engine must know.
        kind = " ".join(go.split()[:2])
        is_known = self._has_moved or kind == "go movetime"
        advice = "" if is_known else f'; it may not support "{kind}"'
        began = time.monotonic()
        answer = self._ask(f"{line}\n{go}", ("bestmove",), seconds, advice)
        self._has_moved = True
        if nodes:
            self._watch_node_limit(nodes, time.monotonic() - began)
        try:
            return read_move(position, " ".join(answer.split()[1:2]))
        except ValueError as error:
            raise self._close_with_error(str(error)) from None

    def _watch_node_limit(self, nodes: int, seconds: float) -> None:
        searched = self._last_nodes
        is_slow = searched is None and seconds > _SLOW_SECONDS + nodes / _SLOW_NODES_PER_SECOND
        self._slow_moves = self._slow_moves + 1 if is_slow else 0
        if searched is not None and searched > 2 * nodes + _SPARE_NODES:
            evidence = f"it reported {searched:,} nodes"
        elif self._slow_moves >= _SLOW_MOVES:
            evidence = f"it took {seconds:.2g} seconds, and reported no nodes"
        else:
            return
        self.warning = f'seems to ignore "go nodes {nodes}": {evidence}; limit its time instead'

    def _ask(self, command: str, answers: tuple[str, ...], seconds: float, advice: str = "") -> str:
        self.last_info, self._last_nodes = {}, None
        self._send(command)
        for line in self._lines_until(time.monotonic() + seconds):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            if line.startswith(answers):
                return line
            if line.startswith("error "):
                raise self._close_with_error(f'reported "{shortened(line, 120)}"{advice}')
            if line.startswith("info ") and not line.startswith("info string"):
                self.last_info |= dict(_INFO_FIELD.findall(line))
                if found := _INFO_NODES.search(line):
                    self._last_nodes = int(found[1])
        self.close()
        raise EngineTimeout(self.name, f"gave no {answers[0]} within {seconds:.3g} seconds{advice}")

    def _send(self, lines: str) -> None:
        assert self._process.stdin
        data = f"{lines}\n".encode()
        # If the engine has exited, the end of its output is reported by whoever reads it.
        with suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()
        if self.transcript:
            self.transcript.add(SENT, data)

    def _lines_until(self, deadline: float) -> Iterator[str]:
        """Yield the engine's lines. Raises `EngineError` if it exits or writes too much."""
        size = 0
        while True:
            while self._lines:
                yield self._lines.popleft().decode(errors="replace").strip()
            if self._process.stdout in self._ended_pipes:
                raise self._close_with_error(self._describe_exit())
            if (wait := deadline - time.monotonic()) <= 0:
                return
            size += self._read(min(wait, _MAX_WAIT_SECONDS))
            if size > _MAX_BYTES_PER_MOVE:
                raise self._close_with_error("flooded its output")

    def _read(self, seconds: float) -> int:
        """Read from either pipe, and return how much that counts towards the output limit."""
        size = 0
        for pipe, data in self._reader.read(seconds):
            # Each line costs extra, so that a flood of short lines reaches the limit sooner.
            size += len(data) + 64 * data.count(b"\n")
            if self.transcript:
                self.transcript.add(ERRORS if pipe is self._process.stderr else RECEIVED, data)
            if not data:
                self._ended_pipes.add(pipe)
            elif pipe is self._process.stderr:
                self._stderr = (self._stderr + data)[-_STDERR_BYTES_KEPT:]
            else:
                *lines, self._partial_line = (self._partial_line + data).split(b"\n")
                self._lines += lines
        return size

    def _read_last_words(self, deadline: float) -> None:
        while self._process.stderr not in self._ended_pipes and time.monotonic() < deadline:
            self._read(max(0, deadline - time.monotonic()))

    def _describe_exit(self) -> str:
        # The two pipes end in either order, and the cause is at the end of standard error.
        self._read_last_words(deadline := time.monotonic() + _SECONDS_TO_EXIT)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, deadline - time.monotonic()))
        status = self._process.returncode
        how = "closed its output" if status is None else f"ended with status {status}"
        last = self._stderr.decode(errors="replace").strip().rpartition("\n")[2].strip()
        return how + (f', saying "{shortened(last, 80)}"' if last else "")

    def _close_with_error(self, fault: str) -> EngineError:
        self.close()
        return EngineError(self.name, fault)

    def close(self) -> None:
        process = self._process
        assert process.stdin
        if process.stdin.closed:
            return
        try:
            with suppress(OSError), process.stdin:
                self._send("quit")
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_QUIT)
        finally:
            self._tree.kill()
            if self.transcript:
                self._read_last_words(time.monotonic() + _SECONDS_TO_QUIT)
            self._reader.close()


class RestartingEngine:
    """A failure raises `EngineError`, and the next request gets a new process."""

    def __init__(self, command: str, limit: Limit) -> None:
        self._command, self._limit = command, limit
        self._engine = SubprocessEngine(command)
        self._has_warned = False

    def move(self, position: Position) -> Move:
        if not self._engine.is_running:
            self._engine = SubprocessEngine(self._command)
        move = self._engine.move(position, self._limit)
        if self._engine.warning and not self._has_warned:
            self._has_warned = True
            warnings.warn(f"the engine {self._engine.name} {self._engine.warning}", stacklevel=1)
        return move

    def close(self) -> None:
        self._engine.close()

"""The CCP client: an engine that runs as a subprocess, and may hang, crash or answer wrongly."""

import re
import subprocess
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from starnotation.analysis.limits import Limit
from starnotation.engines import pipe_reader
from starnotation.engines.clock import Clocks
from starnotation.engines.command_line import split_command
from starnotation.engines.process_tree import ProcessTree
from starnotation.engines.protocol import go_line, position_line, read_move
from starnotation.engines.transcript import ERRORS, RECEIVED, SENT, Transcript
from starnotation.files.errors import error_reason
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules.move import Move
from starnotation.rules.position import Position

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
        self._reader = pipe_reader.PipeReader(self._process.stdout, self._process.stderr)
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

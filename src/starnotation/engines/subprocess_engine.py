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
from starnotation.engines.command_line import split_command
from starnotation.engines.process_tree import ProcessTree
from starnotation.engines.protocol import position_line, read_move
from starnotation.files.errors import error_reason
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.rules.move import Move
from starnotation.rules.position import Position

DEFAULT_TIMEOUT = 10.0
_INFO_FIELD = re.compile(
    r" (score|depth) (?:cp )?\+?((?:mate )?-?[0-9]{1,9}(?:\.[0-9]{1,9})?)(?!\S)"
)
_STDERR_BYTES_KEPT = 1 << 12
_MAX_BYTES_PER_MOVE = 1 << 23
_SECONDS_TO_QUIT, _SECONDS_TO_EXIT, _MAX_WAIT_SECONDS = 0.5, 5, 3600
_MIN_NODES_PER_SECOND = 10_000


class EngineError(Exception):
    """The engine hung, exited, wrote too much or answered wrongly, and has been stopped.

    `fault` says which, without the engine's name.
    """

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"the engine {name} {fault}")
        self.fault = fault


class SubprocessEngine:
    """Starts `command` with no shell. A move may take `timeout` seconds more than its limit.

    Raises `UsageError` if the command cannot start.
    """

    def __init__(self, command: str, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.name, self._timeout = command, timeout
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

    def move(self, position: Position, limit: Limit) -> Move:
        """Ask for a move in a game that is not over. Raises `EngineError`."""
        line = position_line(position)
        if not position.board().judge(b""):  # CCP has no pass
            return position.legal_moves()[0]
        if limit.seconds is None and limit.nodes:
            go, seconds = f"go nodes {limit.nodes}", limit.nodes / _MIN_NODES_PER_SECOND
        else:
            seconds = limit.seconds or 1
            go = f"go movetime {max(1, round(1000 * seconds))}"
        answer = self._ask(f"{line}\n{go}", ("bestmove",), seconds + self._timeout)
        try:
            return read_move(position, " ".join(answer.split()[1:2]))
        except ValueError as error:
            raise self._close_with_error(str(error)) from None

    def _ask(self, command: str, answers: tuple[str, ...], seconds: float) -> str:
        self.last_info = {}
        assert self._process.stdin
        # If the engine has exited, the end of its output is reported below.
        with suppress(OSError, ValueError):
            self._process.stdin.write(f"{command}\n".encode())
            self._process.stdin.flush()
        for line in self._lines_until(time.monotonic() + seconds):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            if line.startswith(answers):
                return line
            if line.startswith("info ") and not line.startswith("info string"):
                self.last_info |= dict(_INFO_FIELD.findall(line))
        raise self._close_with_error(f"gave no {answers[0]} within {seconds:.3g} seconds")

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
            if not data:
                self._ended_pipes.add(pipe)
            elif pipe is self._process.stderr:
                self._stderr = (self._stderr + data)[-_STDERR_BYTES_KEPT:]
            else:
                *lines, self._partial_line = (self._partial_line + data).split(b"\n")
                self._lines += lines
        return size

    def _describe_exit(self) -> str:
        # The two pipes end in either order, and the cause is at the end of standard error.
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        while self._process.stderr not in self._ended_pipes and time.monotonic() < deadline:
            self._read(max(0, deadline - time.monotonic()))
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
                process.stdin.write(b"quit\n")
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_QUIT)
        finally:
            self._tree.kill()
            self._reader.close()

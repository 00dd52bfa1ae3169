"""Another program's engine, as a process that is asked for moves and is never trusted."""

import os
import queue
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from starnotation.analysis.budget import Limit
from starnotation.engines.protocol import position_line, read_move
from starnotation.files import reason
from starnotation.problems.problem import WrongCall
from starnotation.problems.wording import shortened
from starnotation.rules.move import Move
from starnotation.rules.position import Position

PATIENCE = 10.0
_GUARD = "import posix, sys; posix.read(0, 1); posix.killpg(int(sys.argv[1]), 9)"
_TOLD = re.compile(r" (score|depth) (?:cp )?\+?((?:mate )?-?[0-9]{1,9}(?:\.[0-9]{1,9})?)(?!\S)")
_LONGEST_LINE = 1 << 16
_MOST_BYTES_A_MOVE = 1 << 23
_SECONDS_TO_QUIT = 0.5
_LEAST_NODES_A_SECOND = 10_000


class EngineError(Exception):
    """The engine hung, died, flooded or answered wrongly, and has been ended.

    `fault` says which, without the engine's name.
    """

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"the engine {name} {fault}")
        self.fault = fault


class OutsideEngine:
    """Starts `command`, with no shell. It has `patience` seconds, beyond its limit, to answer.

    Raises `WrongCall` if the command cannot start.
    """

    def __init__(self, command: str, patience: float = PATIENCE) -> None:
        self.name, self._patience = command, patience
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._bytes, self._last_error, self._has_flooded = 0, "", False
        self.told: dict[str, str] = {}  # the score and depth that came with its last move
        try:
            if not (words := shlex.split(command, posix=os.name == "posix")):
                raise ValueError("the command is empty")
            pipe = subprocess.PIPE
            # In a group of its own, so that whatever it starts can be ended with it.
            self._process = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            why = reason(error) if isinstance(error, OSError) else str(error).lower()
            raise WrongCall(f'cannot start the engine "{command}": {why}') from None
        self._guard = _guard(self._process.pid)
        self._listeners = [
            threading.Thread(target=self._listen, args=pair, daemon=True)
            for pair in (
                (self._process.stdout, self._lines.put),
                (self._process.stderr, self._note),
            )
        ]
        for listener in self._listeners:
            listener.start()
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def _greet(self) -> None:
        patience = max(self._patience, PATIENCE)  # loading is no part of a move
        self._ask("ccp", ("ccpok", "id ", "protocol "), patience)
        self._ask("isready", ("readyok",), patience)

    @property
    def is_running(self) -> bool:
        if self._process.poll() is not None or self._has_flooded:
            self.close()
        return self._process.returncode is None

    def move(self, position: Position, limit: Limit) -> Move:
        """Raises `EngineError`. The game must be open."""
        line = position_line(position)
        if not position.board().judge(b""):  # CCP has no pass
            return position.legal_moves()[0]
        if limit.seconds is None and limit.nodes:
            go, seconds = f"go nodes {limit.nodes}", limit.nodes / _LEAST_NODES_A_SECOND
        else:
            seconds = limit.seconds or 1
            go = f"go movetime {max(1, round(1000 * seconds))}"
        answer = self._ask(f"{line}\n{go}", ("bestmove",), seconds + self._patience)
        try:
            return read_move(position, " ".join(answer.split()[1:2]))
        except ValueError as error:
            raise self._ended(str(error)) from None

    def _ask(self, question: str, answers: tuple[str, ...], seconds: float) -> str:
        self._bytes, self.told, deadline = 0, {}, time.monotonic() + seconds
        assert self._process.stdin
        # If it has died, its output ends too, and that is what is reported.
        with suppress(OSError, ValueError):
            self._process.stdin.write(f"{question}\n".encode())
            self._process.stdin.flush()
        while True:
            try:
                if (wait := deadline - time.monotonic()) <= 0:
                    raise queue.Empty
                line = self._lines.get(timeout=wait)
            except queue.Empty:
                raise self._ended(f"gave no {answers[0]} within {seconds:.3g} seconds") from None
            if self._has_flooded:
                raise self._ended("flooded its output")
            if line is None:
                raise self._ended(self._how_it_died())
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            if line.startswith(answers):
                return line
            if line.startswith("info ") and not line.startswith("info string"):
                self.told |= dict(_TOLD.findall(line))

    def _how_it_died(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_QUIT)
        self._listeners[1].join(_SECONDS_TO_QUIT)
        status = self._process.returncode
        how = "closed its output" if status is None else f"ended with status {status}"
        return how + (f', saying "{shortened(self._last_error, 80)}"' if self._last_error else "")

    def _listen(self, stream: IO[bytes], take: Callable[[str | None], None]) -> None:
        with stream:
            while self._bytes <= _MOST_BYTES_A_MOVE and (line := stream.readline(_LONGEST_LINE)):
                self._bytes += len(line) + 64  # many short lines are a flood too
                take(line.decode(errors="replace").strip())
        self._has_flooded = self._has_flooded or self._bytes > _MOST_BYTES_A_MOVE
        if stream is self._process.stdout or self._has_flooded:
            self._lines.put(None)

    def _note(self, line: str | None) -> None:
        self._last_error = line or self._last_error

    def _ended(self, fault: str) -> EngineError:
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
            with suppress(OSError, AttributeError):
                os.killpg(process.pid, signal.SIGKILL)
            for one in filter(None, (self._guard, process)):
                one.kill()
                one.wait()
            if self._guard and self._guard.stdin:
                self._guard.stdin.close()


def _guard(group: int) -> "subprocess.Popen[bytes] | None":
    """A process that ends the engine's group if we die, even by a signal that cannot be caught."""
    if os.name != "posix":
        return None
    command, quiet = [sys.executable, "-I", "-S", "-c", _GUARD, str(group)], subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )

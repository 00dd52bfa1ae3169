"""The CCP server, which lets other programs use our engine."""

import json
import math
import random
import re
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from starnotation.archive.batch import wait_for_result
from starnotation.engine.hints import hints_for
from starnotation.engine.levels import MAX_LEVEL, Opponent
from starnotation.engine.limits import Limit
from starnotation.matches.protocol import Clock, move_text, read_position
from starnotation.problems.wording import listed, one_line, shortened
from starnotation.rules.position import Position
from starnotation.version import __version__

_SECONDS_BEFORE_QUITTING = 3
_PARAMETERS = ("movetime", "nodes", "depth", "wtime", "btime", "winc", "binc", "topk")
_POLICY_TEMPERATURE = 0.7


class EngineServer:
    """Searches on a thread, so that `stop` and `isready` are answered meanwhile.

    So `send` is called from two threads, and must write its text in one piece.
    """

    def __init__(self, send: Callable[[str], None], level: int) -> None:
        self._send, self._level, self._rng = send, level, random.Random(0)
        self._opponent = Opponent(level, self._rng)
        self._position: Position | None = read_position(["startpos"])
        self._thread, self._stop = ThreadPoolExecutor(1), threading.Event()
        self._is_infinite = False
        # Load the search now, so that the first move's time is not spent on it.
        self._search: Future[Any] = self._thread.submit(hints_for, self._position, Limit(nodes=1))
        self._finish_search()

    def serve(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                command, *words = line.split() or [""]
                if command == "quit":
                    if not self._is_infinite:
                        wait([self._search], _SECONDS_BEFORE_QUITTING)
                    return
                try:
                    self._handle(command, words)
                except ValueError as error:
                    self._send(f"info string {one_line(str(error))}")
                    if command == "go":  # a referee waits for this line, whatever went wrong
                        self._send("bestmove none")
            self._finish_search()
        finally:
            self._finish_search(at_once=True)

    def _handle(self, command: str, words: list[str]) -> None:
        if command in ("stop", "position", "setoption", "go", "analyze"):
            self._finish_search(at_once=command == "stop")
        match command:
            case "ccp":
                self._send(
                    f"id name starnote {__version__}\n"
                    "id author the starnotation maintainers\n"
                    f"option name Level type spin default {self._level} min 1 max {MAX_LEVEL}\n"
                    "option name Seed type spin default 0 min 0 max 999999999\n"
                    "ccpok"
                )
            case "protocol":
                self._send("protocol ccp")
            case "isready":
                self._send("readyok")
            case "position":
                # If the new position is invalid, `go` must not search the previous one.
                self._position = None
                self._position = read_position(words)
            case "setoption":
                self._set_option(" ".join(words).lower())
            case "go" | "analyze":
                self._start_search(command, words)
            case "stop" | "":
                pass
            case _:
                raise ValueError(f'there is no command "{shortened(command)}"')

    def _set_option(self, text: str) -> None:
        found = re.fullmatch(f"name (?:level value ([1-{MAX_LEVEL}])|seed value ([0-9]+))", text)
        if not found:
            raise ValueError(f"the options are Level, from 1 to {MAX_LEVEL}, and Seed, a number")
        level, seed = found.groups()
        if seed:
            self._rng.seed(int(seed))
        self._level = int(level or self._level)
        self._opponent = Opponent(self._level, self._rng)

    def _start_search(self, command: str, words: list[str]) -> None:
        position, given = self._position, {}
        if not position:
            raise ValueError("there is no position")
        if position.outcome and command == "go":
            raise ValueError("the game is over")
        self._is_infinite = [command, *words] == ["go", "infinite"]
        limit = Limit()
        if not self._is_infinite:
            given = _parameters(words)
            limit = _limit(given, "wb"[position.place])
        self._stop.clear()
        if command == "go":
            self._search = self._thread.submit(self._play, position, limit)
        else:
            self._search = self._thread.submit(self._analyze, position, limit, given.get("topk", 1))

    def _finish_search(self, at_once: bool = False) -> None:
        if at_once or self._is_infinite:
            self._stop.set()
        wait_for_result(self._search)

    def _play(self, position: Position, limit: Limit) -> None:
        if self._level < MAX_LEVEL:
            hint = self._opponent.hint(position, limit)
        else:
            hint = hints_for(position, limit, is_stopped=self._stop.is_set)[0]
        self._send(
            f"info depth {hint.depth} nodes {hint.nodes} score cp {round(100 * hint.score)} "
            f"pv {' '.join(map(move_text, hint.line))}\nbestmove {move_text(hint.move)}"
        )

    def _analyze(self, position: Position, limit: Limit, top: int) -> None:
        """`value` is from -1 to 1 for the side to move. `policy` is a softmax of the scores."""
        hints = hints_for(position, limit, top, is_stopped=self._stop.is_set)
        if position.outcome:
            value = 1.0 if position.outcome.winner == position.seat else -1.0
        else:
            value = round(2 * hints[0].win - 1, 2)
        weights = [math.exp((hint.score - hints[0].score) / _POLICY_TEMPERATURE) for hint in hints]
        moves = [
            {"move": move_text(hint.move), "policy": round(weight / sum(weights), 4)}
            for hint, weight in zip(hints, weights, strict=True)
        ]
        self._send(
            f"analysis {json.dumps({'value': value, 'moves': moves}, separators=(',', ':'))}"
        )


def _parameters(words: list[str]) -> dict[str, int]:
    """A number of 0 counts as 1."""
    if not re.fullmatch(f"(?:(?:{'|'.join(_PARAMETERS)}) [0-9]{{1,12}}(?: |$))*", " ".join(words)):
        raise ValueError(f"expected {listed(_PARAMETERS)}, each with a whole number")
    return {name: int(value) or 1 for name, value in zip(words[::2], words[1::2], strict=True)}


def _limit(given: dict[str, int], side: str) -> Limit:
    """`side` is "w" or "b". With no limit, a search takes a second."""
    nodes, depth = given.get("nodes"), given.get("depth")
    seconds = None if nodes or depth else 1.0
    if "movetime" in given:
        seconds = given["movetime"] / 1000
    elif f"{side}time" in given:
        clock = Clock(given[f"{side}time"] / 1000, given.get(f"{side}inc", 0) / 1000)
        seconds = clock.seconds_for_move()
    return Limit(seconds, nodes, depth)

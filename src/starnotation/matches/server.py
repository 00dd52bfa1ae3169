"""The CCP server, which lets other programs use our engine."""

import json
import math
import random
import re
import threading
from collections.abc import Callable, Iterable

from starnotation.engine.hints import Hint, hints_for
from starnotation.engine.levels import LEVELS, Opponent
from starnotation.engine.limits import Limit
from starnotation.matches.protocol import Clock, move_text, read_position
from starnotation.problems.wording import listed, one_line, shortened
from starnotation.rules.position import Position
from starnotation.version import __version__

_DEFAULT_SECONDS = 1.0
_SECONDS_BEFORE_QUITTING = 3
_GO_PARAMETERS = ("movetime", "nodes", "depth", "wtime", "btime", "winc", "binc")
_POLICY_TEMPERATURE = 0.7


class EngineServer:
    """Searches on a thread, so that `stop` and `isready` are answered meanwhile."""

    def __init__(
        self, send: Callable[[str], None], level: int = len(LEVELS), seed: int = 0
    ) -> None:
        self._send_unlocked, self._output_lock = send, threading.Lock()
        self._level, self._rng = level, random.Random(seed)
        self._opponent = Opponent(level, self._rng)
        self._position: Position | None = read_position(["startpos"])
        self._search: threading.Thread | None = None
        self._stop, self._is_infinite = threading.Event(), False
        self._failure: Exception | None = None

    def serve(self, lines: Iterable[str]) -> None:
        # Load the search now, so that the first move's time is not spent on it.
        hints_for(read_position(["startpos"]), Limit(nodes=1))
        try:
            for line in lines:
                command, *words = line.split() or [""]
                if command == "quit":
                    self._wait_for_search(_SECONDS_BEFORE_QUITTING)
                    return
                try:
                    self._handle(command, words)
                except ValueError as error:
                    self._send(f"info string {one_line(str(error))}")
            self._wait_for_search()
        finally:
            self._stop.set()
            self._wait_for_search()

    def _handle(self, command: str, words: list[str]) -> None:
        if command in ("ccp", "protocol"):
            self._identify(command)
        elif command == "isready":
            self._send("readyok")
        elif command == "stop":
            self._stop.set()
            self._wait_for_search()
        elif command == "position":
            self._wait_for_search()
            # If the new position is invalid, `go` must not search the previous one.
            self._position = None
            self._position = read_position(words)
        elif command == "setoption":
            self._wait_for_search()
            self._set_option(" ".join(words))
        elif command == "go":
            self._go(words)
        elif command == "analyze":
            self._analyze(words)
        elif command:
            raise ValueError(f'there is no command "{shortened(command)}"')

    def _identify(self, command: str) -> None:
        if command == "protocol":
            self._send("protocol ccp")
            return
        self._send(f"id name starnote {__version__}")
        self._send("id author the starnotation maintainers")
        self._send(f"option name Level type spin default {self._level} min 1 max {len(LEVELS)}")
        self._send("option name Seed type spin default 0 min 0 max 999999999")
        self._send("ccpok")

    def _set_option(self, text: str) -> None:
        found = re.fullmatch(r"(?i)name (level|seed) value ([0-9]{1,9})", text)
        if found and found[1].lower() == "seed":
            self._rng = random.Random(int(found[2]))
        elif found and int(found[2]) in LEVELS:
            self._level = int(found[2])
        else:
            raise ValueError(f"the options are Level, from 1 to {len(LEVELS)}, and Seed, a number")
        self._opponent = Opponent(self._level, self._rng)

    def _go(self, words: list[str]) -> None:
        self._wait_for_search()
        position, is_infinite = self._position, words == ["infinite"]
        try:
            limit = (
                Limit() if is_infinite else self._limit(_parse_parameters(words, _GO_PARAMETERS))
            )
            if not position or position.outcome:
                raise ValueError("the game is over" if position else "there is no position")
        except ValueError as error:
            # A referee waits for this line, whatever went wrong.
            self._send(f"info string {error}")
            self._send("bestmove none")
            return

        def search() -> None:
            if self._level < len(LEVELS):
                hint = self._opponent.hint(position, limit)
            else:
                hint = hints_for(position, limit, is_stopped=self._stop.is_set)[0]
            line = " ".join(map(move_text, hint.line))
            score = f"score cp {round(100 * hint.score)}"
            self._send(f"info depth {hint.depth} nodes {hint.nodes} {score} pv {line}")
            self._send(f"bestmove {move_text(hint.move)}")

        self._start_search(search, is_infinite)

    def _analyze(self, words: list[str]) -> None:
        self._wait_for_search()
        position, given = self._position, _parse_parameters(words, ("topk", *_GO_PARAMETERS))
        top, limit = max(1, given.pop("topk", 1)), self._limit(given)
        if not position:
            raise ValueError("there is no position")

        def search() -> None:
            hints = hints_for(position, limit, top, is_stopped=self._stop.is_set)
            self._send(f"analysis {json.dumps(_analysis(position, hints), separators=(',', ':'))}")

        self._start_search(search, False)

    def _limit(self, given: dict[str, int]) -> Limit:
        side = "wb"[self._position.place if self._position else 0]
        milliseconds: float | None = given.get("movetime")
        if milliseconds is None and (clock := given.get(f"{side}time")) is not None:
            increment = given.get(f"{side}inc", 0)
            milliseconds = 1000 * Clock(clock / 1000, increment / 1000).seconds_for_move()
        nodes, depth = (
            max(1, given[name]) if name in given else None for name in ("nodes", "depth")
        )
        if milliseconds is None:
            return Limit(None if nodes or depth else _DEFAULT_SECONDS, nodes, depth)
        return Limit(max(milliseconds, 1) / 1000, nodes, depth)

    def _start_search(self, search: Callable[[], None], is_infinite: bool) -> None:
        def guarded() -> None:
            try:
                search()
            except Exception as error:
                self._failure = error

        self._stop.clear()
        self._is_infinite, self._search = is_infinite, threading.Thread(target=guarded)
        self._search.start()

    def _wait_for_search(self, seconds: float | None = None) -> None:
        if self._is_infinite:
            self._stop.set()
        if self._search:
            self._search.join(seconds)
        if failure := self._failure:
            self._failure = None
            raise failure

    def _send(self, line: str) -> None:
        with self._output_lock:
            self._send_unlocked(line)


def _parse_parameters(words: list[str], names: tuple[str, ...]) -> dict[str, int]:
    pairs = [*zip(words[::2], words[1::2], strict=False)]
    if len(words) % 2 or not all(n in names and re.fullmatch("[0-9]{1,12}", v) for n, v in pairs):
        raise ValueError(f"expected {listed(names)}, each with a whole number")
    return {name: int(value) for name, value in pairs}


def _analysis(position: Position, hints: list[Hint]) -> dict[str, object]:
    """`value` is from -1 to 1 for the side to move. `policy` is a softmax of the scores."""
    if not hints:
        return {
            "value": 1 if position.outcome and position.outcome.winner == position.seat else -1,
            "moves": [],
        }
    best = max(hint.score for hint in hints)
    weights = [math.exp((hint.score - best) / _POLICY_TEMPERATURE) for hint in hints]
    moves = [
        {"move": move_text(hint.move), "policy": round(weight / sum(weights), 4)}
        for hint, weight in zip(hints, weights, strict=True)
    ]
    return {"value": round(2 * hints[0].win - 1, 2), "moves": moves}

"""What a match costs beyond its engines' thinking, and `explore` against `validate`."""

import shlex
import subprocess
import sys
import time

from benchmarks import corpus
from benchmarks.archives import starnote
from benchmarks.timing import WORK, cost, least_seconds, report
from harness.paths import ROOT, STARNOTE
from starnotation import check, read_games

_SECONDS, _GAMES, _EXPLORED = 0.01, 100, 100_000
# It takes exactly its time, so that all the rest of a run is the referee's.
_PUNCTUAL = """
import random, sys, time
sys.path.insert(0, sys.argv[1])
from harness.players import greedy_move
from starnotation.matches.protocol import move_text, read_position
for command, *words in map(str.split, sys.stdin):
    if command == "position":
        due, position = time.perf_counter(), read_position(words)
    elif command == "go":
        word = move_text(greedy_move(position, random.Random(position.played)))
        due += int(words[1]) / 1000
        while time.perf_counter() < due:
            pass
        print(f"bestmove {word}", flush=True)
    elif command == "quit":
        break
    else:
        print({"ccp": "id name punctual", "isready": "readyok"}[command], flush=True)
"""


def bare_share(command: list[str], moves: int = 2_000) -> float:
    """The percent that is lost with no referee: only a question and an answer through pipes."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as engine:
        for made in range(moves + 1):
            if made == 1:  # it has started
                began = time.perf_counter()
            engine.stdin.write(b"position startpos\ngo movetime %d\n" % (1000 * _SECONDS))
            engine.stdin.flush()
            engine.stdout.readline()
        return 100 * (1 - moves * _SECONDS / (time.perf_counter() - began))


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    (script := WORK / "punctual.py").write_text(_PUNCTUAL)
    (path := WORK / "match.txt").unlink(missing_ok=True)
    engine = shlex.join([sys.executable, str(script), str(ROOT)])
    terms = ["--time", str(_SECONDS), "--games", str(_GAMES), "-o", path]
    seconds = cost([STARNOTE, "match", engine, engine, *terms]).seconds
    moves = sum("emt" in played.data for game in read_games(path) for played in check(game).moves)
    share = 100 * (1 - moves * _SECONDS / seconds)
    report(f"refereeing {_GAMES} games at {_SECONDS} s a move, % of the run", share, at_most=5)
    report("the pipes alone, with no referee, %", bare_share(shlex.split(engine)))

    small = corpus.first(corpus.plain(), _EXPLORED // 10)
    large = corpus.repeated(small, 10)
    opening = " ".join(str(played.move) for played in check(next(read_games(small))).moves[:4])
    deeper = ("explore", "--opening", opening, "--mirror")
    commands = {
        "validate": ("validate",),
        "explore": ("explore",),
        "explore --opening --mirror": deeper,
    }
    times = least_seconds({name: starnote(*words, large) for name, words in commands.items()}, 3)
    for name in [*commands][1:]:
        report(
            f"{name}, {_EXPLORED:,} games / validate", times[name] / times["validate"], at_most=2
        )
    memory = [cost(starnote(*deeper, archive)).memory for archive in (small, large)]
    report("explore, ten times the games: memory", memory[1] / memory[0], at_most=1.2)


if __name__ == "__main__":
    main()

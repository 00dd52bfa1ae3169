"""Programs that write to one file at once. Each prints what it has written successfully."""

import random
import sys
import time
from contextlib import suppress
from itertools import count

import starnotation as star
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from starnotation.paths import ChangedMeanwhile


def report(text):
    # One write, so that a kill cannot leave half a line.
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()
    # The lock is not fair, so a writer that never paused could keep the others out.
    time.sleep(random.random() / 10)


def appender(path, name):
    for number in count():
        event = f"{name}-{number}."
        star.write_games(path, star.new_game(["k3-m5"], tags={"Event": event}), append=True)
        report(event)


def editor(path, name):
    for number in count():
        stored = StoredGame(path, 1, ReadOptions())
        game = stored.verdict.game
        game.closing_comments.append(comment := f"{name}-{number}.")
        try:
            # The indent gives fmt something to rewrite.
            stored.save(star.to_text(game).replace("\n1. ", "\n  1. "))
        except ChangedMeanwhile:
            continue
        report(comment)


def formatter(path, _):
    from starnotation.cli.main import application

    command = application(["fmt"])
    while True:
        with suppress(SystemExit):
            command(["fmt", path, "--jobs", "1"])
        report("")


def match(path, _):
    def tell(_, verdict):
        report("{Round} {Blue}".format_map(verdict.game.tags) if verdict else "")

    players = ["level:1", "level:2"]
    star.match(players, path, games=10_000, tags={"MoveLimit": "8"}, on_game=tell)


if __name__ == "__main__":
    role, path, name = sys.argv[1:]
    random.seed(name)
    globals()[role](path, name)

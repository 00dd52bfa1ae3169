"""Appenders, `fmt`, editors and a match on one file at once, as processes that get killed."""

import random
import subprocess
import sys
import time
from pathlib import Path

import starnotation as star
from support import run

WRITERS = Path(__file__).with_name("writers.py")
PATH = "games.txt"


class Writer:
    def __init__(self, role, name):
        self.role, self._log, self._errors = role, Path(f"{name}.log"), Path(f"{name}.err")
        with self._log.open("w") as log, self._errors.open("w") as errors:
            command = [sys.executable, WRITERS, role, PATH, name]
            self._process = subprocess.Popen(command, stdout=log, stderr=errors)

    @property
    def errors(self):
        return self._errors.read_text()

    @property
    def reports(self):
        return self._log.read_text().splitlines()

    def wait_for_more(self, count):
        wanted, deadline = len(self.reports) + count, time.monotonic() + 120
        while len(self.reports) < wanted:
            assert self._process.poll() is None, self.errors
            assert time.monotonic() < deadline, f"the {self.role} makes no progress"
            time.sleep(0.002)

    def kill(self):
        self._process.kill()
        self._process.wait()


def test_every_write_that_reported_success_is_in_the_file():
    rng, everyone = random.Random(1), []

    def start(role):
        everyone.append(Writer(role, f"{role}{len(everyone)}"))
        return everyone[-1]

    try:
        # A match refuses to start in a file that has other games.
        (match := start("match")).wait_for_more(2)
        running = [*map(start, ["appender", "appender", "editor", "editor", "formatter"])]
        for index in rng.sample(range(len(running)), 4):
            running[index].wait_for_more(rng.randint(1, 4))
            time.sleep(rng.random() / 4)
            running[index].kill()
            running[index] = start(running[index].role)
        for writer in (match, *running):
            writer.wait_for_more(2)
    finally:
        for writer in rng.sample(everyone, len(everyone)):
            writer.kill()

    assert not [writer.errors for writer in everyone if "Traceback" in writer.errors]
    assert any("is rewritten" in writer.errors for writer in everyone)
    assert run("validate", "--strict", PATH).exit_code == 0
    games = list(star.read_games(PATH))
    found = [
        *games[0].closing_comments,
        *(game.tags.get("Event") or "{Round} {Blue}".format_map(game.tags) for game in games),
    ]
    reported = {report for writer in everyone for report in writer.reports if report}
    assert reported <= {*found}
    assert len(found) == len({*found})
    assert run("fmt", PATH).exit_code == 0

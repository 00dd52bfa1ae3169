"""The wait for one game, against importing the libraries that it is built on."""

import sys

from benchmarks.timing import Command, least_seconds, report
from harness.paths import SAMPLES, STARNOTE


def main() -> None:
    commands: dict[str, Command] = {
        name: [STARNOTE, "validate", SAMPLES / name] for name in ("filled-win.txt", "annotated.txt")
    }
    baseline = [sys.executable, "-c", "import typer, lark, rich.console"]
    seconds = least_seconds({**commands, "imports": baseline}, runs=25)
    for name in commands:
        ratio = seconds[name] / seconds["imports"]
        report(f"validate {name} / import typer, lark, rich", ratio, at_most=1.5)


if __name__ == "__main__":
    main()

"""Print problems: for people with the place, the cause, the fix and the board, or a line each."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from starnotation.checking.verdict import Findings
from starnotation.cli.output import FOUND_PROBLEMS, console, print_message, print_text
from starnotation.problems.problem import ERRORS, MOVE_ERRORS, Code, Problem, Span, advice_for
from starnotation.problems.wording import counted, one_line
from starnotation.record.game import Source

if TYPE_CHECKING:
    from rich.console import Console

# A line is a list of pieces of text, each with its Rich style.
Line = list[tuple[str, str]]
_STYLES = {"error": "bold red", "warning": "bold yellow"}
_GUTTER_STYLE = "bold bright_blue"
_PLAIN_WIDTH = 100
_IMPORTANT_WARNINGS = ("other-verdict", "guessed", "played-on")
# GitHub's workflow commands escape these in a message, and two more in a property.
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Reporter:
    """Prints to one stream. `status` is the exit status for what it has printed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._has_colour = stream.isatty() or os.environ.get("FORCE_COLOR", "") not in ("", "0")
        self._printed_notes: set[tuple[str, str]] = set()
        self.status = 0
        self.has_unread_input = False

    @cached_property
    def _console(self) -> "Console":
        return console(self._stream)

    def print(self, *lines: Line) -> None:
        if self._has_colour:
            from starnotation.cli.boards import print_lines

            print_lines(self._console, lines)
        else:
            print_text(plain(lines), self._stream)

    def ok(self, findings: Findings) -> None:
        source = findings.source
        line = f"{one_line(source.file)}, game {source.number}: {findings!s}"
        if self._has_colour:
            self.print([("ok ", "bold green"), (line, "")])
        else:
            print_text(f"ok {line}\n", self._stream)

    def fail(self, message: str = "") -> None:
        """Raise the exit status, and print any message on standard error."""
        self.status = self.status or FOUND_PROBLEMS
        print_message(message)

    def notes(self, findings: Findings) -> None:
        """Print notes on standard error, each once for a file."""
        for note in findings.notes:
            key = findings.source.file, note
            if key not in self._printed_notes:
                self._printed_notes.add(key)
                print_message(f"{title(findings.source)}: {note}")

    def errors(self, findings: Findings, *, only_reading: bool = False) -> None:
        """Print a game's notes, its errors, and the warnings that affect what was read."""
        self.notes(findings)
        if findings.problems:
            only_reading = only_reading and bool(findings.source.number)
            codes = ("guessed",) if only_reading else (*ERRORS, *_IMPORTANT_WARNINGS)
            if findings.source.format == "json" and not only_reading:
                codes = (*codes, "loose-text")
            self.problems(findings.source, [one for one in findings.problems if one.code in codes])

    def problems(
        self, source: Source, problems: Sequence[Problem], omitted: Mapping[Code, int] | None = None
    ) -> None:
        """Print each error, and the first warning of each code with its count."""
        repeats = dict(omitted or {})
        for problem in problems:
            repeats[problem.code] = repeats.get(problem.code, 0) + 1
        for problem in problems:
            if problem.severity == "error" or problem.code in ("unknown-tag", "guessed"):
                self._problem(source, problem, 1)
            elif problem.code in repeats:
                self._problem(source, problem, repeats.pop(problem.code))

    def _problem(self, source: Source, problem: Problem, times: int) -> None:
        is_error = problem.severity == "error"
        if is_error:
            self.fail()
        if not source.number and problem.code != "no-game":
            self.has_unread_input = True
        label = (f"{problem.severity}[{problem.code}]", _STYLES[problem.severity])
        if not source.number:
            heading = [label, (one_line(f": {source.file}: {problem.message}"), "bold")]
            self.print(heading, *_remarks(" ", help=problem.help))
            return
        game = f"game {source.number}"
        if problem.position and (problem.holes or problem.code in MOVE_ERRORS):
            game += f", round {problem.position.round}"
        place = f"{one_line(source.file)}:{problem.line}:{problem.column} ({game})"
        self.print(
            [label, (f": {one_line(problem.message)}", "bold")],
            [(" " * len(str(problem.line)) + "--> ", _GUTTER_STYLE), (place, "")],
        )
        details = partial(_details, source, problem, times)
        if self._has_colour and problem.position and is_error:
            from starnotation.cli.boards import print_beside_board

            print_beside_board(self._console, details, problem.position, problem)
        else:
            self.print(*details(self._console.width if self._has_colour else _PLAIN_WIDTH))
        self.print([])


def plain(lines: Iterable[Line]) -> str:
    return "".join("".join(text for text, _ in line) + "\n" for line in lines)


def title(source: Source) -> str:
    return one_line(source.file) + (f", game {source.number}" if source.number else "")


def _details(source: Source, problem: Problem, times: int, width: int) -> Iterator[Line]:
    margin = " " * len(str(problem.line))
    lines = _excerpt(source, problem.span, max(20, width - len(margin) - 3))
    if lines:
        yield [(f"{margin} |", _GUTTER_STYLE)]
        yield [(f"{problem.line} | ", _GUTTER_STYLE), (lines[0], "")]
        yield [(f"{margin} | ", _GUTTER_STYLE), (lines[1], _STYLES[problem.severity])]
    is_illegal_move = problem.code in MOVE_ERRORS
    may_be_typo = is_illegal_move and not problem.suggestion and source.format == "text"
    fix = problem.suggestion and f"write {problem.suggestion}"
    yield from _remarks(
        margin,
        **{"likely" if is_illegal_move else "fix": fix},
        help=problem.help,
        note=times > 1 and f"{counted(times, 'time')} in this game; this is the first",
        next=may_be_typo and "starnote repair looks for the typo, in earlier moves too",
    )


def _remarks(margin: str, **remarks: object) -> Iterator[Line]:
    for label, remark in remarks.items():
        if remark:
            yield [
                (f"{margin} = ", _GUTTER_STYLE),
                (f"{label}: ", "bold"),
                (one_line(str(remark)), ""),
            ]


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _excerpt(source: Source, span: Span, width: int) -> tuple[str, str] | None:
    """The line, cut to about `width` cells around the span, and the carets to go under it."""
    lines, index = _lines(source.text), span.line - source.line
    if not source.text or not 0 <= index < len(lines):
        return None
    line = lines[index]
    start = span.column - (source.column if index == 0 else 1)
    if not 0 <= start <= len(line):
        return None
    faulty = _truncate(one_line(line[start : start + min(span.length, width)]), width - 6)
    before = one_line(line[max(0, start - width) : start])
    # Reversed, so that the start is cut off instead of the end.
    before = _truncate(before[::-1], max(3, width - _cells(faulty) - 3))[::-1]
    indent = _cells(before)
    rest = _truncate(one_line(line[start : start + 2 * width]), width - indent)
    return before + rest.rstrip(), " " * indent + "^" * max(1, _cells(faulty.rstrip()))


def _cells(text: str) -> int:
    """The width of printable text."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _truncate(text: str, width: int) -> str:
    if _cells(text) <= width:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 3) + "..."


def concise_line(file: str, problem: Problem) -> str:
    place = f"{file}:{problem.line}:{problem.column}"
    return one_line(f"{place}: {problem.severity}[{problem.code}]: {problem.message}")


def _in_repository(file: str) -> str:
    """GitHub attaches a problem only to a path that starts at the repository's root."""
    path = Path(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
    checkouts = [folder for folder in path.parents if os.path.exists(folder / ".git")]
    for root in (*checkouts, Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()):
        if file != "-" and path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return file


def github_line(file: str, problem: Problem) -> str:
    file = _in_repository(file)
    properties = {
        "file": file,
        "line": problem.line,
        "col": problem.column,
        "endLine": problem.end_line,
        "endColumn": problem.end_column,
        "title": f"starnote ({problem.code})",
    }
    if problem.end_line != problem.line:  # GitHub takes columns only within one line
        del properties["col"], properties["endColumn"]
    listed = ",".join(
        f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items()
    )
    # A job's log shows only the message, so the message repeats the file, line and column.
    message = "\n".join([concise_line(file, problem), *map(one_line, advice_for(problem))])
    return one_line(f"::{problem.severity} {listed}::{message.translate(_MESSAGE_ESCAPES)}")

"""Print problems for people: the place, the cause, the fix and, on a terminal, the board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

from starnotation.checking.verdict import Findings
from starnotation.cli import output
from starnotation.problems.problem import MOVE_ERRORS, Code, Problem
from starnotation.problems.wording import counted, one_line
from starnotation.record.game import Source

# A line is a list of pieces of text, each with its Rich style.
Line = list[tuple[str, str]]
_STYLES = {"error": "bold red", "warning": "bold yellow"}
_GUTTER_STYLE = "bold bright_blue"
_PLAIN_WIDTH = 100
_WARNINGS_ABOUT_READING = ("encoding", "other-verdict", "guessed", "played-on")


class Reporter:
    """Prints to one stream. Rich's console is loaded only if the stream gets colour."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = output.console(stream) if output.wants_colour(stream) else None
        self._printed_notes: set[str] = set()
        self.has_errors = False

    def print(self, *lines: Line) -> None:
        if self._console:
            from starnotation.cli.rich_output import print_lines

            output.hide_progress_bars()
            print_lines(self._console, lines)
        else:
            plain = ["".join([text for text, _ in line]) + "\n" for line in lines]
            output.print_text("".join(plain), self._stream)

    def ok(self, findings: Findings) -> None:
        source = findings.source
        line = f"{one_line(source.file)}, game {source.number}: {findings!s}"
        if self._console:
            self.print([("ok ", "bold green"), (line, "")])
        else:
            output.print_text(f"ok {line}\n", self._stream)

    def notes(self, source: Source, notes: Sequence[str]) -> None:
        """Print notes on standard error, each once for a file."""
        for note in notes:
            if (key := f"{source.file}: {note}") not in self._printed_notes:
                self._printed_notes.add(key)
                output.print_message(f"{title(source)}: {note}")

    def reading_problems(self, findings: Findings) -> None:
        """Print only how the file was read, for commands that just count invalid games."""
        self.notes(findings.source, findings.notes)
        shown = [p for p in findings.problems if p.code in ("no-game", "encoding", "guessed")]
        self.problems(findings.source, shown)

    def problems(
        self,
        source: Source,
        problems: Sequence[Problem],
        omitted: Mapping[Code, int] | None = None,
    ) -> None:
        """Print each error, and the first warning of each code with its count."""
        if not problems:
            return
        repeats = dict(omitted or ())
        for problem in problems:
            repeats[problem.code] = repeats.get(problem.code, 0) + 1
        for problem in problems:
            if problem.severity == "error" or problem.code in ("unknown-tag", "guessed"):
                self._problem(source, problem, 1)
            elif times := repeats.pop(problem.code, 0):
                self._problem(source, problem, times)

    def errors(self, findings: Findings) -> None:
        """Print a game's notes, its errors, and the warnings that affect what was read."""
        self.notes(findings.source, findings.notes)
        important = (
            *_WARNINGS_ABOUT_READING,
            "loose-text" if findings.source.format == "json" else "",
        )
        shown = [p for p in findings.problems if p.severity == "error" or p.code in important]
        self.problems(findings.source, shown)

    def _problem(self, source: Source, problem: Problem, times: int) -> None:
        style = _STYLES[problem.severity]
        self.has_errors |= problem.severity == "error"
        label, message = f"{problem.severity}[{problem.code}]", one_line(problem.message)
        heading = [(label, style), (f": {message}", "bold")]
        if not source.number:
            self.print([(label, style), (f": {one_line(source.file)}: {message}", "bold")])
            if problem.help:
                self.print(
                    [("  = ", _GUTTER_STYLE), ("help: ", "bold"), (one_line(problem.help), "")]
                )
            return
        game = f"game {source.number}"
        is_about_a_move = problem.holes or problem.code in MOVE_ERRORS
        game += f", round {problem.position.round}" if is_about_a_move and problem.position else ""
        place = f"{one_line(source.file)}:{problem.line}:{problem.column} ({game})"
        where = [(" " * len(str(problem.line)) + "--> ", _GUTTER_STYLE), (place, "")]
        if self._console and problem.position and problem.severity == "error":
            from starnotation.cli.rich_output import print_beside_board, width_beside_board

            self.print(heading, where)
            details = _details(source, problem, times, width_beside_board(self._console))
            print_beside_board(self._console, list(details), problem)
            self.print([])
        else:
            width = self._console.width if self._console else _PLAIN_WIDTH
            self.print(heading, where, *_details(source, problem, times, width), [])


def title(source: Source) -> str:
    return one_line(source.file) + (f", game {source.number}" if source.number else "")


def _details(source: Source, problem: Problem, times: int, width: int) -> Iterator[Line]:
    from starnotation.cli.excerpt import excerpt  # it loads a part of Rich

    margin = " " * len(str(problem.line))
    if lines := excerpt(source, problem.span, max(20, width - len(margin) - 3)):
        yield [(f"{margin} |", _GUTTER_STYLE)]
        yield [(f"{problem.line} | ", _GUTTER_STYLE), (lines[0], "")]
        yield [(f"{margin} | ", _GUTTER_STYLE), (lines[1], _STYLES[problem.severity])]
    is_illegal_move = problem.code in MOVE_ERRORS
    may_be_typo = is_illegal_move and not problem.suggestion and source.format == "text"
    remarks = {
        "likely" if is_illegal_move else "fix": problem.suggestion
        and f"write {problem.suggestion}",
        "help": problem.help,
        "note": times > 1 and f"{counted(times, 'time')} in this game; this is the first",
        "next": may_be_typo and "starnote repair looks for the typo, in earlier moves too",
    }
    for label, remark in remarks.items():
        if remark:
            yield [(f"{margin} = ", _GUTTER_STYLE), (f"{label}: ", "bold"), (one_line(remark), "")]

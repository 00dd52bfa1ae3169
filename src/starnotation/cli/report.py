"""Problems as people read them: where, why, and the fix; on a terminal, the board too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TextIO

from starnotation.checking.findings import Findings
from starnotation.cli import output
from starnotation.problems.printable import one_line
from starnotation.problems.problem import Code, Problem
from starnotation.problems.wording import counted
from starnotation.record.game import Source
from starnotation.rules.faults import MOVE_ERRORS

# A line is pieces of text, each with its Rich style.
Line = list[tuple[str, str]]
_STYLES = {"error": "bold red", "warning": "bold yellow"}
_FRAME = "bold bright_blue"
_PLAIN_WIDTH = 100
_CHANGE_WHAT_IS_READ = ("encoding", "other-verdict", "guessed", "played-on")


class Reporter:
    """Prints to one stream; Rich is loaded only if that is to get colour."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = output.console(stream) if output.wants_colour(stream) else None
        self._told: set[str] = set()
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
        words = f"{title(findings.source)}: {findings}"
        if self._console:
            self.print([("ok ", "bold green"), (words, "")])
        else:
            output.print_text(f"ok {words}\n", self._stream)

    def notes(self, source: Source, notes: Sequence[str]) -> None:
        """Tell, on standard error and once for each file, how it was read."""
        for note in notes:
            if (told := f"{source.file}: {note}") not in self._told:
                self._told.add(told)
                output.print_message(f"{title(source)}: {note}")

    def refusal(self, source: Source, reason: str) -> None:
        output.print_message(f"{title(source)}: left out: {reason}")

    def reading_problems(self, findings: Findings) -> None:
        """For commands that count invalid games rather than report them."""
        self.notes(findings.source, findings.notes)
        told = [p for p in findings.problems if p.code in ("no-game", "encoding", "guessed")]
        self.problems(findings.source, told)

    def problems(
        self,
        source: Source,
        problems: Sequence[Problem],
        left_out: Mapping[Code, int] | None = None,
    ) -> None:
        """Each error, and the first of each kind of warning with its count."""
        if not problems:
            return
        repeats = dict(left_out or ())
        for problem in problems:
            repeats[problem.code] = repeats.get(problem.code, 0) + 1
        for problem in problems:
            if problem.severity == "error" or problem.code in ("unknown-tag", "guessed"):
                self._problem(source, problem, 1)
            elif times := repeats.pop(problem.code, 0):
                self._problem(source, problem, times)

    def errors(self, findings: Findings) -> None:
        """What a command that is not `validate` says of a game: its notes and its errors."""
        self.notes(findings.source, findings.notes)
        lossy = (*_CHANGE_WHAT_IS_READ, "loose-text" if findings.source.format == "json" else "")
        told = [p for p in findings.problems if p.severity == "error" or p.code in lossy]
        self.problems(findings.source, told)

    def _problem(self, source: Source, problem: Problem, times: int) -> None:
        style = _STYLES[problem.severity]
        self.has_errors |= problem.severity == "error"
        label, message = f"{problem.severity}[{problem.code}]", one_line(problem.message)
        heading = [(label, style), (f": {message}", "bold")]
        if not source.number:
            self.print([(label, style), (f": {one_line(source.file)}: {message}", "bold")])
            if problem.help:
                self.print([("  = ", _FRAME), ("help: ", "bold"), (one_line(problem.help), "")])
            return
        game, is_of_a_move = f"game {source.number}", problem.holes or problem.code in MOVE_ERRORS
        game += f", round {problem.position.round}" if is_of_a_move and problem.position else ""
        place = f"{one_line(source.file)}:{problem.line}:{problem.column} ({game})"
        where = [(" " * len(str(problem.line)) + "--> ", _FRAME), (place, "")]
        if self._console and problem.position and problem.severity == "error":
            from starnotation.cli.rich_output import print_beside_board, room_beside_board

            self.print(heading, where)
            details = _details(source, problem, times, room_beside_board(self._console))
            print_beside_board(self._console, list(details), problem)
            self.print([])
        else:
            room = self._console.width if self._console else _PLAIN_WIDTH
            self.print(heading, where, *_details(source, problem, times, room), [])


def title(source: Source) -> str:
    return one_line(source.file) + (f", game {source.number}" if source.number else "")


def _details(source: Source, problem: Problem, times: int, room: int) -> Iterator[Line]:
    from starnotation.cli.excerpt import excerpt  # it loads a part of Rich

    margin = " " * len(str(problem.line))
    if lines := excerpt(source, problem.span, max(20, room - len(margin) - 3)):
        yield [(f"{margin} |", _FRAME)]
        yield [(f"{problem.line} | ", _FRAME), (lines[0], "")]
        yield [(f"{margin} | ", _FRAME), (lines[1], _STYLES[problem.severity])]
    is_illegal_move = problem.code in MOVE_ERRORS
    may_be_slip = is_illegal_move and not problem.suggestion and source.format == "text"
    remarks = {
        "likely" if is_illegal_move else "fix": problem.suggestion
        and f"write {problem.suggestion}",
        "help": problem.help,
        "note": times > 1 and f"{counted(times, 'time')} in this game; this is the first",
        "next": may_be_slip and "starnote repair looks for the slip, in earlier moves too",
    }
    for label, remark in remarks.items():
        if remark:
            yield [(f"{margin} = ", _FRAME), (f"{label}: ", "bold"), (one_line(remark), "")]

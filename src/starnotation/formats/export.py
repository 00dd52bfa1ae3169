"""The base class of writers, their options, and warnings about what a format cannot hold.

A *part* is one game's share of the output. It is made apart from the file, so that workers can
make parts while one process writes them in order.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple, cast

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.editing.stripping import Annotation, strip
from starnotation.formats.other_endings import OtherEnding
from starnotation.formats.registry import FORMATS, writable
from starnotation.notation.write import TooLargeToWrite
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed
from starnotation.record.move_data import MOVE_DATA, data_in
from starnotation.record.tags import CHECKED_TAGS
from starnotation.rules.board import Seat


class CannotHold(ValueError):
    """The format cannot hold this game at all."""


class Part(NamedTuple):
    """One game's output and its warnings. If `content` is None, the only remark says why."""

    content: Any
    remarks: Sequence[str] = ()
    other_endings: Sequence[OtherEnding] = ()


class Writer:
    """Writes games to one file. `part` converts a game in any process, and `add` writes the result.

    `opening`, `between` and `closing` are written around the games, and `empty` if there are none.
    """

    opening = between = closing = empty = ""
    holds_one_game = needs_a_game = is_binary = can_be_appended = False

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.games = self.left_out = 0

    @staticmethod
    def part(verdict: Verdict, options: "ExportOptions") -> Part:
        raise NotImplementedError

    def add(self, content: Any) -> None:
        self.games += 1
        self._write(self.between if self.games > 1 else self.opening)
        self._write(content)

    def finish(self) -> None:
        self._write(self.closing if self.games else self.empty)

    def warnings(self) -> list[str]:
        """What to say about the whole file, once it is finished."""
        return []

    def close(self) -> None:
        """Release any resources. This is called even after an error."""

    def _write(self, content: str | bytes) -> None:
        if content:
            self._stream.write(content.encode() if isinstance(content, str) else content)


@dataclass(frozen=True)
class ExportOptions:
    """How to write games. Called on a verdict, it returns the `Part`, or None if it is invalid."""

    format: str
    positions: bool = False
    move: int | str | None = None
    seat: Seat | None = None  # the corner at the bottom of a picture, if not the usual one
    partial: bool = False  # whether to write the legal part of an invalid game
    strip: tuple[Annotation, ...] = ()

    def __post_init__(self) -> None:
        if self.format not in writable():
            raise UsageError(f'the format to write is {listed(writable())}, not "{self.format}"')

    @cached_property
    def writer(self) -> type[Writer]:
        row = FORMATS[self.format]
        return cast(type[Writer], row.load(row.writer))

    def prepared(self, verdict: Verdict) -> Verdict:
        if self.strip and (verdict.valid or self.partial):
            verdict = check(strip(verdict, self.strip))
        if self.partial:
            from starnotation.editing.compose import legal_part

            return legal_part(verdict)
        return verdict

    def __call__(self, verdict: Verdict) -> Part | None:
        verdict = self.prepared(verdict)
        try:
            return self.writer.part(verdict, self) if verdict.valid else None
        except (CannotHold, TooLargeToWrite) as refusal:
            return Part(None, [str(refusal)])


def annotations(verdict: Verdict, held_tags: Collection[str] = ()) -> list[str]:
    """List the kinds of annotation in a game. Tags in `held_tags` do not count."""
    game, written = verdict.game, verdict.line.annotated().values()
    comments = [comment for move in written for comment in move.comments]
    has_words = any(MOVE_DATA.sub("", comment).strip() for comment in comments)
    present = {
        "tags": any(t.name not in CHECKED_TAGS and t.name not in held_tags for t in game.tag_list),
        "comments": game.comments or game.closing_comments or has_words,
        "move data": data_in(comments),
        "marks": any(move.mark for move in written),
        "variations": verdict.line.variations,
    }
    return [kind for kind, is_present in present.items() if is_present]


def route_warnings(verdict: Verdict, what: str) -> list[str]:
    """Warn if a written route was replaced by the canonical one, which changes the output."""
    line = verdict.line
    changed = []
    for number, (move, route) in enumerate(zip(line.written, line.routes, strict=True), 1):
        if len(move.holes) > 2 and move.holes != route:
            changed.append(number)
    if not changed:
        return []
    how = f"{counted(len(changed), 'chain')}, from move {changed[0]} on,"
    return [f"{how} took the canonical route, so the {what} differ from those read"]


def omission_warnings(name: str, kinds: list[str]) -> list[str]:
    if not kinds:
        return []
    return [f"some parts are left out, as {name} has no place for them: {', '.join(kinds)}"]

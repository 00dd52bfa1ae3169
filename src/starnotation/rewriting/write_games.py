"""Writing games to a file or a stream, in any format, one at a time."""

import codecs
import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.checking.check import verdicts_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.legal_part import legal_part
from starnotation.editing.tidy import require_valid
from starnotation.files.paths import StrPath
from starnotation.files.replacing import replace_file
from starnotation.formats.export import ExportOptions
from starnotation.formats.other_endings import OtherEndings
from starnotation.formats.registry import FORMATS, format_of_extension, writable
from starnotation.problems.wording import listed
from starnotation.record.game import Game
from starnotation.rewriting.appending import append_to


def write_games(
    target: StrPath | IO[Any],
    games: Iterable[Game | Verdict] | Game | Verdict,
    *,
    format: str | None = None,
    append: bool = False,
    positions: bool = False,
    partial: bool = False,
) -> int:
    """Write games, and return how many. By default a path's ending names the format.

    A file is replaced whole or not at all. Raises `ValueError` for a game that is invalid or that
    the format cannot hold, and warns of what it leaves out. With `partial`, an invalid game gives
    its legal part.
    """
    for name, flag in (("append", append), ("positions", positions), ("partial", partial)):
        if flag not in (True, False):
            raise ValueError(f"{name} is True or False, not {flag!r}")
    options = ExportOptions(format or _format_for(target), positions)
    if positions and "positions" not in FORMATS[options.format].options:
        raise ValueError(f"{options.format} has no place for positions")
    if append and not options.writer.can_be_appended:
        raise ValueError(f"a game cannot be added to a file of {options.format}; write it whole")
    told: set[str] = set()
    other_endings = OtherEndings()
    with _opened(target, options, append) as stream, closing(options.writer(stream)) as writer:
        for number, verdict in enumerate(verdicts_of(games), 1):
            verdict = legal_part(verdict) if partial else verdict
            try:
                require_valid(verdict)
            except ValueError as error:
                raise ValueError(f"game {number} cannot be written: {error}") from None
            if number > 1 and writer.holds_one_game:
                raise ValueError(f"{options.format} holds one game")
            part = options(verdict)
            assert part
            if part.content is None:
                raise ValueError(f"game {number} cannot be written: {part.remarks[0]}")
            for remark in {*part.remarks} - told:
                told.add(remark)
                warnings.warn(f"game {number}: {remark}", stacklevel=2)
            other_endings.add("", number, part.other_endings)
            writer.add(part.content)
        if not writer.games and options.writer.needs_a_game:
            raise ValueError(f"{options.format} needs a game to show")
        writer.finish()
    for warning in (*other_endings.warnings(), *writer.warnings()):
        warnings.warn(warning, stacklevel=2)
    return writer.games


def _format_for(target: StrPath | IO[Any]) -> str:
    if not isinstance(target, str | os.PathLike):
        name = getattr(target, "name", None)
        return (isinstance(name, str) and format_of_extension(name)) or "text"
    if not (found := format_of_extension(target)):
        raise ValueError(f"{os.fspath(target)} names no format; give format= {listed(writable())}")
    return found


@contextmanager
def _opened(target: StrPath | IO[Any], options: ExportOptions, append: bool) -> Iterator[BinaryIO]:
    if isinstance(target, str | os.PathLike):
        with (
            append_to(os.fspath(target), options.format)
            if append
            else replace_file(target) as stream
        ):
            yield stream
    elif not hasattr(target, "write"):
        raise ValueError(
            f"write_games takes a path or a file object first, not {type(target).__name__}"
        )
    elif append:
        raise ValueError("append takes a path; a file object is written to where it stands")
    elif not isinstance(target, io.TextIOBase | codecs.StreamWriter) and not hasattr(
        target, "encoding"
    ):
        yield cast(BinaryIO, target)
    elif options.writer.is_binary:
        raise ValueError(f"{options.format} is not text; open the file in binary mode")
    else:
        yield cast(BinaryIO, SimpleNamespace(write=lambda data: target.write(data.decode())))

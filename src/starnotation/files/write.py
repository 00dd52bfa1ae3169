"""Appending games to a file, all of them or none, usually without reading the whole file.

Writing games to a file or a stream, in any format, one at a time.
"""

import codecs
import gzip
import io
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.checking.check import verdicts_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import legal_part
from starnotation.editing.tidy import require_valid
from starnotation.files import safeguards as not_a_record
from starnotation.files.decode import Decoder, with_lf
from starnotation.files.read import open_input
from starnotation.files.replace import (
    append_in_place,
    can_replace,
    is_compressed,
    locked,
    replace_file,
)
from starnotation.files.rewrite import Refused, Spool, StoredGame, gap_after
from starnotation.formats.export import ExportOptions
from starnotation.formats.other_endings import OtherEndings
from starnotation.formats.reading import ReadOptions
from starnotation.formats.registry import FORMATS, detect_format, format_of_extension, writable
from starnotation.notation.boundaries import ends_with_result
from starnotation.notation.source import Window
from starnotation.paths import StrPath
from starnotation.problems.wording import listed
from starnotation.record.game import Game

_TAIL = 1 << 12
# A killed process can leave a long write unfinished, so a larger append is made to a copy of the
# file, which then replaces it.
_LONG_WRITE = 1 << 16
# If the file is this many times larger than the append, copying costs too much and is skipped.
_MAX_COPY_RATIO = 100


@contextmanager
def append_to(path: str, format: str) -> Iterator[BinaryIO]:
    """A stream whose bytes are added if the block ends without an exception.

    Raises `ValueError` if the file holds anything but that format.
    """
    with closing(Spool()) as added:
        yield cast(BinaryIO, added)
        # The lock is taken only now, so that a slow source of games keeps nobody waiting.
        try:
            with locked(path):
                _append(path, format, added)
        except Refused as refusal:
            raise Refused(f"{path} is left as it is: {refusal}") from None


def _append(path: str, format: str, added: Spool) -> None:
    if not os.path.isfile(path):
        with replace_file(path) as stream:
            stream.writelines(added)
        return
    size = os.path.getsize(path)
    separator = _separator(path, format) if size else b""
    if not added.size:
        return
    if separator is None:  # only a look at the whole file shows where its last game ends
        StoredGame(path, None, ReadOptions()).save(b"".join(added).decode())
        return
    blocks = _blocks(separator, added, is_compressed(path))
    if added.size > max(_LONG_WRITE, size // _MAX_COPY_RATIO) and can_replace(path):
        with replace_file(path, compressed=False) as stream, open(path, "rb") as old:
            shutil.copyfileobj(old, stream)
            stream.writelines(blocks)
    else:
        append_in_place(path, blocks)


def _blocks(separator: bytes, added: Spool, is_compressed: bool) -> Iterator[bytes]:
    for block in added:
        yield gzip.compress(separator + block, mtime=0) if is_compressed else separator + block
        separator = b""


def _separator(path: str, format: str) -> bytes | None:
    """Return the bytes to put before the new games, or None if the whole file must be parsed.

    Raises `Refused` if the file is not in that format.
    """
    with open_input(path) as stream:
        window = Window(decoder := Decoder(stream))
        held = detect_format(window)[-1]
        head = window.text[:_TAIL]
    if reason := not_a_record.by_start(head) or (format == "text" and not_a_record.by_name(path)):
        raise Refused(reason)
    if held != format.replace("jsonl", "json") or (format != "text" and head.lstrip()[:1] != "{"):
        raise Refused(f"what it holds is not {format}")
    is_utf8 = decoder.encoding.codec == "utf-8" and not decoder.problem
    if format == "text":
        tail = with_lf(_tail(path).decode(errors="replace"))
        return gap_after(tail).encode() if is_utf8 and ends_with_result(tail) else None
    if not is_utf8:
        raise Refused("it is not UTF-8")
    return b"" if _tail(path).endswith(b"\n") else b"\n"


def _tail(path: str) -> bytes:
    with open_input(path) as stream:
        if isinstance(stream, io.BufferedReader):
            stream.seek(max(0, os.path.getsize(path) - _TAIL))
        tail = b""
        while block := stream.read(1 << 20):
            tail = (tail + block)[-_TAIL:]
    return tail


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
